/* SPDX-License-Identifier: MIT */
/* What traced code uses: notrace, messages, static events and debug sites. */
#ifndef BOOTSCOPE_SITES_H
#define BOOTSCOPE_SITES_H

#include <bootscope/types.h>

/* A key is a word that turns patched jumps on; a debug site's says more. */
#define BS_KEY_PRINT 0x01
#define BS_KEY_TRACE 0x02
#define BS_KEY_ON (BS_KEY_PRINT | BS_KEY_TRACE)
#define BS_KEY_MODULE 0x04
#define BS_KEY_FUNCTION 0x08
#define BS_KEY_FILE 0x10
#define BS_KEY_LINE 0x20
#define BS_KEY_THREAD 0x40
#define BS_KEY_FLAGS 0x7f
#define BS_KEY_CLASS_SHIFT 7
#define BS_KEY_LINE_SHIFT 13
#define BS_NO_CLASS 63

#define BS_TABLE_ROW(name) \
	__attribute__((__used__, __aligned__(sizeof(long)), __section__(name)))
#define BS_KEY_IN(name) __attribute__((__used__, __section__(name)))
#if __has_attribute(__no_reorder__)
#define BS_IN_ORDER __attribute__((__no_reorder__))
#else
#define BS_IN_ORDER
#endif

#ifdef BS_PATCHED
#ifndef BS_JUMP_NOP
#include <trace/nop.h>
#endif

/* One nop while @key is off. */
#define bs_key_on(key)                                              \
	({                                                          \
		__label__ on_;                                      \
		bs_bool taken_ = 0;                                 \
                                                                    \
		__asm__ goto("1: " BS_JUMP_NOP "\n"                 \
			     ".pushsection .bs_jump_notes, \"\"\n"  \
			     ".dc.a " BS_JUMP_KEY ", 1b, %l[on_]\n" \
			     ".popsection"                          \
			     :                                      \
			     : "i"(&(key))                          \
			     :                                      \
			     : on_);                                \
		if (0) {                                            \
on_:                                                                \
			taken_ = 1;                                 \
		}                                                   \
		__builtin_expect(taken_, 0);                        \
	})
#define BS_FAST_ARGS 2
#else
#define bs_key_on(key) __builtin_expect(*(volatile bs_u32 *)&(key)&BS_KEY_ON, 0)
#define BS_FAST_ARGS (-1) /* bs_message2() is for patched sites */
#endif

/* A message is recorded as its site and raw arguments, and formatted later. */
struct bs_message_site {
	const char *origin, *format;
	bs_bool named; /* a static event, whose origin is its name */
	bs_bool plain; /* bs_message2() may take its shortcut */
	unsigned char gate; /* an event's; these bits: */
};

#define BS_GATE_SOFT 1 /* its code stays on, for triggers */
#define BS_GATE_SHUT 2 /* and it is off */
#define BS_GATE_ASKS 4 /* see bs_admit_events_with() */

/* A module's go where its loader can tell them from the rest: see bs_add_module(). */
#ifdef MODULE
#define BS_MESSAGE_SITE __attribute__((__section__(".bs_messages")))
#else
#define BS_MESSAGE_SITE
#endif

#define BS_MAX_MESSAGE_ARGS 16

void bs_message(struct bs_message_site *site, const bs_u64 *args);
void bs_message2(struct bs_message_site *site, bs_u64 a, bs_u64 b);
/* For text that only exists at run time, so it is formatted at once. */
void BS_FORMAT(2, 3)
	bs_text(const struct bs_message_site *site, const char *format, ...);

/* clang-format off */
#ifdef __cplusplus
#define BS_WORD(x) (sizeof(x) > sizeof(long) ? (bs_u64)(x) : (unsigned long)(x))
#else
#define BS_WORD(x) ((bs_u64)(__typeof__(__builtin_choose_expr(		\
	sizeof(1 ? (x) : 0) > sizeof(long), 0ULL, 0UL)))(x))
#endif
#define BS_WORDS(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)	\
	BS_WORD(a), BS_WORD(b), BS_WORD(c), BS_WORD(d), BS_WORD(e),	\
	BS_WORD(f), BS_WORD(g), BS_WORD(h), BS_WORD(i), BS_WORD(j),	\
	BS_WORD(k), BS_WORD(l), BS_WORD(m), BS_WORD(n), BS_WORD(o), BS_WORD(p)
#define BS_ALL(_, ...) BS_WORDS(__VA_ARGS__)
#define BS_TWO(_, a, b, ...) BS_WORD(a), BS_WORD(b)
#define BS_COUNT(_, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q,	\
		 count, ...) count

