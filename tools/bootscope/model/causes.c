// SPDX-License-Identifier: MIT
#include <search.h>

#include <tools/bootscope/model/text.h>
#include <tools/bootscope/model/weighing.h>

#define RETRY_REACH 4
#define LOGGERS \
	"printf vprintf *_printf *printk puts *_log *_warn dev_err_probe"

const struct link *origin_of(const struct causes *causes,
			     const struct link *link)
{
	while (link->source)
		link = link_at(causes, link->source);
	return link;
}

const struct link *cause_of(const struct causes *causes,
			    const struct link *link)
{
	while (below(causes, link))
		link = below(causes, link);
	return link;
}

const struct link *weakest_of(const struct causes *causes,
			      const struct link *link)
{
	const struct link *weakest = link;

	for (; link; link = below(causes, link))
		if (link->doubt > weakest->doubt)
			weakest = link;
	return weakest;
}

static bool is_alike(const struct search *s, const struct link *a,
		     const struct link *b)
{
	return a->function == b->function && a->outcome == b->outcome &&
	       a->error == b->error && !a->buried == !b->buried &&
	       a->status == b->status &&
	       cause_of(s->causes, a)->function ==
		       cause_of(s->causes, b)->function;
}

static bool leads_to(const struct search *s, const struct link *link,
		     u32 number)
{
	while (link && link != LINK(s, number))
		link = below(s->causes, link);
	return link;
}

/* In a loop, one link stands for all the turns. */
static u32 keep(struct search *s, struct link *link, struct call *parent)
{
	u32 number = parent ? parent->mark[LINKS] : 0;

	if (number && is_alike(s, LINK(s, number), link)) {
		link->sibling = LINK(s, number)->sibling;
		link->repeats = LINK(s, number)->repeats + 1;
		/* A finding may hold on to the one before. */
		if (!stands_for_initcall(s->walk.program, parent + 1) &&
		    !leads_to(s, link, number)) {
			*LINK(s, number) = *link;
			return number;
		}
	} else {
		link->sibling = number;
	}
	return add_link(s, *link);
}

/* A function that was called before may be undoing that, as in regulator_set(0). */
static void note_success(const struct search *s, const struct call *call,
			 struct call *parent, bool is_progress)
{
	bool is_new = !(parent->mark[CALLED] & 1ULL << call->function % 64);
	u32 at = parent->mark[LINKS];

	for (int i = 0; at && i < RETRY_REACH; i++, at = LINK(s, at)->sibling) {
		struct link *link = LINK(s, at);

		if (link->outcome == NO_SIGN)
			continue;
		link->retried |= link->function == call->function;
		link->handled |= link->retried || (is_progress && is_new &&
						   parent->mark[LAST_VALUED] ==
							   link->function + 1);
	}
}

static void note_message(const struct search *s, const struct call *call,
			 const struct call *parent)
{
	u32 at = parent->mark[LINKS];

	if (at && !LINK(s, at)->retried &&
	    LINK(s, at)->function + 1 == parent->mark[LAST_VALUED] &&
	    is_named(s->walk.boot, call->function, LOGGERS))
		LINK(s, at)->was_logged = true;
}

struct group {
	const struct stage *stage;
	u32 function, cause;
	int error;
	size_t finding;
};

static int by_group(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return ORDER(a->stage, b->stage)	       ?:
		       ORDER(a->function, b->function) ?:
		       ORDER(a->cause, b->cause)       ?:
		       ORDER(a->error, b->error);
}

/* Its error, or its status. */
static int code_of(const struct link *link)
{
	return link->error ?: link->status;
}

static struct finding finding_for(const struct link *link, u32 number,
				  bool is_deep)
{
	return (struct finding){ { link->start, link->end, 0, link->ip,
				   code_of(link), true, true },
				 number,
				 .count = link->repeats + 1,
				 .is_deep = is_deep };
}

static void add_deep_finding(struct search *s, u32 number)
{
	const struct link *link = LINK(s, number);
	struct group *group = malloc(sizeof(*group)), **found;

	*group = (struct group){ stage_at(s->walk.boot, link->start),
				 link->function,
				 cause_of(s->causes, link)->function,
				 code_of(link), s->causes->findings.count };
	found = tsearch(group, &s->groups, by_group);
	if (*found == group) {
		*APPEND(s->causes->findings) = finding_for(link, number, true);
		return;
	}
	s->causes->findings.at[(*found)->finding].count += link->repeats + 1;
	free(group);
}

/* One that passes on another's error takes its place. */
static void add_outer_finding(struct search *s, u32 number)
{
	struct finding finding = finding_for(LINK(s, number), number, false);

	finding.count = 1;
	for (size_t i = s->causes->findings.count;
	     LINK(s, number)->source && i--;) {
		if (s->causes->findings.at[i].link == LINK(s, number)->source) {
			s->causes->findings.at[i] = finding;
			return;
		}
	}
	*APPEND(s->causes->findings) = finding;
}

/* Calls end in the order that initcalls do, so each is passed only once. */
static void match_initcall(struct search *s, const struct call *call,
			   u32 number)
{
	struct finding *findings = s->causes->findings.at;
	size_t *next = &s->awaited[call->function];

	while (*next && findings[*next - 1].step.end < call->end)
		*next = s->next_awaited[*next - 1];
	if (*next &&
	    findings[*next - 1].step.result == code_of(LINK(s, number)) &&
	    call->start >= findings[*next - 1].step.start)
		findings[*next - 1].link = number;
}

