/* SPDX-License-Identifier: MIT */
/*
 * What a ring holds. docs/internals.md has the reasoning.
 *
 * A record is a run of 32-bit words in the guest's byte order. The first is
 * (counter << BS_TAG_BITS | tag). An address is kept as its low 32 bits, and a
 * 64-bit number as two words, the low one first.
 */
#ifndef TRACE_RECORD_H
#define TRACE_RECORD_H

#define BS_PAGE_SIZE 4096
#define BS_TAG_BITS 3
#define BS_TAG_MASK ((1 << BS_TAG_BITS) - 1)
#define BS_TIME_BITS (32 - BS_TAG_BITS)

/* The first two are (value >> 32) + 1, which is how trampolines pick one. */
#define BS_TAG_EXIT_NEGATIVE 0 /* low word of a value whose high word is ~0 */
#define BS_TAG_EXIT 1 /* low word of a value whose high word is 0 */
#define BS_TAG_EXIT_WIDE 2 /* 64-bit value */
#define BS_TAG_ENTRY 3 /* ip */
#define BS_TAG_CALL 4 /* ip, caller */
#define BS_TAG_LONG 7 /* BS_LONG_HEADER(), payload */

#define BS_MAX_CPUS 64
#define BS_MAX_ARGS 8
#define BS_MAX_SLOTS 11 /* for them: registers, and then words on the stack */

#ifndef __ASSEMBLER__
#include <lib/numbers.h>

#define BS_LONG_HEADER(type, words) ((type) | (words) << 8)
#define BS_LONG_HEADER_WORDS 2
#define BS_MAX_PAYLOAD_WORDS 256
#define BS_MAX_TEXT_WORDS 998 /* a text record alone can nearly fill a page */

enum bs_long_type {
	BS_LONG_CONTEXT, /* struct bs_context_record */
	/* ip, each argument slot as 64 bits, and perhaps a mask of unknown ones */
	BS_LONG_ENTRY,
	BS_LONG_EXIT, /* struct bs_exit_record */
	BS_LONG_MESSAGE, /* its site, then the arguments; strings are inline */
	BS_LONG_TEXT, /* its site, then a string */
	BS_LONG_STACK, /* return addresses, innermost first */
	/* A message that no text shows. Like a context, it is not counted as a record. */
	BS_LONG_ASIDE,
};

/* From a long record's second word: the type whose payload it has. */
#define bs_layout_type(header) \
	((u8)(header) == BS_LONG_ASIDE ? BS_LONG_MESSAGE : (u8)(header))

/* Opens each page, and follows each change of thread or interrupt state. */
struct bs_context_record {
	u32 time[2];
	u32 pid;
	u32 depth;
	u32 flags;
	char name[BS_NAME_SIZE];
};

#define BS_CONTEXT_IN_IRQ 1
#define BS_CONTEXT_PID_0 2 /* a thread that the firmware numbers 0 */

static __always_inline bool bs_in_irq(const struct bs_context_record *context)
{
	return context->flags & BS_CONTEXT_IN_IRQ;
}

/* Every CPU has an idle thread of its own, and all of them have pid 0. */
static __always_inline bool bs_is_idle(const struct bs_context_record *context)
{
	return !context->pid && !(context->flags & BS_CONTEXT_PID_0);
}

/* An exit whose entry is not in the same context, so it repeats the entry. */
struct bs_exit_record {
	u32 ip;
	u32 abandoned;
	u32 entry_time[2];
	u32 value[2];
};

struct bs_page {
	u32 seq;
	u32 words; /* in use; set when the page is closed */
	u64 records_before;
	u32 data[(BS_PAGE_SIZE - 16) / 4];
};

/* In words, or 0 if there is no such record. Only a long one has a @header. */
static __always_inline size_t bs_size_of(u32 tag, u32 header)
{
	if (tag <= BS_TAG_CALL)
		return tag == BS_TAG_EXIT_WIDE || tag == BS_TAG_CALL ? 3 : 2;
	return tag == BS_TAG_LONG && (header >> 8) - 1 <
					     ((u8)header == BS_LONG_TEXT ?
						      BS_MAX_TEXT_WORDS :
						      BS_MAX_PAYLOAD_WORDS) ?
		       BS_LONG_HEADER_WORDS + (header >> 8) :
		       0;
}

/* Also 0 if it does not lie before @end. */
static __always_inline size_t bs_record_size(const u32 *record, const u32 *end)
{
	size_t left = end - record;
	size_t size = left < 2 ? 0 :
				 bs_size_of(*record & BS_TAG_MASK, record[1]);

	return size <= left ? size : 0;
}

/* No record is 2^BS_TIME_BITS ticks or more after its context's @base. */
static __always_inline u64 bs_record_time(u64 base, u32 first_word)
{
	u32 ticks = (first_word >> BS_TAG_BITS) - (u32)base;

	return base + (ticks & (BIT(BS_TIME_BITS) - 1));
}

#endif
/* Of the messages that begin and end a stage. */
#define BS_STAGE_ORIGIN "trace_bootlevel"

#endif
