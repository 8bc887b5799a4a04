/* SPDX-License-Identifier: MIT */
#ifndef TRACE_FILTER_H
#define TRACE_FILTER_H

#include <trace/core/engine.h>

/* A site. Start from all zeros. */
struct bs_site_cursor {
	struct bs_span module; /* a glob; or empty for any image */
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

/* Before a site gets its first bit. */
void bs_use_sets(void);
/* Adds what @glob matches from @cursor on to @set, or removes it. */
void bs_mark_sites(struct bs_site_cursor *cursor, struct bs_span glob,
		   enum bs_set set, bool remove);

/* modules.c, where there are modules: the words glob:mod:module, kept for those to come. */
int bs_write_rule(enum bs_set set, struct bs_span glob, struct bs_span module,
		  bool remove, bool apply, struct bs_error *error);
/* Forgets those of @sets, and gives the sets that still have any. */
unsigned int bs_clear_rules(unsigned int sets);
void bs_show_rules(enum bs_set set, struct bs_out *out);

/* fail.c, which any program that diverts a call has. */
void bs_note_injection(struct bs_cpu *cpu, const struct bs_image *image,
		       u32 site);

/* triggers.c. @word is glob:action[:count]. */
int bs_write_trigger(struct bs_span word, bool remove, bool apply,
		     struct bs_error *error);
/* Has @target run in place of a function: on its @nth call, or for 0 on all. False if there is no room. */
bool bs_divert(const struct bs_site_cursor *at, unsigned long target, u32 nth);
void bs_drop_triggers(const struct bs_image *image);
void bs_show_triggers(struct bs_out *out);

#endif
