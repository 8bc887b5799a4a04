// SPDX-License-Identifier: MIT
/* What a failure leaves undone is in memory or in a device, and no trace has it. */
#include <tools/bootscope/model/weighing.h>

struct setback {
	u64 time;
	u32 link, cause; /* its cause's link, and that one's function */
};

typedef ARRAY(struct setback) setbacks_t;

static void add_setback(const struct search *s, setbacks_t *list, u32 number)
{
	const struct link *cause = cause_of(s->causes, LINK(s, number));

	*APPEND(*list) = (struct setback){ LINK(s, number)->end,
					   cause - s->causes->links.at + 1,
					   cause->function };
}

static int by_time(const void *left, const void *right)
{
	const struct setback *a = left, *b = right;

	return ORDER(a->time, b->time) ?: ORDER(a->link, b->link);
}

/* Of several in a row that have one cause, the first stands for all. */
static void put_in_order(setbacks_t *list)
{
	size_t count = 0;

	SORT(*list, by_time);
	EACH(each, *list)
		if (!count || list->at[count - 1].cause != each->cause)
			list->at[count++] = *each;
	list->count = count;
}

/* If it has the same cause, that is to blame either way. */
static bool may_lead_to(const struct search *s, const struct setback *setback,
			const struct finding *finding)
{
	const struct link *link = LINK(s, finding->link);

	return setback->time <= finding->step.start &&
	       setback->cause != cause_of(s->causes, link)->function &&
	       program_of(s->walk.boot, setback->cause) ==
		       program_of(s->walk.boot, link->function);
}

static u32 first_before(const struct search *s, const setbacks_t *list,
			const struct finding *finding)
{
	for (size_t i = 0; i < min(list->count, (size_t)2); i++)
		if (may_lead_to(s, &list->at[i], finding))
			return list->at[i].link;
	return 0;
}

static u32 last_before(const struct search *s, const setbacks_t *list,
		       const struct finding *finding)
{
	size_t count = 0;

	for (size_t end = list->count; count < end;) {
		size_t middle = (count + end) / 2;

		if (list->at[middle].time <= finding->step.start)
			count = middle + 1;
		else
			end = middle;
	}
	for (size_t back = 1; back <= min(count, (size_t)2); back++)
		if (may_lead_to(s, &list->at[count - back], finding))
			return list->at[count - back].link;
	return 0;
}

static u64 key_of(const struct link *link)
{
	return (u64)link->function << 32 | (u32)link->error;
}

/* @fatal has key_of() each initcall's cause. */
static bool began_a_fault(const struct search *s, const struct link *link,
			  void *fatal)
{
	const struct boot *boot = s->walk.boot;

	if (link->source || !is_news(s, link))
		return false;
	if (link->status)
		return true;
	/* Every boot looks for files that are not there, and for devices that its board does not list. */
	if (link->error == -1)
		return false;
	if (means_absent(link->error) &&
	    can_make(boot, link->function, link->error))
		return link->error == -ENODEV && !link->has_failed_callee;
	/* A number that was worked out, or read, is as likely to be an offset. */
	return can_make(boot, link->function, link->error) ||
	       !returns_others(boot, link->function) ||
	       is_in(fatal, key_of(link));
}

/* A message sets a failure apart from a search or an offset. But a healthy boot, too, says what it did not find. */
static bool was_complained_of(const struct search *s, const struct link *link)
{
	return link->was_logged && link->error != -ENOENT &&
	       link->error != -ENODEV &&
	       (link->outcome == A_NO || is_news(s, link));
}

/* After any other error, the same function's next call may as well be for something else. */
static bool asks_for_retry(int error)
{
	return error == -EAGAIN || error == -EBUSY || error == -EINTR ||
	       error == -EPROBE_DEFER;
}

/* Whether or not an initcall reported them, but for those that a second try overcame. */
static void add_faults(const struct search *s, setbacks_t *list)
{
	bool *is_overcome = calloc(s->causes->links.count + 1, sizeof(bool));
	void *fatal = NULL;

	EACH(finding, s->causes->findings)
		if (finding->link && !finding->is_deep)
			is_new(&fatal,
			       key_of(cause_of(s->causes,
					       LINK(s, finding->link))));
	for (u32 at = s->causes->links.count; at; at--) {
		const struct link *link = LINK(s, at);

		if (is_overcome[at] ||
		    (link->retried && asks_for_retry(link->error)))
			is_overcome[link->source ?: link->before] = true;
		else if (began_a_fault(s, link, fatal) ||
			 was_complained_of(s, link))
			add_setback(s, list, at);
	}
	free_set(fatal);
	free(is_overcome);
}

/* One whose calls are not in the trace stands for itself. */
static u32 link_for(struct search *s, const struct finding *finding)
{
	return finding->link ?:
		       add_link(s, (struct link){ function_at(s->walk.boot,
							      finding->step.ip),
						  .outcome = NO_SIGN,
						  .end = finding->step.end });
}

static bool has_fixed_result(const struct search *s, const struct link *link)
{
	return result_type_of(s->walk.boot, link->function) & BS_FIXED_RESULT;
}

/* Whether its cause's code can fail as it did. If not, only fail_function can have made it. */
static bool may_be_natural(const struct search *s, const struct link *link)
{
	const struct link *cause = cause_of(s->causes, link);
	const struct boot *boot = s->walk.boot;

	return !cause->error || can_make(boot, cause->function, cause->error) ||
	       returns_others(boot, cause->function) ||
	       returns_argument(boot, cause->function);
}

/*
 * However everyday its result looks, a function that was skipped has left its work
 * undone. This only ever adds doubt: the oracle judges the causes by fail_function.
 */
static void weigh_injections(struct search *s, struct finding *finding)
{
	const struct link *link = LINK(s, finding->link);
	const struct boot *program = program_of(s->walk.boot, link->function);
	u64 since = has_fixed_result(s, link) ? finding->step.start : 0;

	EACH(injection, program->injections) {
		u32 function = function_at(s->walk.boot,
					   injection->ip + program->ip_shift);
		bool is_apart = injection->first > finding->step.end ||
				injection->last < since;

		if (function == cause_of(s->causes, link)->function ||
		    (is_apart && !program->lacks[LACK_CLOCK_STEPS]))
			continue;
		finding->may_follow = add_link(
			s, (struct link){ function, .outcome = NO_SIGN });
		finding->follows_injection = true;
		return;
	}
}

void weigh_earlier_failures(struct search *s)
{
	setbacks_t failed = { 0 }, faults = { 0 };

	EACH(finding, s->causes->findings) {
		if (!finding->is_deep &&
		    failure_of(&finding->step) == RETURNED_ERROR) {
			u32 number = link_for(s, finding);

			add_setback(s, &failed, number);
			add_setback(s, &faults, number);
		}
	}
	add_faults(s, &faults);
	put_in_order(&failed);
	put_in_order(&faults);
	EACH(finding, s->causes->findings) {
		if (!finding->link ||
		    !may_be_natural(s, LINK(s, finding->link)))
			continue;
		if (!has_fixed_result(s, LINK(s, finding->link)))
			finding->may_follow =
				first_before(s, &failed, finding) ?:
					last_before(s, &faults, finding);
		if (!finding->may_follow)
			weigh_injections(s, finding);
	}
	free(failed.at);
	free(faults.at);
}
