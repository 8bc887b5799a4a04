// SPDX-License-Identifier: MIT
/* The ways that a run ends. */
#include <boot/params.h>
#include <kernel/console.h>
#include <kernel/cpu.h>
#include <kernel/tracing/tracing.h>

static bool dump_on_oops = true;
flag_setup("ftrace_dump_on_oops", dump_on_oops);

/* A fault on the way down gets a message too, but then the machine just stops. */
static notrace void __noreturn die(const char *kind, struct bs_context *context,
				   const char *fmt, va_list args)
{
	static struct cpu *first;
	static unsigned int depth;
	struct cpu *other = NULL;

	bs_irq_save();
	tracing_off();
	if (!__atomic_compare_exchange_n(&first, &other, this_cpu(), false,
					 __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE) &&
	    other != this_cpu())
		smp_halt();
	if (++depth > 2)
		arch_power_off(true);

	bs_mute(true);
	smp_halt_others();
	console_enter_panic();
	pr_err("Kernel panic - %s: ", kind);
	bs_vprintf(&log_out, fmt, args);
	if (context)
		pr_cont(" at %pS", (void *)context->pc);
	log_end_line();
	if (depth == 1) {
		pr_err("CPU: %u PID: %u Comm: %s\n", this_cpu()->id,
		       bs_this_cpu()->thread->pid, bs_this_cpu()->thread->name);
		bs_show_backtrace(&log_out, context);
		if (dump_on_oops)
			tracing_report();
	}
	arch_power_off(true);
}

void panic(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	die("not syncing", NULL, fmt, args);
}

notrace void handle_exception(struct bs_context *context, const char *cause,
			      ...)
{
	va_list args;

	va_start(args, cause);
	die("CPU exception", context, cause, args);
}

notrace void dump_stack(void)
{
	bool was_muted = bs_mute(true);

	log_end_line();
	bs_show_backtrace(&log_out, NULL);
	bs_mute(was_muted);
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
