// SPDX-License-Identifier: MIT
/* Compares two boots by name, so the images need not be the same build. */
#include <tools/bootscope/commands/commands.h>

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

struct diff {
	struct walk walk;
	const struct options *options;
	const struct boot *old;
	ARRAY(struct row) groups[NR_GROUPS];
	/* The old boot's calls, as function << 9 | depth. */
	ARRAY(u32) sequence;
	const char *open[BS_MAX_DEPTH + 1];
	size_t position;
	bool parted, past_gap;
	struct turn turns[2];
};

static void add_rows(struct diff *d, int side)
{
	const struct boot *boot = d->walk.boot;
	struct profile *profile = make_profile(boot);
	struct row *row;

	EACH(stage, boot->stages) {
		row = APPEND(d->groups[LEVELS]);
		row->name = stage->name;
		row->ns[side] = stage->is_dump ? 0 : stage_ns(boot, stage);
	}
	EACH(step, boot->steps) {
		row = APPEND(d->groups[INITCALLS]);
		row->name = label_at(boot, step->ip);
		row->ns[side] = step_ns(boot, step);
	}
	for (size_t i = 0; i < boot->labels.count; i++) {
		row = APPEND(d->groups[FUNCTIONS]);
		row->name = function_label(boot, i);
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

static void pair_rows(struct diff *d, enum group group)
{
	struct row *last = NULL;

	SORT(d->groups[group], by_name);
	EACH(row, d->groups[group]) {
		if (last && !by_name(last, row)) {
			last->ns[0] += row->ns[0];
			last->ns[1] += row->ns[1];
		} else {
			last = last ? last + 1 : d->groups[group].at;
			*last = *row;
		}
	}
	d->groups[group].count = last ? last + 1 - d->groups[group].at : 0;
	SORT(d->groups[group], by_change);
}

/* Interrupts and the threads that they switch to fall elsewhere with any change. */
static bool is_compared(struct diff *d, const struct bs_event *event)
{
	return !d->past_gap &&
	       (event->type == BS_EVENT_ENTRY ||
		event->type == BS_EVENT_CALL) &&
	       !bs_in_irq(&event->context) && d->walk.thread->boots;
}

static void on_loss(struct walk *walk, unsigned int cpu, u64 count)
{
	struct diff *d = container_of(walk, struct diff, walk);

	d->past_gap |= !cpu && !d->parted;
}

static void remember(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct diff *d = container_of(walk, struct diff, walk);
	const struct boot *boot = walk->boot;

	if (is_compared(d, event))
		*APPEND(d->sequence) = function_at(boot, event->ip) << 9 |
				       event->context.depth;
}

static void compare(struct walk *walk, const struct bs_event *event,
		    const struct bs_event *exit)
{
	struct diff *d = container_of(walk, struct diff, walk);
	const struct boot *boot = walk->boot;
	const char **open = d->open;
	u32 depth = event->context.depth;
	const char *name;

	if (d->parted || !is_compared(d, event))
		return;
	name = open[depth] = label_at(boot, event->ip);
	if (d->position < d->sequence.count &&
	    (d->sequence.at[d->position] & 511) == depth &&
	    !strcmp(name,
		    d->old->labels.at[d->sequence.at[d->position] >> 9])) {
		d->position++;
		return;
	}
	d->parted = true;
	d->turns[1] = (struct turn){ name, depth ? open[depth - 1] : NULL };
}

static void find_parting(struct diff *d, const struct boot *new)
{
	bool old_has_gap;

	d->walk = (struct walk){ d->old, .event = remember, .lost = on_loss };
	walk_calls(&d->walk);
	old_has_gap = d->past_gap;
	d->past_gap = false;
	d->walk = (struct walk){ new, .event = compare, .lost = on_loss };
	walk_calls(&d->walk);
	if (d->past_gap || (old_has_gap && d->position == d->sequence.count)) {
		d->past_gap = true;
		d->parted = false;
		d->turns[1].name = NULL;
	}
	if (d->past_gap || d->position == d->sequence.count)
		return;
	d->parted = true;
	d->turns[0].name = d->old->labels.at[d->sequence.at[d->position] >> 9];
	for (size_t at = d->position; at-- && !d->turns[0].caller;)
		if ((d->sequence.at[at] & 511) <
		    (d->sequence.at[d->position] & 511))
			d->turns[0].caller =
				d->old->labels.at[d->sequence.at[at] >> 9];
}

static void show_row(struct diff *d, const struct row *row)
{
	const struct boot *boot = d->walk.boot;

	printf("  %12s %12s  %s%c%-11s", time_text(boot, row->ns[0]),
	       time_text(boot, row->ns[1]),
	       style(change(row) > 0 ? RED : GREEN),
	       change(row) < 0 ? '-' : '+',
	       time_text(boot, llabs(change(row))));
	printf(row->ns[0] ? " %+7.1f%%" : "      new", percent(row));
	printf("%s  %s\n", style(PLAIN), row->name);
}

static void show_text(struct diff *d, const struct row *total)
{
	static const char *const titles[] = { "Levels", "Initcalls",
					      "Functions, by self time" };

	printf("  %12s %12s\n", "old", "new");
	show_row(d, total);
	for (enum group group = 0; group < NR_GROUPS; group++) {
		EACH(row, d->groups[group]) {
			if (!change(row) ||
			    row - d->groups[group].at >= d->options->top)
				break;
			if (row == d->groups[group].at)
				printf("\n%s%s%s\n", style(BOLD), titles[group],
				       style(PLAIN));
			show_row(d, row);
		}
	}
	if (d->past_gap) {
		printf("\nThe first %zu calls are the same. Then records are lost, which also skews the functions' times.\n",
		       d->position);
		return;
	}
	if (!d->parted) {
		printf(d->position ?
			       "\nBoth boots make the same %zu calls.\n" :
			       "\nTo compare calls too, boot with ftrace=function_graph.\n",
		       d->position);
		return;
	}
	printf("\n%sThe boots part after %zu calls%s\n", style(BOLD),
	       d->position, style(PLAIN));
	for (int side = 0; side < 2; side++)
		printf("  %s: %s%s%s\n", side ? "new" : "old",
		       d->turns[side].name ?: "no more calls",
		       d->turns[side].caller ? ", called by " : "",
		       d->turns[side].caller ?: "");
}

static void show_json(struct diff *d, const struct row *total)
{
	static const char *const keys[] = { "levels", "initcalls",
					    "functions" };

	printf("{\"old_ns\": %llu, \"new_ns\": %llu, \"percent\": %.3f",
	       total->ns[0], total->ns[1], percent(total));
	for (enum group group = 0; group < NR_GROUPS; group++) {
		printf(",\n \"%s\": [", keys[group]);
		for (size_t i = 0; i < d->groups[group].count &&
				   change(&d->groups[group].at[i]);
		     i++) {
			const struct row *row = &d->groups[group].at[i];

			printf("%s\n  {\"name\": ", i ? "," : "");
			put_json(stdout, row->name);
			printf(", \"old_ns\": %llu, \"new_ns\": %llu}",
			       row->ns[0], row->ns[1]);
		}
		printf("]");
	}
	printf(",\n \"same_calls\": %zu", d->position);
	for (int side = 0; side < 2; side++) {
		printf(", \"%s_next\": %s", side ? "new" : "old",
		       d->turns[side].name ? "" : "null");
		if (d->turns[side].name)
			put_json(stdout, d->turns[side].name);
	}
	printf("}\n");
}

static bool fails_gate(struct diff *d, const struct row *row)
{
	const struct boot *boot = d->walk.boot;

	if (d->options->fail_over < 0 || percent(row) <= d->options->fail_over)
		return false;
	fflush(stdout);
	if (row->ns[0])
		warnx("%s is %.1f%% slower, over the limit of %g%%", row->name,
		      percent(row), d->options->fail_over);
	else
		warnx("%s is new, and takes %s", row->name,
		      time_text(boot, row->ns[1]));
	return true;
}

static bool has_finished(const struct boot *boot)
{
	if (boot->layout.failure && boot->failure.cpu != BS_NO_CPU)
		return false;
	if (!boot->stages.count)
		return *boot->name;
	return boot->stages.at[boot->stages.count - 1].end;
}

void check_diff(const struct options *options)
{
	if (options->each && options->fail_over < 0)
		errx(EXIT_UNUSABLE, "--each goes with --fail-over");
}

int command_diff(const struct boot *old, const struct boot *new,
		 const struct options *options)
{
	struct diff diff = { .options = options, .old = old }, *d = &diff;
	struct row total = { "the kernel's boot", { 0, 0 } };
	bool failed = false;

	for (int side = 0; side < 2; side++) {
		const struct boot *boot = d->walk.boot = side ? new : old;

		add_rows(d, side);
		total.ns[side] = boot_ns(boot);
		if (boot->parts.count || *boot->name)
			total.name = "the traced boot";
		if (has_finished(boot))
			continue;
		warnx("%s: the boot did not finish",
		      options->operands.at[side]);
		failed = d->options->fail_over >= 0;
	}
	if (strcmp(d->old->layout.tracer, new->layout.tracer) != 0)
		warnx("the boots had different tracers, whose costs differ");
	if (d->old->parts.count != new->parts.count)
		warnx("the boots traced different numbers of programs");
	find_parting(d, new);
	for (enum group group = 0; group < NR_GROUPS; group++)
		pair_rows(d, group);
	(d->options->json ? show_json : show_text)(d, &total);

	failed |= fails_gate(d, &total);
	EACH(row, d->groups[INITCALLS])
		if (d->options->each && change(row) > GATE_FLOOR_NS)
			failed |= fails_gate(d, row);
	return failed ? EXIT_GUEST_FAILED : 0;
}
