// SPDX-License-Identifier: MIT
/* Each hart's timer, which the kernel shares with waits for other harts. */
#include <arch/common/backoff.h>
#include <asm/cpu.h>
#include <asm/sbi.h>
#include <kernel/arch.h>

#define NEVER (~0ULL)

static struct timer {
	u64 deadline; /* the kernel's */
	struct backoff wait;
} __aligned(64) timers[NR_CPUS];

void arch_timer_set(u64 when)
{
	timers[this_cpu()->id].deadline = when;
	sbi_call(SBI_SET_TIMER, when, 0, 0);
}

void timer_init_cpu(void)
{
	arch_timer_set(NEVER);
}

/* Called masked. An interrupt ends it early only if the caller will take it. */
static notrace void nap(const struct timer *timer, u64 until, bool unmasked)
{
	unsigned long enabled = csr_read(sie);

	if (unmasked)
		until = min(until, timer->deadline);
	sbi_call(SBI_SET_TIMER, until, 0, 0);
	csr_write(sie, (unmasked ? enabled : 0) | BIT(INTERRUPT_TIMER));
	wfi();
	csr_write(sie, enabled);
	sbi_call(SBI_SET_TIMER, timer->deadline, 0, 0);
}

/* Where harts take turns, QEMU ends a turn at wfi but not at pause. */
notrace void arch_relax(void)
{
	unsigned long flags = bs_irq_save();
	struct timer *timer = &timers[this_cpu()->id];
	u64 until = backoff_begin_turn(&timer->wait);

	if (until)
		nap(timer, until, flags & BS_STATUS_IE);
	else /* pause, which is a plain fence to a hart without Zihintpause */
		__asm__ volatile(".insn i MISC_MEM, 0, zero, zero, 0x10");
	backoff_end_turn(&timer->wait);
	bs_irq_restore(flags);
}
