// SPDX-License-Identifier: MIT
/* The tracer's settings, one by one. */
#include <trace/core/state.h>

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

static void convert_threshold(void)
{
	bs_state.threshold = mul_div(bs_state.threshold_ns, bs_state.hz,
				     NSEC_PER_SEC);
	/* Until the counter's rate is known, no call can be called slow. */
	if (bs_state.threshold_ns && !bs_state.hz)
		bs_state.threshold = ~0ULL;
}

void bs_set_frequency(u64 hz)
{
	BS_CHANGE(bs_state.hz = hz; convert_threshold());
	bs_load_image();
}

void bs_set_threshold(u64 ns)
{
	BS_CHANGE(bs_state.threshold_ns = ns; convert_threshold());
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
	BS_CHANGE(clear_rings());
}

int bs_set_tracer(const char *name, struct bs_error *error)
{
	int tracer = ARRAY_SIZE(bs_tracer_names);

	while (tracer-- && !bs_span_is(bs_span(name), bs_tracer_names[tracer]))
		;
	if (tracer < 0)
		return bs_fail(
			error,
			"no tracer is called \"%s\"; there are function_graph, function and nop",
			name);
	/* One ring never holds two tracers' records: their sizes differ. */
	if ((unsigned int)tracer != bs_state.tracer)
		BS_CHANGE(clear_rings(); bs_choose_tracer(tracer));
	return 0;
}

const char *bs_tracer_name(void)
{
	return bs_tracer_names[bs_state.tracer];
}

void bs_show_tracers(struct bs_out *out)
{
	for (size_t i = ARRAY_SIZE(bs_tracer_names); i--;)
		bs_printf(out, "%s%c", bs_tracer_names[i], i ? ' ' : '\n');
}

bool bs_is_recording(void)
{
	return READ_ONCE(bs_state.recording);
}

void bs_pause_functions(bool paused)
{
	if (paused != bs_state.paused)
		BS_CHANGE(bs_state.paused = paused);
}

void bs_set_max_depth(unsigned int depth)
{
	BS_CHANGE(bs_state.max_depth = depth);
}

unsigned int bs_max_depth(void)
{
	return bs_state.max_depth;
}

void bs_set_boot(const struct bs_boot *boot)
{
	BS_CHANGE(bs_state.boot = boot);
}

void bs_set_stack_tracer(bool on)
{
	BS_CHANGE(bs_state.stack_tracer = on);
}

bool bs_stack_tracer_on(void)
{
	return bs_state.stack_tracer;
}

void bs_set_cpu_mask(u64 mask)
{
	BS_CHANGE(bs_for_each_cpu(cpu) cpu->excluded = !(mask >> cpu->id & 1));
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
	BS_CHANGE(clear_rings(); bs_state.clock = clock);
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
	BS_CHANGE(bs_state.options = options);
	return 0;
}

void bs_set_option(enum bs_option option, bool on)
{
	BS_CHANGE(set_option_in(&bs_state.options, option, on));
}

bool bs_option(enum bs_option option)
{
	return bs_has_option(option);
}
