// SPDX-License-Identifier: MIT
/* Each hart's timer, which the kernel shares with waits for other harts. */
#include <asm/cpu.h>
#include <asm/sbi.h>
#include <boot/boot_info.h>
#include <kernel/arch.h>

#define NEVER (~0ULL)

/* A wait spins at first, then naps for one step longer on each turn. */
#define SPINS 64U
#define STEPS_PER_SECOND 100000
#define MAX_STEPS 50U

static struct timer {
	u64 deadline; /* the kernel's */
	u64 last_turn;
	unsigned int turns; /* of the current wait */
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

/*
 * Where harts take turns, QEMU ends a turn at wfi but not at pause. The naps
 * grow because waking costs time too: many harts on short ones would leave
 * none for the hart that they are all waiting for.
 */
notrace void arch_relax(void)
{
	unsigned long flags = bs_irq_save();
	struct timer *timer = &timers[this_cpu()->id];
	u64 step = boot_info.counter_hz / STEPS_PER_SECOND;
	u64 now = bs_counter();

	if (now - timer->last_turn > step)
		timer->turns = 0;
	if (timer->turns < SPINS + MAX_STEPS)
		timer->turns++;

	if (timer->turns > SPINS)
		nap(timer, now + (timer->turns - SPINS) * step,
		    flags & BS_STATUS_IE);
	else /* pause, which is a plain fence to a hart without Zihintpause */
		__asm__ volatile(".insn i MISC_MEM, 0, zero, zero, 0x10");

	timer->last_turn = bs_counter();
	bs_irq_restore(flags);
}
