// SPDX-License-Identifier: MIT
#include <trace/format/decode.h>
#include <lib/text.h>

enum { DAMAGED = -1, NO_EVENT, EVENT };

void bs_decode_start(struct bs_decoder *decoder, const u32 *words, size_t count)
{
	decoder->pos = words;
	decoder->end = words + count;
	decoder->has_context = false;
}

static int decode_entry(struct bs_decoder *decoder, struct bs_event *event,
			u32 first_word)
{
	unsigned int depth = decoder->depth;

	if (depth == BS_MAX_DEPTH)
		return DAMAGED;
	decoder->open[depth].first_word = first_word;
	decoder->open[depth].ip = event->ip;
	decoder->depth++;
	event->type = BS_EVENT_ENTRY;
	return EVENT;
}

static int decode_exit(struct bs_decoder *decoder, struct bs_event *event,
		       u64 value)
{
	unsigned int depth;

	if (decoder->depth <= decoder->floor)
		return DAMAGED;
	depth = event->context.depth = --decoder->depth;
	event->type = BS_EVENT_EXIT;
	event->ip = decoder->open[depth].ip;
	event->entry_time = bs_record_time(bs_get64(decoder->context.time),
					   decoder->open[depth].first_word);
	event->value = value;
	return EVENT;
}

static int decode_long_exit(struct bs_decoder *decoder, struct bs_event *event,
			    const u32 *payload, size_t words)
{
	const struct bs_exit_record *record = (const void *)payload;

	if (words != sizeof(*record) / 4 || !decoder->depth)
		return DAMAGED;
	event->context.depth = --decoder->depth;
	decoder->floor = min(decoder->floor, decoder->depth);
	event->type = BS_EVENT_EXIT;
	event->costs |= BIT(BS_COST_LONG_EXIT);
	event->abandoned = record->abandoned;
	event->entry_time = bs_get64(record->entry_time);
	event->value = bs_get64(record->value);
	return EVENT;
}

static int decode_context(struct bs_decoder *decoder, const u32 *payload,
			  size_t words)
{
	if (words != sizeof(decoder->context) / 4)
		return DAMAGED;
	memcpy(&decoder->context, payload, sizeof(decoder->context));
	decoder->context.name[BS_NAME_SIZE - 1] = '\0';
	bs_make_printable(decoder->context.name);
	decoder->floor = decoder->depth = decoder->context.depth;
	decoder->has_context = true;
	decoder->costs = BIT(BS_COST_RECORD) | BIT(BS_COST_CONTEXT);
	return decoder->floor > BS_MAX_DEPTH ? DAMAGED : NO_EVENT;
}

static int decode_long(struct bs_decoder *decoder, struct bs_event *event,
		       const u32 *record, size_t size)
{
	const u32 *payload = record + BS_LONG_HEADER_WORDS;
	size_t words = size - BS_LONG_HEADER_WORDS;

	event->ip = payload[0];
	event->words = payload + 1;
	event->nr_words = words - 1;

	switch (record[1] & 0xff) {
	case BS_LONG_ENTRY:
		return decode_entry(decoder, event, record[0]);
	case BS_LONG_EXIT:
		return decode_long_exit(decoder, event, payload, words);
	case BS_LONG_ASIDE:
		event->counts = false;
		__attribute__((__fallthrough__));
	case BS_LONG_MESSAGE:
		event->type = BS_EVENT_MESSAGE;
		return EVENT;
	case BS_LONG_TEXT:
		event->type = BS_EVENT_TEXT;
		return EVENT;
	case BS_LONG_STACK:
		event->type = BS_EVENT_STACK;
		event->words = payload;
		event->nr_words = words;
		return EVENT;
	default:
		return DAMAGED;
	}
}

/* Field by field, as clearing it all first would take as long as the rest. */
static __always_inline void begin_event(struct bs_decoder *decoder,
					struct bs_event *event,
					const u32 *record)
{
	event->context = decoder->context;
	event->context.depth = decoder->depth;
	event->time = bs_record_time(bs_get64(decoder->context.time),
				     record[0]);
	event->ip = record[1];
	event->entry_time = event->value = 0;
	event->caller = event->nr_words = 0;
	event->abandoned = event->named = false;
	event->counts = true;
	event->costs = decoder->costs;
	decoder->costs = BIT(BS_COST_RECORD);
}

static int decode_record(struct bs_decoder *decoder, struct bs_event *event)
{
	const u32 *record = decoder->pos;
	unsigned int tag = record[0] & BS_TAG_MASK;
	size_t size = bs_record_size(record, decoder->end);

	if (!size)
		return DAMAGED;
	decoder->pos += size;
	if (tag == BS_TAG_LONG && (record[1] & 0xff) == BS_LONG_CONTEXT)
		return decode_context(decoder, record + BS_LONG_HEADER_WORDS,
				      size - BS_LONG_HEADER_WORDS);
	if (!decoder->has_context)
		return DAMAGED;

	begin_event(decoder, event, record);
	switch (tag) {
	case BS_TAG_EXIT_NEGATIVE:
		return decode_exit(decoder, event, ~0ULL << 32 | record[1]);
	case BS_TAG_EXIT:
		return decode_exit(decoder, event, record[1]);
	case BS_TAG_EXIT_WIDE:
		event->costs |= BIT(BS_COST_WIDE_EXIT);
		return decode_exit(decoder, event, bs_get64(record + 1));
	case BS_TAG_ENTRY:
		return decode_entry(decoder, event, record[0]);
	case BS_TAG_CALL:
		event->type = BS_EVENT_CALL;
		event->caller = record[2];
		return EVENT;
	default:
		return decode_long(decoder, event, record, size);
	}
}

static noinline int decode_any(struct bs_decoder *decoder,
			       struct bs_event *event)
{
	int result = NO_EVENT;

	while (result == NO_EVENT && decoder->pos < decoder->end)
		result = decode_record(decoder, event);
	if (result == DAMAGED)
		decoder->pos = decoder->end;
	return result;
}

int bs_decode_next(struct bs_decoder *decoder, struct bs_event *event)
{
	const u32 *record;
	unsigned int tag;

	/* The host meets millions of these two. A firmware is short of room. */
	if (!__STDC_HOSTED__ || decoder->end - decoder->pos < 2 ||
	    !decoder->has_context)
		return decode_any(decoder, event);
	record = decoder->pos;
	tag = record[0] & BS_TAG_MASK;
	if (tag == BS_TAG_ENTRY && decoder->depth < BS_MAX_DEPTH) {
		decoder->pos += 2;
		begin_event(decoder, event, record);
		return decode_entry(decoder, event, record[0]);
	}
	if (tag == BS_TAG_EXIT && decoder->depth > decoder->floor) {
		decoder->pos += 2;
		begin_event(decoder, event, record);
		return decode_exit(decoder, event, record[1]);
	}
	return decode_any(decoder, event);
}
