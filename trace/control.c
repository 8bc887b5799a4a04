// SPDX-License-Identifier: MIT
/* The tracer's settings. */
#include <trace/tracer.h>

struct bs_state bs_state = {
	.recording = true,
	.options = BIT(BS_OPT_OVERWRITE) | BIT(BS_OPT_RETVAL) |
		   BIT(BS_OPT_CPU) | BIT(BS_OPT_DURATION) |
		   BIT(BS_OPT_OVERHEAD) | BIT(BS_OPT_IRQS),
};

static const char *const tracer_names[] = {
	[BS_HOOK_NONE] = "nop",
	[BS_HOOK_FUNCTION] = "function",
	[BS_HOOK_GRAPH] = "function_graph",
};

static const char *const clock_names[] = {
	[BS_CLOCK_LOCAL] = "local",	[BS_CLOCK_GLOBAL] = "global",
	[BS_CLOCK_COUNTER] = "counter", [BS_CLOCK_UPTIME] = "uptime",
	[BS_CLOCK_MONO] = "mono",
};

const char *const bs_option_names[BS_NR_OPTIONS] = {
	[BS_OPT_OVERWRITE] = "overwrite",
	[BS_OPT_RETVAL] = "funcgraph-retval",
	[BS_OPT_RETVAL_HEX] = "funcgraph-retval-hex",
	[BS_OPT_ARGS] = "funcgraph-args",
	[BS_OPT_TAIL] = "funcgraph-tail",
	[BS_OPT_ABSTIME] = "funcgraph-abstime",
	[BS_OPT_PROC] = "funcgraph-proc",
	[BS_OPT_CPU] = "funcgraph-cpu",
	[BS_OPT_DURATION] = "funcgraph-duration",
	[BS_OPT_OVERHEAD] = "funcgraph-overhead",
	[BS_OPT_IRQS] = "funcgraph-irqs",
	[BS_OPT_NET_TIME] = "funcgraph-nettime",
};

static int find_name(struct bs_span name, const char *const *names, int count)
{
	while (count-- && !bs_span_is(name, names[count]))
		;
	return count;
}

unsigned long bs_freeze(void)
{
	unsigned long flags = bs_irq_save();

	bs_port_stop_others();
	bs_for_each_cpu(cpu)
		bs_end_context(cpu);
	return flags;
}

void bs_thaw(unsigned long flags)
{
	bs_sync_core();
	bs_port_resume_others();
	bs_irq_restore(flags);
}

/* Makes a change that the patch sites may have to follow. */
#define CHANGE(statement)                           \
	do {                                        \
		unsigned long flags_ = bs_freeze(); \
                                                    \
		statement;                          \
		bs_patch_sites();                   \
		bs_thaw(flags_);                    \
	} while (0)

void bs_init(void)
{
	bs_state.init_time = bs_counter();
	bs_image.base = (unsigned long)bs_image_start;
	bs_image.symbols = bs_symbols;
	bs_image.nr_symbols = bs_nr_symbols;
	bs_image.names = bs_names;
	bs_image.types = bs_types;
}

void bs_init_cpu(struct bs_cpu *cpu, struct bs_thread *thread)
{
	cpu->self = cpu;
	cpu->thread = thread;
	cpu->top = thread->top;
	cpu->head = cpu->ring.scribble;
	bs_end_context(cpu);
	bs_load_stack_mark(cpu);
}

void bs_add_cpu(struct bs_cpu *cpu, struct bs_thread *first_thread)
{
	struct bs_cpu **link = &bs_state.cpus;

	bs_init_cpu(cpu, first_thread);
	cpu->id = bs_state.nr_cpus++;
	while (*link)
		link = &(*link)->next;
	__atomic_store_n(link, cpu, __ATOMIC_RELEASE);
}

void bs_start(void)
{
	CHANGE(bs_state.started = true);
}

static void convert_threshold(void)
{
	bs_state.threshold = mul_div(bs_state.threshold_ns, bs_image.hz,
				     NSEC_PER_SEC);
	/* Until the counter's rate is known, no call can be called slow. */
	if (bs_state.threshold_ns && !bs_image.hz)
		bs_state.threshold = ~0ULL;
}

