// SPDX-License-Identifier: MIT
/* Compares two boots by name, so the images need not be the same build. */
#include <tools/bootscope/model/boot.h>

#define GATE_FLOOR_NS \
	10000 /* an interrupt that moves between initcalls is less */

enum group { LEVELS, INITCALLS, FUNCTIONS, NR_GROUPS };

struct row {
	const char *name;
	u64 ns[2];
};

struct turn {
	const char *name, *caller;
};

static ARRAY(struct row) groups[NR_GROUPS];
/* The old boot's calls, as function << 9 | depth. */
static ARRAY(u32) sequence;
static struct dump *old;
static size_t position;
static bool parted, past_gap;
static struct turn turns[2];

static void add_rows(int side)
{
	struct profile *profile = make_profile();
	struct row *row;

	EACH(stage, dump->stages) {
		row = APPEND(groups[LEVELS]);
		row->name = stage->name;
		row->ns[side] = stage->is_dump ?
					0 :
					span_ns(stage->start, stage->end,
						stage->cost);
	}
	EACH(step, dump->steps) {
		row = APPEND(groups[INITCALLS]);
		row->name = function_label(function_at(step->ip));
		row->ns[side] = step->known ? span_ns(step->start, step->end,
						      step->cost) :
					      0;
	}
	for (size_t i = 0; i < dump->labels.count; i++) {
		row = APPEND(groups[FUNCTIONS]);
		row->name = function_label(i);
		row->ns[side] = profile[i].self_ns;
	}
	free(profile);
}

static s64 change(const struct row *row)
{
	return (s64)(row->ns[1] - row->ns[0]);
}

static double percent(const struct row *row)
{
	return 100.0 * change(row) / max(row->ns[0], 1ULL);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct row *)a)->name,
		      ((const struct row *)b)->name);
}

static int by_change(const void *a, const void *b)
{
	return ORDER(llabs(change(b)), llabs(change(a))) ?: by_name(a, b);
}

static void pair_rows(enum group group)
{
	struct row *last = NULL;

	SORT(groups[group], by_name);
	EACH(row, groups[group]) {
		if (last && !by_name(last, row)) {
			last->ns[0] += row->ns[0];
			last->ns[1] += row->ns[1];
		} else {
			last = last ? last + 1 : groups[group].at;
			*last = *row;
		}
	}
	groups[group].count = last ? last + 1 - groups[group].at : 0;
	SORT(groups[group], by_change);
}

/* Interrupts and the threads that they switch to fall elsewhere with any change. */
static bool is_compared(const struct bs_event *event)
{
	return !past_gap &&
	       (event->type == BS_EVENT_ENTRY ||
		event->type == BS_EVENT_CALL) &&
	       !bs_in_irq(&event->context) &&
	       event->context.pid % PROGRAM_PIDS == 1;
}

static void on_loss(unsigned int cpu, u64 count)
{
	past_gap |= !cpu && !parted;
}

static void remember(const struct bs_event *event, const struct bs_event *exit)
{
	if (is_compared(event))
		*APPEND(sequence) = function_at(event->ip) << 9 |
				    event->context.depth;
}

static void compare(const struct bs_event *event, const struct bs_event *exit)
{
	static const char *open[BS_MAX_DEPTH + 1];
	u32 depth = event->context.depth;
	const char *name;

	if (parted || !is_compared(event))
		return;
	name = open[depth] = function_label(function_at(event->ip));
	if (position < sequence.count &&
	    (sequence.at[position] & 511) == depth &&
	    !strcmp(name, old->labels.at[sequence.at[position] >> 9])) {
		position++;
		return;
	}
	parted = true;
	turns[1] = (struct turn){ name, depth ? open[depth - 1] : NULL };
}

static void find_parting(struct dump *new)
{
	bool old_has_gap;

	select_dump(old);
	walk(&(struct walker){ .event = remember, .lost = on_loss });
	old_has_gap = past_gap;
	past_gap = false;
	select_dump(new);
	walk(&(struct walker){ .event = compare, .lost = on_loss });
	if (past_gap || (old_has_gap && position == sequence.count)) {
		past_gap = true;
		parted = false;
		turns[1].name = NULL;
	}
	if (past_gap || position == sequence.count)
		return;
	parted = true;
	turns[0].name = old->labels.at[sequence.at[position] >> 9];
	for (size_t at = position; at-- && !turns[0].caller;)
		if ((sequence.at[at] & 511) < (sequence.at[position] & 511))
			turns[0].caller = old->labels.at[sequence.at[at] >> 9];
}

