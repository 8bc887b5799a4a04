// SPDX-License-Identifier: MIT
/*
 * Maps RAM one to one, in the hashed page table that the hypervisor keeps.
 * Real mode would run the kernel as well, but there no address faults, and a
 * store through a null pointer lands in the vectors.
 *
 * There is a single segment, of 1 TiB and with VSID 0, so a page's hash is its
 * number. The entries are bolted, and no fault ever has to be served.
 */
#include <asm/cpu.h>
#include <asm/hcall.h>
#include <boot/devicetree.h>

#define SEGMENT_SIZE (1ULL << 40)
#define MMU_PAGE_SIZE (64 * KiB)

#define SLB_VALID BIT(27)
#define SLB_64K_PAGES 0x110
#define SIZE_1T BIT(62) /* in both an SLB entry and a page table entry */

#define GROUP_ENTRIES 8
#define GROUP_SIZE 128
#define PTE0_ADDRESS(address) ((address) >> 23 << 7)
#define PTE0_FLAGS (SIZE_1T | 0x15) /* bolted, large, valid */
#define PTE1_FLAGS 0x1192 /* 64 KiB, referenced, changed, coherent, writable */

#define REMOVE_IF_ADDRESS BIT(31)

static u64 nr_groups;

/* Other CPUs run this before the tracer knows them. */
notrace void mmu_enable(void)
{
	__asm__ volatile("isync; slbia; slbmte %0, %1; isync"
			 :
			 : "r"(SIZE_1T | SLB_64K_PAGES), "r"(SLB_VALID)
			 : "memory");
	msr_set(MSR_IR | MSR_DR | MSR_RI);
}

static u64 __init count_groups(void)
{
	/* Two cells, of which the second is the logarithm of the size. */
	fdt_for_each_child(&dt, cpu, fdt_path(&dt, "/cpus")) {
		u32 shift = fdt_number(&dt, cpu, "ibm,pft-size", 0);

		if (shift >= 18 && shift <= 46)
			return BIT(shift) / GROUP_SIZE;
	}
	panic("the device tree gives no size for the hashed page table");
}

static void __init map_range(u64 start, u64 end)
{
	pr_debug("mapping %#llx-%#llx in %llu groups\n", start, end, nr_groups);
	if (end > SEGMENT_SIZE)
		panic("memory ends at %#llx, beyond the 1 TiB that is mapped",
		      end);

	for (u64 at = ALIGN_DOWN(start, MMU_PAGE_SIZE); at < end;
	     at += MMU_PAGE_SIZE) {
		u64 group = at / MMU_PAGE_SIZE & (nr_groups - 1);
		long status = hcall(H_ENTER, 0, group * GROUP_ENTRIES,
				    PTE0_ADDRESS(at) | PTE0_FLAGS,
				    at | PTE1_FLAGS)
				      .status;

		if (status != H_SUCCESS)
			panic("the hypervisor refuses to map %#llx: status %ld",
			      at, status);
	}
}

void __init mmu_init(void)
{
	nr_groups = count_groups();
	for (unsigned int i = 0; i < boot_info.memory.count; i++) {
		const struct range *ram = &boot_info.memory.ranges[i];

		map_range(max(ram->start, (u64)NULL_GUARD_SIZE), ram->end);
	}
	mmu_enable();
}

void __init arch_prepare_guards(void)
{
}

/* The hypervisor picked each entry's place in its group. It also sees to the TLBs. */
int arch_unmap(unsigned long start, size_t size)
{
	for (u64 at = start; at < start + size; at += MMU_PAGE_SIZE) {
		u64 group = at / MMU_PAGE_SIZE & (nr_groups - 1);
		u64 slot = 0;

		while (hcall(H_REMOVE, REMOVE_IF_ADDRESS,
			     group * GROUP_ENTRIES + slot,
			     PTE0_ADDRESS(at) | SIZE_1T, 0)
			       .status != H_SUCCESS)
			if (++slot == GROUP_ENTRIES)
				return -EIO;
	}
	return 0;
}

void arch_flush_tlb(void)
{
}
