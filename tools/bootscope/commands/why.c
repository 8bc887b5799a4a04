// SPDX-License-Identifier: MIT
/*
 * Follows each failed initcall's error down to where it began.
 *
 * A call passed on the error of its last child that returned the same one,
 * unless it then went on with its work, which shows that it had handled that
 * error. Clean-up is not work: it returns nothing, or is known by its name.
 */
#include <tools/bootscope/model/boot.h>

#define MAX_INDENT 40

/* A call marks its failed children, and the latest that it passed over, as indexes from 1. */
enum { SUSPECT, PASSED_OVER };

struct link {
	size_t function, next;
	int error;
	size_t after; /* the failed sibling before it */
	size_t rival; /* another child with the same error, which was not chosen */
};

static ARRAY(struct link) links;
static struct open_calls
	open_calls; /* the boot thread's at the end, innermost first */

struct finding {
	struct step step;
	size_t chain;
};

static ARRAY(struct finding)
	findings; /* the initcalls, then the outer calls of programs that have none */

static bool is_cleanup(size_t function)
{
	static const char words[] =
		"*free* *release* *put put_* *_put_* *unlock* *unmap* *unregister* *remove* *destroy* "
		"*close* *disable* *clean* *undo* *unwind* *rollback* *teardown* *shutdown* *_exit *fini "
		"*deinit* *uninit* *cancel* *abort* *detach* *_off *_down *stop* *print* *_log log_* *warn* "
		"*report* *restore* *quiesce* *drop* *ktime* *strlen";
	struct bs_span name = bs_span(function_label(function)), glob;

	name = bs_split(&name, ' ');
	bs_for_each_word(glob, words)
		if (bs_glob(glob, name))
			return true;
	return false;
}

static const struct link *link_at(size_t index)
{
	return index ? &links.at[index - 1] : NULL;
}

/* The next call down the chain, if it had the same error. */
static const struct link *source_of(const struct link *link)
{
	const struct link *next = link_at(link->next);

	return next && next->error == link->error ? next : NULL;
}

/* The latest in a list of failed siblings that had @error, or 0. */
static size_t find_error(size_t at, int error)
{
	while (at && links.at[at - 1].error != error)
		at = links.at[at - 1].after;
	return at;
}

static size_t link_error(const struct call *call, int error)
{
	size_t source = find_error(call->mark[SUSPECT], error);
	size_t earlier = source ?
				 find_error(links.at[source - 1].after, error) :
				 0;

	*APPEND(links) = (struct link){
		call->function, source ?: call->mark[SUSPECT], error, 0,
		earlier ?: find_error(call->mark[PASSED_OVER], error)
	};
	return links.count;
}

/* Looking a name or an object up is no sign that an error was handled. */
static bool is_work(const struct call *call)
{
	enum bs_kind kind = BS_TYPE_KIND(*bs_signature(
		&dump->image, bs_address(&dump->image, call->ip)));

	return kind != BS_KIND_NONE && kind != BS_KIND_POINTER &&
	       !is_cleanup(call->function);
}

/* A program's two outermost levels of calls stand for its initcalls. */
static void add_outer_call(const struct call *call, size_t link)
{
	const struct link *source = source_of(link_at(link));
	struct finding *finding = NULL;

	EACH(inner, findings)
		if (source && link_at(inner->chain) == source)
			finding = inner;
	*(finding ?: APPEND(findings)) = (struct finding){
		{ call->start, call->end, 0, call->ip, call_error(call), true },
		link
	};
}

static void on_leave(struct call *call, struct call *parent)
{
	int error = call_error(call);
	size_t link = error ? link_error(call, error) : 0;

	if (!call->returned && call->thread->pid == 1 &&
	    call->end >= dump->end_time)
		add_open_call(&open_calls, call->function);
	for (size_t i = 0; link && i < dump->steps.count; i++) {
		const struct step *step = &dump->steps.at[i];

		if (step->result == error && call->entered &&
		    call->start >= step->start && call->end <= step->end &&
		    call->function == function_at(step->ip))
			findings.at[i].chain = link;
	}
	if (link && !walked->steps.count && *walked->name && call->depth <= 1 &&
	    !call->in_irq)
		add_outer_call(call, link);
	if (!parent || call->in_irq != parent->in_irq)
		return;
	if (link) {
		bool tidies = find_error(parent->mark[SUSPECT], error) &&
			      is_cleanup(call->function);
		u64 *list = &parent->mark[tidies ? PASSED_OVER : SUSPECT];

		links.at[link - 1].after = *list;
		*list = link;
	} else if (parent->mark[SUSPECT] && is_work(call)) {
		parent->mark[PASSED_OVER] = parent->mark[SUSPECT];
		parent->mark[SUSPECT] = 0;
	}
}

static const struct link *origin_of(const struct link *link)
{
	while (source_of(link))
		link = source_of(link);
	return link;
}

