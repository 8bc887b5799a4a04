// SPDX-License-Identifier: MIT
/* Where a failed boot stopped, and what came last. report and why lead with it. */
#include <tools/bootscope/model/boot.h>

#define LAST_EVENTS 8
#define LAST_MESSAGES 5

/* An event, with what it points at. */
struct kept {
	struct bs_event event, exit;
	bool has_exit;
	u32 words[BS_MAX_PAYLOAD_WORDS];
};

struct tail {
	struct kept at[LAST_EVENTS];
	u64 count;
};

static struct tail *calls, messages;
static struct open_calls
	open_calls; /* of the thread that failed, innermost first */

#define EACH_KEPT(kept, tail, most)                                        \
	for (u64 i_ = (tail)->count - min((tail)->count, (u64)(most));     \
	     i_ < (tail)->count && (kept = &(tail)->at[i_ % LAST_EVENTS]); \
	     i_++)

static const struct dump *last_program(void)
{
	return program_at(dump, nr_programs(dump) - 1);
}

static void add(struct tail *tail, const struct bs_event *event,
		const struct bs_event *exit)
{
	struct kept *kept = &tail->at[tail->count++ % LAST_EVENTS];

	kept->event = *event;
	kept->has_exit = exit;
	if (exit)
		kept->exit = *exit;
	if (event->nr_words)
		kept->event.words = memcpy(kept->words, event->words,
					   4UL * event->nr_words);
}

static void on_event(const struct bs_event *event, const struct bs_event *exit)
{
	if (event->time < last_program()->entry_time)
		return;
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_TEXT)
		add(&messages, event, NULL);
	else if (event->type != BS_EVENT_STACK)
		add(&calls[event->cpu], event, exit);
}

void add_open_call(struct open_calls *list, size_t function)
{
	if (!list->count || list->at[list->count - 1].function != function)
		APPEND(*list)->function = function;
	list->at[list->count - 1].repeats++;
}

void put_call(size_t function, size_t repeats)
{
	printf(repeats > 1 ? "%s(), %zu deep\n" : "%s()\n",
	       function_label(function), repeats);
}

static void on_leave(struct call *call, struct call *parent)
{
	if (!call->returned && call->thread->pid == dump->failure.pid &&
	    call->end >= dump->end_time)
		add_open_call(&open_calls, call->function);
}

static const struct step *open_step(void)
{
	EACH(step, dump->steps)
		if (failure_of(step) == NEVER_RETURNED)
			return step;
	return NULL;
}

static const struct stage *open_stage(void)
{
	EACH(stage, dump->stages)
		if (!stage->end)
			return stage;
	return NULL;
}

static void show_place(void)
{
	const struct bs_failure *failure = &dump->failure;
	const struct stage *stage = open_stage();
	const struct step *step = open_step();
	const struct dump *program = last_program();

	printf("%s%sThe %sboot stopped ", style(BOLD), style(RED),
	       failure->flags & BS_FAILURE_PREVIOUS_BOOT ? "previous " : "");
	if (step)
		printf("in initcall %s, ",
		       function_label(function_at(step->ip)));
	if (stage)
		printf("in the %s level", stage->name);
	else if (program->stages.count)
		printf("after the %s level",
		       dump->stages.at[dump->stages.count - 1].name);
	else
		printf("before the first level");
	printf("%s\n  Cause: %s\n", style(PLAIN), failure->cause);
	if (failure->cpu == BS_NO_CPU)
		printf("  Last seen %s after reset\n",
		       time_text(ticks_to_ns(failure->time)));
	else
		printf("  %s after reset, on CPU %u, in %sthread %s-%u\n",
		       time_text(ticks_to_ns(failure->time)), failure->cpu,
		       failure->in_irq ? "an interrupt of " : "",
		       failure->thread, failure->pid);
	if (step && failure->cpu == BS_NO_CPU &&
	    failure->flags == BS_FAILURE_FROM_MEMORY)
		printf("  If interrupts were on, initcall_timeout=MS shows its whole stack.\n");
}

/* From memory, only the first row can be a place: the rest are hooked calls. */
static void show_backtrace(unsigned int cpu)
{
	const struct dump_cpu *of = &last_program()->cpus[cpu];

	if (!of->backtrace.count)
		return;
	if (cpu == dump->failure.cpu) {
		printf("\nBacktrace\n");
		bs_print_backtrace(file_out(stdout), &dump->image, "  ",
				   of->backtrace.at, of->backtrace.count);
		return;
	}
	printf("\nCPU %u was\n", cpu);
	EACH(row, of->backtrace) {
		size_t function = function_at(row->ip), repeats = 1;

		if (row->exact) {
			printf("  at ");
			bs_print_location(file_out(stdout), &dump->image,
					  bs_address(&dump->image, row->ip),
					  true);
			printf(strncmp(function_label(function), "bs_", 3) ?
				       "\n" :
				       ", in the tracer\n");
			continue;
		}
		for (; row + 1 < of->backtrace.at + of->backtrace.count &&
		       row[1].ip == row->ip;
		     row++)
			repeats++;
		printf("  in ");
		put_call(function, repeats);
	}
}

