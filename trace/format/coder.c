// SPDX-License-Identifier: MIT
/* Codes of whole bits, and what they expect of items and of pages. */
#include <trace/format/coder_bits.h>

#define TAG_END 5
#define TIME_MASK (BIT(BS_TIME_BITS) - 1)
#define ITEM_ROOM (BS_ITEM_TEXT - BS_ITEM_STRINGS)
#define TRUSTED 2 /* hits */
#define ALPHABET "\0abcdefghijklmnopqrstuvwxyz_ %."
#define OTHER_CHARACTER 31

enum series_kind { VALUES, TIMES };

static __always_inline u32 zigzag(u32 difference)
{
	return difference << 1 ^ -(difference >> 31);
}

static __always_inline u32 unzigzag(u32 number)
{
	return number >> 1 ^ -(number & 1);
}

/* The @scale moves a quarter of the way to each number's length. */
static hot_inline u32 code_scaled(struct bs_coder *c, u8 *scale, u32 value)
{
	unsigned int before = *scale, length;

	if (!encodes(c))
		value = take_number(c, before / 8);
	length = length_of(value);
	*scale = (3 * before + 8 * length) / 4;
	if (encodes(c))
		put_number(c, before / 8, value, length);
	return value;
}

static noinline u32 code_number(struct bs_coder *c, u8 scale, u32 value)
{
	return code_scaled(c, &(u8){ 8 * scale }, value);
}

static cold u32 code_first(struct bs_coder *c, struct bs_series *series,
			   enum series_kind kind, u32 value)
{
	value = code_scaled(c, &c->models.first_scales[kind], value);
	series->guess = series->last = value;
	series->scale = kind == TIMES ? 8 * length_of(value / 4) : 0;
	series->begun = true;
	return value;
}

/* The guess follows a steady series exactly, and keeps to the middle of a noisy one. */
static hot_inline u32 code_unsettled(struct bs_coder *c,
				     struct bs_series *series,
				     enum series_kind kind, u32 value)
{
	unsigned int scale = series->scale / 8;
	u32 error, step;

	if (!series->begun)
		return code_first(c, series, kind, value);
	error = code_scaled(c, &series->scale, zigzag(value - series->guess));
	value = series->guess + unzigzag(error);
	step = value - series->last;
	series->settled = false;
	if (!step || step == series->step) {
		series->guess = value + step;
		series->settled = !error;
		series->scale = error ? series->scale : 0;
	} else {
		series->guess += error >> scale < 4 ? (s32)unzigzag(error) / 2 :
						      0;
	}
	series->step = step;
	return series->last = value;
}

/* A settled series gets the same single bit from code_unsettled(), but later. */
static hot_inline u32 code_next(struct bs_coder *c, struct bs_series *series,
				enum series_kind kind, u32 value)
{
	if (!series->settled ||
	    !(encodes(c) ? value == series->guess : peek(c) >> 63))
		return code_unsettled(c, series, kind, value);
	if (encodes(c))
		put_bits(c, 1, 1);
	else
		take(c, 1);
	series->last = series->guess;
	series->guess += series->step;
	return series->last;
}

static u64 code_wide(struct bs_coder *c, u8 *scale, u64 value)
{
	u64 high = code_number(c, 0, value >> 32);

	return high << 32 | code_scaled(c, scale, value);
}

static u8 code_character(struct bs_coder *c, u8 character)
{
	u32 index = 0;

	while (encodes(c) && index < OTHER_CHARACTER &&
	       (u8)ALPHABET[index] != character)
		index++;
	index = code_bits(c, 5, index);
	return index < OTHER_CHARACTER ? (u8)ALPHABET[index] :
					 code_bits(c, 8, character);
}

void bs_start_encoding(struct bs_coder *c)
{
	c->window = c->held = 0;
	memset(&c->models, 0, offsetof(struct bs_models, slots[1]));
}

void bs_finish_encoding(struct bs_coder *c)
{
	code_bits(c, -c->held & 7, 0);
}

void bs_start_decoding(struct bs_coder *c, const u8 *bytes, size_t size)
{
	bs_start_encoding(c);
	c->put = NULL;
	c->in = bytes;
	c->end = bytes + size;
}

static __always_inline u64 code_item_number(struct bs_coder *c, u32 kind,
					    u32 index, u64 value)
{
	return code_wide(c, &c->models.words[kind % 8][index % 16].scale,
			 value);
}

