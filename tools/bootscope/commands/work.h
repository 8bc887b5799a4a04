/* SPDX-License-Identifier: MIT */
/* report's tables of functions and of waits, and the flags that narrow them. */
#ifndef TOOLS_BOOTSCOPE_COMMANDS_WORK_H
#define TOOLS_BOOTSCOPE_COMMANDS_WORK_H

#include <tools/bootscope/commands/commands.h>
#include <tools/bootscope/model/work.h>

/* NULL unless a flag narrows it. Exits if one names nothing. */
struct scope *scope_for(const struct boot *boot, const struct options *options);
void free_scope(struct scope *scope);
void show_work(const struct boot *boot, const struct workload *load,
	       const struct options *options);
/* As members of a JSON object, each after a comma. */
void put_work(const struct boot *boot, const struct workload *load,
	      const struct options *options);
void heading(const char *title);

#endif
