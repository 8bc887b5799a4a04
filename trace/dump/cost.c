// SPDX-License-Identifier: MIT
/* Measures what graph records cost, by timing calls through a site that is always on. */
#include <trace/dump/reader.h>
#include <trace/hook/hook.h>

#define CALLS 1024 /* several pages' worth, so that turning them is included */
#define ROUNDS 2

struct timing {
	s64 ps;
	s64 pages;
};

/* The best of the rounds, as the first one runs cold. */
static struct timing time_calls(const struct bs_cpu *cpu, bool traced,
				enum bs_cost provoke)
{
	bs_probe *probe = bs_plugged(probe)(traced);
	struct timing best = { INT64_MAX, 0 };

	for (int round = 0; round < ROUNDS; round++) {
		u32 seq = cpu->ring.next_seq;
		u64 start = bs_port_clock();

		for (int i = 0; i < CALLS; i++) {
			if (provoke == BS_COST_CONTEXT) {
				/* A handler must not find this half done. */
				BS_HOLD(held);

				bs_end_context(held.cpu);
			}
			probe(provoke);
		}
		best.ps = min(
			best.ps,
			(s64)bs_ticks_to_ns(1000 * (bs_port_clock() - start)));
		best.pages = cpu->ring.next_seq - seq;
	}
	return best;
}

/* Unsigned, as that is the only wide division that the library brings. */
static __always_inline s64 share(s64 ps, u32 count)
{
	return (s64)((u64)max(ps, 0LL) / count);
}

static void solve(const struct bs_cpu *cpu, u64 *costs)
{
	struct timing added[BS_NR_COSTS];
	const struct timing *plain = &added[BS_COST_RECORD];
	s64 context;

	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++) {
		added[kind] = time_calls(cpu, true, kind);
		added[kind].ps -= time_calls(cpu, false, kind).ps;
	}
	/* Each new page brings a context, whichever cost was being provoked. */
	context = share(added[BS_COST_CONTEXT].ps - plain->ps,
			CALLS - plain->pages);
	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++)
		added[kind].ps -= added[kind].pages * context;
	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++)
		costs[kind] = share(added[kind].ps - plain->ps, CALLS);
	costs[BS_COST_RECORD] = share(plain->ps, 2 * CALLS);
	costs[BS_COST_CONTEXT] = context;
}

/* The probe's records go to pages of their own, and not into the real ring. */
static void solve_on(struct bs_cpu *cpu, u64 *costs)
{
	static struct bs_page pages[2];
	struct bs_ring ring = cpu->ring;
	u32 *head = cpu->head, extras = cpu->extras;
	bool excluded = cpu->excluded, muted = cpu->thread->muted;

	cpu->ring = (struct bs_ring){ pages, ARRAY_SIZE(pages),
				      .page_size = ring.page_size };
	cpu->head = cpu->ring.scribble;
	barrier(); /* the copies may call memcpy() */
	cpu->excluded = cpu->thread->muted = false;
	bs_close_shortcuts(cpu);
	bs_unlock(cpu);
	solve(cpu, costs);
	WRITE_ONCE(cpu->lock, BIT(BS_LOCK_BIT));
	barrier();
	bs_end_context(cpu);
	cpu->thread->muted = true;
	barrier();
	cpu->ring = ring;
	cpu->head = head;
	cpu->extras = extras;
	cpu->excluded = excluded;
	barrier();
	cpu->thread->muted = muted;
}

/* With a register to point elsewhere, even a reset finds the real state whole. */
static void solve_aside(struct bs_cpu *real, u64 *costs)
{
	static struct bs_cpu cpu;
	static u64 memory[DIV_ROUND_UP(bs_thread_size(BS_MAX_DEPTH), 8)];
	struct bs_thread *thread = (void *)memory;

	thread->last = thread->frames + BS_MAX_DEPTH;
	bs_reset_thread(thread, 0, NULL);
	thread->muted = true; /* the trampolines that mask heed no lock */
	thread->stack_start = real->thread->stack_start;
	thread->stack_mark = thread->stack_end = real->thread->stack_end;
	cpu.ring.page_size = real->ring.page_size;
	bs_init_cpu(&cpu, thread);
	bs_plugged(set_cpu)(&cpu);
	if (bs_state.freezer)
		bs_state.freezer = &cpu;
	solve_on(&cpu, costs);
	bs_plugged(set_cpu)(real);
}

void bs_measure_costs(u64 costs[BS_NR_COSTS])
{
	BS_FREEZE(held);
	bool recording = bs_state.recording, paused = bs_state.paused;
	unsigned int sets = bs_state.active_sets, depth = bs_state.max_depth;
	unsigned long options = bs_state.options;

	/* Keep the settings that make a record dear, and drop those that omit it. */
	bs_state.probing = bs_state.recording = true;
	bs_state.paused = false;
	bs_state.max_depth = 0;
	bs_state.active_sets &= bs_plug_of(follow_settings) ?
					BIT(BS_SET_STACK_FILTER) :
					~BIT(BS_SET_GRAPH_FILTER);
	bs_state.options |= BIT(BS_OPT_OVERWRITE) | BIT(BS_OPT_IRQS);
	bs_publish_settings();

	if (held.masked && bs_plug_of(set_cpu))
		solve_aside(held.cpu, costs);
	else if (!held.busy)
		solve_on(held.cpu, costs);

	bs_state.probing = false;
	bs_state.recording = recording;
	bs_state.paused = paused;
	bs_state.max_depth = depth;
	bs_state.active_sets = sets;
	bs_state.options = options;
}
