/* SPDX-License-Identifier: MIT */
#ifndef TRACE_FILTER_H
#define TRACE_FILTER_H

#include <trace/core/engine.h>

/* A site. Start from all zeros. */
struct bs_site_cursor {
	struct bs_image *image;
	u32 next, site;
	const char *name;
	struct bs_site_state *state;
};

/* sets.c: moves to the next site after @cursor whose function matches. */
bool bs_next_site(struct bs_site_cursor *cursor, struct bs_span glob);
/* Takes a glob off the front of @word, up to a colon that is not half of C++'s two. */
struct bs_span bs_split_glob(struct bs_span *word);
/* The site that a call came from, in *@image; or -1. */
long bs_site_of(const struct bs_regs *regs, struct bs_image **image);

/* triggers.c. @word is glob:action[:count]. */
int bs_write_trigger(struct bs_span word, bool remove, bool apply,
		     struct bs_error *error);
void bs_show_triggers(struct bs_out *out);

#endif
