// SPDX-License-Identifier: MIT
#include <tools/bootscope/commands/stop.h>
#include <tools/bootscope/commands/work.h>

#define BAR_WIDTH 30

static const char *level_of(const struct boot *boot, const struct step *step)
{
	const struct stage *stage = stage_at(
		boot,
		step->start +
			(step->finished ? step->end - step->start : 0) / 2);

	return stage ? stage->name : "-";
}

static int slowest_first(const void *a, const void *b, void *boot)
{
	return ORDER(step_ns(boot, b), step_ns(boot, a)) ?:
		       ORDER(((const struct step *)a)->start,
			     ((const struct step *)b)->start);
}

static struct step *slowest_steps(const struct boot *boot,
				  const struct options *options, size_t *count)
{
	struct step *steps = calloc(boot->steps.count + 1, sizeof(*steps));

	*count = 0;
	EACH(step, boot->steps)
		if (step->known)
			steps[(*count)++] = *step;
	/* JSON has all of them in the boot's order, unless it is asked for the top. */
	if (options->top || !options->json)
		qsort_r(steps, *count, sizeof(*steps), slowest_first,
			(void *)boot);
	*count = min(*count, rows_wanted(options));
	return steps;
}

static u64 setup_ns(const struct boot *boot)
{
	return span_ns(boot, boot->entry_time,
		       boot->stages.count ? boot->stages.at->start :
					    boot->end_time,
		       boot->setup_cost);
}

static void show_level(const struct boot *boot, const char *name, u64 ns,
		       bool finished)
{
	double share = ns / max((double)boot_ns(boot), (double)max(ns, 1ULL));
	int bar = (int)(share * BAR_WIDTH);
	int width = 10;

	EACH(stage, boot->stages)
		width = max(width, (int)strlen(stage->name));
	printf("  %-*s %12s %5.1f%%%.*s%s\n", width, name, time_text(boot, ns),
	       100 * share, bar ? bar + 2 : 0,
	       "  ##############################",
	       finished ? "" : " (unfinished)");
}

static u64 program_ns(const struct boot *boot, const struct boot *part)
{
	u64 end = part->stages.count ?
			  part->stages.at[part->stages.count - 1].end :
			  part->end_time;
	u64 cost = part->entry_time == boot->entry_time ? boot->setup_cost : 0;

	EACH(stage, boot->stages)
		if (stage->start >= part->entry_time &&
		    stage->start < part->end_time)
			cost += stage->cost;
	return span_ns(boot, part->entry_time, end, cost);
}

static void show_programs(const struct boot *boot)
{
	heading("Programs");
	printf("  %-16s %12s  untraced\n", earlier_name(boot),
	       time_text(boot, ticks_to_ns(boot, boot->entry_time)));
	EACH(part, boot->parts)
		printf("  %-16s %12s  from %s, %llu records\n",
		       program_name(*part),
		       time_text(boot, program_ns(boot, *part)),
		       time_text(boot, ticks_to_ns(boot, (*part)->entry_time)),
		       (*part)->totals.kept);
	printf("  Dumps between them took %s, which is not counted.\n",
	       time_text(boot, dumps_ns(boot, ~0ULL)));
}

static void show_failures(const struct boot *boot)
{
	size_t failures = 0;

	heading("Failed initcalls");
	for (enum failure kind = 0; kind < NO_FAILURE; kind++) {
		EACH(step, boot->steps) {
			if (failure_of(step) != kind)
				continue;
			printf("  %s%-28s %s%s\n",
			       style(kind == NO_DEVICE ? PLAIN : RED),
			       label_at(boot, step->ip),
			       step->finished ? errno_text(step->result) :
						"did not return",
			       style(PLAIN));
			failures++;
		}
	}
	printf(failures ?
		       "  \"bootscope why\" finds where each error began.\n" :
	       lacks(boot, LACKS_INITCALLS) ? "  None that the dump lists\n" :
					      "  None\n");
}

