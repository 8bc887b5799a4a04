// SPDX-License-Identifier: MIT
/* Explains a failed call by its replay, as far as that decides, and otherwise by the rules. */
#include <tools/bootscope/model/weighing.h>

static struct callees callees_of(const struct search *s,
				 const struct call *call)
{
	struct callees callees = { .count = 0 };
	size_t count = 0;

	for (u32 at = call->mark[LINKS]; at && count < MAX_SIBLINGS;
	     at = LINK(s, at)->sibling)
		count++;
	callees.count = count;
	for (u32 at = call->mark[LINKS]; count; at = LINK(s, at)->sibling)
		callees.at[--count] = at;
	return callees;
}

/* A search or a getter gives a false, a NULL or a "not found" when all is well, or the harm was done elsewhere. */
static bool may_be_an_answer(const struct search *s, u32 number)
{
	const struct link *cause = cause_of(s->causes, LINK(s, number));

	return !cause->status && !is_fault(cause);
}

/* False if @found names no callee, or would take the error's origin from one that had it. */
static bool explain_as_replayed(struct search *s, struct link *link,
				const struct callees *callees,
				const struct finding_by_replay *found)
{
	struct callees alone = { { found->blamed }, 1 };
	bool is_listed = false;

	EACH_CALLEE(at, callees)
		is_listed |= *at == found->blamed;
	if (!is_listed)
		return false;
	if (has_same_error(link, LINK(s, found->blamed)) ||
	    (link->status && find_same_status(s, link, &alone)))
		link->source = found->blamed;
	else if (find_same(s, link, callees) ||
		 may_be_an_answer(s, found->blamed))
		return false;
	else
		link->before = found->blamed;
	link->is_proven = true;
	if (link->source && link->outcome == AN_ERROR) {
		explain_passed_on(s, link, callees, found->was_sealed);
		return true;
	}
	if (!found->was_sealed)
		weigh_later_failures(s, link, callees);
	weigh_forerunners(s, link, callees);
	return true;
}

/* A fault may have done harm though it was ignored. An everyday one, or a like number, is no sign of that. */
static bool is_incidental(const struct search *s, const struct link *link,
			  u32 number, const struct finding_by_replay *found)
{
	const struct link *callee = LINK(s, number);
	bool is_listed = false;

	for (size_t i = 0; i < MAX_WEIGHED; i++)
		is_listed |= found->incidental[i] == number;
	return is_listed && (has_same_error(link, callee) ||
			     !(callee->status || is_uncommon(s, callee)));
}

static void explain_unproven(struct search *s, struct link *link,
			     const struct call *call,
			     const struct callees *callees,
			     const struct finding_by_replay *found)
{
	struct callees rest = { .count = 0 }, incidental = { .count = 0 };

	EACH_CALLEE(at, callees) {
		struct callees *list = is_incidental(s, link, *at, found) ?
					       &incidental :
					       &rest;

		list->at[list->count++] = *at;
	}
	explain_by_rules(s, link, call, &rest);
	EACH_CALLEE(at, &incidental)
		if (add_rival(s, link, *at))
			doubt(link, DOUBT_TRANSLATED);
}

static bool skips_calls(const struct boot *boot)
{
	return boot->layout.skips_calls || boot->is_filtered ||
	       lacks(boot, BIT(LACK_TOO_DEEP));
}

static bool is_worth_replay(const struct search *s, const struct link *link,
			    const struct call *call)
{
	return link->has_failed_callee && is_failure(link) && call->entered &&
	       !call->gaps && !skips_calls(s->walk.boot);
}

void explain(struct search *s, struct link *link, const struct call *call)
{
	struct callees callees = callees_of(s, call);
	struct finding_by_replay found = { 0 };

	EACH_CALLEE(at, &callees)
		link->has_failed_callee |= is_failure(LINK(s, *at));
	if (is_worth_replay(s, link, call))
		found = replay_call(s->replays, call);
	if (!explain_as_replayed(s, link, &callees, &found))
		explain_unproven(s, link, call, &callees, &found);
	if (found.was_doomed && link->source) {
		link->is_own_rival = true;
		doubt(link, DOUBT_DOOMED);
	}
	weigh_other_threads(s, link);
	if (callees.count == MAX_SIBLINGS)
		doubt(link, DOUBT_RIVAL);
	if (skips_calls(s->walk.boot))
		doubt(link, DOUBT_SKIPPED);
	/* A gap before its source may hold a rival, but the source is in the trace. */
	if (call->gaps || !call->entered)
		doubt(link,
		      link->source && call->gaps == LINK(s, link->source)
							    ->gaps_before ?
			      DOUBT_RIVAL :
			      DOUBT_LOST);
}
