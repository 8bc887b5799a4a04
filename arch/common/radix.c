// SPDX-License-Identifier: MIT
#include <arch/common/radix.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>
#include <kernel/mm.h>

#define LEVEL_BITS 9

static u64 *split(u64 *entry, unsigned int shift)
{
	u64 *table = alloc_pages(PAGE_SIZE);
	/* The parts of what is not mapped are not mapped either. */
	u64 first = *entry ? radix_part(*entry, 0, shift) : 0;
	u64 step = *entry ? radix_part(*entry, BIT(shift), shift) - first : 0;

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

void __init radix_unmap_reserved(u64 limit)
{
	for (unsigned int i = 0; i < boot_info.unmapped.count; i++) {
		const struct range *hole = &boot_info.unmapped.ranges[i];
		u64 end = min(hole->end, limit), block = BIT(RADIX_BLOCK_SHIFT);

		for (u64 at = hole->start; at < end;) {
			unsigned int shift = at % block || end - at < block ?
						     RADIX_PAGE_SHIFT :
						     RADIX_BLOCK_SHIFT;
			u64 *entry = radix_entry(at, shift);

			if (!entry)
				panic("too little memory for page tables");
			WRITE_ONCE(*entry, 0);
			at += BIT(shift);
		}
	}
	radix_finish_unmap();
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
