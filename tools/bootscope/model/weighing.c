// SPDX-License-Identifier: MIT
/* What a failed call's callees returned, weighed by what the build noted of its code. */
#include <tools/bootscope/model/text.h>
#include <tools/bootscope/model/weighing.h>

bool add_rival(const struct search *s, struct link *link, u32 number)
{
	const struct link *chosen = below(s->causes, link);
	u32 cause = cause_of(s->causes, LINK(s, number))->function;

	if (chosen && cause_of(s->causes, chosen)->function == cause)
		return false;
	for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++)
		if (cause_of(s->causes, LINK(s, link->rivals[i]))->function ==
		    cause)
			return true;
	memmove(link->rivals + 1, link->rivals,
		sizeof(link->rivals) - sizeof(*link->rivals));
	link->rivals[0] = number;
	return true;
}

bool is_relay(const struct search *s, const struct link *link)
{
	return !below(s->causes, link) &&
	       !can_make(s->walk.boot, link->function, link->error);
}

/* Whether @link can only return @callee's error. IS_ERR() need not see the lowest. */
static bool passes_on(const struct search *s, const struct link *link,
		      const struct link *callee)
{
	return link->error > -BS_MAX_ERRNO &&
	       always_passes_on(s->walk.boot, link->function, callee->function);
}

/* It can have been given its error, to log it or to clean up. */
static bool may_echo(const struct search *s, const struct link *link)
{
	return !link->source && returns_argument(s->walk.boot, link->function);
}

bool is_echo(const struct search *s, const struct link *link)
{
	return may_echo(s, link) &&
	       !can_make(s->walk.boot, link->function, link->error);
}

/* Among the callees with its error, the first that was not handled. Any later is clean-up. */
static u32 find_source(const struct search *s, const struct link *link,
		       const struct callees *callees)
{
	bool is_own = has_constant(s->walk.boot, link->function, link->error);
	u32 chosen = 0, handled = 0;

	EACH_CALLEE(at, callees) {
		const struct link *callee = LINK(s, *at);

		if (callee->outcome != AN_ERROR || callee->error != link->error)
			continue;
		if ((chosen || handled) && is_echo(s, callee) && !is_own)
			continue;
		if (passes_on(s, link, callee) &&
		    !(chosen && is_echo(s, callee)))
			return *at;
		if (callee->handled &&
		    !(handled && callee->retried && !LINK(s, handled)->retried))
			handled = *at;
		else if (!callee->handled &&
			 (!chosen ||
			  callee->function == LINK(s, chosen)->function))
			chosen = *at;
	}
	if (!handled || is_own)
		return chosen;
	/* The error came from somewhere, so what seemed handled was not. */
	return chosen ?: handled;
}

/* What may have left @error in memory: a failure within a callee, or a callee's own constant. */
static u32 find_store(const struct search *s, const struct callees *callees,
		      int error, u32 until)
{
	u32 buried = 0, maker = 0;

	EACH_CALLEE(at, callees) {
		const struct link *callee = LINK(s, *at);

		if (*at == until)
			break;
		if (callee->outcome != NO_SIGN)
			continue;
		if (callee->error == error)
			buried = callee->before;
		else if (!callee->error &&
			 can_make(s->walk.boot, callee->function, error))
			maker = *at;
	}
	return buried ?: maker;
}

/* A -1 is as often an order or an empty search, unless a library names it. */
static bool is_plain_no(const struct search *s, const struct link *link)
{
	const struct link *cause = cause_of(s->causes, link);
	const char *name;

	if (link->error != -1 || cause->error != -1)
		return link->outcome == A_NO;
	name = error_name(s->walk.boot, link->function, -1);
	return !name || name == errno_name(-1);
}

u32 find_translated(const struct search *s, const struct callees *callees)
{
	u32 found = 0;

	EACH_CALLEE(at, callees) {
		const struct link *callee = LINK(s, *at),
				  *best = link_at(s->causes, found);

		if (callee->handled)
			found = 0;
		else if (callee->outcome != NO_SIGN &&
			 (!best || is_plain_no(s, best) ||
			  best->function == callee->function))
			found = *at;
	}
	return found;
}

