// SPDX-License-Identifier: MIT
/* /sys/kernel/tracing, and /proc/dynamic_debug/control. */
#include <kernel/cpu.h>
#include <kernel/shell/shell.h>
#include <kernel/tracing/tracing.h>

#define PIPE_POLL_MS 20

/* Most files ignore most of these. */
#define SHOW(name) \
	static void show_##name(const struct file *file, struct bs_out *out)
#define WRITE(name)                                                        \
	static int write_##name(const struct file *file, const char *text, \
				bool append, struct bs_error *error)
#define READ_ONLY(name) DEFINE_FILE(name, TRACING, .show = show_##name)
#define READ_WRITE(name) \
	DEFINE_FILE(name, TRACING, .show = show_##name, .write = write_##name)

SHOW(README)
{
	bs_printf(
		out, "%s",
		"Set a file with echo VALUE > FILE, add to a list with >>, and read it with cat.\n"
		"\n"
		"current_tracer      one of available_tracers; changing it empties the buffer\n"
		"tracing_on          1 records, 0 pauses\n"
		"trace               the buffer; > empties it\n"
		"trace_pipe          records as they come, removing them; Ctrl-C ends it\n"
		"snapshot            1 moves the buffer here, 2 empties this, 0 frees it\n"
		"error_log           the last writes that were refused\n"
		"trace_marker        adds your text to the buffer\n"
		"set_ftrace_filter   globs of available_filter_functions to trace; !glob removes\n"
		"                    also glob:traceon, :traceoff, :stacktrace, :snapshot, :dump,\n"
		"                    :enable_event:SYSTEM:EVENT or :disable_event:..., then :COUNT\n"
		"set_ftrace_pid      threads to trace; set_ftrace_notrace_pid leaves them out\n"
		"set_event_pid       the same for events, with set_event_notrace_pid\n"
		"set_ftrace_notrace  functions to leave out\n"
		"set_graph_function  graph only these, with all that they call\n"
		"set_graph_notrace   leave these out, with all that they call\n"
		"max_graph_depth     levels of calls to record; 0 for all\n"
		"tracing_thresh      record only calls of at least this many microseconds\n"
		"set_event           which of available_events to record; see also events/\n"
		"trace_options       NAME sets and noNAME clears; see also options/\n"
		"buffer_size_kb      for each CPU\n"
		"tracing_cpumask     the CPUs that record, in hex\n"
		"trace_clock         how times are shown\n"
		"function_profile_enabled  1 counts and times calls, for trace_stat/\n"
		"stack_trace         the deepest stack, of stack_max_size bytes; to look for it,\n"
		"                    echo 1 > /proc/sys/kernel/stack_tracer_enabled\n"
		"stack_trace_filter  functions at which to look\n"
		"stack_peaks         the most that each initcall and thread has used\n");
}
READ_ONLY(README);

SHOW(trace)
{
	bs_dump_text(out);
}

WRITE(trace)
{
	if (!append)
		bs_clear();
	return 0;
}
READ_WRITE(trace);

SHOW(trace_pipe)
{
	bool was_muted = bs_mute(true);

	do
		bs_drain_text(out);
	while (!out->closed && shell_wait_for_more(PIPE_POLL_MS));
	bs_mute(was_muted);
}
READ_ONLY(trace_pipe);

WRITE(trace_marker)
{
	static const struct bs_message_site site = {
		.origin = "tracing_mark_write"
	};

	if (!bs_is_recording())
		return bs_fail(error, "tracing_on is 0");
	bs_mark(&site, text);
	return 0;
}
DEFINE_FILE(trace_marker, TRACING, .write = write_trace_marker);

NUMBER_FILE(tracing_on, TRACING, 1, bs_is_recording(), bs_set_recording(value));
NUMBER_FILE(max_graph_depth, TRACING, BS_MAX_DEPTH, bs_max_depth(),
	    bs_set_max_depth(value));
NUMBER_FILE(tracing_thresh, TRACING, MAX_THRESHOLD_US,
	    bs_threshold() / NSEC_PER_USEC,
	    bs_set_threshold(value *NSEC_PER_USEC));

SHOW(current_tracer)
{
	bs_printf(out, "%s\n", bs_tracer_name());
}

WRITE(current_tracer)
{
	bool is_another = strcmp(text, bs_tracer_name()) != 0;

	if (bs_set_tracer(text, error))
		return -1;
	if (is_another)
		empty_snapshot();
	/* ftrace_levels was about the boot, which is over. */
	bs_pause_functions(false);
	return 0;
}
READ_WRITE(current_tracer);

SHOW(available_tracers)
{
	bs_show_tracers(out);
}
READ_ONLY(available_tracers);

SHOW(available_filter_functions)
{
	bs_show_functions(out);
}
READ_ONLY(available_filter_functions);

SHOW(set)
{
	bs_show_set(file->arg, out);
}

WRITE(set)
{
	return bs_write_set(file->arg, text, append, error) ?:
		       prepare_actions(error);
}

#define SET_FILE(name, set)                                              \
	DEFINE_FILE(name, TRACING, .show = show_set, .write = write_set, \
		    .arg = (set))

SET_FILE(set_ftrace_filter, BS_SET_FILTER);
SET_FILE(set_ftrace_notrace, BS_SET_NOTRACE);
SET_FILE(set_graph_function, BS_SET_GRAPH_FILTER);
SET_FILE(set_graph_notrace, BS_SET_GRAPH_NOTRACE);
SET_FILE(stack_trace_filter, BS_SET_STACK_FILTER);

SHOW(tracing_cpumask)
{
	bs_printf(out, "%0*llx\n", DIV_ROUND_UP(nr_cpus, 4), bs_cpu_mask());
}

WRITE(tracing_cpumask)
{
	struct bs_span digits = bs_span(text);
	char hex[32];
	u64 mask;

	bs_skip_prefix(&digits, "0x");
	if (snprintf(hex, sizeof(hex), "0x%s", digits.text) >=
		    (int)sizeof(hex) ||
	    !bs_parse_number(bs_span(hex), &mask) || mask >> nr_cpus)
		return bs_fail(error, "\"%s\" is not a hex mask of %u CPUs",
			       text, nr_cpus);
	bs_set_cpu_mask(mask);
	return 0;
}
READ_WRITE(tracing_cpumask);

SHOW(trace_clock)
{
	bs_show_clocks(out);
}

WRITE(trace_clock)
{
	return bs_set_clock(text, error);
}
READ_WRITE(trace_clock);

SHOW(trace_options)
{
	for (unsigned int i = 0; i < BS_NR_OPTIONS; i++)
		bs_printf(out, "%s%s\n", bs_option(i) ? "" : "no",
			  bs_option_names[i]);
}

WRITE(trace_options)
{
	return bs_set_options(text, error);
}
READ_WRITE(trace_options);

SHOW(option)
{
	bs_printf(out, "%d\n", bs_option(file->arg));
}

WRITE(option)
{
	u64 on;

	if (fs_parse_number(text, 1, &on, error))
		return -1;
	bs_set_option(file->arg, on);
	return 0;
}

static int __init option_files_init(void)
{
	int error = 0;

	for (unsigned int i = 0; i < BS_NR_OPTIONS && !error; i++)
		error = fs_add(&(struct file){ TRACING "/options",
					       bs_option_names[i], show_option,
					       write_option, i });
	return error;
}
fs_initcall(option_files_init);

/* Where most tutorials have them. */
static int __init debugfs_init(void)
{
	return fs_add_link("/sys/kernel/debug/tracing", TRACING) ?:
		       fs_add_link("/sys/kernel/debug/dynamic_debug",
				   "/proc/dynamic_debug");
}
fs_initcall(debugfs_init);

SHOW(control)
{
	bs_show_debug_sites(out);
}

WRITE(control)
{
	return bs_debug_query(text, NULL, error);
}
DEFINE_FILE(control, "/proc/dynamic_debug", .show = show_control,
	    .write = write_control);
