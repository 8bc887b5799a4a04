// SPDX-License-Identifier: MIT
/* The boot, from the first C function to power-off. */
#include <boot/boot_info.h>
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <kernel/arch.h>
#include <kernel/irq.h>
#include <kernel/mm.h>
#include <kernel/sched.h>
#include <kernel/shell/shell.h>
#include <kernel/time.h>
#include <kernel/tracing/tracing.h>

static bool stay_at_prompt;
flag_setup("shell", stay_at_prompt);

static void __init print_banner(void)
{
	pr_info("bootscope on %s, %zu MiB free, counter at %llu Hz\n",
		boot_info.machine ?: "an unnamed machine", free_memory() / MiB,
		boot_info.counter_hz);
	pr_info("Kernel command line: %s\n", boot_info.cmdline);
}

static outlives_canary void start_kernel(void)
{
	arch_setup();
	boot_check();
	bs_set_frequency(boot_info.counter_hz);
	if (NARROW_WORDS)
		time_init();
	mm_init();
	stacks_init();
	tracing_allocate_buffer(this_cpu());
	print_banner();
	parse_params(false);
	sched_init();
	irq_init();
	do_initcalls();
	warn_of_params_for_no_module();
	free_init_memory();
}

/* The tracer is not running yet, so this does only what starting it takes. */
outlives_canary notrace void boot_entry(unsigned long a, unsigned long b,
					unsigned long c)
{
	cpu_reset(cpus);
	bs_set_this_cpu(traced_cpu(cpus));
	fault_stack_init(cpus);
	dump_previous_boot(sched_boot_thread());

	bs_init();
	begin_boot_record();
	sched_adopt_boot_thread();
	boot_set_cmdline(arch_early_boot(a, b, c));
	tracing_early_init();
	parse_params(true);
	bs_start();

	start_kernel();

	bs_mute(true);
	tracing_report(!init_script() && !stay_at_prompt);
	bs_mute(false);
	run_init_script();
	if (stay_at_prompt)
		run_shell();
	power_off();
}
