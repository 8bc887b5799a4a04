// SPDX-License-Identifier: MIT
/* Starting CPUs and stopping the machine, through the firmware. */
#include <asm/cpu.h>
#include <asm/firmware.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

#define PSCI_SYSTEM_OFF 0x84000008
#define PSCI_SYSTEM_RESET 0x84000009

#define SEMIHOSTING_APPLICATION_EXIT 0x20026

/* Until the tree has been read, these are what QEMU's "virt" has. */
static bool use_smc, can_stop = true;
static u32 cpu_on = PSCI_CPU_ON;

void __init psci_init(void)
{
	int node = dt_find_compatible("arm,psci-1.0 arm,psci-0.2");

	if (node < 0) {
		/* Version 0.1 has no fixed numbers, and no calls for the whole system. */
		node = dt_find_compatible("arm,psci");
		cpu_on = fdt_number(&dt, node, "cpu_on", 0);
		can_stop = false;
	}
	use_smc = fdt_lists(&dt, node, "method", "smc");
	pr_debug("calls go by %s\n", use_smc ? "smc" : "hvc");
}

static long psci_call(unsigned long function, unsigned long a, unsigned long b,
		      unsigned long c)
{
	return call_firmware(use_smc, function, a, b, c);
}

int arch_start_cpu(struct cpu *cpu)
{
	long status;

	if (!cpu_on) {
		pr_warn("warning: the device tree has no PSCI, and CPUs are started in no other way\n");
		return -ENODEV;
	}
	status = psci_call(cpu_on, cpu->hw_id, (unsigned long)secondary_start,
			   (unsigned long)cpu);
	pr_debug("CPU_ON for %#lx: %ld\n", cpu->hw_id, status);
	return status ? -EIO : 0;
}

static void semihosting_fail(void)
{
	static const unsigned long block[] = { SEMIHOSTING_APPLICATION_EXIT,
					       1 };

	call_host(SEMIHOSTING_EXIT, block);
}

static void __noreturn stop(u32 function)
{
	if (can_stop)
		psci_call(function, 0, 0, 0);
	else
		pr_err("the device tree has no PSCI 0.2 to stop the machine with: halting\n");
	bs_irq_save();
	for (;;)
		__asm__ volatile("wfi");
}

void arch_power_off(bool failed)
{
	static bool tried;

	/* Where no host listens, the call traps, and the panic comes back. */
	if (failed && !tried) {
		tried = true;
		semihosting_fail();
	}
	stop(PSCI_SYSTEM_OFF);
}

void arch_reset(void)
{
	stop(PSCI_SYSTEM_RESET);
}
