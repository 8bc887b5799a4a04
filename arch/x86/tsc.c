// SPDX-License-Identifier: MIT
/*
 * The time-stamp counter's frequency, and other counters' measured against it.
 *
 * Each read of the other counter lies between two of the TSC, so a measurement
 * gives bounds that hold whatever held the CPU up. It goes on until they are
 * close, and the answer is the roundest number between them.
 */
#include <asm/acpi.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/device.h>

#define CPUID_FEATURES 1
#define ECX_HYPERVISOR BIT(31)
#define CPUID_TSC 0x15
#define CPUID_HYPERVISOR 0x40000000
#define CPUID_HYPERVISOR_TIMING 0x40000010

#define PM_TIMER_HZ 3579545
#define PM_TIMER_MASK 0xffffff

#define PRECISION 2000 /* one part in this many, for each counter */
#define READS_PER_SAMPLE 4
/* Less than any counter takes to wrap. After a longer stall, start again. */
#define MAX_CYCLES (1ULL << 30)
#define MAX_ATTEMPTS 8

struct sample {
	u64 before, after;
	u32 value;
};

/* In some number of cycles between these, @ticks passed, give or take one. */
struct measurement {
	u64 min_cycles, max_cycles, ticks;
};

/* The quickest of a few reads. Inline, so that no tracer is timed with it. */
static __always_inline struct sample take_sample(unsigned long address)
{
	struct sample best = { .after = ~0ULL }, next;

	for (int i = 0; i < READS_PER_SAMPLE; i++) {
		next.before = bs_counter();
		next.value = ioread32(address);
		next.after = bs_counter();
		if (next.after - next.before < best.after - best.before)
			best = next;
	}
	return best;
}

/* @step is 1 for a counter that runs up, and -1 for one that runs down. */
static bool try_to_measure(unsigned long address, u32 mask, int step,
			   struct measurement *m)
{
	struct sample first = take_sample(address), last;

	do {
		last = take_sample(address);
		m->min_cycles = last.before - first.after;
		m->max_cycles = last.after - first.before;
		m->ticks = (last.value - first.value) * step & mask;
		if (m->max_cycles > MAX_CYCLES)
			return false;
	} while (m->ticks < PRECISION ||
		 m->min_cycles < (m->max_cycles - m->min_cycles) * PRECISION);
	return true;
}

static struct measurement measure_counter(unsigned long address, u32 mask,
					  int step)
{
	struct measurement m;

	for (int i = 0; i < MAX_ATTEMPTS; i++)
		if (try_to_measure(address, mask, step, &m))
			return m;
	panic("the timer at %#lx does not count", address);
}

/* The number in [@low, @high] with the most trailing zeros, near the middle. */
static u64 roundest(u64 low, u64 high)
{
	u64 middle = low + (high - low) / 2, best = middle;

	pr_debug("between %llu and %llu Hz\n", low, high);
	for (u64 unit = 10; unit <= high; unit *= 10) {
		u64 rounded = (middle + unit / 2) / unit * unit;

		if (rounded >= low && rounded <= high)
			best = rounded;
	}
	return best;
}

static u64 __init frequency_from_cpuid(void)
{
	if (cpuid(CPUID_FEATURES).ecx & ECX_HYPERVISOR &&
	    cpuid(CPUID_HYPERVISOR).eax >= CPUID_HYPERVISOR_TIMING) {
		u64 khz = cpuid(CPUID_HYPERVISOR_TIMING).eax;

		if (khz)
			return khz * 1000;
	}
	if (cpuid(0).eax >= CPUID_TSC) {
		/* The crystal's frequency, and the TSC's ratio to it. */
		struct cpuid tsc = cpuid(CPUID_TSC);

		if (tsc.eax)
			return (u64)tsc.ecx * tsc.ebx / tsc.eax;
	}
	return 0;
}

u64 __init tsc_frequency(void)
{
	u64 hz = frequency_from_cpuid();
	struct measurement m;

	if (hz) {
		pr_debug("CPUID gives %llu Hz\n", hz);
		return hz;
	}
	if (!acpi.pm_timer)
		panic("CPUID gives no TSC frequency, and ACPI no timer to measure it by");
	m = measure_counter(acpi.pm_timer, PM_TIMER_MASK, 1);
	return roundest(m.min_cycles * PM_TIMER_HZ / (m.ticks + 1),
			m.max_cycles * PM_TIMER_HZ / (m.ticks - 1));
}

u64 countdown_frequency(unsigned long address)
{
	struct measurement m = measure_counter(address, ~0U, -1);
	u64 hz = boot_info.counter_hz;

	return roundest(mul_div(hz, m.ticks - 1, m.max_cycles),
			mul_div(hz, m.ticks + 1, m.min_cycles));
}