static void add_findings(struct search *s, const struct call *call,
			 const struct link *link, u32 number, bool has_caller)
{
	const struct boot *program = s->walk.program;
	bool failed;

	if (number && link->outcome != NO_SIGN && code_of(link))
		match_initcall(s, call, number);
	if (!lists_no_initcalls(program))
		return;
	failed = number &&
		 (is_news(s, link) ||
		  (link->source && stands_for_initcall(program, call)));
	if (failed && stands_for_initcall(program, call))
		add_outer_finding(s, number);
	else if (failed && !has_caller)
		add_deep_finding(s, number);
	if (!call->depth && !call->in_irq)
		return;
	for (u32 at = call->mark[LINKS]; at; at = LINK(s, at)->sibling)
		if (is_news(s, LINK(s, at)) &&
		    !(failed && at == (link->source ?: link->before)))
			add_deep_finding(s, at);
}

/* What may be an error is followed as one. A hash can be any number, but a code seldom is. */
static int error_of(const struct search *s, const struct call *call)
{
	int error = negative_result(s->walk.boot, call);

	return error >= -UINT16_MAX || is_in(s->initcall_errors, error) ?
		       error :
		       call_error(s->walk.boot, call);
}

static enum outcome outcome_of(const struct call *call, u32 type, u64 value,
			       int error)
{
	if (error)
		return AN_ERROR;
	if (call->ending != RETURNED)
		return NO_SIGN;
	if (BS_TYPE_KIND(type) == BS_KIND_BOOL ||
	    BS_TYPE_KIND(type) == BS_KIND_POINTER)
		return value ? NO_SIGN : A_NO;
	return BS_TYPE_ENUM(type) && value ? A_STATUS : NO_SIGN;
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct search *s = container_of(walk, struct search, walk);
	u32 type = return_type(walk->boot, call->ip), number = 0;
	u64 value = bs_truncate(bs_join(type, call->value),
				BS_TYPE_SIZE(type) ?: 4);
	enum bs_kind kind = BS_TYPE_KIND(type);
	struct link link = { call->function,	   call->ip,
			     call->thread->index,  .error = error_of(s, call),
			     .value = call->value, .start = call->start,
			     .end = call->end,	   .depth = call->depth };

	if (parent &&
	    (call->in_irq != parent->in_irq || !is_direct(call, parent)))
		parent = NULL;
	link.outcome = outcome_of(call, type, value, link.error);
	link.status = link.outcome == A_STATUS ? bad_status(walk->boot, call) :
						 0;
	link.has_callees = call->mark[CALLED];
	link.gaps_before = parent ? parent->gaps : 0;
	link.last_valued = parent ? parent->mark[LAST_VALUED] : 0;
	link.last_number = parent ? parent->mark[LAST_NUMBER] : 0;
	link.follows_work = parent && parent->mark[LAST_VALUED] &&
			    parent->mark[CALLED] &
				    ~(1ULL << call->function % 64);
	if (parent)
		note_message(s, call, parent);
	if (link.outcome != NO_SIGN)
		explain(s, &link, call);
	else if (parent && kind != BS_KIND_NONE &&
		 !walk->boot->measures[call->function])
		note_success(s, call, parent,
			     kind != BS_KIND_POINTER &&
				     value == (kind == BS_KIND_BOOL) &&
				     !walk->boot->compares[call->function]);
	if (link.outcome != NO_SIGN ||
	    (parent && note_store(s, &link, call, kind == BS_KIND_NONE)))
		number = keep(s, &link, parent);
	note_callee(s->replays, call, parent, is_failure(&link) ? number : 0,
		    link.outcome == AN_ERROR && is_echo(s, &link));
	add_findings(s, call, &link, number, parent);
	if (link.outcome != AN_ERROR)
		note_kept_errors(s, call);
	if (link.outcome == AN_ERROR && !is_wide(link.error) &&
	    (!call->thread->boots || call->in_irq) &&
	    !origin_of(s->causes, &link)->is_from_afar) {
		s->in_threads[-link.error] = number;
		if (is_fault(&link))
			s->latest_in_threads = number;
	}
	if (!parent)
		return;
	parent->mark[LINKS] = number ?: parent->mark[LINKS];
	parent->mark[CALLED] |= 1ULL << call->function % 64;
	if (link.outcome == NO_SIGN && walk->boot->measures[call->function])
		return;
	/* A count, a time or an object is no sign either way. */
	if (kind != BS_KIND_NONE && (link.outcome != NO_SIGN || value <= 1 ||
				     !parent->mark[LAST_VALUED]))
		parent->mark[LAST_VALUED] = call->function + 1;
	if (kind != BS_KIND_NONE)
		parent->mark[LAST_NUMBER] = value && kind < BS_KIND_BOOL ?
						    call->function + 1 :
						    0;
}

void find_causes(const struct boot *boot, struct causes *causes)
{
	struct search *s = calloc(1, sizeof(*s));

	*causes = (struct causes){ 0 };
	s->walk = (struct walk){ boot, .leave = on_leave };
	s->causes = causes;
	s->replays = new_replays(boot);
	s->awaited = calloc(boot->labels.count, sizeof(size_t));
	s->next_awaited = calloc(boot->steps.count + 1, sizeof(size_t));
	RESIZE(causes->findings, boot->steps.count);
	for (size_t i = boot->steps.count; i--;) {
		const struct step *step = &boot->steps.at[i];
		size_t *first = &s->awaited[function_at(boot, step->ip)];

		causes->findings.at[i] = (struct finding){ *step, .count = 1 };
		s->next_awaited[i] = *first;
		if (step->result)
			*first = i + 1;
		is_new(&s->initcall_errors, step->result);
	}
	walk_calls(&s->walk);
	weigh_earlier_failures(s);
	tdestroy(s->groups, free);
	free_set(s->initcall_errors);
	free_replays(s->replays);
	free(s->awaited);
	free(s->next_awaited);
	free(s);
}

void free_causes(struct causes *causes)
{
	free(causes->links.at);
	free(causes->findings.at);
}
