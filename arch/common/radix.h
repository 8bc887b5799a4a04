/* SPDX-License-Identifier: MIT */
/*
 * Page tables of 512 entries, for pages of 1 GiB, 2 MiB and 4 KiB, as x86, arm64
 * and riscv all have them. Each says here how it spells an entry.
 */
#ifndef ARCH_COMMON_RADIX_H
#define ARCH_COMMON_RADIX_H

#include <kernel/kernel.h>

#define RADIX_ENTRIES 512
#define RADIX_TOP_SHIFT 30
#define RADIX_BLOCK_SHIFT 21
#define RADIX_PAGE_SHIFT 12

extern u64 *const radix_top;

/* The table that @entry leads to, or NULL if it maps memory itself. */
u64 *radix_table(u64 entry);
/* The entry for the part of @block that is @offset in, and 2^@shift long. */
u64 radix_part(u64 block, u64 offset, unsigned int shift);
/* Puts a table in place of a block that it maps in the same way. */
void radix_link(u64 *entry, const u64 *table);
/* After entries were cleared: as arch_unmap() requires. */
void radix_finish_unmap(void);

/* Splits pages until @address is in one of 2^@shift bytes. NULL: no memory. */
u64 *radix_entry(unsigned long address, unsigned int shift);
/* Takes boot_info.unmapped out of a map that ends at @limit. */
void radix_unmap_reserved(u64 limit);

#endif
