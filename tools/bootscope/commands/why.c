// SPDX-License-Identifier: MIT
/* Each failure, followed down to its cause. */
#include <errno.h>

#include <tools/bootscope/commands/why.h>

#define MAX_INDENT 40

static void show_untraced(const struct boot *boot, const struct step *step,
			  const char *name)
{
	if (step->result > 0)
		printf(", which is no errno\n");
	else if (lacks(boot, LACKS_RECORDS))
		printf(", but its calls are not all in the trace, which lost records\n");
	else if (lacks(boot, LACKS_CALLS | BIT(LACK_CLOCK_STEPS)))
		printf(", but its calls were not found\n");
	else
		printf(", but its calls are not in the trace\n  Boot with ftrace=function_graph ftrace_graph_filter=%.*s\n",
		       (int)strcspn(name, " "), name);
}

static void show_chain(const struct why *w, const struct link *link)
{
	bool is_translated = false;

	for (int indent = 2; link;
	     link = below(&w->causes, link), indent += 2) {
		printf("%*s%s%s()", min(indent, MAX_INDENT), "",
		       link->is_caller ? "given it by " :
		       is_translated   ? "after " :
					 "",
		       label_of(w, link));
		if (!is_translated)
			printf(" = %s",
			       link->outcome == AN_ERROR ?
				       strtok(strdupa(result_text(w, link)),
					      " ") :
				       result_text(w, link));
		else if (!link->is_caller && *result_text(w, link))
			printf(" = %s", result_text(w, link));
		printf(link->repeats ? ", %u times\n" : "\n",
		       link->repeats + 1);
		is_translated = !link->source;
	}
}

static void show_rivals(const struct why *w, const struct link *link)
{
	for (; link; link = link_at(&w->causes, link->source)) {
		for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++) {
			const struct link *rival = link_at(&w->causes,
							   link->rivals[i]);

			if (!is_other_origin(link, rival))
				continue;
			printf("  Less likely, as handled or clean-up: %s",
			       label_of(w, link));
			for (; rival;
			     rival = link_at(&w->causes, rival->source))
				printf(" > %s", label_of(w, rival));
			printf("\n");
		}
	}
}

static void show_cause(const struct why *w, const struct finding *finding)
{
	struct candidates list = candidates_for(w, finding);
	char *doubt = doubt_text(w, finding);

	printf("  %s: %s%s%s%s\n", doubt ? "Likely cause" : "Cause",
	       style(BOLD), label_of(w, list.at[0]), style(PLAIN),
	       short_line(", at ", line_of(w, list.at[0])));
	for (size_t i = 1; i < list.count; i++)
		printf("%s%s%s", i == 1 ? "  Or else: " : ", ",
		       label_of(w, list.at[i]),
		       i + 1 == list.count ? "\n" : "");
	if (doubt)
		printf("  Not certain, as %s\n", doubt);
	free(doubt);
}

static void show_text(const struct why *w, const struct finding *finding)
{
	const struct link *first = link_at(&w->causes, finding->link);
	const struct step *step = &finding->step;
	const struct boot *boot = w->boot;
	const char *name = label_at(boot, step->ip);
	int indent = 2;

	printf("%s%s%s ", style(BOLD), name, style(PLAIN));
	if (boot->parts.count)
		printf("in %s ", program_name(program_of(
					 boot, function_at(boot, step->ip))));
	if (!step->finished) {
		printf("%sdid not return%s\n", style(RED), style(PLAIN));
		for (size_t i = w->open_calls.count; i--; indent += 2) {
			printf("%*s", min(indent, MAX_INDENT), "");
			put_call(boot, w->open_calls.at[i].function,
				 w->open_calls.at[i].repeats);
		}
		return;
	}
	printf("returned %s%s%s", style(RED),
	       first ? result_text(w, first) : errno_text(step->result),
	       style(PLAIN));
	if (!first) {
		show_untraced(boot, step, name);
		return;
	}
	printf(", which began in %s%s%s%s\n", style(BOLD),
	       label_of(w, origin_of(&w->causes, first)), style(PLAIN),
	       weakest_of(&w->causes, first)->doubt == DOUBT_LOST ?
		       ", or in a call that the trace lost" :
	       boot->layout.skips_calls ?
		       ", or in a callee that the trace skips" :
		       "");
	show_chain(w, first);
	show_rivals(w, first);
	show_cause(w, finding);
}

/* A driver that found no device is seldom news. But another error may have been made one. */
static bool is_absent(const struct why *w, const struct finding *finding)
{
	const struct link *link = link_at(&w->causes, finding->link);

	if (failure_of(&finding->step) != NO_DEVICE ||
	    !is_our_kernel(program_of(w->boot,
				      function_at(w->boot, finding->step.ip))))
		return false;
	for (; link; link = below(&w->causes, link)) {
		if (is_fault(link))
			return false;
		for (size_t i = 0; i < MAX_RIVALS; i++)
			if (is_fault(link_at(&w->causes, link->rivals[i])) &&
			    link_at(&w->causes, link->rivals[i])->start >=
				    finding->step.start)
				return false;
	}
	return true;
}