static void show_calls(unsigned int cpu)
{
	struct bs_layout layout = dump->layout;
	const struct kept *kept;
	struct bs_buffer unused;
	u32 least = BS_MAX_DEPTH;

	if (!calls[cpu].count)
		return;
	printf("\nLast calls on CPU %u\n", cpu);
	layout.options |= BIT(BS_OPT_TAIL);
	layout.out = bs_buffer(&unused, NULL, 0);
	bs_print_graph_columns(&layout);
	layout.out = file_out(stdout);
	EACH_KEPT(kept, &calls[cpu], LAST_EVENTS)
	least = min(least, kept->event.context.depth);
	EACH_KEPT(kept, &calls[cpu], LAST_EVENTS)
	{
		struct bs_event event = kept->event;

		event.context.depth -= least;
		bs_print_event(&layout, &event,
			       kept->has_exit ? &kept->exit : NULL);
	}
}

static bool is_in_a_backtrace(size_t function)
{
	for (unsigned int cpu = 0; cpu < last_program()->layout.nr_cpus; cpu++)
		EACH(row, last_program()->cpus[cpu].backtrace)
			if (function_at(row->ip - !row->exact) == function)
				return true;
	return false;
}

static size_t first_log_line(void)
{
	size_t count = last_program()->log.count;

	return count - min(count, (size_t)LAST_MESSAGES);
}

static void show_text(void)
{
	const struct dump *program = last_program();
	const struct kept *kept;

	show_place();
	for (unsigned int cpu = 0; cpu < program->layout.nr_cpus; cpu++)
		show_backtrace(cpu);
	if (open_calls.count && !is_in_a_backtrace(open_calls.at->function)) {
		printf("\nCalls still open in thread %u, the innermost first\n",
		       dump->failure.pid);
		EACH(call, open_calls) {
			printf("  ");
			put_call(call->function, call->repeats);
		}
	}
	for (unsigned int cpu = 0; cpu < program->layout.nr_cpus; cpu++)
		show_calls(cpu);
	printf(messages.count ? "\nLast messages in the trace\n" : "");
	EACH_KEPT(kept, &messages, LAST_MESSAGES)
	printf("  %s\n", event_text(&kept->event));
	printf(program->log.count ? "\nLast messages on the console\n" : "");
	for (size_t i = first_log_line(); i < program->log.count; i++)
		printf("  %s\n", program->log.at[i]);
	printf("\n");
}

static void put_element(bool *first, const char *text)
{
	printf(*first ? "" : ", ");
	put_json(stdout, text);
	*first = false;
}

static void put_member(const char *key, const char *text)
{
	printf(", \"%s\": %s", key, text ? "" : "null");
	if (text)
		put_json(stdout, text);
}

static void show_json(void)
{
	const struct dump *program = last_program();
	const struct bs_failure *failure = &dump->failure;
	const struct step *step = open_step();
	const struct kept *kept;
	bool first;

	printf("{\"ns\": %llu, \"previous_boot\": %s",
	       ticks_to_ns(failure->time),
	       failure->flags & BS_FAILURE_PREVIOUS_BOOT ? "true" : "false");
	printf(failure->cpu == BS_NO_CPU ? ", \"cpu\": null" : ", \"cpu\": %u",
	       failure->cpu);
	put_member("cause", failure->cause);
	put_member("level", open_stage() ? open_stage()->name : NULL);
	put_member("initcall",
		   step ? function_label(function_at(step->ip)) : NULL);
	printf(",\n  \"cpus\": [");
	for (unsigned int cpu = 0; cpu < program->layout.nr_cpus; cpu++) {
		printf("%s{\"backtrace\": [", cpu ? ",\n   " : "");
		first = true;
		EACH(row, program->cpus[cpu].backtrace)
			put_element(&first, function_label(function_at(
						    row->ip - !row->exact)));
		printf("], \"last_calls\": [");
		first = true;
		EACH_KEPT(kept, &calls[cpu], LAST_EVENTS)
		put_element(&first,
			    function_label(function_at(kept->event.ip)));
		printf("]}");
	}
	printf("],\n  \"messages\": [");
	first = true;
	EACH_KEPT(kept, &messages, LAST_MESSAGES)
	put_element(&first, event_text(&kept->event));
	printf("], \"console\": [");
	first = true;
	for (size_t i = first_log_line(); i < program->log.count; i++)
		put_element(&first, program->log.at[i]);
	printf("]}");
}

void show_stop(void)
{
	calls = calloc(dump->layout.nr_cpus, sizeof(*calls));
	messages.count = open_calls.count = 0;
	walk(&(struct walker){ .leave = on_leave, .event = on_event });
	(options.json ? show_json : show_text)();
	free(calls);
}

int command_last(char **args)
{
	options.failed_boot = !options.boot;
	if (open_dump(args[0], true)->layout.failure)
		show_stop();
	else
		printf(options.json ? "null" : "The boot did not fail.\n");
	printf(options.json ? "\n" : "");
	return 0;
}
