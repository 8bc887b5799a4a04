/* SPDX-License-Identifier: MIT */
/*
 * The tables that tools/mktables adds to an image. Every address in them is an
 * offset from bs_image_start, and every table is sorted by address.
 */
#ifndef TRACE_TABLES_H
#define TRACE_TABLES_H

#include <bootscope/sites.h>
#include <lib/numbers.h>

struct bs_symbol {
	u32 start, size;
	u32 name; /* into bs_names */
	u32 signature; /* into bs_types */
	u32 file; /* into bs_names; empty unless the name is not unique */
};

enum bs_kind {
	BS_KIND_RAW, /* no debug information: show the register */
	BS_KIND_NONE, /* void, or a value that cannot be known */
	BS_KIND_SIGNED,
	BS_KIND_UNSIGNED,
	BS_KIND_BOOL,
	BS_KIND_POINTER,
};

/*
 * bs_types is an array of words, holding
 *
 *   signatures:   the return type, then (type, name) for each argument
 *   enumerations: a count, then (low word, high word, name) for each value
 *
 * The word before a signature, unless its kind is raw, has a bit for each error that is
 * a constant in the function's code. Any other that it returns came from elsewhere: from
 * a traced call, unless that word has BS_RETURNS_OTHERS. The word before that has
 * bs_callee_bit() for each callee whose error it always returns, and BS_RETURNS_ARGUMENT.
 * But see bs_hides_errors().
 *
 * A type's slot is an argument's register or word on the stack, or a signature's
 * argument count. An argument of two words is in that slot and the next.
 */
#define BS_TYPE(kind, size, slot, enumeration) \
	((kind) | (size) << 4 | (slot) << 8 | (enumeration) << 12)
#define BS_TYPE_KIND(type) ((type)&7)
#define BS_TYPE_HIGH_FIRST 8 /* of two registers, the first has the high word */
#define BS_TYPE_SIZE(type) ((type) >> 4 & 15)
#define BS_TYPE_SLOT(type) ((type) >> 8 & 15)
#define BS_TYPE_ENUM(type) ((type) >> 12 & 0x7ffff)
/* In a return type: no argument, no device and no memory that can be written has a say in it. */
#define BS_FIXED_RESULT 0x80000000U

#define BS_MAX_ERRNO 4095
#define BS_ERROR_BIT(error) (1U << (-(error) % 32 ?: 31))
#define BS_RETURNS_OTHERS 1U
#define BS_RETURNS_ARGUMENT 1U

static __always_inline u32 bs_own_errors(const u32 *signature)
{
	return BS_TYPE_KIND(*signature) == BS_KIND_RAW ? ~0U : signature[-1];
}

static __always_inline u32 bs_passed_on(const u32 *signature)
{
	return BS_TYPE_KIND(*signature) == BS_KIND_RAW ? 0 : signature[-2];
}

/*
 * For an untraced function of a module, that another image can call: the callees that a
 * trace shows as its caller's own. It alone returns an argument and no others.
 */
static __always_inline u32 bs_hides_errors(const u32 *signature)
{
	return bs_passed_on(signature) & BS_RETURNS_ARGUMENT &&
			       !(bs_own_errors(signature) & BS_RETURNS_OTHERS) ?
		       bs_passed_on(signature) :
		       0;
}

static __always_inline u32 bs_callee_bit(const char *name)
{
	u32 hash = 0;

	while (*name)
		hash = hash * 33 + (u8)*name++;
	return 2U << hash % 31;
}

/* The number that @type's registers hold, given the first in the low word. */
static __always_inline u64 bs_join(u32 type, u64 registers)
{
	return type & BS_TYPE_HIGH_FIRST ? registers << 32 | registers >> 32 :
					   registers;
}

/* Where the caller's stack pointer is found. */
enum bs_link {
	BS_LINK_END, /* nowhere: a thread's or an interrupt's entry */
	BS_LINK_SP, /* sp + offset */
	BS_LINK_FP, /* fp + offset */
	BS_LINK_BACK_CHAIN, /* at sp */
};

/* How to step to the caller, from @start up to the next rule's. */
struct bs_unwind_rule {
	u32 start;
	u32 link_offset; /* offset << 2 | enum bs_link */
	s32 ret_at; /* from the caller's sp; 0 while it is in its register */
	s32 fp_at; /* likewise */
};

/*
 * Where there is a second frame pointer, it has the high half of fp_at. A link by it
 * has this added to its offset.
 */
#define BS_BY_SECOND_FP 1

/* The stack tracer counts a frame that is larger than this before it is made. */
#define BS_SMALL_FRAME 512

struct bs_large_frame {
	u32 start, size; /* of the function */
	u32 bytes;
};

/*
 * Each word in the key section has one or more jumps, in the same order. A key
 * whose code was optimised out has one with @nop = 0.
 */
struct bs_jump {
	u32 nop;
	u32 target_last; /* target << 1 | is this its key's last jump */
};

/* The name that all pr_debug sites from @first_site to the next one share. */
struct bs_debug_function {
	u32 first_site;
	u32 name;
};

struct bs_debug_file {
	u32 first_site;
	u32 name, module;
};

/* What pr_debug() tells mktables. It is loaded only where that is not used. */
enum {
	BS_NOTE_KEY,
	BS_NOTE_MODULE,
	BS_NOTE_FILE,
	BS_NOTE_FUNCTION,
	BS_NOTE_FORMAT,
	BS_NOTE_WORDS
};

struct bs_site_state {
	u8 sets; /* BIT(enum bs_set) and BS_SITE_* */
	u8 hook;
};

extern const char bs_names[];
extern const u32 bs_types[], bs_sites[], bs_debug_formats[];
extern const struct bs_symbol bs_symbols[];
extern const struct bs_unwind_rule bs_unwind_rules[];
extern const struct bs_large_frame bs_large_frames[];
/* The start and the end of each function that returns a pair; then the code's end. */
extern const u32 bs_pair_bounds[], bs_nr_pair_bounds;
extern const struct bs_jump bs_jumps[];
extern const struct bs_debug_function bs_debug_functions[];
extern const struct bs_debug_file bs_debug_files[];
extern struct bs_site_state bs_site_states[];
extern u8 bs_symbol_marks[]; /* one for each symbol */
/* From itself to the function that sets up the image's way in to the tracer. */
extern const s32 bs_way_in;
extern const u32 bs_nr_symbols, bs_nr_sites, bs_nr_unwind_rules,
	bs_nr_large_frames, bs_nr_debug_functions, bs_nr_debug_files;

/* Sections that the linker script gathers. Debug keys come first. */
extern u32 bs_keys_start[], bs_debug_keys_end[], bs_keys_end[];

#endif
