// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

const char *__init arch_early_boot(unsigned long tree, unsigned long b,
				   unsigned long c)
{
	return dt_early_boot((const void *)tree);
}

void __init arch_setup(void)
{
	this_cpu()->hw_id = read_spr(SPR_PIR);
	boot_add_cpu(this_cpu()->hw_id);
	dt_setup();
	mmu_init();
	power_init();
	mpic_init();
}
