// SPDX-License-Identifier: MIT
/* Measures what graph records cost through a trampoline. This file alone has patch sites. */
#include <trace/core/state.h>

#define CALLS 4096ULL /* many pages' worth, so that turning them is included */
#define ROUNDS 2

/* The probe's records go here, and not into any real ring. */
static struct {
	struct bs_page pages[2];
	struct bs_cpu cpu;
	struct bs_thread thread;
} scratch;

struct timing {
	s64 ps;
	s64 pages;
};

static __attribute__((__noipa__)) unsigned long bs_cost_probe(
	enum bs_cost provoke)
{
	if (provoke == BS_COST_LONG_EXIT)
		bs_seal_frames(&scratch.cpu);
	return provoke == BS_COST_WIDE_EXIT ? ~0UL / 3 : 0;
}

/* The best of the rounds, as the first one runs cold. */
static BS_NOTRACE struct timing time_calls(u32 site, unsigned int hook,
					   enum bs_cost provoke)
{
	struct timing best = { INT64_MAX, 0 };

	bs_patch_site(site, bs_image_address(bs_sites[site]), hook);
	bs_sync_core();
	for (int round = 0; round < ROUNDS; round++) {
		u32 seq = scratch.cpu.ring.next_seq;
		u64 start = bs_counter();

		for (u64 i = 0; i < CALLS; i++) {
			if (provoke == BS_COST_CONTEXT)
				bs_end_context(&scratch.cpu);
			bs_cost_probe(provoke);
		}
		best.ps = min(best.ps, (s64)bs_ticks_to_ns(
					       1000 * (bs_counter() - start)));
		best.pages = scratch.cpu.ring.next_seq - seq;
	}
	return best;
}

static BS_NOTRACE void solve(u32 site, u64 *costs)
{
	struct timing added[BS_NR_COSTS];
	const struct timing *plain = &added[BS_COST_RECORD];
	s64 context;

	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++) {
		added[kind] = time_calls(site, bs_choose_hook(0), kind);
		added[kind].ps -= time_calls(site, BS_HOOK_NONE, kind).ps;
	}
	/* Each new page brings a context, whichever cost was being provoked. */
	context = max(added[BS_COST_CONTEXT].ps - plain->ps, 0LL) /
		  ((s64)CALLS - plain->pages);
	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++)
		added[kind].ps -= added[kind].pages * context;
	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++)
		costs[kind] = max(added[kind].ps - plain->ps, 0LL) / CALLS;
	costs[BS_COST_RECORD] = max(plain->ps, 0LL) / (2 * CALLS);
	costs[BS_COST_CONTEXT] = context;
}

BS_NOTRACE void bs_measure_costs(u64 costs[BS_NR_COSTS])
{
	u32 site =
		bs_search(bs_sites, bs_nr_sites, sizeof(u32),
			  bs_image_offset((unsigned long)bs_cost_probe) - 1) +
		1;
	unsigned long flags = bs_freeze();
	struct bs_cpu *cpu = bs_this_cpu();
	const struct bs_thread *thread = cpu->thread;
	struct bs_site_state state = bs_site_states[site];
	bool recording = bs_state.recording, paused = bs_state.paused;
	unsigned int active_sets = bs_state.active_sets;
	unsigned long options = bs_state.options;

	/* Keep the settings that make a record dear, and drop those that omit it. */
	bs_state.recording = true;
	bs_state.paused = false;
	bs_state.active_sets &= BIT(BS_SET_STACK_FILTER);
	bs_state.options |= BIT(BS_OPT_OVERWRITE);
	bs_site_states[site].sets = 0;
	bs_publish_settings();

	bs_init_thread(&scratch.thread, 0, "", (void *)thread->stack_start,
		       thread->stack_end - thread->stack_start);
	scratch.cpu.ring = (struct bs_ring){ scratch.pages, .nr_pages = 2 };
	bs_init_cpu(&scratch.cpu, &scratch.thread);
	bs_set_this_cpu(&scratch.cpu);
	solve(site, costs);
	bs_set_this_cpu(cpu);

	bs_state.recording = recording;
	bs_state.paused = paused;
	bs_state.active_sets = active_sets;
	bs_state.options = options;
	bs_site_states[site] = state;
	bs_patch_site(site, bs_image_address(bs_sites[site]), state.hook);
	bs_thaw(flags);
}
