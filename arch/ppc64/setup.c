// SPDX-License-Identifier: MIT
#include <asm/cpu.h>
#include <asm/firmware.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

#define CPU_STOPPED 0

/* The command line is in the firmware's tree, so all of this has to be early. */
const char *__init arch_early_boot(unsigned long client_interface,
				   unsigned long b, unsigned long c)
{
	const void *tree;

	of_init(client_interface);
	rtas_instantiate();
	tree = of_flatten();
	of_call("quiesce", NO_CELLS, 0, NULL);
	traps_init();
	return dt_early_boot(tree);
}

/* A CPU cannot read its own number, but this is the only one that runs. */
static u32 __init find_boot_cpu(void)
{
	fdt_for_each_child(&dt, cpu, fdt_path(&dt, "/cpus")) {
		u32 state;
		u64 id;

		for (unsigned int i = 0; dt_cpu_id(cpu, i, &id); i++)
			if (!rtas_call(RTAS_QUERY_CPU, CELLS(id), 1, &state) &&
			    state != CPU_STOPPED)
				return id;
	}
	panic("the firmware says that no CPU is running");
}

void __init arch_setup(void)
{
	pr_debug("RTAS at %#llx, device tree of %u bytes at %p\n",
		 rtas_memory.start, dt.size, dt.blob);
	boot_add_cpu(find_boot_cpu());
	dt_setup();
	boot_reserve(0, NULL_GUARD_SIZE);
	boot_reserve(rtas_memory.start, rtas_memory.end - rtas_memory.start);
	mmu_init();
}
