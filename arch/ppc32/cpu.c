// SPDX-License-Identifier: MIT
/* Idling, a new thread's first frame, and starting a CPU. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

/* A CPU's entry in the spin table: two numbers of 64 bits. It waits while the first is odd. */
#define SPIN_ADDRESS_LOW 4
#define SPIN_ARGUMENT_LOW 12
#define SPIN_SIZE 16

void arch_irq_enable(void)
{
	bs_irq_restore(MSR_KERNEL | BS_MSR_EE);
}

/* An interrupt just before the wait is not missed, as it switches threads itself. */
void arch_idle(void)
{
	wait_for_interrupt();
}

unsigned long arch_thread_stack(unsigned long stack_end)
{
	unsigned long first = stack_end - FRAME_HEADER;
	unsigned long sp = first - SWITCH_FRAME_SIZE;

	*(unsigned long *)first = 0;
	*(unsigned long *)(first + FRAME_LR) = (unsigned long)thread_entry;
	*(unsigned long *)sp = first;
	return sp;
}

static u64 find_spin_entry(unsigned long hw_id)
{
	fdt_for_each_child(&dt, node, fdt_path(&dt, "/cpus")) {
		u64 id;

		if (dt_cpu_id(node, 0, &id) && id == hw_id &&
		    fdt_lists(&dt, node, "enable-method", "spin-table"))
			return fdt_number(&dt, node, "cpu-release-addr", 0);
	}
	return 0;
}

int arch_start_cpu(struct cpu *cpu)
{
	u64 entry = find_spin_entry(cpu->hw_id);

	pr_debug("CPU %lu spins at %#llx\n", cpu->hw_id, entry);
	if (!entry || !arch_map_device(&entry, SPIN_SIZE))
		return -ENODEV;
	iowrite32be((unsigned long)cpu, entry + SPIN_ARGUMENT_LOW);
	iowrite32be((unsigned long)secondary_start, entry + SPIN_ADDRESS_LOW);
	/* If the table is in RAM, that CPU may be reading it past the caches. */
	bs_write_back(entry);
	bs_finish_write_back();
	return 0;
}
