/* SPDX-License-Identifier: MIT */
/* What the text of "why" and its JSON share. */
#ifndef BOOTSCOPE_COMMANDS_WHY_H
#define BOOTSCOPE_COMMANDS_WHY_H

#include <tools/bootscope/commands/stop.h>
#include <tools/bootscope/model/causes.h>

#define MAX_CANDIDATES 16
/* It gives no times, but it finds an initcall's call by them. */
#define BEARING_LACKS                                         \
	(LACKS_CALLS | LACKS_INITCALLS | BIT(LACK_TOO_DEEP) | \
	 BIT(LACK_NAMES) | BIT(LACK_FORMATS) | BIT(LACK_CLOCK_STEPS))

struct why {
	const struct boot *boot;
	struct causes causes;
	const struct step *
		first_failed; /* of the initcalls that returned an error; or NULL */
	struct open_calls open_calls; /* the boot thread's at the end */
};

struct candidates {
	const struct link *at[MAX_CANDIDATES];
	size_t count;
};

/* why_answer.c */
const char *label_of(const struct why *w, const struct link *link);
const char *line_of(const struct why *w, const struct link *link);
void add_candidate(struct candidates *list, const struct link *link);
/* The likeliest is first. */
struct candidates candidates_for(const struct why *w,
				 const struct finding *finding);
/* What leaves the cause open, and what would settle it. To be freed; NULL if it is certain. */
char *doubt_text(const struct why *w, const struct finding *finding);
/* The first initcall that failed before @finding began; or NULL. */
const char *failed_before(const struct why *w, const struct finding *finding);
/* Whose numbering @link's error is in: the innermost function's that has one of its own. */
size_t namer_of(const struct why *w, const struct link *link);
const char *result_text(const struct why *w, const struct link *link);

/* why_json.c */
/* JSON has only findings, so what belongs to no initcall is made to look like one. */
void put_bare_finding(const struct boot *boot);
void put_finding(const struct why *w, const struct finding *finding);

#endif
