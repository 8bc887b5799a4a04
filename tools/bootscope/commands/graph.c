// SPDX-License-Identifier: MIT
/*
 * The guest's own text, narrowed down. Whether a call is shown can depend on how
 * it ends, so a first walk decides that for each entry, and a second one prints.
 */
#include <tools/bootscope/commands/commands.h>
#include <tools/bootscope/commands/printer.h>
#include <tools/bootscope/model/results.h>

/* Those that bear on the text, and that the guest's own does not show. */
#define UNSEEN_LACKS                                                       \
	~(BIT(LACK_OVERWRITTEN) | BIT(LACK_DROPPED) | BIT(LACK_TOO_DEEP) | \
	  BIT(LACK_STACK_ROWS) | BIT(LACK_INITCALLS))

/* What the first walk keeps in a call's marks. */
enum { SHAPE, LAST_CHILD_SHAPE, RUN };

/* Why a call is left out. A repeat keeps its messages, as they may differ. */
enum { FOLDED = 1, TOO_SHORT = 2, TOO_DEEP = 4 };

struct run {
	u64 ordinal, count, ns; /* of the first repeat, and of all */
	size_t function;
};

struct graph {
	struct walk walk;
	const struct options *options;
	struct bs_layout layout;
	struct printer *printer;
	ARRAY(u8) hidden;
	ARRAY(struct run) runs;
	struct call outermost; /* the parent of calls that have none */
	size_t next_run;
	struct bs_event copy;
	const struct bs_event *entry_event, *exit_event;
	bool any_function;
};

static bool is_wanted(struct graph *g, u32 ip)
{
	const struct boot *boot = g->walk.boot;
	bool found = is_named(boot, function_at(boot, ip),
			      g->options->function);

	g->any_function |= found;
	return found;
}

static bool in_range(struct graph *g, unsigned int cpu, u64 time)
{
	const struct boot *boot = g->walk.boot;
	const struct stage *stage = g->options->level ? stage_at(boot, time) :
							NULL;

	return (g->options->cpu < 0 || g->options->cpu == cpu) &&
	       (!g->options->level ||
		(stage && !strcmp(stage->name, g->options->level)));
}

static u64 mix(u64 hash, u64 value)
{
	return (hash ^ value ^ hash >> 29) * 0x9e3779b97f4a7c15 + 1;
}

static void fold(struct graph *g, struct call *call, struct call *parent)
{
	const struct boot *boot = g->walk.boot;
	u64 shape = mix(mix(call->mark[SHAPE], call->ip),
			mix(call->thread->index, call_error(boot, call)));

	parent->mark[SHAPE] = mix(parent->mark[SHAPE], shape);
	if (shape != parent->mark[LAST_CHILD_SHAPE]) {
		parent->mark[LAST_CHILD_SHAPE] = shape;
		parent->mark[RUN] = 0;
		return;
	}
	if (!parent->mark[RUN]) {
		*APPEND(g->runs) = (struct run){ .ordinal = call->ordinal,
						 .function = call->function };
		parent->mark[RUN] = g->runs.count;
	}
	g->runs.at[parent->mark[RUN] - 1].count++;
	g->runs.at[parent->mark[RUN] - 1].ns += call->ns;
	g->hidden.at[call->ordinal] = FOLDED;
}

static void judge(struct walk *walk, struct call *call, struct call *parent)
{
	struct graph *g = container_of(walk, struct graph, walk);

	RESIZE(g->hidden, max(g->hidden.count, (size_t)call->ordinal + 1));
	if (call->ns < g->options->min_duration * 1000)
		g->hidden.at[call->ordinal] = TOO_SHORT;
	else if (g->options->fold && call->entered && !call->gaps &&
		 call->ending == RETURNED)
		fold(g, call, parent ?: &g->outermost);
	else
		(parent ?: &g->outermost)->mark[LAST_CHILD_SHAPE] = 0;
}

static int by_ordinal(const void *a, const void *b)
{
	return ORDER(((const struct run *)a)->ordinal,
		     ((const struct run *)b)->ordinal);
}

static void print_run(struct graph *g, const struct run *run)
{
	const struct boot *boot = g->walk.boot;
	struct bs_event note = *g->entry_event;
	u32 words[128] = { 0 };

	snprintf((char *)words, sizeof(words),
		 "%s: %llu more like it, %s in all",
		 function_label(boot, run->function), run->count,
		 time_text(boot, run->ns));
	note.type = BS_EVENT_TEXT;
	note.words = words;
	note.nr_words = ARRAY_SIZE(words);
	print_event(g->printer, &note, NULL);
}

/* What the second walk keeps there. */
enum {
	LEVEL /* from 1 at the top of what is wanted; 0 above that */,
	CUT,
	SHOWN
};