static void show_untraced(const struct step *step, const char *name)
{
	if (step->result > 0)
		printf(", which is no errno\n");
	else if (dump->missing || dump->totals.overwritten ||
		 dump->totals.dropped)
		printf(", but its calls are not all in the trace, which lost records\n");
	else
		printf(", but its calls are not in the trace\n  Boot with ftrace=function_graph ftrace_graph_filter=%.*s\n",
		       (int)strcspn(name, " "), name);
}

static void show_text(const struct step *step, const struct link *first)
{
	const char *name = function_label(function_at(step->ip));
	const struct link *before;
	int indent = 2;

	printf("%s%s%s ", style(BOLD), name, style(PLAIN));
	if (dump->parts.count)
		printf("in %s ",
		       program_name(program_of(function_at(step->ip))));
	if (!step->end) {
		printf("%sdid not return%s\n", style(RED), style(PLAIN));
		for (size_t i = open_calls.count; i--; indent += 2) {
			printf("%*s", min(indent, MAX_INDENT), "");
			put_call(open_calls.at[i].function,
				 open_calls.at[i].repeats);
		}
		return;
	}
	printf("returned %s%s%s", style(RED), errno_text(step->result),
	       style(PLAIN));
	if (!first) {
		show_untraced(step, name);
		return;
	}
	printf(", which began in %s%s%s%s\n", style(BOLD),
	       function_label(origin_of(first)->function), style(PLAIN),
	       dump->layout.skips_calls ?
		       ", or in a callee that the trace skips" :
		       "");
	for (const struct link *link = first; link;
	     link = source_of(link), indent += 2)
		printf("%*s%s() = %d\n", indent, "",
		       function_label(link->function), link->error);
	before = link_at(origin_of(first)->next);
	if (before)
		printf("%*safter %s() = %s\n", indent, "",
		       function_label(before->function),
		       errno_text(before->error));

	for (const struct link *link = first; link; link = source_of(link)) {
		if (!link->rival)
			continue;
		printf("  Less likely, as handled or clean-up: %s",
		       function_label(link->function));
		for (const struct link *other = link_at(link->rival); other;
		     other = source_of(other))
			printf(" > %s", function_label(other->function));
		printf("\n");
	}
}

static void show_json(const struct step *step, const struct link *first)
{
	const char *separator = "";

	printf("{\"initcall\": ");
	put_json(stdout, function_label(function_at(step->ip)));
	printf(step->end ? ", \"errno\": %d" : ", \"errno\": null",
	       step->result);
	printf(", \"origin\": %s", first ? "" : "null");
	if (first)
		put_json(stdout, function_label(origin_of(first)->function));
	printf(", \"chain\": [");
	for (const struct link *link = first; link; link = source_of(link)) {
		printf(link == first ? "" : ", ");
		put_json(stdout, function_label(link->function));
	}
	printf("], \"other_origins\": [");
	for (const struct link *link = first; link; link = source_of(link)) {
		if (!link->rival)
			continue;
		fputs(separator, stdout);
		put_json(stdout,
			 function_label(
				 origin_of(link_at(link->rival))->function));
		separator = ", ";
	}
	printf("], \"program\": ");
	put_json(stdout, program_name(program_of(function_at(step->ip))));
	if (!step->end && dump->layout.failure) {
		printf(", \"stopped\": ");
		show_stop();
	}
	printf("}");
}

enum failure failure_of(const struct step *step)
{
	if (!step->known || (step->end && !step->result))
		return NO_FAILURE;
	return !step->end	       ? NEVER_RETURNED :
	       step->result == -ENODEV ? NO_DEVICE :
					 RETURNED_ERROR;
}

/* In JSON the stop goes with the initcall that it ended, or else stands alone. */
static size_t lead_with_stop(void)
{
	if (!dump->layout.failure)
		return 0;
	EACH(step, dump->steps)
		if (options.json && failure_of(step) == NEVER_RETURNED)
			return 0;
	printf(options.json ?
		       "{\"initcall\": null, \"errno\": null, \"origin\": null, \"chain\": [], \"other_origins\": [], \"stopped\": " :
		       "");
	show_stop();
	printf(options.json ? "}" : "");
	return options.json;
}

int explain_failures(void)
{
	size_t found;

	links.count = open_calls.count = findings.count = 0;
	EACH(step, dump->steps)
		APPEND(findings)->step = *step;
	walk(&(struct walker){ .leave = on_leave });

	printf(options.json ? "[" : "");
	found = lead_with_stop();
	for (enum failure kind = 0; kind < NO_FAILURE; kind++) {
		EACH(finding, findings) {
			if (failure_of(&finding->step) != kind)
				continue;
			printf(!found++ ? "" : options.json ? ",\n " : "\n");
			(options.json ? show_json : show_text)(
				&finding->step, link_at(finding->chain));
		}
	}
	printf(options.json ? "]\n" :
	       found	    ? "" :
			      "No initcall returned an error.\n");
	return 0;
}

int command_why(char **args)
{
	open_dump(args[0], true);
	return explain_failures();
}
