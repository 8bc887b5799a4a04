// SPDX-License-Identifier: MIT
#include <arch/common/radix.h>
#include <kernel/arch.h>
#include <kernel/mm.h>

#define LEVEL_BITS 9

static u64 *split(u64 *entry, unsigned int shift)
{
	u64 *table = alloc_pages(PAGE_SIZE);
	u64 first = radix_part(*entry, 0, shift);
	u64 step = radix_part(*entry, BIT(shift), shift) - first;

	if (!table)
		return NULL;
	for (size_t i = 0; i < RADIX_ENTRIES; i++)
		table[i] = first + i * step;
	radix_link(entry, table);
	return table;
}

u64 *radix_entry(unsigned long address, unsigned int shift)
{
	u64 *entry = &radix_top[address >> RADIX_TOP_SHIFT];

	for (unsigned int at = RADIX_TOP_SHIFT; at > shift;) {
		u64 *table;

		at -= LEVEL_BITS;
		table = radix_table(*entry) ?: split(entry, at);
		if (!table)
			return NULL;
		entry = &table[(address >> at) % RADIX_ENTRIES];
	}
	return entry;
}

int arch_unmap(unsigned long start, size_t size)
{
	u64 *entry = NULL;

	for (unsigned long at = start; at < start + size; at += PAGE_SIZE) {
		if (!entry || !(at % BIT(RADIX_BLOCK_SHIFT)))
			entry = radix_entry(at, RADIX_PAGE_SHIFT);
		if (!entry)
			return -ENOMEM;
		WRITE_ONCE(*entry, 0);
		entry++;
	}
	radix_finish_unmap();
	return 0;
}
