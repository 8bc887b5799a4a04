// SPDX-License-Identifier: MIT
/*
 * Follows each failed initcall's error down to where it began.
 *
 * A call passed on the error of its last child that returned the same one,
 * unless it then went on with its work, which shows that it had handled that
 * error. Clean-up is not work: it returns nothing, or is known by its name.
 */
#include <tools/bootscope/commands/stop.h>

#define MAX_INDENT 40
/* It gives no times, but it finds an initcall's call by them. */
#define BEARING_LACKS                                         \
	(LACKS_CALLS | LACKS_INITCALLS | BIT(LACK_TOO_DEEP) | \
	 BIT(LACK_NAMES) | BIT(LACK_CLOCK_STEPS))

/* A call marks its failed children, and the latest that it passed over, as indexes from 1. */
enum { SUSPECT, PASSED_OVER };

struct link {
	size_t function, next;
	int error;
	size_t after; /* the failed sibling before it */
	size_t rival; /* another child with the same error, which was not chosen */
	size_t finding; /* that it heads, from 1 */
	u32 gaps_before; /* that its caller had had when it returned */
	bool unsure; /* its source may be among lost records */
};

struct finding {
	struct step step;
	size_t chain;
	size_t next; /* the next failed initcall with the same function, from 1 */
};

struct why {
	struct walk walk;
	ARRAY(struct link) links;
	struct open_calls open_calls; /* the boot thread's at the end */
	/* The initcalls, then the outer calls of programs that have none. */
	ARRAY(struct finding) findings;
	bool *is_cleanup; /* for each function */
	size_t *awaited; /* for each function, its next finding, from 1 */
};

static bool is_cleanup(const struct boot *boot, size_t function)
{
	static const char words[] =
		"*free* *release* *put put_* *_put_* *unlock* *unmap* *unregister* *remove* *destroy* "
		"*close* *disable* *clean* *undo* *unwind* *rollback* *teardown* *shutdown* *_exit *fini "
		"*deinit* *uninit* *cancel* *abort* *detach* *_off *_down *stop* *print* *_log log_* *warn* "
		"*report* *restore* *quiesce* *drop* *ktime* *strlen";

	return is_named(boot, function, words);
}

static const struct link *link_at(const struct why *w, size_t index)
{
	return index ? &w->links.at[index - 1] : NULL;
}

/* The next call down the chain, if it had the same error. */
static const struct link *source_of(const struct why *w,
				    const struct link *link)
{
	const struct link *next = link_at(w, link->next);

	return next && next->error == link->error ? next : NULL;
}

/* The latest in a list of failed siblings that had @error, or 0. */
static size_t find_error(const struct why *w, size_t at, int error)
{
	while (at && w->links.at[at - 1].error != error)
		at = w->links.at[at - 1].after;
	return at;
}

static size_t link_error(struct why *w, const struct call *call, int error)
{
	size_t source = find_error(w, call->mark[SUSPECT], error);
	size_t earlier = source ? find_error(w, w->links.at[source - 1].after,
					     error) :
				  0;

	*APPEND(w->links) = (struct link){
		call->function,
		source ?: call->mark[SUSPECT],
		error,
		0,
		earlier ?: find_error(w, call->mark[PASSED_OVER], error),
		.unsure = call->gaps !=
			  (source ? w->links.at[source - 1].gaps_before : 0)
	};
	return w->links.count;
}

/* Looking a name or an object up is no sign that an error was handled. */
static bool is_work(const struct why *w, const struct call *call)
{
	enum bs_kind kind = BS_TYPE_KIND(return_type(w->walk.boot, call->ip));

	return kind != BS_KIND_NONE && kind != BS_KIND_POINTER &&
	       !w->is_cleanup[call->function];
}

/* One that passes on another's error takes its place. */
static void add_outer_call(struct why *w, const struct call *call, size_t index)
{
	struct link *link = &w->links.at[index - 1];
	const struct link *source = source_of(w, link);

	if (source && source->finding)
		link->finding = source->finding;
	else
		RESIZE(w->findings, link->finding = w->findings.count + 1);
	w->findings.at[link->finding - 1] =
		(struct finding){ { call->start, call->end, 0, call->ip,
				    link->error, true, true },
				  index };
}

static void await_initcalls(struct why *w)
{
	const struct boot *boot = w->walk.boot;

	w->awaited = calloc(boot->labels.count, sizeof(*w->awaited));
	RESIZE(w->findings, boot->steps.count);
	for (size_t i = boot->steps.count; i--;) {
		const struct step *step = &boot->steps.at[i];
		size_t *first = &w->awaited[function_at(boot, step->ip)];

		w->findings.at[i] = (struct finding){ *step, 0, *first };
		if (step->result)
			*first = i + 1;
	}
}

