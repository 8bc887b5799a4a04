// SPDX-License-Identifier: MIT
/* The call that an error began in may only have failed because an earlier one had. */
#include <tools/bootscope/model/weighing.h>

static void suspect(const struct search *s, struct link *link, u32 number,
		    enum doubt why)
{
	if (why >= link->doubt)
		link->suspect = cause_of(s->causes, LINK(s, number))->function;
	doubt(link, why);
}

/* The failure that @callee ended in or kept to itself, unless that is an everyday one. */
static u32 failure_in(const struct search *s, u32 callee)
{
	const struct link *link = LINK(s, callee);
	u32 number = link->outcome == NO_SIGN ? link->before : callee;

	if (!number)
		return 0;
	if (link->status)
		return number;
	return link->error && !(means_absent(link->error) &&
				(link->handled || number != callee)) ?
		       number :
		       0;
}

/* Whether @origin, below @source, more likely renamed or read back @last's failure than had its own. */
static bool follows_from(const struct search *s, const struct link *source,
			 const struct link *origin, const struct link *last)
{
	const struct boot *boot = s->walk.boot;

	if (last->status)
		return true;
	if (is_relay(s, origin))
		return knows_code(s, last) &&
		       can_make(boot, last->function, origin->error);
	/* A translator has to compare with what it translates. */
	return source == origin && last->error < -1 && knows_code(s, origin) &&
	       has_constant(boot, origin->function, last->error);
}

static void lead_back(struct link *origin, u32 number)
{
	origin->before = number;
	origin->is_own_rival = true;
}

/* As in "return complain(-EINVAL)". The error is then @link's own. */
static void explain_handed_back(struct search *s, struct link *link,
				const struct callees *earlier)
{
	u32 cause = find_translated(s, earlier);
	struct link caller = *link, *helper;

	caller.source = 0;
	caller.is_caller = true;
	if (cause)
		doubt(link, DOUBT_TRANSLATED);
	else
		cause = add_link(s, caller);
	helper = LINK(s, link->source);
	if (helper->doubt == DOUBT_STORED)
		helper->doubt = NO_DOUBT;
	helper->may_be_stored = false;
	memset(helper->rivals, 0, sizeof(helper->rivals));
	lead_back(helper, cause);
}

/* As with a fallback, whose own error is not the one that is returned. */
void weigh_later_failures(const struct search *s, struct link *link,
			  const struct callees *callees)
{
	bool is_later = false;

	EACH_CALLEE(at, callees) {
		const struct link *callee = LINK(s, *at);
		u32 failure = is_failure(callee) ? *at :
			      failure_in(s, *at) ?:
						   callee->buried;

		if (is_later && failure &&
		    !(has_same_error(link, callee) && is_echo(s, callee)) &&
		    add_rival(s, link, failure))
			suspect(s, link, failure, DOUBT_LATER);
		is_later |= *at == (link->source ?: link->before);
	}
}

static bool is_null(const struct search *s, const struct link *link)
{
	return link->outcome == A_NO &&
	       BS_TYPE_KIND(return_type(s->walk.boot, link->ip)) ==
		       BS_KIND_POINTER;
}

void weigh_forerunners(struct search *s, struct link *link,
		       const struct callees *callees)
{
	u32 chosen = link->source ?: link->before;
	struct link *source = LINK(s, chosen),
		    *origin = (struct link *)origin_of(s->causes, source);
	struct callees earlier = *callees;
	u32 last;

	while (earlier.at[--earlier.count] != chosen)
		;
	EACH_CALLEE(at, &earlier) {
		u32 failure = failure_in(s, *at);

		if (failure && add_rival(s, link, failure))
			suspect(s, link, failure, DOUBT_EARLIER);
		else if (is_null(s, LINK(s, *at)) && add_rival(s, link, *at))
			suspect(s, link, *at, DOUBT_HANDED);
	}
	if (link->doubt == DOUBT_OWN && is_relay(s, source) &&
	    source->has_callees) {
		explain_handed_back(s, link, &earlier);
		return;
	}

	last = earlier.count ? earlier.at[earlier.count - 1] : 0;
	if (last && (LINK(s, last)->outcome == NO_SIGN ||
		     LINK(s, last)->function + 1 != source->last_valued))
		last = 0;
	if (last && !origin->before &&
	    follows_from(s, source, origin, LINK(s, last))) {
		suspect(s, link, last,
			is_relay(s, origin) ? DOUBT_STORED : DOUBT_HANDED);
		lead_back(origin, last);
	}
	if (source != origin || origin->before)
		return;
	/* Any number can be a vendor's status. */
	if (!last && source->last_number)
		last = add_link(s, (struct link){ source->last_number - 1,
						  .outcome = NO_SIGN });
	if (last && !LINK(s, last)->error && add_rival(s, link, last))
		suspect(s, link, last, DOUBT_HANDED);
}

void weigh_other_threads(const struct search *s, struct link *link)
{
	const struct link *fault = link_at(s->causes, s->latest_in_threads);

	if (fault && fault->thread != link->thread &&
	    fault->end >= link->start &&
	    add_rival(s, link, s->latest_in_threads))
		suspect(s, link, s->latest_in_threads, DOUBT_EARLIER);
}

void note_kept_errors(struct search *s, const struct call *call)
{
	for (u32 at = call->mark[LINKS]; at; at = LINK(s, at)->sibling) {
		const struct link *callee = LINK(s, at);

		/* One that was only read back would make ever longer chains. */
		if (callee->outcome == AN_ERROR && callee->error != -1 &&
		    !is_wide(callee->error) && !callee->retried &&
		    !origin_of(s->causes, callee)->may_be_stored)
			s->kept[-callee->error] = at;
	}
}

void weigh_kept_error(const struct search *s, struct link *link)
{
	u32 kept = s->kept[-link->error], afar = s->in_threads[-link->error];

	/* A queue can have brought it. */
	if (!kept && afar && LINK(s, afar)->thread != link->thread)
		kept = afar;
	if (!kept || !returns_others(s->walk.boot, link->function) ||
	    cause_of(s->causes, LINK(s, kept))->function == link->function)
		return;
	doubt(link, DOUBT_STORED);
	/* Many a call fails in these ways, and its caller just goes on. */
	if (link->before || LINK(s, kept)->was_read_back ||
	    means_absent(link->error) || link->error == -EINVAL) {
		add_rival(s, link, kept);
	} else {
		lead_back(link, kept);
		link->is_from_afar = true;
	}
}