/* In the guest's layout, with each row's source line after it. */
static void show_stack(const struct boot *boot)
{
	char *text, *rest;
	size_t size;
	FILE *table = open_memstream(&text, &size);

	bs_print_stack(file_out(table), &boot->image, &boot->stack);
	fclose(table);
	rest = text;
	for (long row = -2; row < (long)boot->stack.count; row++)
		printf("%s%s\n", strsep(&rest, "\n"),
		       row < 0 ? "" :
				 short_line("  ",
					    row_line(boot,
						     &boot->stack.rows[row])));
	free(text);
}

static void show_text(const struct boot *boot, const struct workload *load,
		      const struct options *options)
{
	const struct bs_totals *totals = &boot->totals;
	size_t count;
	struct step *slowest = slowest_steps(boot, options, &count);

	if (boot->layout.failure)
		show_stop(boot, options->json);
	printf("%s%s took %s%s, after %s of %s%s\n", style(BOLD),
	       boot->parts.count ? "The traced boot" :
	       *boot->name	 ? boot->name :
				   "The kernel",
	       time_text(boot, boot_ns(boot)), style(PLAIN),
	       time_text(boot, ticks_to_ns(boot, boot->entry_time)),
	       earlier_name(boot),
	       boot->net ? ", without the tracer's cost" : "");
	printf("Tracer %s, %u CPU%s, %llu records; %llu lost in the guest, %llu in the log",
	       is_profile(boot) ? "profile" : boot->layout.tracer,
	       boot->layout.nr_cpus, boot->layout.nr_cpus > 1 ? "s" : "",
	       totals->kept, totals->overwritten + totals->dropped,
	       boot->lacks[LACK_IN_LOG]);
	printf(totals->too_deep ? "; %llu calls too deep to trace\n" : "\n",
	       totals->too_deep);
	if (boot->writing_ticks)
		printf("Writing the stream took %s, which is not counted.\n",
		       time_text(boot, ticks_to_ns(boot, boot->writing_ticks)));
	show_lacks(boot, LACKS_ANY, WARNING);

	if (boot->parts.count)
		show_programs(boot);
	heading("Levels");
	show_level(boot, "(setup)", setup_ns(boot), true);
	EACH(stage, boot->stages)
		if (!stage->is_dump)
			show_level(boot, stage->name, stage_ns(boot, stage),
				   stage->finished);

	if (count)
		heading("Slowest initcalls");
	for (size_t i = 0; i < count; i++)
		printf("  %12s  %-28s %s\n",
		       time_text(boot, step_ns(boot, &slowest[i])),
		       label_at(boot, slowest[i].ip),
		       level_of(boot, &slowest[i]));
	free(slowest);

	if (is_our_kernel(last_program(boot)) && !strcmp(boot->tracer, "nop") &&
	    !load->rows->calls)
		printf("\nNo calls were traced: that takes ftrace=function_graph. Parameters after run's --\nreplace that default, and --append adds to it.\n");
	show_work(boot, load, options);

	if (count || !*boot->name)
		show_failures(boot);
	else
		printf("\n\"bootscope why\" lists the calls that returned errors.\n");
	heading("Deepest stack");
	if (boot->stack.count)
		show_stack(boot);
	else
		printf(*boot->name ?
			       "  Call bs_set_stack_tracer() to see it.\n" :
			       "  Boot with stacktrace to see it.\n");
}

static void begin_row(const char **separator, const char *name)
{
	printf("%s\n  {\"name\": ", *separator);
	put_json(stdout, name);
	*separator = ",";
}

static void begin_list(const char **separator, const char *name, bool first)
{
	printf("%s,\n \"%s\": [", first ? "" : "]", name);
	*separator = "";
}

