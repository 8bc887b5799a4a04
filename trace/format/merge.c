// SPDX-License-Identifier: MIT
#include <trace/format/merge.h>

/* Goes on from a @result of decoding, past a page's end or what is not wanted. */
static void seek(struct bs_merge *merge, struct bs_cursor *cursor, int result)
{
	const struct bs_page *page = &cursor->copy;
	struct bs_event *event = &cursor->next;

	for (;; result = bs_decode_next(&cursor->decoder, event)) {
		if (result > 0) {
			if (cursor->ordinal >= cursor->wanted)
				break;
			cursor->ordinal += event->counts;
		} else if (merge->load(merge, cursor)) {
			cursor->ordinal = page->records_before;
			bs_decode_start(&cursor->decoder, page->data,
					page->words);
		} else {
			cursor->valid = false;
			cursor->lost = max(cursor->end_ordinal,
					   cursor->wanted) -
				       cursor->wanted;
			return;
		}
	}
	cursor->valid = true;
	cursor->lost = cursor->ordinal - cursor->wanted;
	cursor->wanted = cursor->ordinal += event->counts;
	event->cpu = cursor->cpu;
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_TEXT)
		merge->describe(merge, event);
}

static __always_inline void advance(struct bs_merge *merge,
				    struct bs_cursor *cursor)
{
	int result = bs_decode_next(&cursor->decoder, &cursor->next);

	/* Most often, it is the next call of a page that is being read. */
	if (result > 0 && cursor->next.type <= BS_EVENT_EXIT &&
	    cursor->ordinal == cursor->wanted) {
		cursor->wanted = ++cursor->ordinal;
		cursor->next.cpu = cursor->cpu;
		cursor->valid = true;
		cursor->lost = 0;
	} else {
		seek(merge, cursor, result);
	}
}

static struct bs_cursor *earliest(const struct bs_merge *merge)
{
	struct bs_cursor *first = NULL;

	for (unsigned int i = 0; i < merge->nr_cpus; i++) {
		struct bs_cursor *cursor = merge->cursors[i];

		if (cursor->valid &&
		    (!first || cursor->next.time < first->next.time))
			first = cursor;
	}
	return first;
}

static bool is_exit_of(const struct bs_cursor *cursor,
		       const struct bs_event *entry)
{
	const struct bs_event *next = &cursor->next;

	return cursor->valid && !cursor->lost && next->type == BS_EVENT_EXIT &&
	       next->context.pid == entry->context.pid &&
	       next->context.depth == entry->context.depth &&
	       next->ip == entry->ip && next->entry_time == entry->time;
}

static bool hand_out(struct bs_merge *merge, struct bs_cursor *cursor)
{
	struct bs_event event = cursor->next;
	u32 args[2 * BS_MAX_SLOTS + 1];
	bool more;

	if (cursor->lost)
		merge->lost(merge, cursor->cpu, cursor->lost);
	if (event.type == BS_EVENT_ENTRY) {
		/* Looking ahead for its exit may replace the page that it is on. */
		event.nr_words = min(event.nr_words, (u32)ARRAY_SIZE(args));
		if (event.nr_words)
			event.words = memcpy(args, event.words,
					     event.nr_words * 4UL);
		advance(merge, cursor);
		if (!is_exit_of(cursor, &event))
			return merge->event(merge, &event, NULL);
	}
	more = merge->event(merge, &event,
			    event.type == BS_EVENT_ENTRY ? &cursor->next :
							   NULL);
	advance(merge, cursor);
	return more;
}

void bs_merge(struct bs_merge *merge)
{
	struct bs_cursor *cursor;

	for (unsigned int i = 0; i < merge->nr_cpus; i++) {
		cursor = merge->cursors[i];
		bs_decode_start(&cursor->decoder, cursor->copy.data, 0);
		advance(merge, cursor);
	}
	while ((cursor = earliest(merge)) && hand_out(merge, cursor))
		;
	for (unsigned int i = 0; i < merge->nr_cpus; i++) {
		cursor = merge->cursors[i];
		if (!cursor->valid && cursor->lost)
			merge->lost(merge, cursor->cpu, cursor->lost);
	}
}