#define BS_RECORD(site, ...) do {					\
	enum { count_ = BS_COUNT(_, ##__VA_ARGS__, 17, 16, 15, 14, 13,	\
				 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0) }; \
									\
	BS_ASSERT(count_ <= 16, "a message takes 16 arguments at most"); \
	if (count_ <= BS_FAST_ARGS) {					\
		bs_message2(site, BS_TWO(_, ##__VA_ARGS__, 0, 0));	\
	} else {							\
		const bs_u64 words_[] = { BS_ALL(_, ##__VA_ARGS__,	\
			0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) }; \
									\
		bs_message(site, words_);				\
	}								\
} while (0)

#define BS_LITERAL(fmt) (__builtin_constant_p(fmt) ? (fmt) : 0)

/* The test is of a constant, so that a literal format links in no printf. */
#define bs_printk(fmt, ...) do {					\
	static const char *const format_ = BS_LITERAL(fmt);		\
	static struct bs_message_site site_ BS_MESSAGE_SITE = {		\
		__func__, BS_LITERAL(fmt), 0, 0, 0,			\
	};								\
									\
	if (format_)							\
		BS_RECORD(&site_, ##__VA_ARGS__);			\
	else								\
		bs_text(&site_, fmt, ##__VA_ARGS__);			\
} while (0)

struct bs_event_type_info {
	const char *system;
	bs_u32 *key;
	struct bs_message_site *site;
};

extern const struct bs_event_type_info bs_events_start[], bs_events_end[];

/* Declares an event, for bs_event() in the same file. */
#define BS_EVENT(system_, name, fmt)					\
	static const char bs_format_##name[] = fmt;			\
	static bs_u32 bs_key_##name BS_KEY_IN(".bs_keys");		\
	static struct bs_message_site bs_site_##name BS_MESSAGE_SITE = { \
		#name, bs_format_##name, 1, 0, 0,			\
	};								\
	static const struct bs_event_type_info bs_event_##name 		\
		BS_TABLE_ROW(".table.bs_events")		\
	BS_IN_ORDER = {				\
		#system_, &bs_key_##name, &bs_site_##name,		\
	}

#define bs_event(name, ...) do {					\
	if (0)	/* only to have the format checked */			\
		bs_text(0, bs_format_##name, ##__VA_ARGS__);		\
	if (bs_key_on(bs_key_##name))					\
		BS_RECORD(&bs_site_##name, ##__VA_ARGS__);		\
} while (0)

#ifndef KBUILD_MODNAME
#define KBUILD_MODNAME "firmware"
#endif

/* Cold, so that a site that is off does not cost its function a frame. */
void __attribute__((__cold__)) BS_FORMAT(3, 4) bs_debug(const bs_u32 *key, const char *subject,
			     const char *format, ...);

/*
 * Where there is mktables, only the key is loaded: it reads the note, and stores
 * what sites share once. @subject, unless NULL, is put before the message.
 */
#define BS_DEBUG(class, subject, fmt, ...) do {				\
	BS_ASSERT((class) >= 0 && (class) <= BS_NO_CLASS,		\
		       "a debug class is a number from 0 to 62");	\
	BS_ASSERT(__LINE__ < 1 << (32 - BS_KEY_LINE_SHIFT),	\
		       "a debug site's line number is too large");	\
	static bs_u32 bs_key_ BS_KEY_IN(".bs_debug_keys")		\
		BS_IN_ORDER =						\
		(bs_u32)__LINE__ << BS_KEY_LINE_SHIFT |			\
		(class) << BS_KEY_CLASS_SHIFT;				\
	static const void *const note_[] 		\
		BS_TABLE_ROW(".bs_debug_notes") = {			\
		&bs_key_, KBUILD_MODNAME, __FILE__, __func__, fmt,		\
	};								\
									\
	if (bs_key_on(bs_key_))						\
		bs_debug(&bs_key_, subject, fmt, ##__VA_ARGS__);		\
} while (0)

#define bs_pr_debug(fmt, ...) BS_DEBUG(BS_NO_CLASS, 0, fmt, ##__VA_ARGS__)

struct bs_class_map {
	const char *module;
	const char *const *names;
	unsigned int base, count;
};

/* Names this module's debug classes, numbering them from @first. */
#define BS_CLASS_MAP(var, first, ...)					\
	static const char *const var##_names[] = { __VA_ARGS__ };	\
	static const struct bs_class_map var 		\
		BS_TABLE_ROW(".table.bs_classes") = {	\
		KBUILD_MODNAME, var##_names, first,			\
		sizeof(var##_names) / sizeof(*var##_names),		\
	}
/* clang-format on */

/* What __builtin_return_address(0) would be without the graph tracer. */
#define bs_real_return_address() \
	bs_real_address_for(__builtin_return_address(0), BS_FRAME_END)
#ifdef __clang__
#define BS_FRAME_END \
	__builtin_frame_address(0) /* its own builtin crashes for riscv */
#else
#define BS_FRAME_END __builtin_dwarf_cfa()
#endif
void *bs_real_address_for(void *address, const void *frame_end);

/* Starts or stops recording on every CPU. Safe anywhere. */
void bs_set_recording(bs_bool on);

#endif
