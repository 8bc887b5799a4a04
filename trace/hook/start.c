// SPDX-License-Identifier: MIT
/* Starting, with one buffer to share out. */
#include <trace/hook/mcount.h>

#define MAX_PARKED 4096 /* they are searched one by one */
#define MIN_PAGE_SIZE 512

/* What opens the buffer. Then come other CPUs, threads, and the rings. */
struct program {
	struct bs_globals state;
	u64 prologues[BS_NR_PROLOGUES];
	struct bs_own_stages own;
	struct bs_parked parked[];
};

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

/* The first CPU's caller is thread 1. The others begin as their idle threads. */
static void add_cpu(struct bs_cpu *cpu, char *ring, size_t size)
{
	struct bs_thread *thread = bs_nth_thread(bs_state.nr_cpus);
	bool first = !bs_state.nr_cpus;

	bs_reset_thread(thread, first, bs_state.name);
	thread->numbered = first;
	thread->idles_on = first ? NULL : cpu;
	bs_add_cpu(cpu, thread);
	while (size < 2UL * cpu->ring.page_size)
		cpu->ring.page_size /= 2;
	cpu->ring.pages = (void *)ring;
	cpu->ring.nr_pages = size / cpu->ring.page_size;
}

int bs_trace_with(const struct bs_setup *setup, void (*use)(void))
{
	static const u8 hooks[] = { BS_HOOK_GRAPH, BS_HOOK_FUNCTION,
				    BS_HOOK_NONE };
	struct program *program = bs_port_buffer;
	unsigned int depth = setup->depth ?: BS_MAX_DEPTH;
	unsigned int nr_cpus = setup->cpus ?: 1, nr_parked = 0;
	size_t nr_threads = (size_t)nr_cpus + setup->threads;
	size_t max_parked = max(min(setup->size / 512, (size_t)MAX_PARKED),
				nr_threads * depth + depth / 2);
	struct bs_cpu *other_cpus;
	char *threads, *rings;
	size_t used;

	/* A warm reset leaves the tracer running, so our callers may be hooked. */
	if (bs_is_running() && bs_state.parked == program->parked)
		nr_parked = bs_park_all();
	max_parked = max(max_parked, (size_t)nr_parked);
	other_cpus = (void *)(program->parked + max_parked);
	threads = (char *)(other_cpus + nr_cpus - 1);
	rings = threads + nr_threads * bs_thread_size(depth);
	used = rings - (char *)program;
	if (!bs_has_port_buffer() || setup->tracer >= ARRAY_SIZE(hooks) ||
	    (setup->stream && !use) || depth > BS_MAX_DEPTH ||
	    nr_cpus > BS_MAX_CPUS ||
	    (!setup->depth && setup->size < BS_MIN_PORT_BUFFER_SIZE) ||
	    setup->size < used + nr_cpus * 2UL * MIN_PAGE_SIZE)
		return -1;

	bs_open_way_in(depth);
	memset(&bs_state + 1, 0, sizeof(*program) - sizeof(bs_state));
	memset(other_cpus, 0, threads - (char *)other_cpus);
	bs_state.parked = program->parked;
	bs_state.nr_parked = nr_parked;
	bs_state.max_parked = max_parked;
	bs_copy_text(bs_state.name, BS_NAME_SIZE, setup->name ?: "firmware");
	bs_copy_text(bs_state.earlier, BS_NAME_SIZE, setup->earlier);

	bs_state.threads = (void *)threads;
	for (bs_state.nr_threads = 0; bs_state.nr_threads < nr_threads;) {
		struct bs_thread *thread = bs_nth_thread(bs_state.nr_threads++);

		thread->last = thread->frames + depth;
		bs_reset_thread(thread, 0, NULL);
		thread->ended = true;
	}
	for (size_t i = 0, size = ALIGN_DOWN((setup->size - used) / nr_cpus, 8);
	     i < nr_cpus; i++)
		add_cpu(i ? &other_cpus[i - 1] : &bs_state.first_cpu,
			rings + i * size, size);

	program->own.boot.stages = program->own.stages;
	bs_state.own_stages = &program->own;
	bs_state.boot = &program->own.boot;
	bs_state.hz = setup->hz;
	bs_choose_tracer(hooks[setup->tracer]);
	if (use)
		use();
	__atomic_store_n(&bs_state.magic, BS_MAGIC, __ATOMIC_RELEASE);
	bs_start();
	return 0;
}

int(bs_trace)(const struct bs_setup *setup)
{
	return bs_trace_with(setup, NULL);
}
