/* SPDX-License-Identifier: MIT */
/* The steps of loading a boot, in their order. Only the model takes them. */
#ifndef BOOTSCOPE_MODEL_BUILD_H
#define BOOTSCOPE_MODEL_BUILD_H

#include <tools/bootscope/model/calls.h>

/* Each earlier program's addresses lie beyond the last one's. */
#define EARLIER_OFFSET 0x80000000U
#define PROGRAM_SPAN 0x10000000U

struct boot *new_boot(void);
struct boot *read_items(const struct packed *packed);
u32 add_name(struct boot *boot, const char *name);
void take_symbol(struct boot *boot, const struct bs_item *item);
/* A name that is in the tree @taken is told apart by @tag, instead of its file. */
void add_tables(struct boot *boot, const struct bs_symtab *from, u32 offset,
		void *const *taken, const char *tag);
void name_by_address(struct boot *program);
void finish_tables(struct boot *boot);
/* A counter's readings in turn, made to run forward. It begins at the first. */
struct clock {
	u64 last, offset, steps;
};

void step_clock(struct clock *clock, u64 recorded);

static inline u64 read_clock(struct clock *clock, u64 recorded)
{
	if (recorded < clock->last)
		step_clock(clock, recorded);
	clock->last = recorded;
	return recorded + clock->offset;
}

void set_rate(struct boot *boot, u64 hz);
/* Does that to the times in a dump's description. */
void settle_times(struct boot *program);
struct profile *new_profile(const struct boot *boot);
void profile_call(struct profile *rows, const struct call *call);
/* Reads the records once, for what no command should have to find out itself. */
void survey(struct boot *program);
struct boot *join_programs(struct boot *const *programs, size_t count);
void number_threads(struct boot *boot);
/* Finds what tracing cost each level and initcall. */
void charge_costs(struct boot *boot);

/* modules.c. The first moves the description's addresses, as place_page() does a page's. */
void place_in_modules(struct boot *program);
void list_modules(struct boot *program);

/* stream.c */
void settle_stream(struct boot *program);

#endif
