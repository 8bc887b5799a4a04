// SPDX-License-Identifier: MIT
#include <tools/bootscope/commands/work.h>

void heading(const char *title)
{
	printf("\n%s%s%s\n", style(BOLD), title, style(PLAIN));
}

static void narrow_time(struct scope *scope, u64 start, u64 end)
{
	scope->start = max(scope->start, start);
	scope->end = min(scope->end, end);
}

static void narrow_to_level(const struct boot *boot, struct scope *scope,
			    const char *name)
{
	EACH(stage, boot->stages)
		if (!strcmp(stage->name, name))
			return narrow_time(scope, stage->start, stage->end);
	errx(EXIT_UNUSABLE, "--level: this boot has no level \"%s\"", name);
}

static void narrow_to_initcall(const struct boot *boot, struct scope *scope,
			       const char *name)
{
	EACH(step, boot->steps)
		if (step->known &&
		    (!strcmp(label_at(boot, step->ip), name) ||
		     is_named(boot, function_at(boot, step->ip), name)))
			return narrow_time(scope, step->start, step->end);
	errx(EXIT_UNUSABLE, "--initcall: this boot has no initcall \"%s\"",
	     name);
}

/* By its name, its pid or both. */
static bool is_thread(const struct thread *thread, const char *glob)
{
	char both[BS_NAME_SIZE + 16];
	int length = sprintf(both, "%s-", thread->name);

	sprintf(both + length, "%u", thread->pid);
	return bs_glob(bs_span(glob), bs_span(thread->name)) ||
	       !strcmp(glob, both) || !strcmp(glob, both + length);
}

static void narrow_threads(const struct boot *boot, struct scope *scope,
			   const char *glob)
{
	size_t count = 1;
	bool any = !glob;

	EACH_THREAD(thread, boot)
		count++;
	scope->threads = calloc(count, sizeof(bool));
	EACH_THREAD(thread, boot)
		any |= scope->threads[thread->index] =
			glob ? is_thread(thread, glob) : thread->boots;
	if (!any)
		errx(EXIT_UNUSABLE, "--thread: the trace has no thread \"%s\"",
		     glob);
}

static void narrow_functions(const struct boot *boot, struct scope *scope,
			     const char *globs)
{
	bool any = false;

	scope->functions = calloc(boot->labels.count, sizeof(bool));
	for (size_t i = 0; i < boot->symbols.count; i++)
		any |= scope->functions[i] = is_named(boot, i, globs) ||
					     !strcmp(function_label(boot, i),
						     globs);
	if (!any)
		errx(EXIT_UNUSABLE,
		     "--function: the trace has no function \"%s\"", globs);
}

struct scope *scope_for(const struct boot *boot, const struct options *options)
{
	struct scope *scope;

	if (!options->level && !options->initcall && !options->thread &&
	    !options->function)
		return NULL;
	if (is_profile(boot) && !boot->totals.kept)
		errx(EXIT_UNUSABLE,
		     "narrowing needs records, and this dump is a profile");
	scope = calloc(1, sizeof(*scope));
	scope->end = ~0ULL;
	if (options->level)
		narrow_to_level(boot, scope, options->level);
	if (options->initcall)
		narrow_to_initcall(boot, scope, options->initcall);
	if (options->thread || options->initcall)
		narrow_threads(boot, scope, options->thread);
	if (options->function)
		narrow_functions(boot, scope, options->function);
	return scope;
}

void free_scope(struct scope *scope)
{
	if (!scope)
		return;
	free(scope->threads);
	free(scope->functions);
	free(scope);
}

static size_t count_rows(const struct boot *boot, const struct work *rows,
			 const struct options *options)
{
	size_t count = 0;

	for (size_t i = 0; i < boot->labels.count; i++)
		if (rows[i].calls)
			count = i + 1;
	return min(count, rows_wanted(options));
}

static void show_rows(const struct boot *boot, const char *title,
		      const struct work *rows, bool splits,
		      const struct options *options)
{
	size_t count = count_rows(boot, rows, options);

	if (!count)
		return;
	heading(title);
	printf(has_call_times(boot) ? "          self        total" : " ");
	printf("%s     calls\n", splits ? "        ready       asleep" : "");
	for (const struct work *row = rows; row < rows + count; row++) {
		const char *label = function_label(boot, row->function);

		if (has_call_times(boot))
			printf("  %12s %12s", time_text(boot, row->work_ns),
			       time_text(boot, row->total_ns));
		if (splits)
			printf(" %12s %12s", time_text(boot, row->ready_ns),
			       time_text(boot, row->asleep_ns));
		printf(" %9llu  %s", row->calls, label);
		if (boot->parts.count && !strchr(label, '['))
			printf(", in %s",
			       program_name(program_of(boot, row->function)));
		printf("%s\n",
		       short_line("  ", function_line(boot, row->function, 0)));
	}
}

