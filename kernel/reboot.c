// SPDX-License-Identifier: MIT
/* The ways that a run ends when nothing has failed. */
#include <kernel/console.h>
#include <kernel/cpu.h>
#include <kernel/tracing/tracing.h>

/* The host takes a reset that does not follow this message for a failure. */
void reboot(void)
{
	pr_info("reboot: Restarting system\n");
	irq_save();
	smp_halt_others();
	bs_prepare_reset();
	arch_reset();
}

void power_off(void)
{
	bs_mute(true);
	check_stack_budget();
	bs_irq_save();
	smp_halt_others();
	console_enter_panic();
	if (!console)
		pr_warn("warning: no console was registered\n");
	pr_info("reboot: Power down\n");
	arch_power_off(false);
}
