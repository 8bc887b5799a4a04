/* SPDX-License-Identifier: MIT */
/* What causes.c, which walks, shares with weighing.c, which explains one call. */
#ifndef TOOLS_BOOTSCOPE_MODEL_WEIGHING_H
#define TOOLS_BOOTSCOPE_MODEL_WEIGHING_H

#include <tools/bootscope/model/causes.h>

/* A call's marks: its latest link; its latest callee with a value, from 1; a bit for each function called. */
enum { LINKS, LAST_VALUED, CALLED };

struct search {
	struct walk walk;
	struct causes *causes;
	size_t *awaited,
		*next_awaited; /* each function's next finding, and the one after each */
	u32 in_threads
		[BS_MAX_ERRNO +
		 1]; /* each error's latest link outside the boot's thread */
	void *groups;
};

#define LINK(s, number) (&(s)->causes->links.at[(number)-1])

u32 add_link(struct search *s, struct link link);
/* Fills in what lies below @link, whose @call has just failed. */
void explain(struct search *s, struct link *link, const struct call *call);
/* For a call that did not fail: the last error within it. False if it can have stored none. */
bool note_store(const struct search *s, struct link *link,
		const struct call *call, bool is_void);
/* After the walk: doubts each initcall's cause that an earlier failure may have set up. */
void weigh_earlier_failures(struct search *s);

#endif
