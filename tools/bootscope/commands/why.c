// SPDX-License-Identifier: MIT
/* Each failure, followed down to its cause. */
#include <errno.h>

#include <tools/bootscope/commands/stop.h>
#include <tools/bootscope/model/causes.h>

#define MAX_INDENT 40
#define MAX_CANDIDATES 16
/* It gives no times, but it finds an initcall's call by them. */
#define BEARING_LACKS                                         \
	(LACKS_CALLS | LACKS_INITCALLS | BIT(LACK_TOO_DEEP) | \
	 BIT(LACK_NAMES) | BIT(LACK_CLOCK_STEPS))

struct why {
	const struct boot *boot;
	struct causes causes;
	struct open_calls open_calls; /* the boot thread's at the end */
};

struct candidates {
	const struct link *at[MAX_CANDIDATES];
	size_t count;
};

static const char *label_of(const struct why *w, const struct link *link)
{
	return function_label(w->boot, link->function);
}

static const char *line_of(const struct why *w, const struct link *link)
{
	return function_line(w->boot, link->function,
			     link->source ? 0 : link->error);
}

static void add_candidate(struct candidates *list, const struct link *link)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->at[i]->function == link->function)
			return;
	if (list->count < MAX_CANDIDATES)
		list->at[list->count++] = link;
}

/* The likeliest is first. */
static struct candidates candidates_for(const struct why *w,
					const struct link *link)
{
	struct candidates list = { { cause_of(&w->causes, link) }, 1 };

	for (; link; link = below(&w->causes, link)) {
		for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++)
			add_candidate(
				&list,
				cause_of(&w->causes,
					 link_at(&w->causes, link->rivals[i])));
		if (link->is_own_rival)
			add_candidate(&list, link);
	}
	return list;
}

/* What leaves the cause open, and what would settle it. To be freed; NULL if it is certain. */
static char *doubt_text(const struct why *w, const struct link *first)
{
	const struct link *link = weakest_of(&w->causes, first),
			  *cause = cause_of(&w->causes, first);
	const char *name = label_of(w, link), *suspect = label_of(w, cause);
	static const char *const reasons[] = {
		[DOUBT_OTHER] =
			"%s can also have this number from memory, an argument or arithmetic",
		[DOUBT_UNREAD] =
			"the dump does not say whether %s can also make this error itself",
		[DOUBT_OWN] = "%s can also make this error itself",
		[DOUBT_TRANSLATED] =
			"%s's error is its own, and may or may not follow from a callee's result",
		[DOUBT_RIVAL] =
			"%s may have had this error from more than one call",
		[DOUBT_STORED] =
			"what %s failed on may have come through memory",
	};
	char *reason, *text;

	if (link->doubt == DOUBT_LOST)
		return text_of(
			"calls of %s's were lost. A larger trace_buf_size would settle it.",
			name);
	if (link->doubt == DOUBT_SKIPPED)
		return text_of(
			"the trace leaves calls out. One without a filter, a depth or a threshold would settle it.");
	if (!link->doubt)
		return NULL;
	if (link->doubt == DOUBT_EARLIER)
		return text_of(
			"%s had failed earlier, unreported, and may have left something undone. A boot in which it does not would settle it.",
			function_label(w->boot, link->suspect));
	if (link->doubt == DOUBT_HANDED)
		return text_of(
			"%s may only have been handed what %s returned. Its arguments would settle it: trace with funcgraph-args.",
			label_of(w, link_at(&w->causes, link->source)),
			function_label(w->boot, link->suspect));
	reason = text_of(reasons[link->doubt], name);
	if (cause != link && cause->outcome == AN_ERROR &&
	    is_our_kernel(program_of(w->boot, cause->function)))
		text = text_of(
			"%s. Boot with fail_function=%.*s:0 to settle it: if this error goes, that was the cause.",
			reason, (int)strcspn(suspect, " "), suspect);
	else
		text = text_of(
			"%s. The test before its return would settle it%s.",
			reason, short_line(", near ", line_of(w, link)));
	free(reason);
	return text;
}

/* Whose numbering @link's error is in: the innermost function's that has one of its own. */
static size_t namer_of(const struct why *w, const struct link *link)
{
	size_t function = origin_of(&w->causes, link)->function;

	for (; link; link = link_at(&w->causes, link->source)) {
		const char *name = error_name(w->boot, link->function,
					      link->error);

		if (name && name != errno_name(link->error))
			function = link->function;
	}
	return function;
}

static const char *result_text(const struct why *w, const struct link *link)
{
	if (link->outcome == AN_ERROR)
		return error_text(w->boot, namer_of(w, link), link->error);
	return link->outcome == NO_SIGN ?
		       "" :
		       value_text(w->boot, link->ip, link->value);
}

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

			if (!has_same_error(link, rival))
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

