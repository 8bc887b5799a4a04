// SPDX-License-Identifier: MIT
#include <tools/bootscope/model/boot.h>

#define BAR_WIDTH 30

static u64 step_ns(const struct step *step)
{
	return span_ns(step->start, step->end, step->cost);
}

static const char *level_of(const struct step *step)
{
	const struct stage *stage = stage_at(
		step->start + ((step->end ?: step->start) - step->start) / 2);

	return stage ? stage->name : "-";
}

static int slowest_first(const void *a, const void *b)
{
	return ORDER(step_ns(b), step_ns(a)) ?:
		       ORDER(((const struct step *)a)->start,
			     ((const struct step *)b)->start);
}

static int most_self_time_first(const void *left, const void *right)
{
	const struct profile *a = left, *b = right;

	return ORDER(b->self_ns, a->self_ns)	 ?:
		       ORDER(b->calls, a->calls) ?:
		       ORDER(a->function, b->function);
}

static u64 setup_ns(void)
{
	return span_ns(dump->entry_time,
		       dump->stages.count ? dump->stages.at->start : 0,
		       dump->setup_cost);
}

static void heading(const char *title)
{
	printf("\n%s%s%s\n", style(BOLD), title, style(PLAIN));
}

static void show_level(const char *name, u64 ns, bool finished)
{
	double share = ns / max((double)kernel_ns(), (double)max(ns, 1ULL));
	int bar = (int)(share * BAR_WIDTH);
	int width = 10;

	EACH(stage, dump->stages)
		width = max(width, (int)strlen(stage->name));
	printf("  %-*s %12s %5.1f%%%.*s%s\n", width, name, time_text(ns),
	       100 * share, bar ? bar + 2 : 0,
	       "  ##############################",
	       finished ? "" : " (unfinished)");
}

static u64 program_ns(const struct dump *part)
{
	u64 end = part->stages.count ?
			  part->stages.at[part->stages.count - 1].end :
			  0;
	u64 cost = part->entry_time == dump->entry_time ? dump->setup_cost : 0;

	EACH(stage, dump->stages)
		if (stage->start >= part->entry_time &&
		    stage->start < part->end_time)
			cost += stage->cost;
	return span_ns(part->entry_time, end ?: part->end_time, cost);
}

static void show_programs(void)
{
	heading("Programs");
	printf("  %-16s %12s  untraced\n", earlier_name(),
	       time_text(ticks_to_ns(dump->entry_time)));
	EACH(part, dump->parts)
		printf("  %-16s %12s  from %s, %llu records\n",
		       program_name(*part), time_text(program_ns(*part)),
		       time_text(ticks_to_ns((*part)->entry_time)),
		       (*part)->totals.kept);
	printf("  Dumps between them took %s, which is not counted.\n",
	       time_text(dumps_ns(~0ULL)));
}

static void show_failures(void)
{
	size_t failures = 0;

	heading("Failed initcalls");
	for (enum failure kind = 0; kind < NO_FAILURE; kind++) {
		EACH(step, dump->steps) {
			if (failure_of(step) != kind)
				continue;
			printf("  %s%-28s %s%s\n",
			       style(kind == NO_DEVICE ? PLAIN : RED),
			       function_label(function_at(step->ip)),
			       step->end ? errno_text(step->result) :
					   "did not return",
			       style(PLAIN));
			failures++;
		}
	}
	printf(failures ?
		       "  \"bootscope why\" finds where each error began.\n" :
		       "  None\n");
}

