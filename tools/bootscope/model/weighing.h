/* SPDX-License-Identifier: MIT */
/* What causes.c, which walks, shares with the files that explain one call. */
#ifndef TOOLS_BOOTSCOPE_MODEL_WEIGHING_H
#define TOOLS_BOOTSCOPE_MODEL_WEIGHING_H

#include <tools/bootscope/model/causes.h>
#include <tools/bootscope/model/replays.h>

/* A call's marks. The two functions count from 1. */
enum {
	LINKS, /* its latest */
	LAST_VALUED, /* its latest callee whose value may say yes or no */
	LAST_NUMBER, /* its latest with any value, if that was a number other than 0 */
	CALLED, /* a bit for each function */
};

struct search {
	struct walk walk;
	struct causes *causes;
	size_t *awaited,
		*next_awaited; /* each function's next finding, and the one after each */
	/* Each error's latest link outside the boot's thread, and that its caller kept. */
	u32 in_threads[BS_MAX_ERRNO + 1], kept[BS_MAX_ERRNO + 1];
	u32 latest_in_threads; /* of the first, leaving out the everyday ones */
	struct replays *replays;
	void *groups, *initcall_errors;
};

#define LINK(s, number) (&(s)->causes->links.at[(number)-1])

#define MAX_SIBLINGS 64 /* the latest, that are weighed */

/* The links of a call's callees, the earliest first. */
struct callees {
	u32 at[MAX_SIBLINGS];
	size_t count;
};

#define EACH_CALLEE(each, callees)            \
	for (const u32 *each = (callees)->at; \
	     each < (callees)->at + (callees)->count; each++)

static inline void doubt(struct link *link, enum doubt doubt)
{
	link->may_be_stored |= doubt == DOUBT_STORED;
	link->doubt = max((enum doubt)link->doubt, doubt);
}

/* explain.c: fills in what lies below @link, whose @call has just failed. */
void explain(struct search *s, struct link *link, const struct call *call);

/* weighing.c */
u32 add_link(struct search *s, struct link link);
/* The latest rivals are kept. False for one with the same cause, which is none. */
bool add_rival(const struct search *s, struct link *link, u32 number);
/* It has an error that it can only have been handed, or have read. */
bool is_relay(const struct search *s, const struct link *link);
/* And it may have been handed it. */
bool is_echo(const struct search *s, const struct link *link);
/* After the last success: the first error or status, or else the last plain "no". */
u32 find_translated(const struct search *s, const struct callees *callees);
/* Not a search that found nothing, nor what a second try overcame. */
bool is_uncommon(const struct search *s, const struct link *link);
/* A wide number with no name may be a measurement, unless it began as an error. */
bool is_news(const struct search *s, const struct link *link);
bool knows_code(const struct search *s, const struct link *link);
/* The callee that @link has its error or its status from, or 0. */
u32 find_same(const struct search *s, const struct link *link,
	      const struct callees *callees);
u32 find_same_status(const struct search *s, const struct link *link,
		     const struct callees *callees);
/* For a @link that has its source. See struct verdict for @was_sealed. */
void explain_passed_on(struct search *s, struct link *link,
		       const struct callees *callees, bool was_sealed);
void explain_by_rules(struct search *s, struct link *link,
		      const struct call *call, const struct callees *callees);
/* For a call that did not fail: the last error within it. False if it can have stored none. */
bool note_store(const struct search *s, struct link *link,
		const struct call *call, bool is_void);

/* earlier.c */
/* For a call that returned no error: it may have stored its callees'. */
void note_kept_errors(struct search *s, const struct call *call);
/* For a @link whose error is neither its own nor a callee's. */
void weigh_kept_error(const struct search *s, struct link *link);
/* For a @link that follows from one of its callees: weighs what the others did, after and before. */
void weigh_later_failures(const struct search *s, struct link *link,
			  const struct callees *callees);
void weigh_forerunners(struct search *s, struct link *link,
		       const struct callees *callees);
/* For any @link: it may have waited for a thread that failed. */
void weigh_other_threads(const struct search *s, struct link *link);

/* aftermath.c: after the walk, gives each initcall the earlier failure that it may only follow from. */
void weigh_earlier_failures(struct search *s);

#endif
