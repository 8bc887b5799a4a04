// SPDX-License-Identifier: MIT
/* Starting another CPU: an INIT IPI, then a start-up IPI or two. */
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>
#include <kernel/time.h>

#define IPI_INIT 0x500
#define IPI_STARTUP 0x600 /* and the number of the page to start in */

/* Start-up IPIs can name only the pages below the legacy video memory. */
#define REAL_MODE_LIMIT 0xa0000ULL

/* The 10 ms that the MP specification gives INIT date from external APICs. */
#define INIT_WAIT_US 10
#define STARTUP_WAIT_US 200

/* By APIC ID, so a CPU that is very late cannot take another's. */
struct cpu *starting_cpus[NR_APIC_IDS];

/* The last whole page of RAM in reach, or 0. All of those are reserved. */
static unsigned long real_mode_page(void)
{
	for (unsigned int i = 0; i < boot_info.memory.count; i++) {
		const struct range *ram = &boot_info.memory.ranges[i];
		u64 end = ALIGN_DOWN(min(ram->end, REAL_MODE_LIMIT), PAGE_SIZE);

		if (end >= ram->start + PAGE_SIZE)
			return end - PAGE_SIZE;
	}
	return 0;
}

/* Returns whether the CPU came in time. */
static bool send_startup(const struct cpu *cpu, unsigned long page)
{
	unsigned long flags = bs_irq_save();
	u64 end = bs_counter() + ns_to_ticks(STARTUP_WAIT_US * NSEC_PER_USEC);

	/*
	 * When QEMU counts instructions, the CPU's reset takes all the time up
	 * to the next timer. The scheduler answers this one by setting its own.
	 */
	arch_timer_set(end);
	apic_send(cpu->hw_id, IPI_STARTUP | page / PAGE_SIZE);
	while (READ_ONCE(starting_cpus[cpu->hw_id]) && bs_counter() < end)
		arch_relax();
	bs_irq_restore(flags);
	return !READ_ONCE(starting_cpus[cpu->hw_id]);
}

int arch_start_cpu(struct cpu *cpu)
{
	unsigned long page = real_mode_page();

	if (!page)
		return -ENOMEM;
	memcpy((void *)page, real_mode_start, real_mode_end - real_mode_start);
	starting_cpus[cpu->hw_id] = cpu;
	pr_debug("starting APIC ID %lu at %#lx\n", cpu->hw_id, page);

	apic_send(cpu->hw_id, IPI_INIT);
	udelay(INIT_WAIT_US);
	/* The first can be lost. A CPU that is running ignores the second. */
	if (!send_startup(cpu, page))
		send_startup(cpu, page);
	return 0;
}