void show_work(const struct boot *boot, const struct workload *load,
	       const struct options *options)
{
	bool splits = options->function && has_call_times(boot);

	show_rows(boot,
		  has_call_times(boot) ? "Functions by self time" :
					 "Functions by calls",
		  load->rows, splits, options);
	show_rows(boot, "Its callers, with the times of their calls to it",
		  load->callers, splits, options);
	show_rows(boot, "Its callees", load->callees, splits, options);
	if (!load->waits.count)
		return;
	heading("Waiting, which is in no self time");
	printf("        asleep        ready     times\n");
	for (size_t i = 0; i < min(load->waits.count, rows_wanted(options));
	     i++) {
		const struct wait *wait = &load->waits.at[i];

		printf("  %12s %12s %9llu  %s-%u",
		       time_text(boot, wait->asleep_ns),
		       time_text(boot, wait->ready_ns), wait->count,
		       wait->life->name, wait->life->pid);
		if (wait->function < boot->symbols.count)
			printf(", in %s,",
			       function_label(boot, wait->function));
		printf(" for %s\n", awaited_text(wait->first));
	}
}

static int by_self_time(const void *left, const void *right)
{
	const struct work *a = left, *b = right;

	return ORDER(!a->calls, !b->calls)	     ?:
		       ORDER(b->self_ns, a->self_ns) ?:
		       ORDER(b->calls, a->calls)     ?:
		       ORDER(a->function, b->function);
}

static void put_rows(const struct boot *boot, const char *key,
		     const struct work *rows, const struct options *options)
{
	printf(",\n \"%s\": [", key);
	for (size_t i = 0, count = count_rows(boot, rows, options); i < count;
	     i++) {
		const struct work *row = &rows[i];

		printf("%s\n  {\"name\": ", i ? "," : "");
		put_json(stdout, function_label(boot, row->function));
		put_member("program",
			   program_name(program_of(boot, row->function)));
		printf(", \"calls\": %llu, \"self_ns\": %llu, \"total_ns\": %llu",
		       row->calls, row->self_ns, row->total_ns);
		printf(", \"work_ns\": %llu, \"on_cpu_ns\": %llu, \"ready_ns\": %llu, \"asleep_ns\": %llu",
		       row->work_ns,
		       row->total_ns - min(row->total_ns,
					   row->ready_ns + row->asleep_ns),
		       row->ready_ns, row->asleep_ns);
		put_member("line", function_line(boot, row->function, 0));
		printf("}");
	}
	printf("]");
}

void put_work(const struct boot *boot, const struct workload *load,
	      const struct options *options)
{
	/* Scripts count on that order, although self_ns includes waiting. */
	qsort(load->rows, boot->labels.count, sizeof(*load->rows),
	      by_self_time);
	put_rows(boot, "functions", load->rows, options);
	if (options->function) {
		put_rows(boot, "callers", load->callers, options);
		put_rows(boot, "callees", load->callees, options);
	}
	printf(",\n \"waits\": [");
	for (size_t i = 0; i < min(load->waits.count, rows_wanted(options));
	     i++) {
		const struct wait *wait = &load->waits.at[i];

		printf("%s\n  {\"pid\": %u", i ? "," : "", wait->life->pid);
		put_member("thread", wait->life->name);
		put_member("function",
			   wait->function < boot->symbols.count ?
				   function_label(boot, wait->function) :
				   NULL);
		put_member("kind", wait->first->kind ?: "cpu");
		put_member("name",
			   wait->first->kind ? wait->first->name : NULL);
		put_member("for", awaited_text(wait->first));
		printf(", \"count\": %llu, \"asleep_ns\": %llu, \"ready_ns\": %llu, \"first_ns\": %llu}",
		       wait->count, wait->asleep_ns, wait->ready_ns,
		       ticks_to_ns(boot, wait->first->start));
	}
	printf("]");
}
