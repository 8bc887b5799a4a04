// SPDX-License-Identifier: MIT
/* Records decode to what was encoded, and no page can upset the layouts. */
#include <trace/format/coder.h>
#include <trace/format/layout.h>
#include <trace/format/symbols.h>

#include "property.h"

#define MAX_EVENTS 300

static u32 page[BS_PAGE_SIZE / 4], *head;
static struct bs_event expected[MAX_EVENTS];

static void encode_exit(const struct bs_event *event)
{
	u32 high = event->value >> 32, first = (u32)event->time << BS_TAG_BITS;

	*head++ = first |
		  (high + 1 <= BS_TAG_EXIT ? high + 1 : BS_TAG_EXIT_WIDE);
	*head++ = event->value;
	if (high + 1 > BS_TAG_EXIT)
		*head++ = high;
}

static size_t encode(void)
{
	struct bs_context_record context = { .pid = 7,
					     .depth = below(50),
					     .name = "name" };
	const struct bs_event *open[MAX_EVENTS];
	size_t count = below(MAX_EVENTS), depth = 0;
	u64 now = random64() >> 1;

	bs_put64(context.time, now);
	page[0] = (u32)now << BS_TAG_BITS | BS_TAG_LONG;
	page[1] = BS_LONG_HEADER(BS_LONG_CONTEXT, sizeof(context) / 4);
	head = (u32 *)memcpy(page + 2, &context, sizeof(context)) +
	       sizeof(context) / 4;

	for (struct bs_event *event = expected; event < expected + count;
	     event++) {
		now += below(BIT(BS_TIME_BITS) / MAX_EVENTS);
		*event = (struct bs_event){ .time = now, .ip = random64() };
		if (depth && (depth > 150 || below(2))) {
			event->type = BS_EVENT_EXIT;
			event->ip = open[--depth]->ip;
			event->entry_time = open[depth]->time;
			event->value = (s64)random64() >> below(64);
			event->context.depth = context.depth + depth;
			encode_exit(event);
		} else {
			event->type = BS_EVENT_ENTRY;
			event->context.depth = context.depth + depth;
			open[depth++] = event;
			*head++ = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
			*head++ = event->ip;
		}
	}
	return count;
}

static u8 coded[8 * BS_PAGE_SIZE];
static size_t coded_size;

static void put_coded(struct bs_coder *coder, u8 byte)
{
	coded[coded_size++] = byte;
}

static void find_any_text(const u32 *payload, size_t words, bool *is_text)
{
	while (--words)
		is_text[words] = below(2);
}

/* Steady, climbing, noisy or wild. */
static u32 next_number(u32 *last, unsigned int mood)
{
	return *last += below(20) ? (u32[]){ 0, 8, below(9) - 4,
					     random64() }[mood % 4] :
				    (u32)random64() >> below(32);
}

/* Records of every shape, in an order that often repeats, and need make no sense. */
static void make_any_records(void)
{
	u32 last[4] = { 0 }, time = 0, shapes = 1 + below(below(2) ? 4 : 200);
	unsigned int mood = random64();

	head = page;
	for (u32 turn = 0;; turn = below(9) ? turn + 1 : below(shapes)) {
		u32 shape = (turn % shapes + mood) * 0x9e3779b1U >> 8;
		u32 tag = shape % 6 == 5 ? BS_TAG_LONG : shape % 6;
		u32 header = BS_LONG_HEADER(
			shape / 6 % 9,
			1 + shape / 64 % (shape & 64 ? 20 : 256));
		size_t size = bs_size_of(tag, header);

		if (head + size >
		    page + ARRAY_SIZE(((struct bs_page *)0)->data))
			return;
		for (size_t i = 1; i < size; i++)
			head[i] = next_number(&last[1 + i % 3],
					      mood >> 2 * i % 30);
		time += next_number(last, mood);
		head[0] = time << BS_TAG_BITS | tag;
		if (tag == BS_TAG_LONG)
			head[1] = header;
		if (tag >= BS_TAG_ENTRY)
			head[tag == BS_TAG_LONG ? 2 : 1] = shape;
		head += size;
	}
}

/* A page comes back whole from its coding, and a beginning of it from less. */
static void check_coding(void)
{
	static struct bs_page before, after;
	static struct bs_coder coder;
	size_t cut;
	u32 cpu = 3;

	before.words = head - page;
	before.records_before = random64();
	memcpy(before.data, page, before.words * 4UL);
	coder.put = put_coded;
	coder.find_text = find_any_text;
	coded_size = 0;
	bs_start_encoding(&coder);
	bs_code_page(&coder, &cpu, &before);
	bs_finish_encoding(&coder);

	cut = below(2) ? 0 : below(coded_size);
	bs_start_decoding(&coder, coded, coded_size - cut);
	bs_code_page(&coder, &cpu, &after);
	CHECK(after.words <= before.words &&
	      !memcmp(after.data, page, after.words * 4UL));
	CHECK(cut || (after.words == before.words && cpu == 3 &&
		      after.records_before == before.records_before));
}

static void check_damaged(struct bs_decoder *decoder)
{
	static const struct bs_symtab image = { .word_size = 8 };
	static struct bs_shown shown;
	static struct bs_layout layout = { .shown = &shown,
					   .images = &image,
					   .hz = 62500000 };
	u32 *record = page + 11 + below(20);
	size_t size = (head - page + 30) * 4;
	struct bs_buffer buffer;
	struct bs_event event = { .cpu = 0 };
	char text[64];
	u32 *copy;

	record[0] |= BS_TAG_LONG;
	record[1] = BS_LONG_HEADER(below(7), below(12));
	copy = damaged(page, &size);
	layout.out = bs_buffer(&buffer, text, sizeof(text));
	layout.options = random64();
	bs_decode_start(decoder, copy, size / 4);
	while (bs_decode_next(decoder, &event) > 0) {
		CHECK(event.context.depth <= BS_MAX_DEPTH);
		event.origin = "origin";
		event.format = "%s %*d %.*s %pS";
		layout.graph = below(2);
		bs_print_event(&layout, &event, NULL);
	}
	free(copy);
}

void test_one(void)
{
	static struct bs_decoder decoder;
	size_t count = encode();
	struct bs_event got;

	bs_decode_start(&decoder, page, head - page);
	for (const struct bs_event *want = expected; want < expected + count;
	     want++) {
		CHECK(bs_decode_next(&decoder, &got) == 1);
		CHECK(got.type == want->type && got.ip == want->ip &&
		      got.time == want->time);
		CHECK(got.value == want->value &&
		      got.entry_time == want->entry_time);
		CHECK(got.context.depth == want->context.depth &&
		      got.context.pid == 7);
	}
	CHECK(bs_decode_next(&decoder, &got) == 0);
	check_coding();
	check_damaged(&decoder);
	make_any_records();
	check_coding();
}
