// SPDX-License-Identifier: MIT
/* Compares two boots by name, so the images need not be the same build. */
#include <tools/bootscope/commands/diff.h>

static const char *const sides[] = { "old", "new" };

static struct row *add_row(struct diff *d, enum group group, int side,
			   const char *name, u64 ns)
{
	struct row *row = APPEND(d->groups[group]);

	row->name = name;
	row->ns[side] = ns;
	return row;
}

static void add_rows(struct diff *d, int side)
{
	const struct boot *boot = d->boots[side];
	struct profile *profile = make_profile(boot);

	d->total.ns[side] = boot_ns(boot);
	if (boot->parts.count || !is_our_kernel(boot))
		d->total.name = "the traced boot";
	EACH(stage, boot->stages)
		if (!stage->is_dump)
			add_row(d, LEVELS, side, stage->name,
				stage_ns(boot, stage));
	EACH(step, boot->steps) {
		size_t function = function_at(boot, step->ip);
		struct row *row = add_row(d, INITCALLS, side,
					  function_label(boot, function),
					  step_ns(boot, step));

		row->is_own_work = is_our_kernel(program_of(boot, function)) &&
				   is_named(boot, function, OWN_WORK);
	}
	for (size_t i = 0; i < boot->labels.count; i++)
		add_row(d, FUNCTIONS, side, function_label(boot, i),
			profile[i].self_ns);
	free(profile);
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

static size_t count_changes(const struct diff *d, enum group group)
{
	size_t count = 0;

	while (count < min(d->groups[group].count, rows_wanted(d->options)) &&
	       change(&d->groups[group].at[count]))
		count++;
	return count;
}

static void show_row(const struct diff *d, const struct row *row)
{
	printf("  %12s %12s  %s%c%-11s", time_text(d->boots[0], row->ns[0]),
	       time_text(d->boots[1], row->ns[1]),
	       style(change(row) > 0 ? RED : GREEN),
	       change(row) < 0 ? '-' : '+',
	       time_text(d->boots[1], llabs(change(row))));
	printf(row->ns[0] ? " %+7.1f%%" : "      new",
	       percent(change(row), row->ns[0]));
	printf("%s  %s\n", style(PLAIN), row->name);
}

static void show_parting(const struct parting *parting)
{
	if (parting->at_gap) {
		printf("\nThe first %zu calls are the same. Then records are lost, which also skews the functions' times.\n",
		       parting->same_calls);
		return;
	}
	if (!parting->parted) {
		printf(parting->same_calls ?
			       "\nBoth boots make the same %zu calls%s.\n" :
			       "\nTo compare calls too, boot with ftrace=function_graph.\n",
		       parting->same_calls,
		       parting->same_count ?
			       "" :
			       ", apart from logging and waiting");
		return;
	}
	printf("\n%sThe boots part after %zu calls%s\n", style(BOLD),
	       parting->same_calls, style(PLAIN));
	for (int side = 0; side < 2; side++)
		printf("  %s: %s%s%s\n", sides[side],
		       parting->next[side].name ?: "no more calls",
		       parting->next[side].caller ? ", called by " : "",
		       parting->next[side].caller ?: "");
}

static void show_text(const struct diff *d)
{
	static const char *const titles[] = { "Levels", "Initcalls",
					      "Functions, by self time" };

	printf("  %12s %12s\n", sides[0], sides[1]);
	show_row(d, &d->total);
	if (change(&d->own_work))
		show_row(d, &d->own_work);
	EACH(mismatch, d->mismatches)
		printf(WARNING "%s\n", *mismatch);
	show_lacks(d->boots[0], LACKS_ANY, WARNING "old: ");
	show_lacks(d->boots[1], LACKS_ANY, WARNING "new: ");

	if (d->new_failures.count)
		printf("\n%sNew failures%s\n", style(BOLD), style(PLAIN));
	EACH(call, d->new_failures)
		printf("  %s%-28s %s%s\n", style(RED), call->name,
		       call->error ? errno_text(call->error) : "did not return",
		       style(PLAIN));
	for (enum group group = 0; group < NR_GROUPS; group++) {
		size_t count = count_changes(d, group);

		if (count)
			printf("\n%s%s%s\n", style(BOLD), titles[group],
			       style(PLAIN));
		for (size_t i = 0; i < count; i++)
			show_row(d, &d->groups[group].at[i]);
	}
	show_parting(&d->parting);
}

static void begin_json_row(bool first, const char *name)
{
	printf("%s\n  {\"name\": ", first ? "" : ",");
	put_json(stdout, name);
}

static void show_json(const struct diff *d)
{
	static const char *const keys[] = { "levels", "initcalls",
					    "functions" };

	printf("{\"old_ns\": %llu, \"new_ns\": %llu, \"percent\": %.3f, \"own_work_ns\": %lld",
	       d->total.ns[0], d->total.ns[1],
	       percent(change(&d->total), d->total.ns[0]),
	       change(&d->own_work));
	for (enum group group = 0; group < NR_GROUPS; group++) {
		printf(",\n \"%s\": [", keys[group]);
		for (size_t i = 0, count = count_changes(d, group); i < count;
		     i++) {
			const struct row *row = &d->groups[group].at[i];

			begin_json_row(!i, row->name);
			printf(", \"old_ns\": %llu, \"new_ns\": %llu}",
			       row->ns[0], row->ns[1]);
		}
		printf("]");
	}
	printf(",\n \"new_failures\": [");
	EACH(call, d->new_failures) {
		begin_json_row(call == d->new_failures.at, call->name);
		printf(call->error ? ", \"result\": %d}" :
				     ", \"result\": null}",
		       call->error);
	}
	printf("],\n \"mismatches\": [");
	EACH(mismatch, d->mismatches) {
		printf(mismatch == d->mismatches.at ? "" : ", ");
		put_json(stdout, *mismatch);
	}
	printf("],\n \"same_calls\": %zu", d->parting.same_calls);
	for (int side = 0; side < 2; side++) {
		printf(",\n \"%s_next\": ", sides[side]);
		put_json(stdout, d->parting.next[side].name);
		printf(", \"%s_lacks\": ", sides[side]);
		put_lacks(stdout, d->boots[side], LACKS_ANY);
	}
	printf("}\n");
}

void check_diff(const struct options *options)
{
	if (options->each && options->fail_over < 0)
		errx(EXIT_UNUSABLE, "--each goes with --fail-over");
}

int command_diff(const struct boot *old, const struct boot *new,
		 const struct options *options)
{
	struct diff d = {
		options,
		{ old, new },
		{ "the kernel's boot" },
		{ "of it, the kernel's work on the image, which the gate leaves out" }
	};
	int status;

	add_rows(&d, 0);
	add_rows(&d, 1);
	for (enum group group = 0; group < NR_GROUPS; group++)
		pair_rows(&d, group);
	d.parting = find_parting(old, new);
	prepare_gate(&d);
	(options->json ? show_json : show_text)(&d);
	status = judge_gate(&d);

	for (enum group group = 0; group < NR_GROUPS; group++)
		free(d.groups[group].at);
	EACH(mismatch, d.mismatches)
		free(*mismatch);
	free(d.mismatches.at);
	free(d.new_failures.at);
	return status;
}
