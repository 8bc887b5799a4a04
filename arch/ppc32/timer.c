// SPDX-License-Identifier: MIT
/* Each CPU's decrementer, which the kernel shares with waits for other CPUs. */
#include <arch/common/backoff.h>
#include <asm/cpu.h>
#include <kernel/device.h>

#define TSR_DECREMENTER BIT(27)
#define MAX_DECREMENT 0x7fffffffULL

static struct timer {
	u64 deadline; /* the kernel's */
	struct backoff backoff;
} __aligned(64) timers[NR_CPUS];

/* It interrupts on the way from 1 to 0, so it must be far from there while that is cleared. */
static __always_inline void count_down_to(u64 when)
{
	u64 now = bs_counter();

	write_spr(SPR_DEC, (u32)MAX_DECREMENT);
	write_spr(SPR_TSR, TSR_DECREMENTER);
	write_spr(SPR_DEC,
		  (u32)(when > now ? min(when - now, MAX_DECREMENT) : 1));
}

void arch_timer_set(u64 when)
{
	timers[this_cpu()->id].deadline = when;
	count_down_to(when);
}

void arch_irq_init_cpu(void)
{
	arch_timer_set(~0ULL);
	mpic_hold(false);
}

/* One at a time: the CPU traps again for any other that is pending. */
void arch_handle_irq(void)
{
	u64 deadline = timers[this_cpu()->id].deadline;

	if (!(read_spr(SPR_TSR) & TSR_DECREMENTER))
		mpic_handle_irq();
	else if (bs_counter() < deadline)
		count_down_to(deadline);
	else
		irq_dispatch(IRQ_TIMER);
}

/* Called masked. An interrupt ends it early only if the caller will take it. */
static notrace void nap(const struct timer *timer, u64 until, bool unmasked)
{
	bool was_held = mpic_hold(!unmasked);

	count_down_to(unmasked ? min(until, timer->deadline) : until);
	wait_masked();
	count_down_to(timer->deadline);
	mpic_hold(was_held);
}

/* QEMU runs these CPUs in turns, and only a wait ends a turn early. */
notrace void arch_relax(void)
{
	unsigned long flags = bs_irq_save();
	struct timer *timer = &timers[this_cpu()->id];
	u64 until = backoff_begin_turn(&timer->backoff);

	if (until)
		nap(timer, until, flags & BS_MSR_EE);
	backoff_end_turn(&timer->backoff);
	bs_irq_restore(flags);
}
