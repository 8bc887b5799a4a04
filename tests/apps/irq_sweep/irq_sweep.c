// SPDX-License-Identifier: MIT
/*
 * Aims the timer at every instruction of a loop of traced calls. Under ICOUNT=1
 * an interrupt arrives at an exact instruction, so varying the phase sweeps it.
 */
#include <bootscope/trace.h>
#include <kernel/arch.h>
#include <kernel/irq.h>
#include <kernel/time.h>
#include <trace/arch.h>

#define opaque __attribute__((__noipa__))
#define TRIALS 1400

static volatile bool armed;
static unsigned long calls, bad_results;

static opaque long s_leaf(long x)
{
	return x ^ 0x55;
}

static opaque void s_handler(void)
{
	s_leaf(0);
}

static notrace void on_timer(void)
{
	struct bs_buffer buffer;
	char text[900];

	if (!armed)
		return;
	armed = false;
	s_handler();
	bs_show_backtrace(bs_buffer(&buffer, text, sizeof(text)), NULL);
	trace_printk("at %#lx %s", bs_this_cpu()->thread->interrupted->pc, text);
}

static opaque void s_loop(unsigned int delay_ns, unsigned int phase)
{
	unsigned long flags = bs_irq_save();

	armed = true;
	arch_timer_set(bs_counter() + ns_to_ticks(delay_ns));
	bs_irq_restore(flags);
	/* Turns of two different lengths, so that no instruction is stepped over. */
	for (unsigned int i = phase % 5; i; i--)
		__asm__ volatile("nop");
	for (unsigned int i = phase / 5; i; i--)
		barrier();
	for (; armed; calls++)
		bad_results += s_leaf((long)calls) != ((long)calls ^ 0x55);
}

static int __init sweep_init(void)
{
	request_irq(IRQ_TIMER, on_timer, "sweep");
	for (unsigned int trial = 0; trial < TRIALS; trial++)
		s_loop(2000 + trial / 100 * 100, trial % 100);
	pr_info("%d trials, %lu calls, %lu wrong\n", TRIALS, calls, bad_results);
	return 0;
}
device_initcall(sweep_init);
