// SPDX-License-Identifier: MIT
/*
 * The guest's own text, narrowed down. Whether a call is shown can depend on how
 * it ends, so a first walk decides that for each entry, and a second one prints.
 */
#include <tools/bootscope/model/boot.h>

/* What the first walk keeps in a call's marks. */
enum { SHAPE, LAST_CHILD_SHAPE, RUN };

struct run {
	u64 ordinal, count, ns; /* of the first repeat, and of all */
	size_t function;
};

static ARRAY(u8) hidden;
static ARRAY(struct run) runs;
static struct call
	outermost; /* stands in as the parent of calls that have none */
static size_t next_run;
static const struct bs_event *entry_event, *exit_event;
static bool inside[BS_MAX_CPUS], any_function;

static bool is_named(u32 ip)
{
	const struct bs_symbol *symbol =
		bs_find_symbol(&dump->image, bs_address(&dump->image, ip));
	struct bs_span glob,
		name = bs_span(symbol ? dump->image.names + symbol->name : "");
	bool found = false;

	name = bs_split(&name, '.');
	bs_for_each_word(glob, options.function)
		found |= bs_glob(glob, name);
	any_function |= found;
	return found;
}

static bool in_range(unsigned int cpu, u64 time)
{
	const struct stage *stage = options.level ? stage_at(time) : NULL;

	return (options.cpu < 0 || options.cpu == cpu) &&
	       (!options.level ||
		(stage && !strcmp(stage->name, options.level)));
}

static u64 mix(u64 hash, u64 value)
{
	return (hash ^ value ^ hash >> 29) * 0x9e3779b97f4a7c15 + 1;
}

static void fold(struct call *call, struct call *parent)
{
	u64 shape = mix(mix(call->mark[SHAPE], call->ip),
			mix(call->thread->index, call_error(call)));

	parent->mark[SHAPE] = mix(parent->mark[SHAPE], shape);
	if (shape != parent->mark[LAST_CHILD_SHAPE]) {
		parent->mark[LAST_CHILD_SHAPE] = shape;
		parent->mark[RUN] = 0;
		return;
	}
	if (!parent->mark[RUN]) {
		*APPEND(runs) = (struct run){ .ordinal = call->ordinal,
					      .function = call->function };
		parent->mark[RUN] = runs.count;
	}
	runs.at[parent->mark[RUN] - 1].count++;
	runs.at[parent->mark[RUN] - 1].ns += call->ns;
	hidden.at[call->ordinal] = true;
}

static void judge(struct call *call, struct call *parent)
{
	if (!call->entered)
		return;
	RESIZE(hidden, max(hidden.count, (size_t)call->ordinal + 1));
	if (call->ns < options.min_duration * 1000)
		hidden.at[call->ordinal] = true;
	else if (options.fold)
		fold(call, parent ?: &outermost);
}

static int by_ordinal(const void *a, const void *b)
{
	return ORDER(((const struct run *)a)->ordinal,
		     ((const struct run *)b)->ordinal);
}

static void print_run(const struct run *run)
{
	struct bs_event note = *entry_event;
	u32 words[128] = { 0 };

	snprintf((char *)words, sizeof(words),
		 "%s: %llu more like it, %s in all",
		 function_label(run->function), run->count, time_text(run->ns));
	note.type = BS_EVENT_TEXT;
	note.words = words;
	note.nr_words = ARRAY_SIZE(words);
	bs_print_event(&dump->layout, &note, NULL);
}

/* What the second walk keeps there. */
enum {
	LEVEL /* from 1 at the top of what is wanted; 0 above that */,
	CUT,
	SHOWN
};