/* Calls end in the order that initcalls do, so each is passed only once. */
static void match_initcall(struct why *w, const struct call *call, size_t link)
{
	size_t *next = &w->awaited[call->function];
	struct finding *finding;

	while (*next && w->findings.at[*next - 1].step.end < call->end)
		*next = w->findings.at[*next - 1].next;
	finding = *next ? &w->findings.at[*next - 1] : NULL;
	if (finding && finding->step.result == link_at(w, link)->error &&
	    call->start >= finding->step.start)
		finding->chain = link;
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct why *w = container_of(walk, struct why, walk);
	const struct boot *boot = walk->boot;
	int error = call_error(boot, call);
	size_t link = error ? link_error(w, call, error) : 0;

	if (call->ending == STILL_OPEN && call->thread->boots &&
	    walk->program == last_program(boot))
		add_open_call(&w->open_calls, call->function);
	if (link)
		match_initcall(w, call, link);
	if (link && stands_for_initcall(walk->program, call))
		add_outer_call(w, call, link);
	if (!parent || call->in_irq != parent->in_irq ||
	    !is_direct(call, parent))
		return;
	if (link) {
		bool tidies = find_error(w, parent->mark[SUSPECT], error) &&
			      w->is_cleanup[call->function];
		u64 *list = &parent->mark[tidies ? PASSED_OVER : SUSPECT];

		w->links.at[link - 1].after = *list;
		w->links.at[link - 1].gaps_before = parent->gaps;
		*list = link;
	} else if (parent->mark[SUSPECT] && is_work(w, call)) {
		parent->mark[PASSED_OVER] = parent->mark[SUSPECT];
		parent->mark[SUSPECT] = 0;
	}
}

static const struct link *origin_of(const struct why *w,
				    const struct link *link)
{
	while (source_of(w, link))
		link = source_of(w, link);
	return link;
}

static const char *doubt_of(const struct why *w, const struct link *link)
{
	for (; link; link = source_of(w, link))
		if (link->unsure)
			return ", or in a call that the trace lost";
	return w->walk.boot->layout.skips_calls ?
		       ", or in a callee that the trace skips" :
		       "";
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

static void show_text(const struct why *w, const struct step *step,
		      const struct link *first)
{
	const struct boot *boot = w->walk.boot;
	const char *name = label_at(boot, step->ip);
	const struct link *before;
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
	printf("returned %s%s%s", style(RED), errno_text(step->result),
	       style(PLAIN));
	if (!first) {
		show_untraced(boot, step, name);
		return;
	}
	printf(", which began in %s%s%s%s\n", style(BOLD),
	       function_label(boot, origin_of(w, first)->function),
	       style(PLAIN), doubt_of(w, first));
	for (const struct link *link = first; link;
	     link = source_of(w, link), indent += 2)
		printf("%*s%s() = %d\n", indent, "",
		       function_label(boot, link->function), link->error);
	before = link_at(w, origin_of(w, first)->next);
	if (before)
		printf("%*safter %s() = %s\n", indent, "",
		       function_label(boot, before->function),
		       errno_text(before->error));

	for (const struct link *link = first; link; link = source_of(w, link)) {
		if (!link->rival)
			continue;
		printf("  Less likely, as handled or clean-up: %s",
		       function_label(boot, link->function));
		for (const struct link *other = link_at(w, link->rival); other;
		     other = source_of(w, other))
			printf(" > %s", function_label(boot, other->function));
		printf("\n");
	}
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
	printf("{\"initcall\": null, \"errno\": null, \"origin\": null, \"chain\": [], \"other_origins\": []");
	if (boot->layout.failure) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	end_finding(boot);
}

static void show_json(const struct why *w, const struct step *step,
		      const struct link *first)
{
	const struct boot *boot = w->walk.boot;
	const char *separator = "";

	printf("{\"initcall\": ");
	put_json(stdout, label_at(boot, step->ip));
	printf(step->finished ? ", \"errno\": %d" : ", \"errno\": null",
	       step->result);
	printf(", \"origin\": %s", first ? "" : "null");
	if (first)
		put_json(stdout,
			 function_label(boot, origin_of(w, first)->function));
	printf(", \"chain\": [");
	for (const struct link *link = first; link; link = source_of(w, link)) {
		printf(link == first ? "" : ", ");
		put_json(stdout, function_label(boot, link->function));
	}
	printf("], \"other_origins\": [");
	for (const struct link *link = first; link; link = source_of(w, link)) {
		if (!link->rival)
			continue;
		fputs(separator, stdout);
		put_json(stdout,
			 function_label(boot,
					origin_of(w, link_at(w, link->rival))
						->function));
		separator = ", ";
	}
	printf("], \"program\": ");
	put_json(stdout,
		 program_name(program_of(boot, function_at(boot, step->ip))));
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

int command_why(const struct boot *boot, const struct options *options)
{
	struct why why = { { boot, .leave = on_leave } }, *w = &why;
	bool may_lack_some = lacks_of_failures(boot);
	size_t found;

	need_records(boot, "why");
	w->is_cleanup = calloc(boot->labels.count, sizeof(bool));
	for (size_t i = 0; i < boot->labels.count; i++)
		w->is_cleanup[i] = is_cleanup(boot, i);
	await_initcalls(w);
	walk_calls(&w->walk);

	printf(options->json ? "[" : "");
	found = lead_with_stop(boot, options);
	for (enum failure kind = 0; kind < NO_FAILURE; kind++) {
		EACH(finding, w->findings) {
			if (failure_of(&finding->step) != kind)
				continue;
			printf(!found++ ? "" : options->json ? ",\n " : "\n");
			(options->json ? show_json : show_text)(
				w, &finding->step, link_at(w, finding->chain));
		}
	}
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
	free(w->is_cleanup);
	free(w->awaited);
	free(w->links.at);
	free(w->open_calls.at);
	free(w->findings.at);
	return 0;
}