static void show_text(const struct profile *rows)
{
	const struct bs_totals *totals = &dump->totals;
	size_t count = dump->steps.count;
	struct step *slowest = calloc(count + 1, sizeof(*slowest));

	if (dump->layout.failure)
		show_stop();
	printf("%s%s took %s%s, after %s of %s%s\n", style(BOLD),
	       dump->parts.count ? "The traced boot" :
	       *dump->name	 ? dump->name :
				   "The kernel",
	       time_text(kernel_ns()), style(PLAIN),
	       time_text(ticks_to_ns(dump->entry_time)), earlier_name(),
	       options.net ? ", without the tracer's cost" : "");
	printf("Tracer %s, %u CPU%s, %llu records; %llu lost in the guest, %llu in the log",
	       dump->layout.tracer, dump->layout.nr_cpus,
	       dump->layout.nr_cpus > 1 ? "s" : "", totals->kept,
	       totals->overwritten + totals->dropped, dump->missing);
	printf(totals->too_deep ? "; %llu calls too deep to trace\n" : "\n",
	       totals->too_deep);

	if (dump->parts.count)
		show_programs();
	heading("Levels");
	show_level("(setup)", setup_ns(), true);
	EACH(stage, dump->stages)
		if (!stage->is_dump)
			show_level(
				stage->name,
				span_ns(stage->start, stage->end, stage->cost),
				stage->end);

	if (count)
		heading("Slowest initcalls");
	EACH(step, dump->steps)
		slowest[step - dump->steps.at] = step->known ?
							 *step :
							 (struct step){ 1, 1 };
	qsort(slowest, count, sizeof(*slowest), slowest_first);
	for (size_t i = 0;
	     i < min(count, (size_t)options.top) && slowest[i].known; i++)
		printf("  %12s  %-28s %s\n", time_text(step_ns(&slowest[i])),
		       function_label(function_at(slowest[i].ip)),
		       level_of(&slowest[i]));
	free(slowest);

	if (rows->calls) {
		heading(dump->layout.graph ? "Functions by self time" :
					     "Functions by calls");
		printf(dump->layout.graph ? "          self        total" :
					    " ");
		printf("     calls\n");
	}
	for (size_t i = 0;
	     i < min(dump->labels.count, (size_t)options.top) && rows[i].calls;
	     i++) {
		if (dump->layout.graph)
			printf("  %12s %12s", time_text(rows[i].self_ns),
			       time_text(rows[i].total_ns));
		printf(" %9llu  %s", rows[i].calls,
		       function_label(rows[i].function));
		printf(dump->parts.count &&
				       !strchr(function_label(rows[i].function),
					       '[') ?
			       ", in %s\n" :
			       "\n",
		       program_name(program_of(rows[i].function)));
	}

	if (count || !*dump->name)
		show_failures();
	else
		printf("\n\"bootscope why\" lists the calls that returned errors.\n");
	heading("Deepest stack");
	if (dump->stack.count)
		bs_print_stack(file_out(stdout), &dump->image, &dump->stack);
	else
		printf(*dump->name ?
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

static void show_json(const struct profile *rows)
{
	const struct bs_totals *totals = &dump->totals;
	const char *separator;

	printf("{\"stopped\": %s", dump->layout.failure ? "" : "null");
	if (dump->layout.failure)
		show_stop();
	printf(",\n \"tracer\": ");
	put_json(stdout, dump->layout.tracer);
	printf(", \"cpus\": %u, \"records\": %llu,\n \"firmware_ns\": %llu, \"setup_ns\": %llu, \"kernel_ns\": %llu,\n",
	       dump->layout.nr_cpus, totals->kept,
	       ticks_to_ns(dump->entry_time), setup_ns(), kernel_ns());
	printf(" \"lost\": {\"overwritten\": %llu, \"dropped\": %llu, \"too_deep\": %llu, \"in_log\": %llu}",
	       totals->overwritten, totals->dropped, totals->too_deep,
	       dump->missing);

	begin_list(&separator, "programs", true);
	begin_row(&separator, earlier_name());
	printf(", \"start_ns\": 0, \"ns\": %llu, \"records\": null}",
	       ticks_to_ns(dump->entry_time));
	for (size_t i = 0; i < nr_programs(dump); i++) {
		const struct dump *part = program_at(dump, i);

		begin_row(&separator, program_name(part));
		printf(", \"start_ns\": %llu, \"ns\": %llu, \"records\": %llu}",
		       ticks_to_ns(part->entry_time), program_ns(part),
		       part->totals.kept);
	}
	begin_list(&separator, "levels", false);
	EACH(stage, dump->stages) {
		begin_row(&separator, stage->name);
		printf(", \"ns\": %llu, \"initcalls\": %llu}",
		       span_ns(stage->start, stage->end, stage->cost),
		       stage->steps);
	}
	begin_list(&separator, "initcalls", false);
	EACH(step, dump->steps) {
		begin_row(&separator, function_label(function_at(step->ip)));
		printf(", \"level\": ");
		put_json(stdout, level_of(step));
		printf(", \"ns\": %llu, \"result\": ",
		       step->known ? step_ns(step) : 0);
		printf(step->end ? "%d}" : "null}", step->result);
	}
	begin_list(&separator, "functions", false);
	for (size_t i = 0; i < dump->labels.count && rows[i].calls; i++) {
		begin_row(&separator, function_label(rows[i].function));
		printf(", \"program\": ");
		put_json(stdout, program_name(program_of(rows[i].function)));
		printf(", \"calls\": %llu, \"self_ns\": %llu, \"total_ns\": %llu}",
		       rows[i].calls, rows[i].self_ns, rows[i].total_ns);
	}
	begin_list(&separator, "deepest_stack", false);
	for (u32 i = 0; i < dump->stack.count; i++) {
		begin_row(&separator, function_label(function_at(
					      dump->stack.rows[i].ip -
					      !dump->stack.rows[i].exact)));
		printf(", \"bytes\": %u}", (u32)dump->stack.rows[i].size);
	}
	printf("]}\n");
}

int report_dump(void)
{
	struct profile *rows = make_profile();

	qsort(rows, dump->labels.count, sizeof(*rows), most_self_time_first);
	(options.json ? show_json : show_text)(rows);
	free(rows);
	return 0;
}

int command_report(char **args)
{
	open_dump(args[0], true);
	return report_dump();
}
