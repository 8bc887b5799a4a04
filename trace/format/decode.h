/* SPDX-License-Identifier: MIT */
/* From one page's words to events. Builds for the guest and for the host. */
#ifndef TRACE_DECODE_H
#define TRACE_DECODE_H

#include <trace/format/record.h>

enum bs_event_type {
	BS_EVENT_CALL,
	BS_EVENT_ENTRY,
	BS_EVENT_EXIT,
	BS_EVENT_MESSAGE,
	BS_EVENT_TEXT,
	BS_EVENT_STACK,
};

/* What an event took to record. The last three come on top of the first. */
enum bs_cost {
	BS_COST_RECORD,
	BS_COST_CONTEXT,
	BS_COST_LONG_EXIT,
	BS_COST_WIDE_EXIT,
	BS_NR_COSTS
};

struct bs_event {
	enum bs_event_type type;
	unsigned int cpu;
	struct bs_context_record context; /* its depth is this event's own */
	u64 time;
	u32 ip; /* the function, or a message's site */
	u32 caller;
	u64 entry_time, value;
	bool abandoned;
	u8 costs; /* BIT(enum bs_cost) */
	bool counts; /* as a record: all but BS_LONG_ASIDE */
	u32 nr_words; /* of arguments, text or addresses */
	const u32 *words; /* if there are any */

	/* Filled in by whoever can look a message's site up. */
	const char *origin, *format;
	bool named; /* a static event: the origin is part of the message */
};

/* A message that is for the tool, and is shown nowhere. */
static __always_inline bool bs_is_quiet(const struct bs_event *event)
{
	return event->type == BS_EVENT_MESSAGE && *event->origin == '.';
}

struct bs_decoder {
	const u32 *pos, *end;
	bool has_context;
	u8 costs; /* of the next event */
	u32 depth;
	struct bs_context_record context;
	u32 floor; /* calls below this depth began in an earlier context */
	struct {
		u32 first_word, ip;
	} open[BS_MAX_DEPTH];
};

void bs_decode_start(struct bs_decoder *decoder, const u32 *words,
		     size_t count);

/* Returns 1 for an event, 0 at the end of the page, -1 if it is damaged. */
int bs_decode_next(struct bs_decoder *decoder, struct bs_event *event);

#endif
