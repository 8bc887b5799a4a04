// SPDX-License-Identifier: MIT
/*
 * Follows each failed initcall's error down to where it began.
 *
 * A call passed on the error of its last child that returned the same one,
 * unless it then went on with its work, which shows that it had handled that
 * error. Clean-up is not work: it returns nothing, or is known by its name.
 */
#include <tools/bootscope/bootscope.h>

/* A call marks its failed children, and those it went on from, as indexes from 1. */
enum { SUSPECT, HANDLED };

struct link {
	size_t function, next;
	int error;
	size_t after; /* the failed sibling before it */
	size_t handled; /* an earlier child with the same error */
};

static ARRAY(struct link) links;
static size_t *chains; /* for each step */

static bool is_cleanup(size_t function)
{
	static const char words[] =
		"*free* *release* *put put_* *_put_* *unlock* *unmap* *unregister* *remove* *destroy* "
		"*close* *disable* *clean* *undo* *unwind* *rollback* *teardown* *shutdown* *_exit *fini "
		"*deinit* *uninit* *cancel* *abort* *detach* *_off *_down *stop* *print* *_log log_* *warn* "
		"*report* *restore* *quiesce* *reset* *drop* *ktime* *strlen";
	struct bs_span name = bs_span(function_label(function)), glob;

	name = bs_split(&name, ' ');
	bs_for_each_word(glob, words)
		if (bs_glob(glob, name))
			return true;
	return false;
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
	size_t suspect = find_error(call->mark[SUSPECT], error) ?:
				 call->mark[SUSPECT];

	*APPEND(links) =
		(struct link){ call->function, suspect, error, 0,
			       find_error(call->mark[HANDLED], error) };
	return links.count;
}

static void on_leave(struct call *call, struct call *parent)
{
	int error = call_error(call);
	size_t link = error ? link_error(call, error) : 0;

	for (size_t i = 0; link && i < dump->steps.count; i++) {
		const struct step *step = &dump->steps.at[i];

		if (step->result == error && call->start >= step->start &&
		    call->end <= step->end &&
		    call->function == function_at(step->ip))
			chains[i] = link;
	}
	if (!parent || call->in_irq != parent->in_irq)
		return;
	if (link && !(find_error(parent->mark[SUSPECT], error) &&
		      is_cleanup(call->function))) {
		links.at[link - 1].after = parent->mark[SUSPECT];
		parent->mark[SUSPECT] = link;
	} else if (!link && parent->mark[SUSPECT] && *call_value(call) &&
		   !is_cleanup(call->function)) {
		parent->mark[HANDLED] = parent->mark[SUSPECT];
		parent->mark[SUSPECT] = 0;
	}
}

/* The next call down the chain, if it had the same error. */
static const struct link *source_of(const struct link *link)
{
	const struct link *next = link->next ? &links.at[link->next - 1] : NULL;

	return next && next->error == link->error ? next : NULL;
}

static void show_text(const struct step *step, const struct link *first,
		      const struct link *origin)
{
	const char *name = function_label(function_at(step->ip));
	int indent = 2;

	printf("%s%s%s returned %s%s%s", style(BOLD), name, style(PLAIN),
	       style(RED), errno_text(step->result), style(PLAIN));
	if (!first) {
		printf(", but its calls are not in the trace\n  Boot with ftrace=function_graph ftrace_graph_filter=%.*s\n",
		       (int)strcspn(name, " "), name);
		return;
	}
	printf(", which began in %s%s%s\n", style(BOLD),
	       function_label(origin->function), style(PLAIN));
	for (const struct link *link = first; link;
	     link = source_of(link), indent += 2)
		printf("%*s%s() = %d\n", indent, "",
		       function_label(link->function), link->error);
	if (origin->handled)
		printf("%*s%s() had returned the same, but more work followed\n",
		       indent, "",
		       function_label(links.at[origin->handled - 1].function));
	if (origin->next)
		printf("%*safter %s() = %s\n", indent, "",
		       function_label(links.at[origin->next - 1].function),
		       errno_text(links.at[origin->next - 1].error));
}

static void show_json(const struct step *step, const struct link *first,
		      const struct link *origin)
{
	printf("{\"initcall\": ");
	put_json(stdout, function_label(function_at(step->ip)));
	printf(", \"errno\": %d, \"origin\": %s", step->result,
	       first ? "" : "null");
	if (first)
		put_json(stdout, function_label(origin->function));
	printf(", \"chain\": [");
	for (const struct link *link = first; link; link = source_of(link)) {
		printf(link == first ? "" : ", ");
		put_json(stdout, function_label(link->function));
	}
	printf("]}");
}

int explain_failures(void)
{
	size_t found = 0;

	links.count = 0;
	chains = calloc(dump->steps.count + 1, sizeof(*chains));
	walk(&(struct walker){ .leave = on_leave });

	printf(options.json ? "[" : "");
	/* An absent device is seldom news, so those go last. */
	for (int absent = 0; absent < 2; absent++) {
		EACH(step, dump->steps) {
			size_t chain = chains[step - dump->steps.at];
			const struct link *first =
						  chain ? &links.at[chain - 1] :
							  NULL,
					  *origin = first;

			if (!step->result ||
			    (step->result == -ENODEV) != absent)
				continue;
			while (origin && source_of(origin))
				origin = source_of(origin);
			printf(!found++ ? "" : options.json ? ",\n " : "\n");
			(options.json ? show_json : show_text)(step, first,
							       origin);
		}
	}
	printf(options.json ? "]\n" :
	       found	    ? "" :
			      "No initcall returned an error.\n");
	free(chains);
	return 0;
}

int command_why(char **args)
{
	open_dump(args[0]);
	return explain_failures();
}