void bs_encode_item(struct bs_coder *c, const struct bs_values *item)
{
	size_t used = 0;

	code_number(c, 2, item->kind);
	code_number(c, 2, item->nr_numbers);
	code_number(c, 2, item->nr_strings);
	for (u32 i = 0; i < item->nr_numbers; i++)
		code_item_number(c, item->kind, i, item->numbers[i]);
	/* What would not fit is left out, but every string ends. */
	for (u32 i = 0; i < item->nr_strings; i++)
		for (const char *text = item->strings[i];
		     code_character(c, used++ < ITEM_ROOM ? *text++ : 0);)
			;
}

bool bs_decode_item(struct bs_coder *c, struct bs_item *item,
		    char text[BS_ITEM_TEXT])
{
	size_t used = 0;

	item->kind = code_number(c, 2, 0) & 0xff;
	item->nr_numbers = code_number(c, 2, 0);
	item->nr_strings = code_number(c, 2, 0);
	if (item->kind == BS_ITEM_END || item->nr_numbers > BS_ITEM_NUMBERS ||
	    item->nr_strings > BS_ITEM_STRINGS)
		return false;
	for (u32 i = 0; i < item->nr_numbers; i++)
		item->numbers[i] = code_item_number(c, item->kind, i, 0);
	for (u32 i = 0; i < item->nr_strings; i++)
		for (item->strings[i] = text + used;
		     (text[used++] = (char)code_character(c, 0));)
			if (used > ITEM_ROOM)
				return false;
	return !has_overrun(c);
}

/* A page's functions and sites take the slots in turn. */
static u8 code_slot(struct bs_coder *c, u32 ip)
{
	struct bs_models *m = &c->models;
	u32 slot = m->nr_slots;

	while (encodes(c) && slot && m->slots[slot].ip != ip)
		slot--;
	slot = code_bits(c, length_of(m->nr_slots), slot);
	if (slot)
		return encodes(c) ? slot : min(slot, (u32)m->nr_slots);
	m->newest_slot = slot = m->newest_slot % (BS_SLOTS - 1) + 1;
	m->nr_slots = max((u32)m->nr_slots, slot);
	memset(&m->slots[slot], 0, sizeof(*m->slots));
	m->last_ip += unzigzag(code_number(c, 12, zigzag(ip - m->last_ip)));
	m->slots[slot].ip = m->last_ip;
	return slot;
}

/* One that was not foreseen. At the end of the page, or at damage, its size is 0. */
static cold void code_shape(struct bs_coder *c, struct bs_shape *shape,
			    const u32 *record, const u32 *end)
{
	size_t size = encodes(c) ? bs_record_size(record, end) : 0;
	u32 tag = size ? *record & BS_TAG_MASK : TAG_END, header = 0, type,
	    ip_at, slot = 0;

	tag = code_bits(c, BS_TAG_BITS, tag);
	ip_at = tag == BS_TAG_ENTRY || tag == BS_TAG_CALL;
	if (tag == BS_TAG_LONG) {
		header = code_number(c, 11, encodes(c) ? record[1] : 0);
		type = bs_layout_type(header);
		if (type >= BS_LONG_ENTRY && type <= BS_LONG_TEXT)
			ip_at = BS_LONG_HEADER_WORDS;
	}
	/* This first, as the slot that it clears may be where @shape is. */
	if (ip_at)
		slot = code_slot(c, encodes(c) ? record[ip_at] : 0);
	shape->size = encodes(c) ? size : bs_size_of(tag, header);
	shape->header = header;
	shape->tag = tag;
	shape->slot = slot;
	shape->ip_at = ip_at;
	shape->hits = 0;
}

static __always_inline bool has_shape(const struct bs_models *m,
				      const struct bs_shape *shape,
				      const u32 *record, const u32 *end)
{
	return shape->size <= end - record &&
	       (*record & BS_TAG_MASK) == shape->tag &&
	       (!shape->header || record[1] == shape->header) &&
	       (!shape->ip_at ||
		record[shape->ip_at] == m->slots[shape->slot].ip);
}

/* Whether the record has the @shape that came here last time. */
static __always_inline bool code_foreseen(struct bs_coder *c,
					  struct bs_shape *shape,
					  const u32 *record, const u32 *end)
{
	bool hit;

	if (!shape->size)
		return false;
	hit = encodes(c) ? has_shape(&c->models, shape, record, end) :
			   peek(c) >> (64 - SURPRISE);
	if (shape->hits < TRUSTED) {
		shape->hits++;
		return code_bits(c, 1, hit);
	}
	if (!hit)
		code_bits(c, SURPRISE, 0);
	return hit;
}

