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
#define STEP_NS 100 /* the coarsest machine's counter tick */
#define PHASES 260

static volatile bool armed;
static unsigned long calls, bad_results;
static u64 steps = 2;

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
	static u8 seen[1 << 14];
	unsigned long pc = bs_this_cpu()->thread->interrupted->pc;
	struct bs_buffer buffer;
	char text[900];

	if (!armed)
		return;
	armed = false;
	s_handler();
	/* The serial line is slow, and a place gives the same backtrace each time. */
	if (seen[pc % sizeof(seen)] == 2)
		return;
	seen[pc % sizeof(seen)]++;
	bs_show_backtrace(bs_buffer(&buffer, text, sizeof(text)), NULL);
	trace_printk("at %#lx %s", pc, text);
}

static opaque void s_loop(unsigned int delay_ns, unsigned int phase)
{
	unsigned long flags = bs_irq_save();

	armed = true;
	arch_timer_set(bs_counter() + ns_to_ticks(delay_ns));
	bs_irq_restore(flags);
	/* Turns of two different lengths, so that no instruction is stepped over. */
	for (unsigned int i = phase % 5; i; i--)
		__asm__ volatile("nop; nop");
	for (unsigned int i = phase / 5; i; i--)
		__asm__ volatile("nop");
	for (; armed; calls++)
		bad_results += s_leaf((long)calls) != ((long)calls ^ 0x55);
}

/* Enough steps must be given to span one turn of the loop. */
static int __init set_steps(char *text)
{
	return bs_parse_number(bs_span(text), &steps);
}
__setup("steps=", set_steps);

static int __init sweep_init(void)
{
	request_irq(IRQ_TIMER, on_timer, "sweep");
	for (unsigned int step = 0; step < steps; step++)
		for (unsigned int phase = 0; phase < PHASES; phase++)
			s_loop(2500 + step * STEP_NS, phase);
	pr_info("%llu trials, %lu calls, %lu wrong\n", steps * PHASES, calls,
		bad_results);
	return 0;
}
device_initcall(sweep_init);