/* The last with @link's very error, if what succeeded after it had earlier work to undo. */
static u32 find_cleaned_up(const struct search *s, const struct link *link,
			   const struct callees *callees)
{
	u32 found = 0;

	EACH_CALLEE(at, callees)
		if (LINK(s, *at)->outcome == AN_ERROR &&
		    LINK(s, *at)->error == link->error)
			found = LINK(s, *at)->follows_work &&
						!LINK(s, *at)->retried ?
					*at :
					0;
	return found;
}

/* What a callee that did not fail may have noted, in a flag, for its caller to fail on. */
static u32 find_buried(const struct search *s, const struct callees *callees)
{
	u32 found = 0;

	EACH_CALLEE(at, callees)
		found = LINK(s, *at)->buried ?: found;
	return found;
}

u32 add_link(struct search *s, struct link link)
{
	*APPEND(s->causes->links) = link;
	return s->causes->links.count;
}

bool knows_code(const struct search *s, const struct link *link)
{
	for (int error = -1; error >= -32; error--)
		if (!can_make(s->walk.boot, link->function, error))
			return true;
	return false;
}

/* Whether @link can have come by its source's error in another way, or have given it that. */
static enum doubt weigh_own_code(const struct search *s, struct link *link)
{
	const struct boot *boot = s->walk.boot;
	const struct link *source = LINK(s, link->source),
			  *origin = origin_of(s->causes, source);
	bool is_own = can_make(boot, link->function, link->error);
	bool may_be_given = !origin->is_proven &&
			    returns_argument(boot, origin->function) &&
			    (is_own ||
			     (origin == source && is_relay(s, origin)));
	bool is_passed = link->is_proven || passes_on(s, link, source);

	/* What it stored, its callee can have read back. */
	if (is_own && !origin->is_proven &&
	    returns_others(boot, origin->function))
		is_passed = false;
	if (!may_be_given &&
	    (is_passed || !(is_own || returns_others(boot, link->function))))
		return NO_DOUBT;
	link->is_own_rival = true;
	if (!is_own)
		return DOUBT_OTHER;
	return knows_code(s, link) && !is_wide(link->error) ? DOUBT_OWN :
							      DOUBT_UNREAD;
}

void explain_passed_on(struct search *s, struct link *link,
		       const struct callees *callees, bool was_sealed)
{
	u32 store = is_relay(s, LINK(s, link->source)) ?
			    find_store(s, callees, link->error, link->source) :
			    0;

	/* The callee only read it back. But most searches end in a -1. */
	if (store && link->error == -1) {
		add_rival(s, LINK(s, link->source), store);
	} else if (store) {
		LINK(s, store)->was_read_back = true;
		LINK(s, link->source)->before = store;
		LINK(s, link->source)->is_own_rival = true;
	}
	if (store)
		doubt(LINK(s, link->source), DOUBT_STORED);
	EACH_CALLEE(at, callees) {
		if (!link->is_proven && LINK(s, *at)->outcome == AN_ERROR &&
		    LINK(s, *at)->error == link->error &&
		    add_rival(s, link, *at)) {
			doubt(link, DOUBT_RIVAL);
			link->is_own_rival |= may_echo(s, LINK(s, *at));
		}
		/* After such a call, the result was settled. */
		if (*at == link->source && passes_on(s, link, LINK(s, *at)))
			break;
	}
	if (!was_sealed && !passes_on(s, link, LINK(s, link->source)))
		weigh_later_failures(s, link, callees);
	doubt(link, weigh_own_code(s, link));
	weigh_forerunners(s, link, callees);
}

/* The build notes only errnos among a function's constants. */
static bool may_be_read(const struct search *s, const struct link *link)
{
	return (is_wide(link->error) || link->outcome == A_STATUS) &&
	       returns_others(s->walk.boot, link->function);
}