static void show_row(const struct row *row)
{
	printf("  %12s %12s  %s%c%-11s", time_text(row->ns[0]),
	       time_text(row->ns[1]), style(change(row) > 0 ? RED : GREEN),
	       change(row) < 0 ? '-' : '+', time_text(llabs(change(row))));
	printf(row->ns[0] ? " %+7.1f%%" : "      new", percent(row));
	printf("%s  %s\n", style(PLAIN), row->name);
}

static void show_text(const struct row *total)
{
	static const char *const titles[] = { "Levels", "Initcalls",
					      "Functions, by self time" };

	printf("  %12s %12s\n", "old", "new");
	show_row(total);
	for (enum group group = 0; group < NR_GROUPS; group++) {
		EACH(row, groups[group]) {
			if (!change(row) ||
			    row - groups[group].at >= options.top)
				break;
			if (row == groups[group].at)
				printf("\n%s%s%s\n", style(BOLD), titles[group],
				       style(PLAIN));
			show_row(row);
		}
	}
	if (past_gap) {
		printf("\nThe first %zu calls are the same. Then records are lost, which also skews the functions' times.\n",
		       position);
		return;
	}
	if (!parted) {
		printf(position ?
			       "\nBoth boots make the same %zu calls.\n" :
			       "\nTo compare calls too, boot with ftrace=function_graph.\n",
		       position);
		return;
	}
	printf("\n%sThe boots part after %zu calls%s\n", style(BOLD), position,
	       style(PLAIN));
	for (int side = 0; side < 2; side++)
		printf("  %s: %s%s%s\n", side ? "new" : "old",
		       turns[side].name ?: "no more calls",
		       turns[side].caller ? ", called by " : "",
		       turns[side].caller ?: "");
}

static void show_json(const struct row *total)
{
	static const char *const keys[] = { "levels", "initcalls",
					    "functions" };

	printf("{\"old_ns\": %llu, \"new_ns\": %llu, \"percent\": %.3f",
	       total->ns[0], total->ns[1], percent(total));
	for (enum group group = 0; group < NR_GROUPS; group++) {
		printf(",\n \"%s\": [", keys[group]);
		for (size_t i = 0;
		     i < groups[group].count && change(&groups[group].at[i]);
		     i++) {
			const struct row *row = &groups[group].at[i];

			printf("%s\n  {\"name\": ", i ? "," : "");
			put_json(stdout, row->name);
			printf(", \"old_ns\": %llu, \"new_ns\": %llu}",
			       row->ns[0], row->ns[1]);
		}
		printf("]");
	}
	printf(",\n \"same_calls\": %zu", position);
	for (int side = 0; side < 2; side++) {
		printf(", \"%s_next\": %s", side ? "new" : "old",
		       turns[side].name ? "" : "null");
		if (turns[side].name)
			put_json(stdout, turns[side].name);
	}
	printf("}\n");
}

static bool fails_gate(const struct row *row)
{
	if (options.fail_over < 0 || percent(row) <= options.fail_over)
		return false;
	fflush(stdout);
	if (row->ns[0])
		warnx("%s is %.1f%% slower, over the limit of %g%%", row->name,
		      percent(row), options.fail_over);
	else
		warnx("%s is new, and takes %s", row->name,
		      time_text(row->ns[1]));
	return true;
}

static bool has_finished(void)
{
	if (dump->layout.failure && dump->failure.cpu != BS_NO_CPU)
		return false;
	if (!dump->stages.count)
		return *dump->name;
	return dump->stages.at[dump->stages.count - 1].end;
}

int command_diff(char **args)
{
	struct row total = { "the kernel's boot", { 0, 0 } };
	bool failed = false;

	if (options.each && options.fail_over < 0)
		errx(EXIT_UNUSABLE, "--each goes with --fail-over");
	for (int side = 0; side < 2; side++) {
		open_dump(args[side], side);
		old = old ?: dump;
		add_rows(side);
		total.ns[side] = kernel_ns();
		if (dump->parts.count || *dump->name)
			total.name = "the traced boot";
		if (has_finished())
			continue;
		warnx("%s: the boot did not finish", args[side]);
		failed = options.fail_over >= 0;
	}
	if (strcmp(old->layout.tracer, dump->layout.tracer) != 0)
		warnx("the boots had different tracers, whose costs differ");
	if (old->parts.count != dump->parts.count)
		warnx("the boots traced different numbers of programs");
	find_parting(dump);
	for (enum group group = 0; group < NR_GROUPS; group++)
		pair_rows(group);
	(options.json ? show_json : show_text)(&total);

	failed |= fails_gate(&total);
	EACH(row, groups[INITCALLS])
		if (options.each && change(row) > GATE_FLOOR_NS)
			failed |= fails_gate(row);
	return failed ? EXIT_GUEST_FAILED : 0;
}
