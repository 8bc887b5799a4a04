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

/* A call marks its failed children, and the latest that it passed over, as indexes from 1. */
enum { SUSPECT, PASSED_OVER };

struct link {
	size_t function, next;
	int error;
	size_t after; /* the failed sibling before it */
	size_t rival; /* another child with the same error, which was not chosen */
};

struct finding {
	struct step step;
	size_t chain;
};

struct why {
	struct walk walk;
	ARRAY(struct link) links;
	struct open_calls open_calls; /* the boot thread's at the end */
	/* The initcalls, then the outer calls of programs that have none. */
	ARRAY(struct finding) findings;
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
		call->function, source ?: call->mark[SUSPECT], error, 0,
		earlier ?: find_error(w, call->mark[PASSED_OVER], error)
	};
	return w->links.count;
}

/* Looking a name or an object up is no sign that an error was handled. */
static bool is_work(const struct boot *boot, const struct call *call)
{
	enum bs_kind kind = BS_TYPE_KIND(return_type(boot, call->ip));

	return kind != BS_KIND_NONE && kind != BS_KIND_POINTER &&
	       !is_cleanup(boot, call->function);
}

/* A program's two outermost levels of calls stand for its initcalls. */
static void add_outer_call(struct why *w, const struct call *call, size_t link)
{
	const struct boot *boot = w->walk.boot;
	const struct link *source = source_of(w, link_at(w, link));
	struct finding *finding = NULL;

	EACH(inner, w->findings)
		if (source && link_at(w, inner->chain) == source)
			finding = inner;
	*(finding ?: APPEND(w->findings)) =
		(struct finding){ { call->start, call->end, 0, call->ip,
				    call_error(boot, call), true },
				  link };
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct why *w = container_of(walk, struct why, walk);
	const struct boot *boot = walk->boot;
	int error = call_error(boot, call);
	size_t link = error ? link_error(w, call, error) : 0;

	if (!call->returned && call->thread->boots &&
	    call->end >= boot->end_time)
		add_open_call(&w->open_calls, call->function);
	for (size_t i = 0; link && i < boot->steps.count; i++) {
		const struct step *step = &boot->steps.at[i];

		if (step->result == error && call->entered &&
		    call->start >= step->start && call->end <= step->end &&
		    call->function == function_at(boot, step->ip))
			w->findings.at[i].chain = link;
	}
	if (link && !walk->program->steps.count && *walk->program->name &&
	    call->depth <= 1 && !call->in_irq)
		add_outer_call(w, call, link);
	if (!parent || call->in_irq != parent->in_irq)
		return;
	if (link) {
		bool tidies = find_error(w, parent->mark[SUSPECT], error) &&
			      is_cleanup(boot, call->function);
		u64 *list = &parent->mark[tidies ? PASSED_OVER : SUSPECT];

		w->links.at[link - 1].after = *list;
		*list = link;
	} else if (parent->mark[SUSPECT] && is_work(boot, call)) {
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

static void show_untraced(const struct boot *boot, const struct step *step,
			  const char *name)
{
	if (step->result > 0)
		printf(", which is no errno\n");
	else if (boot->missing || boot->totals.overwritten ||
		 boot->totals.dropped)
		printf(", but its calls are not all in the trace, which lost records\n");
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
	if (!step->end) {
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
	       style(PLAIN),
	       boot->layout.skips_calls ?
		       ", or in a callee that the trace skips" :
		       "");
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

static void show_json(const struct why *w, const struct step *step,
		      const struct link *first)
{
	const struct boot *boot = w->walk.boot;
	const char *separator = "";

	printf("{\"initcall\": ");
	put_json(stdout, label_at(boot, step->ip));
	printf(step->end ? ", \"errno\": %d" : ", \"errno\": null",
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
	if (!step->end && boot->layout.failure) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	printf("}");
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
	printf(options->json ?
		       "{\"initcall\": null, \"errno\": null, \"origin\": null, \"chain\": [], \"other_origins\": [], \"stopped\": " :
		       "");
	show_stop(boot, options->json);
	printf(options->json ? "}" : "");
	return options->json;
}

int command_why(const struct boot *boot, const struct options *options)
{
	struct why why = { { boot, .leave = on_leave } }, *w = &why;
	size_t found;

	EACH(step, boot->steps)
		APPEND(w->findings)->step = *step;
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
	printf(options->json ? "]\n" :
	       found	     ? "" :
			       "No initcall returned an error.\n");
	free(w->links.at);
	free(w->open_calls.at);
	free(w->findings.at);
	return 0;
}
