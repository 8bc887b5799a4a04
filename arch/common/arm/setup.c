// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define MPIDR_AFFINITY 0xff00ffffff
#define VIRT_UART 0x9000000

const char *__init arch_early_boot(unsigned long tree, unsigned long b,
				   unsigned long c)
{
	return dt_early_boot((const void *)tree);
}

static void __init map_as_ram(u64 block)
{
	u64 entry = block << BLOCK_SHIFT | BLOCK_NORMAL;

	if (page_table[block] == entry)
		return;
	/* A change of memory type has to break the mapping before making it. */
	page_table[block] = 0;
	flush_every_tlb();
	page_table[block] = entry;
	__asm__ volatile("dsb ishst; isb" ::: "memory");
}

static void __init map_memory(void)
{
	const u64 limit = (u64)NR_BLOCKS << BLOCK_SHIFT;

	for (unsigned int i = 0; i < boot_info.memory.count; i++) {
		const struct range *ram = &boot_info.memory.ranges[i];

		if (ram->end > limit)
			panic("memory ends at %#llx, beyond the %llu GiB that are mapped",
			      ram->end, limit / GiB);
		for (u64 at = ALIGN_DOWN(ram->start, GiB); at < ram->end;
		     at += GiB)
			map_as_ram(at >> BLOCK_SHIFT);
	}
}

void __init arch_setup(void)
{
	/* The tree has it where the firmware does not set the register. */
	boot_info.counter_hz = fdt_number(&dt, dt_find_compatible(TIMER_NAMES),
					  "clock-frequency",
					  read_sysreg(cntfrq_el0));
	boot_add_cpu(read_sysreg(mpidr_el1) & MPIDR_AFFINITY);
	dt_setup();
	map_memory();
	psci_init();
}

/* With no usable device tree, all that is left is where "virt" has its UART. */
void arch_emergency_putc(char c)
{
	iowrite32((u8)c, VIRT_UART);
}
