// SPDX-License-Identifier: MIT
/* Measures what one graph record costs. This file alone has patch sites. */
#include <trace/tracer.h>

#define CALLS 4096 /* many pages' worth, so that turning them is included */
#define ROUNDS 3

/* The probe's records go here, and not into any real ring. */
static struct {
	struct bs_page pages[2];
	struct bs_cpu cpu;
	struct bs_thread thread;
} scratch;

static __attribute__((__noipa__)) int bs_cost_probe(void)
{
	return 0;
}

/* The best of a few rounds, as the first one runs cold. */
static BS_NOTRACE u64 time_calls(u32 site, unsigned int hook)
{
	u64 best = ~0ULL;

	bs_patch_site(site, bs_image_address(bs_sites[site]), hook);
	bs_sync_core();
	for (int round = 0; round < ROUNDS; round++) {
		u64 start = bs_counter();

		for (int i = 0; i < CALLS; i++)
			bs_cost_probe();
		best = min(best, bs_counter() - start);
	}
	return best;
}

BS_NOTRACE u64 bs_measure_cost(void)
{
	u32 site =
		bs_search(bs_sites, bs_nr_sites, sizeof(u32),
			  bs_image_offset((unsigned long)bs_cost_probe) - 1) +
		1;
	unsigned long flags = bs_freeze();
	struct bs_cpu *cpu = bs_this_cpu();
	struct bs_site_state state = bs_site_states[site];
	struct bs_state saved = bs_state;
	u64 traced, untraced;

	/* Keep the settings that make a record dear, and drop those that omit it. */
	bs_state.recording = true;
	bs_state.paused = false;
	bs_state.active_sets = 0;
	bs_state.options |= BIT(BS_OPT_OVERWRITE);
	bs_site_states[site].sets = 0;

	bs_init_thread(&scratch.thread, 0, "", (void *)cpu->thread->stack_start,
		       cpu->thread->stack_end - cpu->thread->stack_start);
	scratch.cpu.ring = (struct bs_ring){ scratch.pages, .nr_pages = 2 };
	bs_init_cpu(&scratch.cpu, &scratch.thread);
	bs_set_this_cpu(&scratch.cpu);
	traced = time_calls(site, bs_choose_hook(0));
	untraced = time_calls(site, BS_HOOK_NONE);
	bs_set_this_cpu(cpu);

	bs_state = saved;
	bs_site_states[site] = state;
	bs_patch_site(site, bs_image_address(bs_sites[site]), state.hook);
	bs_thaw(flags);
	return bs_ticks_to_ns(1000 * (traced - min(traced, untraced))) /
	       (2ULL * CALLS);
}