void bs_set_frequency(u64 hz)
{
	bs_image.hz = hz;
	convert_threshold();
}

void bs_set_threshold(u64 ns)
{
	CHANGE(bs_state.threshold_ns = ns; convert_threshold());
}

u64 bs_threshold(void)
{
	return bs_state.threshold_ns;
}

static void clear_rings(void)
{
	bs_for_each_cpu(cpu)
		bs_clear_ring(cpu);
}

void bs_clear(void)
{
	CHANGE(clear_rings());
}

int bs_set_tracer(const char *name, struct bs_error *error)
{
	int tracer = find_name(bs_span(name), tracer_names,
			       ARRAY_SIZE(tracer_names));

	if (tracer < 0)
		return bs_fail(
			error,
			"no tracer is called \"%s\"; there are function_graph, function and nop",
			name);
	/* One ring never holds two tracers' records: their sizes differ. */
	if ((unsigned int)tracer != bs_state.tracer)
		CHANGE(clear_rings(); bs_state.tracer = tracer);
	return 0;
}

const char *bs_tracer_name(void)
{
	return tracer_names[bs_state.tracer];
}

void bs_show_tracers(struct bs_out *out)
{
	for (size_t i = ARRAY_SIZE(tracer_names); i--;)
		bs_printf(out, "%s%c", tracer_names[i], i ? ' ' : '\n');
}

bool bs_is_recording(void)
{
	return READ_ONCE(bs_state.recording);
}

void bs_pause_functions(bool paused)
{
	if (paused != bs_state.paused)
		CHANGE(bs_state.paused = paused);
}

void bs_set_max_depth(unsigned int depth)
{
	CHANGE(bs_state.max_depth = depth);
}

unsigned int bs_max_depth(void)
{
	return bs_state.max_depth;
}

void bs_set_stack_tracer(bool on)
{
	CHANGE(bs_state.stack_tracer = on);
}

bool bs_stack_tracer_on(void)
{
	return bs_state.stack_tracer;
}

void bs_set_cpu_mask(u64 mask)
{
	CHANGE(bs_for_each_cpu(cpu) cpu->excluded = !(mask >> cpu->id & 1));
}

u64 bs_cpu_mask(void)
{
	u64 mask = 0;

	bs_for_each_cpu(cpu)
		mask |= (u64)!cpu->excluded << cpu->id;
	return mask;
}

int bs_set_clock(const char *name, struct bs_error *error)
{
	int clock = find_name(bs_span(name), clock_names,
			      ARRAY_SIZE(clock_names));

	if (clock < 0)
		return bs_fail(error, "no clock is called \"%s\"", name);
	CHANGE(clear_rings(); bs_state.clock = clock);
	return 0;
}

void bs_show_clocks(struct bs_out *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(clock_names); i++) {
		bs_printf(out, i == bs_state.clock ? "[%s]" : "%s",
			  clock_names[i]);
		bs_printf(out, i + 1 < ARRAY_SIZE(clock_names) ? " " : "\n");
	}
}

static void set_option_in(unsigned long *options, int option, bool on)
{
	*options = on ? *options | BIT(option) : *options & ~BIT(option);
}

int bs_set_options(const char *list, struct bs_error *error)
{
	unsigned long options = bs_state.options;
	struct bs_span word;

	bs_for_each_word(word, list) {
		struct bs_span name = word;
		bool on = !bs_skip_prefix(&name, "no");
		int option = find_name(name, bs_option_names, BS_NR_OPTIONS);

		if (option < 0)
			return bs_fail(error, "no option is called \"%.*s\"",
				       BS_SPAN(word));
		set_option_in(&options, option, on);
	}
	CHANGE(bs_state.options = options);
	return 0;
}

void bs_set_option(enum bs_option option, bool on)
{
	CHANGE(set_option_in(&bs_state.options, option, on));
}

bool bs_option(enum bs_option option)
{
	return bs_has_option(option);
}
