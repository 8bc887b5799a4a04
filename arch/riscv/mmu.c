// SPDX-License-Identifier: MIT
/* Sv39, one to one. It is there only so that stacks can have guards. */
#include <arch/common/radix.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>

#define SATP_SV39 (8UL << 60)
#define PTE_VALID 0x01
#define PTE_RWX 0x0e
#define PTE_LEAF (0xe0 | PTE_RWX | PTE_VALID) /* dirty, accessed, global */
#define PTE_SHIFT 2 /* from an address to its place in an entry */
#define MAPPED (RADIX_ENTRIES / 2 * GiB) /* the upper half has no such map */

static u64 top[RADIX_ENTRIES] __aligned(PAGE_SIZE);
u64 *const radix_top = top;

u64 *radix_table(u64 entry)
{
	return entry & PTE_RWX ?
		       NULL :
		       (u64 *)ALIGN_DOWN(entry << PTE_SHIFT, PAGE_SIZE);
}

u64 radix_part(u64 block, u64 offset, unsigned int shift)
{
	return block + (offset >> PTE_SHIFT);
}

/* Another hart's walk must not find the link before the table's contents. */
void radix_link(u64 *entry, const u64 *table)
{
	full_fence();
	WRITE_ONCE(*entry, (unsigned long)table >> PTE_SHIFT | PTE_VALID);
}

void radix_finish_unmap(void)
{
	arch_flush_tlb();
}

notrace void arch_flush_tlb(void)
{
	__asm__ volatile("sfence.vma" ::: "memory");
}

/* On the boot hart, before there is a map, it does nothing. */
notrace void mmu_enable(void)
{
	if (!top[0])
		return;
	arch_flush_tlb();
	csr_write(satp, SATP_SV39 | (unsigned long)top >> RADIX_PAGE_SHIFT);
	arch_flush_tlb();
}

void __init mmu_init(void)
{
	for (unsigned int i = 0; i < boot_info.memory.count; i++)
		if (boot_info.memory.ranges[i].end > MAPPED)
			panic("memory ends at %#llx, beyond the %lu GiB that are mapped",
			      boot_info.memory.ranges[i].end, MAPPED / GiB);
	for (u64 at = 0; at < MAPPED; at += GiB)
		top[at / GiB] = at >> PTE_SHIFT | PTE_LEAF;
	mmu_enable();
}

void __init arch_prepare_guards(void)
{
	radix_unmap_reserved(MAPPED);
}
