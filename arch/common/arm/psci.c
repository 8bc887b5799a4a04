// SPDX-License-Identifier: MIT
/* Starting CPUs and stopping the machine, through the firmware. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

#define PSCI_CPU_ON 0xc4000003
#define PSCI_SYSTEM_OFF 0x84000008
#define PSCI_SYSTEM_RESET 0x84000009

#define SEMIHOSTING_EXIT 0x18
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

static long psci_call(u64 function, u64 a, u64 b, u64 c)
{
	register u64 x0 __asm__("x0") = function;
	register u64 x1 __asm__("x1") = a;
	register u64 x2 __asm__("x2") = b;
	register u64 x3 __asm__("x3") = c;

	__asm__ volatile("dsb sy; cbz %w4, 1f; smc #0; b 2f; 1: hvc #0; 2:"
			 : "+r"(x0), "+r"(x1), "+r"(x2), "+r"(x3)
			 : "r"((u32)use_smc)
			 : "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
			   "x12", "x13", "x14", "x15", "x16", "x17", "memory");
	/* A call with a 32-bit number leaves the upper half undefined. */
	return (int)x0;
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
	static const u64 block[] = { SEMIHOSTING_APPLICATION_EXIT, 1 };
	register u64 x0 __asm__("x0") = SEMIHOSTING_EXIT;
	register const u64 *x1 __asm__("x1") = block;

	__asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
}

static void __noreturn stop(u64 function)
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
