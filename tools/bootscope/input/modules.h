/* SPDX-License-Identifier: MIT */
/*
 * Modules take turns at one address. So a record's is moved to where the dump has
 * its symbol, as each module has a place of its own there.
 */
#ifndef TOOLS_BOOTSCOPE_INPUT_MODULES_H
#define TOOLS_BOOTSCOPE_INPUT_MODULES_H

#include <trace/format/anchor.h>

/* One time that a module was loaded. */
struct stay {
	u64 base, born, died;
	u32 size, copy;
	char *name;
};

struct stays {
	struct stay *at; /* by birth */
	size_t count, room;
	u32 program_base;
	u32 lowest; /* of their offsets from that */
};

/* Once all have been added. It drops those that a dump gives twice. */
void sort_stays(struct stays *stays, u32 program_base);
/* For BS_NOW, by the module that had it last. */
u32 place_address(const struct stays *stays, u32 recorded, u64 time);
void place_page(const struct stays *stays, struct bs_page *page);

#endif
