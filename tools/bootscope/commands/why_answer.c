// SPDX-License-Identifier: MIT
/* A finding's candidates, its doubt, and the names of its results. */
#include <tools/bootscope/commands/why.h>

const char *label_of(const struct why *w, const struct link *link)
{
	return function_label(w->boot, link->function);
}

const char *line_of(const struct why *w, const struct link *link)
{
	return function_line(w->boot, link->function,
			     link->source ? 0 : link->error);
}

void add_candidate(struct candidates *list, const struct link *link)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->at[i]->function == link->function)
			return;
	if (list->count < MAX_CANDIDATES)
		list->at[list->count++] = link;
}

struct candidates candidates_for(const struct why *w,
				 const struct finding *finding)
{
	const struct link *link = link_at(&w->causes, finding->link);
	struct candidates list = { { cause_of(&w->causes, link) }, 1 };

	for (; link; link = below(&w->causes, link)) {
		for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++)
			add_candidate(
				&list,
				cause_of(&w->causes,
					 link_at(&w->causes, link->rivals[i])));
		if (link->is_own_rival)
			add_candidate(&list, link);
	}
	if (finding->may_follow)
		add_candidate(&list, link_at(&w->causes, finding->may_follow));
	return list;
}

char *doubt_text(const struct why *w, const struct finding *finding)
{
	const struct link *first = link_at(&w->causes, finding->link),
			  *link = weakest_of(&w->causes, first),
			  *cause = cause_of(&w->causes, first);
	const char *name = label_of(w, link), *suspect = label_of(w, cause);
	static const char *const reasons[] = {
		[DOUBT_DOOMED] =
			"%s may have failed a test of its own before that call",
		[DOUBT_OTHER] =
			"%s can also have this number from memory, an argument or arithmetic, or have failed before that call",
		[DOUBT_UNREAD] =
			"the dump does not say whether %s can also make this error itself",
		[DOUBT_OWN] = "%s can also make this error itself",
		[DOUBT_TRANSLATED] =
			"%s's error is its own, and may or may not follow from a callee's result",
		[DOUBT_RIVAL] =
			"%s may have had this error from more than one call",
		[DOUBT_STORED] =
			"what %s failed on may have come through memory",
	};
	char *reason, *text;

	if (link->doubt == DOUBT_LOST)
		return text_of(
			"calls of %s's were lost. A larger trace_buf_size would settle it.",
			name);
	if (link->doubt == DOUBT_SKIPPED)
		return text_of(
			"the trace leaves calls out. One without a filter, a depth or a threshold would settle it.");
	if (!link->doubt && finding->may_follow)
		return text_of(
			finding->follows_injection ?
				"%s was skipped by fail_function, which may have left undone what %s needs. A boot without that would settle it." :
				"%s had failed before this began, and may have left undone what %s needs. A boot in which it does not would settle it.",
			label_of(w, link_at(&w->causes, finding->may_follow)),
			suspect);
	if (!link->doubt)
		return NULL;
	if (link->doubt == DOUBT_EARLIER)
		return text_of(
			"%s had failed earlier, unreported, and may have left something undone. A boot in which it does not would settle it.",
			function_label(w->boot, link->suspect));
	if (link->doubt == DOUBT_LATER)
		return text_of(
			"%s failed afterwards, and may have been a fallback. A boot in which it does not would settle it.",
			function_label(w->boot, link->suspect));
	if (link->doubt == DOUBT_HANDED)
		return text_of(
			"%s may only have been handed what %s returned. Its arguments would settle it: trace with funcgraph-args.",
			label_of(w, below(&w->causes, link)),
			function_label(w->boot, link->suspect));
	reason = text_of(reasons[link->doubt], name);
	if (cause != link && cause->outcome == AN_ERROR &&
	    is_our_kernel(program_of(w->boot, cause->function)))
		text = text_of(
			"%s. Boot with fail_function=%.*s:0 to settle it: if this error goes, that was the cause.",
			reason, (int)strcspn(suspect, " "), suspect);
	else
		text = text_of(
			"%s. The test before its return would settle it%s.",
			reason, short_line(", near ", line_of(w, link)));
	free(reason);
	return text;
}

const char *failed_before(const struct why *w, const struct finding *finding)
{
	return w->first_failed && w->first_failed->start < finding->step.start ?
		       label_at(w->boot, w->first_failed->ip) :
		       NULL;
}

size_t namer_of(const struct why *w, const struct link *link)
{
	size_t function = origin_of(&w->causes, link)->function;

	for (; link; link = link_at(&w->causes, link->source)) {
		const char *name = error_name(w->boot, link->function,
					      link->error);

		if (name && name != errno_name(link->error))
			function = link->function;
	}
	return function;
}

const char *result_text(const struct why *w, const struct link *link)
{
	if (link->outcome == AN_ERROR)
		return error_text(w->boot, namer_of(w, link), link->error);
	return link->outcome == NO_SIGN ?
		       "" :
		       value_text(w->boot, link->ip, link->value);
}
