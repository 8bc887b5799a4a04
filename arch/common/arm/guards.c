// SPDX-License-Identifier: MIT
/* Changing the map. A live entry may change its size only by break-before-make. */
#include <arch/common/radix.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>

#define ENTRY_IS_TABLE 3 /* or, in the last level, is a page */
#define ADDRESS_MASK 0xfffffffff000

u64 *const radix_top = page_table;
static bool blocks_are_in_use;

u64 *radix_table(u64 entry)
{
	return (entry & 3) == ENTRY_IS_TABLE ?
		       (u64 *)(unsigned long)(entry & ADDRESS_MASK) :
		       NULL;
}

u64 radix_part(u64 block, u64 offset, unsigned int shift)
{
	return (block + offset) | (shift == RADIX_PAGE_SHIFT) * ENTRY_IS_TABLE;
}

void radix_finish_unmap(void)
{
	flush_every_tlb();
}

void radix_link(u64 *entry, const u64 *table)
{
	u64 value = (unsigned long)table | ENTRY_IS_TABLE;

	if (blocks_are_in_use) {
		store_with_mmu_off(entry, value);
		return;
	}
	WRITE_ONCE(*entry, 0);
	radix_finish_unmap();
	WRITE_ONCE(*entry, value);
	__asm__ volatile("dsb ishst; isb" ::: "memory");
}

/* What is in use cannot be broken, so it is split now, while one CPU runs. */
void __init arch_prepare_guards(void)
{
	const struct range_list *memory = &boot_info.memory;

	blocks_are_in_use = true;
	for (unsigned int i = 0; i < memory->count; i++)
		for (u64 at = ALIGN_DOWN(memory->ranges[i].start, GiB);
		     at < memory->ranges[i].end; at += GiB)
			if (!radix_entry(at, RADIX_BLOCK_SHIFT))
				panic("too little memory for page tables");
	radix_entry((unsigned long)boot_guard_start, RADIX_PAGE_SHIFT);
	radix_entry((unsigned long)boot_stack_start - 1, RADIX_PAGE_SHIFT);
	radix_unmap_reserved((u64)NR_BLOCKS << BLOCK_SHIFT);
	blocks_are_in_use = false;
}

/* The invalidation was broadcast. */
void arch_flush_tlb(void)
{
}