static void show_json(const struct boot *boot, const struct workload *load,
		      const struct options *options)
{
	const struct bs_totals *totals = &boot->totals;
	size_t count;
	struct step *steps = slowest_steps(boot, options, &count);
	const char *separator;

	printf("{\"stopped\": %s", boot->layout.failure ? "" : "null");
	if (boot->layout.failure)
		show_stop(boot, options->json);
	printf(",\n \"tracer\": ");
	put_json(stdout, boot->layout.tracer);
	printf(", \"cpus\": %u, \"records\": %llu,\n \"firmware_ns\": %llu, \"setup_ns\": %llu, \"kernel_ns\": %llu,\n",
	       boot->layout.nr_cpus, totals->kept,
	       ticks_to_ns(boot, boot->entry_time), setup_ns(boot),
	       boot_ns(boot));
	printf(" \"writing_ns\": %llu,\n",
	       ticks_to_ns(boot, boot->writing_ticks));
	printf(" \"lost\": {\"overwritten\": %llu, \"dropped\": %llu, \"too_deep\": %llu, \"in_log\": %llu}",
	       totals->overwritten, totals->dropped, totals->too_deep,
	       boot->lacks[LACK_IN_LOG]);

	printf(",\n \"lacks\": ");
	put_lacks(stdout, boot, LACKS_ANY);

	begin_list(&separator, "programs", true);
	begin_row(&separator, earlier_name(boot));
	printf(", \"start_ns\": 0, \"ns\": %llu, \"records\": null}",
	       ticks_to_ns(boot, boot->entry_time));
	for (size_t i = 0; i < nr_programs(boot); i++) {
		const struct boot *part = program_at(boot, i);

		begin_row(&separator, program_name(part));
		printf(", \"start_ns\": %llu, \"ns\": %llu, \"records\": %llu}",
		       ticks_to_ns(boot, part->entry_time),
		       program_ns(boot, part), part->totals.kept);
	}
	begin_list(&separator, "levels", false);
	EACH(stage, boot->stages) {
		begin_row(&separator, stage->name);
		printf(", \"start_ns\": %llu, \"ns\": %llu, \"initcalls\": %llu}",
		       ticks_to_ns(boot, stage->start), stage_ns(boot, stage),
		       stage->steps);
	}
	begin_list(&separator, "initcalls", false);
	for (const struct step *step = steps; step < steps + count; step++) {
		begin_row(&separator, label_at(boot, step->ip));
		printf(", \"level\": ");
		put_json(stdout, level_of(boot, step));
		printf(", \"start_ns\": %llu, \"ns\": %llu, \"result\": ",
		       ticks_to_ns(boot, step->start), step_ns(boot, step));
		printf(step->finished ? "%d}" : "null}", step->result);
	}
	free(steps);
	begin_list(&separator, "failures", false);
	EACH(step, boot->steps) {
		if (failure_of(step) == NO_FAILURE)
			continue;
		begin_row(&separator, label_at(boot, step->ip));
		printf(step->finished ? ", \"result\": %d}" :
					", \"result\": null}",
		       step->result);
	}
	printf("]");
	put_work(boot, load, options);
	begin_list(&separator, "deepest_stack", true);
	for (u32 i = 0; i < boot->stack.count; i++) {
		begin_row(&separator, row_label(boot, &boot->stack.rows[i]));
		put_member("line", row_line(boot, &boot->stack.rows[i]));
		printf(", \"bytes\": %u}", (u32)boot->stack.rows[i].size);
	}
	printf("]}\n");
}

int command_report(const struct boot *boot, const struct options *options)
{
	struct scope *scope = scope_for(boot, options);
	struct workload load;

	weigh_work(boot, scope, &load);
	if (options->json) {
		show_json(boot, &load, options);
	} else if (scope) {
		show_lacks(boot, LACKS_ANY, WARNING);
		printf(load.rows->calls ? "" :
					  "The trace has no calls there.\n");
		show_work(boot, &load, options);
	} else {
		show_text(boot, &load, options);
	}
	free_workload(&load);
	free_scope(scope);
	return 0;
}
