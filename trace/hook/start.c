// SPDX-License-Identifier: MIT
/* Starting, with one buffer to share out. */
#include <trace/hook/mcount.h>

#define MAX_PARKED 4096UL /* they are searched one by one */
#define MIN_RING_SIZE 768
#define SMALL_BUFFER 8192 /* and what is smaller has no annex */

/* Unless own_state.c is linked. */
__attribute__((__weak__)) bool bs_has_port_buffer(void)
{
	return true;
}

void bs_open_way_in(unsigned int depth)
{
	void (*use_way_in)(void) = (void *)((long)&bs_way_in + bs_way_in);

	bs_init_state(depth);
	bs_state.recorded_hook = bs_recorded((unsigned long)bs_portable_return);
	bs_state.return_hook = (s32)(bs_state.recorded_hook - bs_state.base);
	use_way_in();
}

void bs_start(void)
{
	BS_CHANGE(bs_state.started = true);
}

/* Overwriting takes a whole page's records, so a ring needs two. A stream needs one. */
static void set_ring(struct bs_ring *ring, char *memory, size_t size,
		     bool stream)
{
	ring->page_size = min(ALIGN_DOWN(size >> !stream, 8),
			      (size_t)BS_PAGE_SIZE);
	ring->pages = (void *)memory;
	ring->nr_pages = size / ring->page_size;
}

/*
 * After the state come the parked calls, which a fresh start leaves in place. Then
 * come the prologues, the annex, the stages, other CPUs, threads, and the rings.
 */
int bs_trace_with(const struct bs_setup *setup, void (*use)(void),
		  void (*add_cpu)(struct bs_cpu *, struct bs_thread *))
{
	static const u8 hooks[] = { BS_HOOK_GRAPH, BS_HOOK_FUNCTION,
				    BS_HOOK_NONE, BS_HOOK_NONE };
	struct bs_parked *parked = (void *)(&bs_state + 1);
	size_t size = setup->size, depth = setup->depth ?: BS_MAX_DEPTH;
	size_t nr_cpus = setup->cpus ?: 1,
	       nr_threads = nr_cpus + setup->threads;
	size_t max_stages = min(size / 512, (size_t)BS_MAX_STAGES);
	size_t max_parked = nr_threads * depth +
			    (size < SMALL_BUFFER ? 0 : depth / 2);
	size_t nr_parked = 0, cache = BS_NR_PROLOGUES * sizeof(u64);
	char *prologues, *annex, *stages, *cpus, *threads, *rings;

	if (!bs_has_port_buffer() || setup->tracer >= ARRAY_SIZE(hooks) ||
	    ((setup->stream || setup->tracer == BS_TRACE_PROFILE) && !use) ||
	    depth > BS_MAX_DEPTH || nr_cpus > (add_cpu ? BS_MAX_CPUS : 1) ||
	    (!setup->depth && size < BS_MIN_PORT_BUFFER_SIZE))
		return -1;
	/* A warm reset leaves the tracer running, so our callers may be hooked. */
	if (bs_is_running() && bs_state.parked == parked) {
		if (!bs_park_all())
			return -1;
		nr_parked = bs_state.nr_parked;
	}
	max_parked = max(max(max_parked, nr_parked),
			 min(size / 512, MAX_PARKED));
	while (cache > size / 32)
		cache /= 2;

	prologues = (char *)(parked + max_parked);
	annex = prologues + cache;
	stages = annex + (size < SMALL_BUFFER ? 0 : sizeof(struct bs_annex));
	cpus = stages + max_stages * (sizeof(struct bs_stage) + BS_NAME_SIZE);
	threads = cpus + (nr_cpus - 1) * sizeof(struct bs_cpu);
	rings = threads + nr_threads * bs_thread_size(depth);
	if (size < rings - (char *)&bs_state + nr_cpus * MIN_RING_SIZE)
		return -1;

	bs_open_way_in(depth);
	bs_zero(prologues, threads - prologues);
	bs_state.parked = parked;
	bs_state.nr_parked = nr_parked;
	bs_state.max_parked = max_parked;
	bs_state.prologues = cache ? (void *)prologues : NULL;
	bs_state.prologue_mask = cache - sizeof(u64);
	bs_state.annex = annex == stages ? NULL : (void *)annex;
	bs_state.max_stages = max_stages;
	bs_state.own_boot.stages = (void *)stages;
	bs_state.boot = &bs_state.own_boot;
	bs_state.hz = setup->hz;
	bs_copy_text(bs_state.name, BS_NAME_SIZE, setup->name ?: "firmware");
	bs_copy_text(bs_state.earlier, BS_NAME_SIZE, setup->earlier);

	/* The caller is thread 1. The other CPUs begin as their idle threads. */
	bs_state.threads = (void *)threads;
	bs_state.nr_threads = nr_threads;
	size = ALIGN_DOWN(((char *)&bs_state + size - rings) / nr_cpus, 8);
	for (size_t i = 0; i < nr_threads; i++) {
		struct bs_thread *thread = bs_nth_thread(i);
		struct bs_cpu *cpu = i ? (struct bs_cpu *)cpus + i - 1 :
					 &bs_state.first_cpu;

		thread->last = thread->frames + depth;
		bs_reset_thread(thread, !i, bs_state.name);
		if (i >= nr_cpus) {
			thread->state = BS_ENDED;
			continue;
		}
		if (i) {
			thread->idles_on = cpu;
			add_cpu(cpu, thread);
		} else {
			thread->numbered = true;
			bs_init_cpu(cpu, thread);
			bs_state.cpus = cpu;
			bs_state.nr_cpus = 1;
		}
		set_ring(&cpu->ring, rings + i * size, size, setup->stream);
	}

	bs_choose_tracer(hooks[setup->tracer]);
	if (use)
		use();
	__atomic_store_n(&bs_state.magic, BS_MAGIC, __ATOMIC_RELEASE);
	bs_start();
	return 0;
}

int(bs_trace)(const struct bs_setup *setup)
{
	return bs_trace_with(setup, NULL, NULL);
}
