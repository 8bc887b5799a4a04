/* SPDX-License-Identifier: MIT */
/* From one page's words to events. Builds for the guest and for the host. */
#ifndef TRACE_DECODE_H
#define TRACE_DECODE_H

#include <trace/record.h>

enum bs_event_type {
	BS_EVENT_CALL,
	BS_EVENT_ENTRY,
	BS_EVENT_EXIT,
	BS_EVENT_MESSAGE,
	BS_EVENT_TEXT,
	BS_EVENT_STACK,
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
	u32 nr_words; /* of arguments, text or addresses */
	const u32 *words;

	/* Filled in by whoever can look a message's site up. */
	const char *origin, *format;
	bool named; /* a static event: the origin is part of the message */
};

struct bs_decoder {
	const u32 *pos, *end;
	bool has_context;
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
