/* SPDX-License-Identifier: MIT */
/* What nearly every kernel file needs, beyond what a user's code gets. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include <bootscope.h>
#include <kernel/bytes.h>
#include <trace/text.h>

#define PAGE_SIZE 4096UL
#define KiB 1024UL
#define MiB (1024 * KiB)
#define GiB (1024 * MiB)

/* From the linker script. */
extern char bs_image_end[], text_end[], rodata_end[];
extern char init_start[], init_end[];
extern char boot_stack_start[], boot_stack_end[];

/* For a function that is running when the stack canary gets its value. */
#define outlives_canary __attribute__((__no_stack_protector__))

void __noreturn power_off(void);

/* Loops over the objects that TABLE_ENTRY() put in @table. */
#define for_each_entry(type, entry, table)          \
	extern type table##_start[], table##_end[]; \
	for (type *entry = table##_start; entry < table##_end; entry++)

#endif