static void on_enter(struct call *call, struct call *parent)
{
	bool wanted;

	if (parent && parent->mark[LEVEL])
		call->mark[LEVEL] = parent->mark[LEVEL] + 1;
	else
		call->mark[LEVEL] = (!options.function || is_named(call->ip)) &&
				    (!options.level ||
				     in_range(call->cpu, call->start));
	call->mark[CUT] = (parent && parent->mark[CUT]) ||
			  (options.depth &&
			   call->mark[LEVEL] > (u64)options.depth);
	wanted = call->mark[LEVEL] && !call->mark[CUT] &&
		 in_range(call->cpu, call->start);

	while (call->entered && next_run < runs.count &&
	       runs.at[next_run].ordinal <= call->ordinal)
		if (runs.at[next_run++].ordinal == call->ordinal && wanted)
			print_run(&runs.at[next_run - 1]);
	if (call->ordinal < hidden.count && hidden.at[call->ordinal])
		call->mark[CUT] = true;
	call->mark[SHOWN] = wanted && !call->mark[CUT];
	if (call->mark[SHOWN] && call->entered)
		bs_print_event(&dump->layout, entry_event, exit_event);
	else if (call->entered)
		bs_charge_event(&dump->layout, entry_event);
	if (!call->mark[SHOWN] && exit_event)
		bs_charge_event(&dump->layout, exit_event);
	inside[call->cpu] = call->mark[SHOWN];
}

static void on_leave(struct call *call, struct call *parent)
{
	const struct bs_event *event = entry_event;
	/* A leaf was printed whole, and a call that lost its exit has none to print. */
	bool ends_here = event && event->type == BS_EVENT_EXIT &&
			 event->ip == call->ip && event->time == call->end &&
			 call->depth == event->context.depth;

	if (ends_here && call->mark[SHOWN] &&
	    call->ns >= options.min_duration * 1000)
		bs_print_event(&dump->layout, event, NULL);
	else if (ends_here)
		bs_charge_event(&dump->layout, event);
	inside[call->cpu] = parent && parent->mark[SHOWN];
}

static void on_event(const struct bs_event *event, const struct bs_event *exit)
{
	static struct bs_event copy;
	bool wanted = !options.function ||
		      (event->type == BS_EVENT_CALL ? is_named(event->ip) :
						      inside[event->cpu]);

	copy = *event;
	entry_event = &copy;
	exit_event = exit;
	if (event->type != BS_EVENT_ENTRY && event->type != BS_EVENT_EXIT &&
	    wanted && in_range(event->cpu, event->time))
		bs_print_event(&dump->layout, event, NULL);
}

static void print_all(const struct bs_event *event, const struct bs_event *exit)
{
	bs_print_event(&dump->layout, event, exit);
}

static void on_loss(unsigned int cpu, u64 count)
{
	if (options.cpu < 0 || options.cpu == cpu)
		bs_print_lost(&dump->layout, cpu, count);
}

static void print_program(struct dump *program)
{
	bool looks_ahead = options.fold || options.min_duration > 0;

	select_dump(program);
	hidden.count = runs.count = next_run = 0;
	outermost = (struct call){ 0 };
	if (looks_ahead)
		walk(&(struct walker){ .leave = judge });
	SORT(runs, by_ordinal);

	dump->layout.out = file_out(stdout);
	bs_print_header(&dump->layout, &dump->totals);
	if (looks_ahead || options.function || options.level || options.depth ||
	    options.cpu >= 0)
		walk(&(struct walker){ on_enter, on_leave, on_event, on_loss });
	else
		walk(&(struct walker){ .event = print_all, .lost = on_loss });
	bs_print_open_calls(&dump->layout);
}

static bool has_level(const struct dump *program)
{
	bool found = !options.level;

	EACH(stage, program->stages)
		found = found || !strcmp(stage->name, options.level);
	return found;
}

int command_graph(char **args)
{
	struct dump *boot = open_dump(args[0], true);
	bool any = false;

	if (options.cpu >= boot->layout.nr_cpus)
		errx(EXIT_UNUSABLE, "--cpu: the dump has CPUs 0 to %u",
		     boot->layout.nr_cpus - 1);
	for (size_t i = 0; i < nr_programs(boot); i++) {
		struct dump *program = program_at(boot, i);

		if (!has_level(program))
			continue;
		if (boot->parts.count)
			printf("%s# program: %s\n", any ? "\n" : "",
			       program_name(program));
		print_program(program);
		any = true;
	}
	if (!any)
		errx(EXIT_UNUSABLE, "--level: the dump has no level \"%s\"",
		     options.level);
	if (options.function && !any_function)
		warnx("--function: no call in the trace matches \"%s\"",
		      options.function);
	return 0;
}
