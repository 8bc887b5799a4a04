// SPDX-License-Identifier: MIT
/* Reads version 1, a binary arithmetic code, which no guest writes any more. */
#include <lib/bytes.h>
#include <tools/bootscope/input/versions.h>

#define HALF 2048
#define SLOTS 64

/* Each probability is of a 1, in 4096ths, less a half so that zero means even. */
struct odds {
	s16 same, length[128], top[33][8];
};

struct slot {
	u64 next, time[3], step, value;
	u32 ip;
};

struct decoder {
	u32 low, high, code;
	const u8 *in, *end;
	bool overrun; /* what was decoded since is not to be believed */
	struct odds plain, slot, time[3], value, word;
	s16 tags[8][8], bytes[256], is_text[2], same_text;
	struct slot slots[SLOTS];
	u32 last_words[8][16];
	u8 open[256];
	u8 nr_slots, depth, now;
};

static __always_inline void shift_in(struct decoder *d)
{
	d->overrun |= d->in == d->end;
	d->code = d->code << 8 | (d->overrun ? 0 : *d->in++);
	d->low <<= 8;
	d->high = d->high << 8 | 0xff;
}

static void start(struct decoder *d, const u8 *bytes, size_t size)
{
	*d = (struct decoder){ .in = bytes, .end = bytes + size };
	for (int i = 0; i < 4; i++)
		shift_in(d);
}

static __always_inline bool bit(struct decoder *d, s16 *odds)
{
	u32 middle = d->low + ((d->high - d->low) >> 12) * (u32)(*odds + HALF);
	bool one = d->code <= middle;

	if (one) {
		d->high = middle;
		*odds += (HALF - *odds) >> 3;
	} else {
		d->low = middle + 1;
		*odds -= (HALF + *odds) >> 3;
	}
	while (!((d->low ^ d->high) >> 24))
		shift_in(d);
	return one;
}

/* The result has a 1 above its @bits. */
static __always_inline u32 tree(struct decoder *d, s16 *odds, unsigned int bits)
{
	u32 node = 1;

	while (bits--)
		node = node << 1 | bit(d, &odds[node]);
	return node;
}

static u64 number(struct decoder *d, struct odds *odds)
{
	unsigned int length = min(tree(d, odds->length, 7) - 128, 64U), top;
	u64 result;

	if (length < 2)
		return length;
	top = min(length - 1, 3U);
	result = tree(d, odds->top[min(length, 32U)], top);
	while (--length > top)
		result = result << 1 | bit(d, &(s16){ 0 });
	return result;
}

static __always_inline u64 guessed(struct decoder *d, struct odds *odds,
				   u64 *guess)
{
	if (!bit(d, &odds->same))
		*guess = number(d, odds);
	return *guess;
}

static u64 with_sign(u64 number)
{
	return number >> 1 ^ -(number & 1);
}

static u8 byte(struct decoder *d)
{
	return tree(d, d->bytes, 8);
}

static bool read_item(struct decoder *d, struct bs_item *item, char *text)
{
	const char *full = text + BS_ITEM_TEXT - BS_ITEM_STRINGS;

	*item = (struct bs_item){ number(d, &d->plain) & 0xff };
	if (!item->kind)
		return false;
	item->nr_numbers = number(d, &d->plain);
	item->nr_strings = number(d, &d->plain);
	if (item->nr_numbers > BS_ITEM_NUMBERS ||
	    item->nr_strings > BS_ITEM_STRINGS)
		return false;
	for (u32 i = 0; i < item->nr_numbers; i++)
		item->numbers[i] = number(d, &d->plain);
	for (u32 i = 0; i < item->nr_strings; i++)
		for (item->strings[i] = text; (*text++ = (char)byte(d));)
			if (text > full)
				return false;
	return !d->overrun;
}

static void read_items(const u8 *bytes, size_t size, item_taker *take,
		       void *arg)
{
	char text[BS_ITEM_TEXT];
	struct bs_item item;
	struct decoder d;

	start(&d, bytes, size);
	while (read_item(&d, &item, text) && take(arg, &item))
		;
}

static u32 read_function(struct decoder *d)
{
	u64 index = guessed(d, &d->slot, &d->slots[d->now].next);
	u32 near = d->slots[d->now].ip;

	if (index >= SLOTS) {
		index = d->nr_slots++ % SLOTS;
		d->slots[index].ip = near + with_sign(number(d, &d->plain));
	}
	d->open[d->depth++] = d->now = index;
	return d->slots[index].ip;
}

static u64 read_value(struct decoder *d)
{
	struct slot *slot = &d->slots[d->now];

	return slot->value += with_sign(guessed(d, &d->value, &slot->step));
}

static void read_payload(struct decoder *d, u32 header, u32 *payload)
{
	bool is_text = false;

	for (size_t i = 0; i < header >> 8; i++) {
		u32 *last = &d->last_words[header % 8][i % 16];

		is_text = bit(d, &d->is_text[is_text]);
		if (!is_text) {
			*last += with_sign(guessed(d, &d->word, &(u64){ 0 }));
			payload[i] = *last;
			continue;
		}
		if (!bit(d, &d->same_text))
			for (int n = 0; n < 4; n++)
				*last = *last >> 8 | (u32)byte(d) << 24;
		put_le(&payload[i], 4, *last);
	}
}

/* All but the record's first word. Returns its size, or 0. */
static size_t read_body(struct decoder *d, u32 tag, u32 *record, size_t room)
{
	u32 header = 0;
	size_t size;
	u64 value;

	if (tag == BS_TAG_LONG) {
		header = number(d, &d->plain) & 0xff;
		header |= min(number(d, &d->plain), 0xffffULL) << 8;
	}
	size = bs_size_of(tag, header);
	if (!size || size > room)
		return 0;
	if (tag == BS_TAG_LONG) {
		read_payload(d, record[1] = header,
			     record + BS_LONG_HEADER_WORDS);
	} else if (tag <= BS_TAG_EXIT_WIDE) {
		d->now = d->open[--d->depth];
		record[1] = value = read_value(d);
		if (tag == BS_TAG_EXIT_WIDE)
			record[2] = value >> 32;
	} else {
		record[1] = read_function(d);
		if (tag == BS_TAG_CALL)
			record[2] = read_value(d);
	}
	return size;
}

static u32 read_page(const u8 *bytes, size_t size, struct bs_page *page)
{
	u32 cpu, tag = 0, time = 0;
	struct decoder d;

	start(&d, bytes, size);
	cpu = number(&d, &d.plain);
	page->records_before = number(&d, &d.plain);
	for (page->words = 0;;) {
		u32 *record = page->data + page->words;
		size_t words, class;

		tag = tree(&d, d.tags[tag], BS_TAG_BITS) & BS_TAG_MASK;
		words = read_body(&d, tag, record,
				  ARRAY_SIZE(page->data) - page->words);
		class = (tag > BS_TAG_EXIT_WIDE) + (tag > BS_TAG_CALL);
		time += guessed(&d, &d.time[class],
				&d.slots[d.now].time[class]);
		if (!words || d.overrun)
			return cpu;
		*record = time << BS_TAG_BITS | tag;
		page->words += words;
	}
}

const struct version version_1 = { '1', read_items, read_page };