static size_t show_absent(const struct why *w, size_t shown)
{
	size_t count = 0;

	EACH(finding, w->causes.findings)
		if (is_absent(w, finding))
			printf("%s%s",
			       count++ ? ", " :
			       shown   ? "\nNo device (-ENODEV): " :
					 "No device (-ENODEV): ",
			       label_at(w->boot, finding->step.ip));
	printf(count ? "\n" : "");
	return count;
}

static void show_first_to_mend(const struct why *w)
{
	EACH(finding, w->causes.findings) {
		if (finding->is_deep || !failed_before(w, finding) ||
		    failure_of(&finding->step) != RETURNED_ERROR ||
		    (finding->link && !finding->may_follow))
			continue;
		printf("\nBegin with %s, as later ones may only follow from it.\n",
		       failed_before(w, finding));
		return;
	}
}

static size_t show_deep(const struct why *w, const struct stage *stage,
			size_t rows)
{
	size_t count = 0;

	EACH(finding, w->causes.findings) {
		const struct link *link = link_at(&w->causes, finding->link),
				  *cause;

		if (!finding->is_deep ||
		    stage_at(w->boot, finding->step.start) != stage)
			continue;
		if (!count)
			printf("\n%sErrors that went no further, %s%s%s\n",
			       style(BOLD), stage ? "in " : "outside any stage",
			       stage ? stage->name : "", style(PLAIN));
		if (count++ >= rows)
			continue;
		cause = cause_of(&w->causes, link);
		printf("  %6llu x %s() = %s", finding->count, label_of(w, link),
		       result_text(w, link));
		if (cause != link)
			printf(", %s %s",
			       weakest_of(&w->causes, link)->doubt ?
				       "likely from" :
				       "from",
			       label_of(w, cause));
		printf("%s\n", short_line(", at ", line_of(w, cause)));
	}
	if (count > rows)
		printf("  and %zu more; see --top\n", count - rows);
	return count;
}

/* In JSON the stop goes with the initcall that it ended, or else stands alone. */
static size_t lead_with_stop(const struct boot *boot,
			     const struct options *options)
{
	if (!has_stopped(boot))
		return 0;
	EACH(step, boot->steps)
		if (options->json && failure_of(step) == NEVER_RETURNED)
			return 0;
	if (options->json)
		put_bare_finding(boot);
	else
		show_stop(boot, false);
	return options->json;
}

static size_t show_findings(const struct why *w, const struct options *options,
			    size_t shown)
{
	for (enum failure kind = 0; kind <= NO_FAILURE; kind++) {
		EACH(finding, w->causes.findings) {
			/* The deep ones come last. */
			if (finding->is_deep ?
				    kind != NO_FAILURE :
				    kind == NO_FAILURE ||
					    failure_of(&finding->step) != kind)
				continue;
			if (!options->json &&
			    (finding->is_deep || is_absent(w, finding)))
				continue;
			printf(!shown++ ? "" : options->json ? ",\n " : "\n");
			(options->json ? put_finding : show_text)(w, finding);
		}
	}
	if (options->json)
		return shown;
	show_first_to_mend(w);
	shown += show_absent(w, shown);
	EACH(stage, w->boot->stages)
		shown += show_deep(w, stage, rows_wanted(options));
	return shown + show_deep(w, NULL, rows_wanted(options));
}

int command_why(const struct boot *boot, const struct options *options)
{
	struct why why = { boot };
	bool may_lack_some = lacks_of_failures(boot);
	size_t found;

	need_records(boot, "why");
	find_causes(boot, &why.causes);
	EACH(step, boot->steps) {
		if (failure_of(step) == NEVER_RETURNED && !why.open_calls.count)
			find_open_calls(boot, &why.open_calls);
		if (failure_of(step) == RETURNED_ERROR && !why.first_failed)
			why.first_failed = step;
	}

	printf(options->json ? "[" : "");
	found = show_findings(&why, options, lead_with_stop(boot, options));
	if (options->json) {
		if (!found && may_lack_some)
			put_bare_finding(boot);
		printf("]\n");
	} else {
		if (!found)
			printf(may_lack_some ?
				       "No error was found, but one may be missing.\n" :
				       "No initcall returned an error.\n");
		printf(lacks(boot, BEARING_LACKS & LACKS_TO_TELL) ? "\n" : "");
		show_lacks(boot, BEARING_LACKS, WARNING);
	}
	free_causes(&why.causes);
	free(why.open_calls.at);
	return 0;
}
