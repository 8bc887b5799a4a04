// SPDX-License-Identifier: MIT
/* Measures what a compiled-in call costs. This file alone is built with -pg. */
#include <trace/hook/mcount.h>

#define CALLS \
	2048ULL /* several pages' worth, so that turning them is included */
#define opaque __attribute__((__noipa__))

static opaque int hooked_leaf(void)
{
	return 0;
}

static opaque BS_NOTRACE int bare_leaf(void)
{
	return 0;
}

/* The better of two rounds, as the first one runs cold. */
static opaque BS_NOTRACE u64 time_calls(int (*leaf)(void))
{
	u64 best = ~0ULL;

	for (int round = 0; round < 2; round++) {
		u64 start = bs_counter();

		for (u64 i = 0; i < CALLS; i++)
			leaf();
		best = min(best, bs_counter() - start);
	}
	return bs_ticks_to_ns(1000 * best);
}

/* The probe's records go to pages of their own, and not into the real ring. */
BS_NOTRACE void bs_measure_mcount_costs(u64 costs[BS_NR_COSTS])
{
	static struct bs_page scratch[2];
	unsigned long flags = bs_freeze(), options = bs_state.options;
	struct bs_cpu *cpu = &bs_program.cpu;
	struct bs_ring ring = cpu->ring;
	u32 *head = cpu->head, tally = cpu->tally;
	bool recording = bs_state.recording;
	u64 hooked, bare;

	if (flags == BS_GATE_OPEN && !bs_state.graph_in_c) {
		cpu->ring = (struct bs_ring){ scratch,
					      .nr_pages = ARRAY_SIZE(scratch) };
		bs_state.options |= BIT(BS_OPT_OVERWRITE);
		bs_state.recording = true;
		bs_mute(false);
		bs_release(BS_GATE_OPEN);
		hooked = time_calls(hooked_leaf);
		bare = time_calls(bare_leaf);
		bs_hold();
		bs_mute(true);
		costs[BS_COST_RECORD] = (max(hooked, bare) - bare) / 2 / CALLS;
		bs_state.recording = recording;
		bs_state.options = options;
		cpu->ring = ring;
		cpu->head = head;
		cpu->tally = tally;
	}
	bs_thaw(flags);
}