static void on_enter(struct walk *walk, struct call *call, struct call *parent)
{
	struct graph *g = container_of(walk, struct graph, walk);
	bool wanted;

	if (parent && parent->mark[LEVEL])
		call->mark[LEVEL] = parent->mark[LEVEL] + 1;
	else
		call->mark[LEVEL] = (!g->options->function ||
				     is_wanted(g, call->ip)) &&
				    (!g->options->level ||
				     in_range(g, call->cpu, call->start));
	call->mark[CUT] = parent ? parent->mark[CUT] : 0;
	if (g->options->depth && call->mark[LEVEL] > (u64)g->options->depth)
		call->mark[CUT] |= TOO_DEEP;
	wanted = call->mark[LEVEL] && !call->mark[CUT] &&
		 in_range(g, call->cpu, call->start);

	while (call->entered && g->next_run < g->runs.count &&
	       g->runs.at[g->next_run].ordinal <= call->ordinal)
		if (g->runs.at[g->next_run++].ordinal == call->ordinal &&
		    wanted)
			print_run(g, &g->runs.at[g->next_run - 1]);
	if (call->ordinal < g->hidden.count)
		call->mark[CUT] |= g->hidden.at[call->ordinal];
	call->mark[SHOWN] = wanted && !call->mark[CUT];
	if (call->mark[SHOWN] && call->entered)
		print_event(g->printer, g->entry_event, g->exit_event);
	else if (call->entered)
		charge_event(g->printer, g->entry_event);
	if (call->entered && !call->mark[SHOWN] && g->exit_event)
		charge_event(g->printer, g->exit_event);
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct graph *g = container_of(walk, struct graph, walk);

	/* A leaf was printed whole, and a call that lost its exit has none to print. */
	if (g->exit_event || call->ending == CUT_OFF ||
	    call->ending == STILL_OPEN)
		return;
	if (call->mark[SHOWN])
		print_event(g->printer, g->entry_event, NULL);
	else
		charge_event(g->printer, g->entry_event);
}

static bool is_event_wanted(struct graph *g, const struct bs_event *event)
{
	const struct call *call = g->walk.innermost;

	if (event->type == BS_EVENT_CALL)
		return !g->options->function || is_wanted(g, event->ip);
	if (g->options->function)
		return call && call->mark[SHOWN];
	return !call || !(call->mark[CUT] & ~FOLDED);
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct graph *g = container_of(walk, struct graph, walk);

	g->copy = *event;
	g->entry_event = &g->copy;
	g->exit_event = exit;
	if (event->type != BS_EVENT_ENTRY && event->type != BS_EVENT_EXIT &&
	    is_event_wanted(g, event) && in_range(g, event->cpu, event->time))
		print_event(g->printer, event, NULL);
}

static void print_all(struct walk *walk, const struct bs_event *event,
		      const struct bs_event *exit)
{
	struct graph *g = container_of(walk, struct graph, walk);

	print_event(g->printer, event, exit);
}

static void on_loss(struct walk *walk, unsigned int cpu, u64 count)
{
	struct graph *g = container_of(walk, struct graph, walk);

	if (g->options->cpu < 0 || g->options->cpu == cpu)
		print_lost(g->printer, cpu, count);
}

/* Returns whether --function matched. */
static bool print_program(const struct boot *program,
			  const struct options *options)
{
	bool looks_ahead = options->fold || options->min_duration > 0;
	struct graph g = { { program, .leave = judge },
			   options,
			   program->layout };

	if (looks_ahead)
		walk_calls(&g.walk);
	SORT(g.runs, by_ordinal);

	if (looks_ahead || options->function || options->level ||
	    options->depth || options->cpu >= 0)
		g.walk = (struct walk){ program, on_enter, on_leave, on_event,
					on_loss };
	else
		g.walk = (struct walk){ program, .event = print_all,
					.lost = on_loss };
	g.layout.out = file_out(stdout);
	g.layout.shown = calloc(1, sizeof(*g.layout.shown));
	show_lacks(program, UNSEEN_LACKS, "# warning: ");
	if (program->threads.count > BS_SHOWN_THREADS &&
	    (program->net || program->layout.failure))
		printf("# warning: net times and \"still open\" hold for up to %d threads with open calls at once\n",
		       BS_SHOWN_THREADS);
	bs_print_header(&g.layout, &program->totals);
	g.printer = open_printer(&g.layout, stdout);
	walk_calls(&g.walk);
	close_printer(g.printer);
	bs_print_open_calls(&g.layout);
	free(g.layout.shown);
	free(g.hidden.at);
	free(g.runs.at);
	return g.any_function;
}

static bool has_level(const struct boot *program, const struct options *options)
{
	bool found = !options->level;

	EACH(stage, program->stages)
		found = found || !strcmp(stage->name, options->level);
	return found;
}

int command_graph(const struct boot *boot, const struct options *options)
{
	bool any = false, any_function = false;

	need_records(boot, "graph");
	if (options->cpu >= boot->layout.nr_cpus)
		errx(EXIT_UNUSABLE, "--cpu: the dump has CPUs 0 to %u",
		     boot->layout.nr_cpus - 1);
	if (options->min_duration > 0 && lacks(boot, BIT(LACK_CLOCK_RATE)))
		errx(EXIT_UNUSABLE,
		     "--min-duration: the counter's rate is not known");
	if (!boot->layout.graph &&
	    (options->min_duration > 0 || options->depth || options->fold))
		warnx("--min-duration, --depth and --fold do nothing without ftrace=function_graph");
	warn_of_lacks(boot, UNSEEN_LACKS);
	for (size_t i = 0; i < nr_programs(boot); i++) {
		const struct boot *program = program_at(boot, i);

		if (!has_level(program, options))
			continue;
		if (boot->parts.count)
			printf("%s# program: %s\n", any ? "\n" : "",
			       program_name(program));
		any_function |= print_program(program, options);
		any = true;
	}
	if (!any)
		errx(EXIT_UNUSABLE, "--level: the dump has no level \"%s\"",
		     options->level);
	if (options->function && !any_function)
		warnx("--function: no call in the trace matches \"%s\"",
		      options->function);
	return 0;
}
