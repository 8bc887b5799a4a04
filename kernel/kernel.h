/* SPDX-License-Identifier: MIT */
/* What nearly every kernel file needs, beyond what a user's code gets. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include <bootscope.h>
#include <bootscope/driver.h>
#include <bootscope/trace.h>
#include <lib/bytes.h>
#include <lib/text.h>

#define PAGE_SIZE 4096UL
#define KiB ((size_t)1024)
#define MiB (1024 * KiB)
#define GiB (1024 * MiB)

/* Whether a u64 takes two loads or stores, and can hold more than an address. */
#define NARROW_WORDS (sizeof(long) < sizeof(u64))

/* From the linker script. */
extern char bs_image_end[], text_end[], rodata_end[];
extern char init_start[], init_end[];
extern char boot_guard_start[], boot_stack_start[], boot_stack_end[];
extern char persistent_start[], persistent_end[];

/* Not cleared at boot, and placed where a warm reset leaves it alone. */
#define __persistent __section(".persistent")

/* For a function that is running when the stack canary gets its value. */
#define outlives_canary __attribute__((__no_stack_protector__))

void __noreturn power_off(void);
void __noreturn reboot(void);
/* Like panic(), with the backtrace from @context. */
void __noreturn __printf(2, 3)
	panic_at(const struct bs_context *context, const char *fmt, ...);

/* Loops over the objects that TABLE_ENTRY() put in @table. */
#define for_each_entry(type, entry, table)          \
	extern type table##_start[], table##_end[]; \
	for (type *entry = table##_start; entry < table##_end; entry++)

#endif
