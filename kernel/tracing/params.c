// SPDX-License-Identifier: MIT
/* The tracer's boot parameters, and the report at the end of the boot. */
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <kernel/console.h>
#include <kernel/module/module.h>
#include <kernel/tracing/tracing.h>

enum trace_dump trace_dump __persistent;
static bool host_reads_memory;
static struct bs_error error __initdata;

static int __init warn_if(int failed)
{
	return failed ? param_warn("%s", error.text) : 1;
}

/* Word by word, so that one bad word costs only itself. */
static int __init for_each_item(char *list,
				int (*use)(const char *word, int arg), int arg)
{
	struct bs_span word;
	bool any = false;

	bs_for_each_word(word, list) {
		char *end = (char *)word.text + word.size, separator = *end;

		*end = '\0';
		warn_if(use(word.text, arg));
		*end = separator;
		any = true;
	}
	return any;
}

static int __init add_to_set(const char *word, int set)
{
	int failed = bs_write_set(set, word, true, &error) ?:
			     prepare_actions(&error);

	/* A misspelt filter should not bury its warning under every function. */
	if (failed && *word != '!' && !strchr(word, ':') &&
	    set != BS_SET_NOTRACE && set != BS_SET_GRAPH_NOTRACE)
		bs_restrict_set(set);
	return failed;
}

#define SET_PARAM(name, set)                                 \
	static int __init set_##name(char *list)             \
	{                                                    \
		return for_each_item(list, add_to_set, set); \
	}                                                    \
	early_setup(#name "=", set_##name)

SET_PARAM(ftrace_filter, BS_SET_FILTER);
SET_PARAM(ftrace_notrace, BS_SET_NOTRACE);
SET_PARAM(ftrace_graph_filter, BS_SET_GRAPH_FILTER);
SET_PARAM(ftrace_graph_notrace, BS_SET_GRAPH_NOTRACE);

static int __init set_stacktrace_filter(char *list)
{
	bs_set_stack_tracer(true);
	return for_each_item(list, add_to_set, BS_SET_STACK_FILTER);
}
early_setup("stacktrace_filter=", set_stacktrace_filter);

static int __init set_tracer(char *name)
{
	return warn_if(bs_set_tracer(name, &error));
}
early_setup("ftrace=", set_tracer);

static int __init add_option(const char *word, int unused)
{
	return bs_set_options(word, &error);
}

static int __init set_options(char *list)
{
	return for_each_item(list, add_option, 0);
}
early_setup("trace_options=", set_options);

static int __init add_event(const char *word, int unused)
{
	if (bs_write_events(word, true, &error))
		param_warn_unless_for(NULL, error.text);
	return 0;
}

static int __init set_events(char *list)
{
	return for_each_item(list, add_event, 0);
}
early_setup("trace_event=", set_events);

static int __init set_clock(char *name)
{
	return warn_if(bs_set_clock(name, &error));
}
early_setup("trace_clock=", set_clock);

static int __init set_max_depth(char *text)
{
	u64 depth;

	if (fs_parse_number(text, BS_MAX_DEPTH, &depth, &error))
		return warn_if(true);
	bs_set_max_depth(depth);
	return 1;
}
early_setup("ftrace_graph_max_depth=", set_max_depth);

static int __init set_threshold(char *text)
{
	u64 us;

	if (fs_parse_number(text, MAX_THRESHOLD_US, &us, &error))
		return warn_if(true);
	bs_set_threshold(us * NSEC_PER_USEC);
	return 1;
}
early_setup("tracing_thresh=", set_threshold);

/* Packed and memory take the same instructions, so that both give the same times. */
static int __init set_dump(char *form)
{
	bool off = !strcmp(form, "off"), memory = !strcmp(form, "memory");
	bool packed = memory | !strcmp(form, "packed");

	if (!off && !packed && strcmp(form, "text") != 0)
		return param_warn("it takes text, packed or off");
	trace_dump = off ? DUMP_OFF : packed ? DUMP_PACKED : DUMP_TEXT;
	host_reads_memory = memory;
	return 1;
}
early_setup("trace_dump=", set_dump);

static int __init set_dyndbg(char *value)
{
	struct bs_span text = bs_span(param_text()),
		       name = bs_split(&text, '=');
	struct bs_span module = bs_split(&name, '.');
	char copy[MODULE_NAME_SIZE];

	spell_module_name(copy, module);
	if (!bs_debug_query(*value ? value + 1 : "+p", name.size ? copy : NULL,
			    &error))
		return 1;
	return name.size ? param_warn_unless_for(copy, error.text) :
			   warn_if(true);
}
early_setup("dyndbg", set_dyndbg);

static int __init set_module_dyndbg(char *value)
{
	return set_dyndbg(value);
}
early_setup("*.dyndbg", set_module_dyndbg);

/* Recording pauses, or other CPUs would overwrite the boot while it is being sent. */
static void dump(bool leaves_pages)
{
	bool was_recording = bs_is_recording();

	bs_set_recording(false);
	if (trace_dump == DUMP_PACKED)
		bs_dump_or_leave(&console_out, &boot_record, leaves_pages);
	else
		bs_dump_text(&console_out);
	bs_set_recording(was_recording && !leaves_pages);
}

void tracing_report(bool is_last)
{
	log_end_line();
	if (trace_dump == DUMP_PACKED ||
	    (trace_dump == DUMP_TEXT &&
	     (strcmp(bs_tracer_name(), "nop") != 0 || bs_has_records())))
		dump(host_reads_memory & is_last);
	if (bs_is_profiling())
		show_profiles(&console_out);
	if (bs_stack_tracer_on())
		show_stack_report(&console_out);
	show_boot_levels(&console_out);
}
