/* SPDX-License-Identifier: MIT */
/* Where each error came from. docs/why.md has the reasoning. */
#ifndef TOOLS_BOOTSCOPE_MODEL_CAUSES_H
#define TOOLS_BOOTSCOPE_MODEL_CAUSES_H

#include <errno.h>

#include <tools/bootscope/model/results.h>

#define MAX_RIVALS 4

enum outcome {
	AN_ERROR, /* a negative number, or an error pointer */
	A_STATUS, /* an enumerator other than 0 */
	A_NO, /* false or NULL */
	NO_SIGN, /* it did not fail, but it may have stored an error */
};

/* Why a link's cause may be another. The later ones matter more. */
enum doubt {
	NO_DOUBT,
	DOUBT_EARLIER, /* its suspect had failed before, unreported */
	DOUBT_LATER, /* its suspect failed afterwards, and might have saved it */
	DOUBT_HANDED, /* its source may have been given what the suspect returned */
	DOUBT_OTHER, /* it can also return a number that no traced call gave it */
	DOUBT_DOOMED, /* it may have failed by itself, before its source did */
	DOUBT_UNREAD, /* nothing is known of its code */
	DOUBT_OWN, /* it has that error among its own constants */
	DOUBT_TRANSLATED, /* its error is not its callee's */
	DOUBT_RIVAL, /* several calls had the error */
	DOUBT_STORED, /* the error came through memory */
	DOUBT_SKIPPED, /* the trace leaves calls out */
	DOUBT_LOST,
};

/* A call that failed. Links are numbered from 1, and 0 is none. */
struct link {
	u32 function, ip, thread;
	enum outcome outcome : 8;
	enum doubt doubt : 8; /* of this step alone */
	bool may_be_stored; /* it has DOUBT_STORED, if under a greater one */
	bool handled; /* its caller then went on with success */
	bool retried; /* and that was the same function's */
	bool was_logged; /* its caller printed something, with no other result in between */
	bool has_callees, has_failed_callee;
	bool is_proven; /* a replay has shown that it follows from the link below */
	bool is_from_afar; /* @before is in another thread, or under an earlier call */
	bool was_read_back; /* a caller further up has taken its error from memory */
	bool follows_work; /* its caller had had a result from another function */
	int error, status; /* the second is bad_status(), if it has no error */
	u64 value, start, end;
	u32 depth, repeats;
	u32 source; /* the callee whose error it passed on */
	u32 before; /* failing that, the call that led to its own */
	u32 buried; /* if it did not fail: the last uncommon failure within it */
	u32 rivals[MAX_RIVALS]; /* what else could have */
	bool is_own_rival; /* or it could have failed by itself */
	bool is_caller; /* it gave its own error to the link above, which gave it back */
	u32 suspect; /* the function that the first three doubts are about */
	u32 last_valued, last_number; /* its caller's marks when it returned */
	u32 sibling; /* the link before it in its caller */
	u32 gaps_before; /* that its caller had had when it returned */
};

/* A failed initcall; or in firmware that has none, errors that went no further up. */
struct finding {
	struct step step;
	u32 link; /* 0 if its calls are not in the trace */
	u32 may_follow; /* the cause of an earlier failure that it may only follow from, or 0 */
	bool follows_injection; /* that is known only from fail_function */
	u64 count; /* of times that it came out the same, in its stage */
	bool is_deep; /* below the calls that stand for initcalls */
};

struct causes {
	ARRAY(struct link) links;
	ARRAY(struct finding) findings;
};

void find_causes(const struct boot *boot, struct causes *causes);
void free_causes(struct causes *causes);

static inline const struct link *link_at(const struct causes *causes,
					 u32 number)
{
	return number ? &causes->links.at[number - 1] : NULL;
}

/* A search ends in these every day. */
static inline bool means_absent(int error)
{
	return error == -1 || error == -ENOENT || error == -ENODEV;
}

/* Not a mere enumerator. */
static inline bool is_failure(const struct link *link)
{
	return link->outcome == A_STATUS ? link->status :
					   link->outcome != NO_SIGN;
}

static inline bool is_fault(const struct link *link)
{
	return link && link->outcome == AN_ERROR && !means_absent(link->error);
}

static inline bool has_same_error(const struct link *a, const struct link *b)
{
	return a->error && a->error == b->error;
}

/* Other rivals came before @link, or lie further down. */
static inline bool is_other_origin(const struct link *link,
				   const struct link *rival)
{
	return has_same_error(link, rival) && rival->thread == link->thread &&
	       rival->depth == link->depth + 1 && rival->start >= link->start;
}

/* One step down, or NULL. */
static inline const struct link *below(const struct causes *causes,
				       const struct link *link)
{
	return link_at(causes, link->source ?: link->before);
}

/* The last that has the same error, and the last of all. */
const struct link *origin_of(const struct causes *causes,
			     const struct link *link);
const struct link *cause_of(const struct causes *causes,
			    const struct link *link);
/* The step on the way down that is most in doubt. */
const struct link *weakest_of(const struct causes *causes,
			      const struct link *link);

#endif
