// SPDX-License-Identifier: MIT
/* The firmware's run-time services: starting CPUs and stopping the machine. */
#include <asm/cpu.h>
#include <asm/firmware.h>
#include <kernel/arch.h>

static const char *const names[NR_RTAS_SERVICES] = {
	[RTAS_OS_TERM] = "ibm,os-term",
	[RTAS_POWER_OFF] = "power-off",
	[RTAS_REBOOT] = "system-reboot",
	[RTAS_START_CPU] = "start-cpu",
	[RTAS_QUERY_CPU] = "query-cpu-stopped-state",
	[RTAS_SET_XIVE] = "ibm,set-xive",
	[RTAS_INT_ON] = "ibm,int-on",
	[RTAS_GET_TIME] = "get-time-of-day",
	[RTAS_READ_PCI] = "ibm,read-pci-config",
	[RTAS_WRITE_PCI] = "ibm,write-pci-config",
};

struct range rtas_memory;
static u32 entry, tokens[NR_RTAS_SERVICES];
static struct spinlock lock;

/* The tokens are read here, so that a broken tree can still fail the run. */
void __init rtas_instantiate(void)
{
	u32 node = of_ask("finddevice", cell("/rtas"));
	u32 size = of_number(node, "rtas-size");
	u32 instance = of_ask("open", cell("/rtas"));
	u32 base, address;

	if (size == OF_ERROR || !instance || instance == OF_ERROR)
		panic("the firmware offers no RTAS");
	for (size_t i = 0; i < NR_RTAS_SERVICES; i++)
		tokens[i] = of_number(node, names[i]);

	base = cell(of_claim(size, "RTAS"));
	if (of_call("call-method",
		    CELLS(cell("instantiate-rtas"), instance, base), 2,
		    &address) ||
	    !address)
		panic("the firmware could not instantiate RTAS");
	rtas_memory = (struct range){ base, (u64)base + size };
	entry = address;
}

int rtas_call(enum rtas_service service, size_t nr_in, const u32 *in,
	      size_t nr_out, u32 *out)
{
	int status;

	if (!entry || tokens[service] == OF_ERROR)
		return RTAS_UNSUPPORTED;
	do {
		/* After a panic, a CPU may have been stopped with the lock held. */
		unsigned long flags = smp_halted() ? irq_save() :
						     lock_irqsave(&lock);

		status = (int)firmware_call(entry, rtas_memory.start,
					    tokens[service], nr_in, in,
					    nr_out + 1, out);
		unlock_irqrestore(&lock, flags);
	} while (status == RTAS_BUSY);
	/* Reading an empty PCI slot fails as a matter of course. */
	if (status && service != RTAS_READ_PCI)
		pr_debug("%s: status %d\n", names[service], status);
	return status;
}

int arch_start_cpu(struct cpu *cpu)
{
	int status;

	smp_mb();
	status = rtas_call(RTAS_START_CPU,
			   CELLS(cpu->hw_id, cell(secondary_start), cell(cpu)),
			   0, NULL);
	pr_debug("start-cpu for %#lx: %d\n", cpu->hw_id, status);
	return status ? -EIO : 0;
}

/* The services that stop the machine may return before it has stopped. */
static void __noreturn wait_for_the_end(void)
{
	bs_irq_save();
	for (;;)
		arch_relax();
}

void arch_power_off(bool failed)
{
	static const char reason[] = "bootscope failed";

	/* The two cells choose the events that may turn the power on again. */
	if (!failed || rtas_call(RTAS_OS_TERM, CELLS(cell(reason)), 0, NULL))
		rtas_call(RTAS_POWER_OFF, CELLS(0, 0), 0, NULL);
	wait_for_the_end();
}

void arch_reset(void)
{
	rtas_call(RTAS_REBOOT, NO_CELLS, 0, NULL);
	wait_for_the_end();
}
