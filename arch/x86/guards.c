// SPDX-License-Identifier: MIT
/* Changing the map. A page may be split while in use, if all else stays the same. */
#include <arch/common/radix.h>
#include <asm/cpu.h>
#include <kernel/arch.h>

u64 *const radix_top = huge_pages;

u64 *radix_table(u64 entry)
{
	return entry & PAGE_LARGE ?
		       NULL :
		       (u64 *)(unsigned long)ALIGN_DOWN(entry, PAGE_SIZE);
}

u64 radix_part(u64 block, u64 offset, unsigned int shift)
{
	return (block + offset) & ~(shift == RADIX_PAGE_SHIFT ? PAGE_LARGE : 0);
}

void radix_link(u64 *entry, const u64 *table)
{
	WRITE_ONCE(*entry, (unsigned long)table | PAGE_TABLE);
}

void radix_finish_unmap(void)
{
	arch_flush_tlb();
}

void __init arch_prepare_guards(void)
{
}

void arch_flush_tlb(void)
{
	unsigned long root;

	__asm__ volatile("mov %%cr3, %0; mov %0, %%cr3"
			 : "=r"(root)
			 :
			 : "memory");
}
