// SPDX-License-Identifier: MIT
/* A map that is one to one, so that stacks can have guards. entry.S refills the TLB from it. */
#include <arch/common/radix.h>
#include <asm/cpu.h>
#include <asm/virt.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>

#define PTE_WRITABLE 0x03 /* valid and dirty */
#define PTE_CACHED 0x10 /* without it, strongly ordered */
#define BLOCK_SIZE BIT(RADIX_BLOCK_SHIFT)

#define CRMD_DIRECT 0x08
#define CRMD_PAGED 0x10
/* For each level of tables, the lowest bit of its index and how many. */
#define PWCL_LEVEL(level, shift) ((9UL << 5 | (shift)) << 10 * (level))

static u64 top[RADIX_ENTRIES] __aligned(PAGE_SIZE);
u64 *const radix_top = top;

u64 *radix_table(u64 entry)
{
	return entry & PTE_HUGE ? NULL : (u64 *)entry;
}

/* QEMU 7.2 has no pages of 1 GiB, so only those of 2 MiB are ever split. */
u64 radix_part(u64 block, u64 offset, unsigned int shift)
{
	return (block & ~PTE_HUGE) + offset;
}

/* Another CPU's refill must not find the link before the table's contents. */
void radix_link(u64 *entry, const u64 *table)
{
	full_barrier();
	WRITE_ONCE(*entry, (unsigned long)table);
}

void radix_finish_unmap(void)
{
	arch_flush_tlb();
}

notrace void arch_flush_tlb(void)
{
	__asm__ volatile("dbar 0; invtlb 0, $zero, $zero" ::: "memory");
}

/* On the boot CPU, before there is a map, it does nothing. */
notrace void mmu_enable(void)
{
	if (!top[0])
		return;
	csr_write(CSR_PWCL, PWCL_LEVEL(0, RADIX_PAGE_SHIFT) |
				    PWCL_LEVEL(1, RADIX_BLOCK_SHIFT) |
				    PWCL_LEVEL(2, RADIX_TOP_SHIFT));
	csr_write(CSR_PWCH, 0);
	csr_write(CSR_STLBPS, RADIX_PAGE_SHIFT);
	csr_write(CSR_TLBIDX, MTLB_END);
	csr_write(CSR_PGDL, (unsigned long)top);
	csr_write(CSR_TLBRENTRY, (unsigned long)tlb_refill);
	arch_flush_tlb();
	csr_write(CSR_CRMD, (csr_read(CSR_CRMD) & ~CRMD_DIRECT) | CRMD_PAGED);
}

static void __init map(u64 start, u64 end, u64 flags)
{
	u64 *entry = NULL;

	if (end > BIT(MAPPED_BITS))
		panic("memory ends at %#llx, beyond the %lu GiB that are mapped",
		      end, BIT(MAPPED_BITS) / GiB);
	for (u64 at = ALIGN_DOWN(start, BLOCK_SIZE); at < end;
	     at += BLOCK_SIZE) {
		if (!entry || !(at % GiB))
			entry = radix_entry(at, RADIX_BLOCK_SHIFT);
		if (!entry)
			panic("too little memory for page tables");
		*entry++ = at | flags | PTE_HUGE | PTE_WRITABLE;
	}
}

void __init arch_prepare_guards(void)
{
	map(0, VIRT_DEVICES_END, 0);
	for (unsigned int i = 0; i < boot_info.memory.count; i++)
		map(boot_info.memory.ranges[i].start,
		    boot_info.memory.ranges[i].end, PTE_CACHED);
	if (arch_unmap(0, NULL_GUARD_SIZE))
		panic("too little memory for page tables");
	mmu_enable();
}