static void show_cause(const struct why *w, const struct link *first)
{
	struct candidates list = candidates_for(w, first);
	char *doubt = doubt_text(w, first);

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
	show_cause(w, first);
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

static void end_finding(const struct boot *boot)
{
	printf(", \"lacks\": ");
	put_lacks(stdout, boot, BEARING_LACKS);
	printf("}");
}

/* JSON has only findings, so what belongs to no initcall is made to look like one. */
static void show_bare_json(const struct boot *boot)
{
	printf("{\"initcall\": null, \"errno\": null, \"origin\": null, \"chain\": [], \"other_origins\": [], \"cause\": null, \"certain\": false");
	if (boot->layout.failure) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	end_finding(boot);
}

static void put_names(const struct why *w, const char *key,
		      const struct candidates *list)
{
	printf(", \"%s\": [", key);
	for (size_t i = 0; i < list->count; i++) {
		printf(i ? ", " : "");
		put_json(stdout, label_of(w, list->at[i]));
	}
	printf("]");
}

static void put_origins(const struct why *w, const struct link *first)
{
	struct candidates others = { .count = 0 };

	put_member("origin",
		   first ? label_of(w, origin_of(&w->causes, first)) : NULL);
	printf(", \"chain\": [");
	for (const struct link *link = first; link;
	     link = link_at(&w->causes, link->source)) {
		printf(link == first ? "" : ", ");
		put_json(stdout, label_of(w, link));
		for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++)
			if (has_same_error(
				    link, link_at(&w->causes, link->rivals[i])))
				add_candidate(
					&others,
					origin_of(&w->causes,
						  link_at(&w->causes,
							  link->rivals[i])));
	}
	printf("]");
	put_names(w, "other_origins", &others);
}

static void put_cause(const struct why *w, const struct link *first)
{
	struct candidates list = first ? candidates_for(w, first) :
					 (struct candidates){ .count = 0 };
	char *doubt = first ? doubt_text(w, first) : NULL;

	put_member("cause", first ? label_of(w, list.at[0]) : NULL);
	put_member("line", first ? line_of(w, list.at[0]) : NULL);
	printf(", \"certain\": %s", first && !doubt ? "true" : "false");
	put_names(w, "candidates", &list);
	put_member("doubt", doubt);
	printf(",\n  \"calls\": [");
	for (const struct link *link = first; link;
	     link = below(&w->causes, link)) {
		printf(link == first ? "{\"name\": " : ", {\"name\": ");
		put_json(stdout, label_of(w, link));
		put_member("result", result_text(w, link));
		printf(", \"start_ns\": %llu, \"thread\": %u, \"depth\": %u}",
		       ticks_to_ns(w->boot, link->start), link->thread,
		       link->depth);
	}
	printf("]");
	free(doubt);
}

static void show_json(const struct why *w, const struct finding *finding)
{
	const struct link *first = link_at(&w->causes, finding->link);
	const struct step *step = &finding->step;
	const struct boot *boot = w->boot;
	const struct stage *stage = stage_at(
		boot,
		step->start + (max(step->end, step->start) - step->start) / 2);
	size_t function = function_at(boot, step->ip);

	printf("{\"initcall\": ");
	put_json(stdout, label_at(boot, step->ip));
	printf(step->finished ? ", \"errno\": %d" : ", \"errno\": null",
	       step->result);
	put_member("error",
		   error_name(boot, first ? namer_of(w, first) : function,
			      step->result));
	put_origins(w, first);
	put_cause(w, first);
	put_member("program", program_name(program_of(boot, function)));
	put_member("level", stage ? stage->name : NULL);
	printf(", \"count\": %llu, \"deep\": %s", finding->count,
	       finding->is_deep ? "true" : "false");
	if (!step->finished && boot->layout.failure) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	end_finding(boot);
}

/* In JSON the stop goes with the initcall that it ended, or else stands alone. */
static size_t lead_with_stop(const struct boot *boot,
			     const struct options *options)
{
	if (!boot->layout.failure)
		return 0;
	EACH(step, boot->steps)
		if (options->json && failure_of(step) == NEVER_RETURNED)
			return 0;
	if (options->json)
		show_bare_json(boot);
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
			(options->json ? show_json : show_text)(w, finding);
		}
	}
	if (options->json)
		return shown;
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
	EACH(step, boot->steps)
		if (failure_of(step) == NEVER_RETURNED && !why.open_calls.count)
			find_open_calls(boot, &why.open_calls);

	printf(options->json ? "[" : "");
	found = show_findings(&why, options, lead_with_stop(boot, options));
	if (options->json) {
		if (!found && may_lack_some)
			show_bare_json(boot);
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
