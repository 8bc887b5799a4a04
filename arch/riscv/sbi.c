// SPDX-License-Identifier: MIT
/* Starting harts and stopping the machine, through the firmware. */
#include <asm/cpu.h>
#include <asm/sbi.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define RESET_SHUTDOWN 0
#define RESET_COLD_REBOOT 1
#define REASON_NONE 0
#define REASON_FAILURE 1

#define TEST_FAIL(status) ((status) << 16 | 0x3333)
#define VIRT_TEST_DEVICE 0x100000

/* With no usable device tree, all that is left is where "virt" has it. */
static u64 test_device = VIRT_TEST_DEVICE;

void __init sbi_init(void)
{
	long version = sbi_call(SBI_GET_SPEC_VERSION, 0, 0, 0).value;
	u64 size;

	if (!dt_address(dt_find_compatible("sifive,test0"), 0, &test_device,
			&size))
		test_device = 0;
	pr_debug("SBI %ld.%ld, test device at %#llx\n", version >> 24,
		 version & 0xffffff, test_device);
}

int arch_start_cpu(struct cpu *cpu)
{
	long error;

	starting_cpu = cpu;
	starting_hart = cpu->hw_id;
	full_fence();
	error = sbi_call(SBI_HART_START, cpu->hw_id,
			 (unsigned long)secondary_start, 0)
			.error;
	pr_debug("start of hart %lu: %ld\n", cpu->hw_id, error);
	return error ? -EIO : 0;
}

void arch_emergency_putc(char c)
{
	/* The firmware puts its own before each newline. */
	if (c != '\r')
		sbi_call(SBI_CONSOLE_PUTCHAR, (u8)c, 0, 0);
}

static void __noreturn stop(unsigned long type, unsigned long reason)
{
	sbi_call(SBI_SYSTEM_RESET, type, reason, 0);
	csr_write(sie, 0);
	for (;;)
		wfi();
}

void arch_power_off(bool failed)
{
	u64 device = test_device;

	/* OpenSBI keeps the reason from QEMU, which has to be told directly. */
	if (failed && device) {
		test_device = 0; /* if the store traps, the panic comes back */
		iowrite32(TEST_FAIL(1), device);
	}
	stop(RESET_SHUTDOWN, failed ? REASON_FAILURE : REASON_NONE);
}

void arch_reset(void)
{
	stop(RESET_COLD_REBOOT, REASON_NONE);
}
