// SPDX-License-Identifier: MIT
/* Each CPU's timer, which the kernel shares with waits for other CPUs. */
#include <arch/common/backoff.h>
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

#define TCFG_ENABLE 1
#define TCFG_STEP 4
#define TCFG_MAX (1ULL << 47)
#define TICLR_CLEAR 1

static struct timer {
	u64 deadline; /* the kernel's */
	struct backoff wait;
} __aligned(64) timers[NR_CPUS];

/* It counts down. A wait that is too long for it ends early, and is then set again. */
static __always_inline void set_timer(u64 when)
{
	u64 now = bs_counter(), ticks = when > now ? when - now : 1;

	csr_write(CSR_TCFG, 0);
	csr_write(CSR_TICLR, TICLR_CLEAR);
	if (when != ~0ULL)
		csr_write(CSR_TCFG,
			  ALIGN(min(ticks, TCFG_MAX), TCFG_STEP) | TCFG_ENABLE);
}

void arch_timer_set(u64 when)
{
	timers[this_cpu()->id].deadline = when;
	set_timer(when);
}

/* Called masked. An interrupt ends it early only if the caller will take it. */
static notrace void nap(const struct timer *timer, u64 until, bool unmasked)
{
	unsigned long enabled = csr_read(CSR_ECFG);

	set_timer(unmasked ? min(until, timer->deadline) : until);
	csr_write(CSR_ECFG, (unmasked ? enabled : 0) | INTERRUPT_TIMER);
	idle();
	csr_write(CSR_ECFG, enabled);
	set_timer(timer->deadline);
}

/* Where CPUs take turns, only idle ends one. */
notrace void arch_relax(void)
{
	unsigned long flags = bs_irq_save();
	struct timer *timer = &timers[this_cpu()->id];
	u64 until = backoff_begin_turn(&timer->wait);

	if (until)
		nap(timer, until, flags);
	backoff_end_turn(&timer->wait);
	bs_irq_restore(flags);
}
