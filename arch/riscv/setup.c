// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

static unsigned long boot_hart __initdata;

const char *__init arch_early_boot(unsigned long hart, unsigned long tree,
				   unsigned long c)
{
	boot_hart = hart;
	return dt_early_boot((const void *)tree);
}

void __init arch_setup(void)
{
	sbi_init();
	boot_add_cpu(boot_hart);
	dt_setup();
	if (!boot_info.counter_hz)
		panic("the device tree gives no timebase-frequency");
	mmu_init();
	plic_init(boot_hart);
}