/* A page that is being encoded is only read. */
static __always_inline void keep(const struct bs_coder *c, u32 *word, u32 value)
{
	if (!encodes(c))
		*word = value;
}

/* Text goes byte by byte as it lies in memory, and so has no byte order. */
static void code_text(struct bs_coder *c, u32 *last, u32 *word)
{
	u8 *bytes = (u8 *)last;

	if (!code_bits(c, 1, *word == *last)) {
		*last = *word;
		for (int i = 0; i < 4; i++)
			bytes[i] = code_character(c, bytes[i]);
	}
	keep(c, word, *last);
}

static cold void code_payload(struct bs_coder *c, u32 header, size_t first,
			      u32 *payload)
{
	size_t type = bs_layout_type(header), words = header >> 8;
	bool is_text[BS_MAX_PAYLOAD_WORDS];

	if (encodes(c) && type == BS_LONG_MESSAGE)
		c->find_text(payload, words, is_text);
	for (size_t i = first; i < words; i++) {
		struct bs_series *series = &c->models.words[type % 8][i % 16];

		if (type == BS_LONG_MESSAGE ?
			    code_bits(c, 1, encodes(c) ? is_text[i] : 0) :
		    type == BS_LONG_CONTEXT ?
			    i >= offsetof(struct bs_context_record, name) / 4 :
			    type == BS_LONG_TEXT)
			code_text(c, &c->models.texts[i % 16], &payload[i]);
		else
			keep(c, &payload[i],
			     code_unsettled(c, series, VALUES, payload[i]));
	}
}

/* All of a record but its @shape. Returns the point that it leads to. */
static __always_inline struct bs_point *code_record(struct bs_coder *c,
						    struct bs_shape shape,
						    u32 *record, u32 *time)
{
	struct bs_models *m = &c->models;
	bool exits = shape.tag <= BS_TAG_EXIT_WIDE;
	struct bs_slot *slot =
		&m->slots[exits ? m->open[--m->depth] : shape.slot];
	struct bs_point *point = exits ? &slot->exit : &slot->entry;
	struct bs_series *series = slot->value;

	if (shape.tag == BS_TAG_ENTRY || (shape.header & 0xff) == BS_LONG_ENTRY)
		m->open[m->depth++] = shape.slot;
	*time += code_next(c, &point->time, TIMES,
			   ((*record >> BS_TAG_BITS) - *time) & TIME_MASK);
	keep(c, record, *time << BS_TAG_BITS | shape.tag);
	if (shape.ip_at)
		keep(c, &record[shape.ip_at], slot->ip);
	if (shape.header) {
		keep(c, &record[1], shape.header);
		code_payload(c, shape.header, !!shape.ip_at,
			     record + BS_LONG_HEADER_WORDS);
		return point;
	}
	for (size_t i = 1 + shape.ip_at; i < shape.size; i++)
		keep(c, &record[i], code_next(c, series++, VALUES, record[i]));
	return point;
}

void bs_code_page(struct bs_coder *restrict c, u32 *cpu,
		  struct bs_page *restrict page)
{
	struct bs_point *point = &c->models.slots->exit;
	u32 *record = page->data, time = 0;
	const u32 *end = record +
			 (encodes(c) ? page->words : ARRAY_SIZE(page->data));
	u64 first;

	keep(c, cpu, code_number(c, 1, *cpu));
	first = code_wide(c, &(u8){ 0 }, page->records_before);
	if (!encodes(c))
		page->records_before = first;
	for (;;) {
		struct bs_shape *shape = &point->next;
		size_t size;

		if (!code_foreseen(c, shape, record, end))
			code_shape(c, shape, record, end);
		size = shape->size;
		if (size - 1 >= (size_t)(end - record))
			break;
		/* With all that is known of the two commonest, most of the code drops out. */
		if (__STDC_HOSTED__ && shape->tag == BS_TAG_ENTRY)
			point = code_record(
				c,
				(struct bs_shape){ 0, 2, BS_TAG_ENTRY,
						   shape->slot, 1, 0 },
				record, &time);
		else if (__STDC_HOSTED__ && shape->tag == BS_TAG_EXIT)
			point = code_record(
				c,
				(struct bs_shape){ 0, 2, BS_TAG_EXIT, 0, 0, 0 },
				record, &time);
		else
			point = code_record(c, *shape, record, &time);
		if (has_overrun(c))
			break;
		record += size;
	}
	keep(c, &page->words, record - page->data);
}