static void explain_own(struct search *s, struct link *link,
			const struct call *call, const struct callees *callees)
{
	bool is_anothers = link->error &&
			   !can_make(s->walk.boot, link->function, link->error);
	u32 store = is_anothers ? find_store(s, callees, link->error, 0) : 0;
	u32 buried = find_buried(s, callees);

	if (is_anothers && !store && call->thread->boots &&
	    (call->mark[CALLED] || call->depth <= 1)) {
		store = s->in_threads[-link->error];
		link->is_from_afar = store;
	}
	if (store)
		LINK(s, store)->was_read_back = true;
	link->before = store				   ?:
			       find_translated(s, callees) ?:
			       find_cleaned_up(s, link, callees);
	if (!link->before && buried) {
		link->before = buried;
		doubt(link, DOUBT_STORED);
	}
	link->is_own_rival = link->before;
	EACH_CALLEE(at, callees)
		if (LINK(s, *at)->outcome != NO_SIGN)
			add_rival(s, link, *at);
	if (buried)
		add_rival(s, link, buried);
	/* Any value can be a firmware's way to say no. */
	if (!link->before && !link->rivals[0] && call->mark[LAST_VALUED])
		link->rivals[0] =
			add_link(s, (struct link){ call->mark[LAST_VALUED] - 1,
						   .outcome = NO_SIGN });
	if (!store && !(is_anothers && call->mark[CALLED]) &&
	    (link->before || link->rivals[0]))
		doubt(link, DOUBT_TRANSLATED);
	else if (store || call->mark[CALLED])
		doubt(link, DOUBT_STORED);
	else if (may_be_read(s, link))
		doubt(link, DOUBT_OTHER);
	if (is_anothers && !store)
		weigh_kept_error(s, link);
}

/* The first callee with @link's very status that was not handled. */
u32 find_same_status(const struct search *s, const struct link *link,
		     const struct callees *callees)
{
	const struct boot *boot = s->walk.boot;
	u32 type = return_type(boot, link->ip), found = 0;

	EACH_CALLEE(at, callees) {
		const struct link *callee = LINK(s, *at);

		if (callee->status == link->status &&
		    BS_TYPE_ENUM(return_type(boot, callee->ip)) ==
			    BS_TYPE_ENUM(type) &&

		    (!found || LINK(s, found)->handled))
			found = *at;
	}
	return found;
}

/* What the build notes of a function holds only for negative results. */
static void explain_status(struct search *s, struct link *link,
			   const struct callees *callees)
{
	EACH_CALLEE(at, callees)
		if (LINK(s, *at)->outcome != NO_SIGN)
			add_rival(s, link, *at);
	link->is_own_rival = true;
	doubt(link, DOUBT_UNREAD);
}

u32 find_same(const struct search *s, const struct link *link,
	      const struct callees *callees)
{
	if (link->outcome == AN_ERROR)
		return find_source(s, link, callees);
	return link->status ? find_same_status(s, link, callees) : 0;
}

void explain_by_rules(struct search *s, struct link *link,
		      const struct call *call, const struct callees *callees)
{
	link->source = find_same(s, link, callees);
	if (link->source && link->outcome == A_STATUS)
		explain_status(s, link, callees);
	else if (link->source)
		explain_passed_on(s, link, callees, false);
	else
		explain_own(s, link, call, callees);
}

bool is_uncommon(const struct search *s, const struct link *link)
{
	if (link->outcome == NO_SIGN || link->retried)
		return false;
	for (; link; link = below(s->causes, link))
		if (is_fault(link))
			return true;
	return false;
}

bool is_news(const struct search *s, const struct link *link)
{
	if (link->outcome != AN_ERROR)
		return link->status;
	for (; link && link->outcome == AN_ERROR; link = below(s->causes, link))
		if (!is_wide(link->error) ||
		    error_name(s->walk.boot, link->function, link->error))
			return true;
	return false;
}

bool note_store(const struct search *s, struct link *link,
		const struct call *call, bool is_void)
{
	for (u32 at = call->mark[LINKS]; at && !link->before;
	     at = LINK(s, at)->sibling) {
		const struct link *callee = LINK(s, at);

		if (callee->error && !callee->retried)
			link->before = callee->outcome == NO_SIGN ?
					       callee->before :
					       at;
	}
	for (u32 at = call->mark[LINKS]; at && !link->buried;
	     at = LINK(s, at)->sibling)
		link->buried = is_uncommon(s, LINK(s, at)) ?
				       at :
				       LINK(s, at)->buried;
	link->error = link->before ? LINK(s, link->before)->error : 0;
	return link->before || link->buried ||
	       (is_void && knows_code(s, link) &&
		bs_own_errors(
			s->walk.boot->types.at +
			s->walk.boot->symbols.at[link->function].signature));
}
