// SPDX-License-Identifier: MIT
/* A binary arithmetic coder, and what it expects of items and of pages. */
#include <trace/format/coder.h>

#define HALF 2048
#define TAG_END 5
#define NEW_SLOT BS_SLOTS
#define TIME_MASK (BIT(BS_TIME_BITS) - 1)

/* The host decodes millions of records; a firmware is short of room. */
#ifdef __OPTIMIZE_SIZE__
#define hot_inline
#else
#define hot_inline __always_inline
#endif

/* A firmware never decodes, and is spared the code for it. */
static __always_inline bool encodes(const struct bs_coder *c)
{
	return !__STDC_HOSTED__ || c->put;
}

static __always_inline u8 next_byte(struct bs_coder *c)
{
	c->overrun |= c->in == c->end;
	return c->overrun ? 0 : *c->in++;
}

static hot_inline bool code_bit(struct bs_coder *c, s16 *odds, bool bit)
{
	u32 middle = c->low + ((c->high - c->low) >> 12) * (u32)(*odds + HALF);

	if (!encodes(c))
		bit = c->code <= middle;
	if (bit) {
		c->high = middle;
		*odds += (HALF - *odds) >> 3;
	} else {
		c->low = middle + 1;
		*odds -= (HALF + *odds) >> 3;
	}
	while (!((c->low ^ c->high) >> 24)) {
		if (encodes(c))
			c->put(c, c->high >> 24);
		else
			c->code = c->code << 8 | next_byte(c);
		c->low <<= 8;
		c->high = c->high << 8 | 0xff;
	}
	return bit;
}

/* The high bit first, each with odds of its own for the bits above it. */
static u32 code_tree(struct bs_coder *c, s16 *odds, unsigned int bits,
		     u32 value)
{
	u32 node = 1;

	for (unsigned int i = bits; i--;)
		node = node << 1 | code_bit(c, &odds[node], value >> i & 1);
	return node - (1U << bits);
}

/* Its length in bits, the three below its leading one, and the rest at even odds. */
static u64 code_number(struct bs_coder *c, struct bs_number_model *model,
		       u64 value)
{
	unsigned int length = 0, rest, top;
	u64 result;

	while (encodes(c) && length < 64 && value >> length)
		length++;
	length = min(code_tree(c, model->length, 7, length), 64U);
	if (length < 2)
		return length;
	top = min(length - 1, 3U);
	rest = length - 1 - top;
	result = 1U << top |
		 code_tree(c, model->top[min(length, 32U)], top, value >> rest);
	while (rest--)
		result = result << 1 |
			 code_bit(c, &(s16){ 0 }, value >> rest & 1);
	return result;
}

/* One bit if it is what it was last time. */
static hot_inline u64 code_guessed(struct bs_coder *c,
				   struct bs_number_model *model, u64 *guess,
				   u64 value)
{
	if (!code_bit(c, &model->same, value == *guess))
		*guess = code_number(c, model, value);
	return *guess;
}

static hot_inline u64 zigzag(u64 difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static hot_inline u64 unzigzag(u64 number)
{
	return number >> 1 ^ -(number & 1);
}

static void start(struct bs_coder *c)
{
	c->low = c->code = 0;
	c->high = ~0U;
	c->overrun = false;
	memset(&c->models, 0, sizeof(c->models));
}

void bs_start_encoding(struct bs_coder *c)
{
	start(c);
}

void bs_finish_encoding(struct bs_coder *c)
{
	for (int shift = 24; shift >= 0; shift -= 8)
		c->put(c, c->low >> shift);
}

void bs_start_decoding(struct bs_coder *c, const u8 *bytes, size_t size)
{
	start(c);
	c->put = NULL;
	c->in = bytes;
	c->end = bytes + size;
	for (int i = 0; i < 4; i++)
		c->code = c->code << 8 | next_byte(c);
}

bool bs_code_item(struct bs_coder *c, struct bs_item *item,
		  char text[BS_ITEM_TEXT])
{
	struct bs_number_model *plain = &c->models.plain;
	size_t used = 0;

	item->kind = code_number(c, plain, item->kind) & 0xff;
	if (item->kind == BS_ITEM_END)
		return false;
	item->nr_numbers = code_number(c, plain, item->nr_numbers);
	item->nr_strings = code_number(c, plain, item->nr_strings);
	if (item->nr_numbers > BS_ITEM_NUMBERS ||
	    item->nr_strings > BS_ITEM_STRINGS)
		return false;
	for (u32 i = 0; i < item->nr_numbers; i++)
		item->numbers[i] = code_number(c, plain, item->numbers[i]);

	for (u32 i = 0; i < item->nr_strings; i++) {
		const char *from = item->strings[i];
		u8 byte;

		if (!encodes(c))
			item->strings[i] = text + used;
		do {
			/* What would not fit is left out, but every string ends. */
			bool fits = used < BS_ITEM_TEXT - BS_ITEM_STRINGS;

			byte = code_tree(c, c->models.bytes, 8,
					 encodes(c) && fits ? (u8)*from++ : 0);
			if (byte && !fits)
				return false;
			if (!encodes(c))
				text[used] = (char)byte;
			used++;
		} while (byte);
	}
	return !c->overrun;
}

/* A page's first functions get slots, which remember what followed them. */
static u32 code_function(struct bs_coder *c, u32 ip)
{
	struct bs_models *m = &c->models;
	u64 index = 0;

	while (encodes(c) && index < BS_SLOTS && m->slots[index].ip != ip)
		index++;
	index = code_guessed(c, &m->slot, &m->slots[m->slot_now].next, index);
	if (index >= NEW_SLOT) {
		u32 near = m->slots[m->slot_now].ip;

		index = m->nr_slots++ % BS_SLOTS;
		m->slots[index].ip =
			near + unzigzag(code_number(c, &m->plain,
						    zigzag((s32)(ip - near))));
	}
	m->slot_now = index;
	return m->slots[index].ip;
}

static void code_value(struct bs_coder *c, struct bs_slot *slot, u32 *words,
		       bool wide)
{
	u64 step = wide ? bs_get64(words) - slot->value :
			  (u64)(s32)(*words - slot->value);

	slot->value += unzigzag(
		code_guessed(c, &c->models.value, &slot->step, zigzag(step)));
	words[0] = slot->value;
	if (wide)
		words[1] = slot->value >> 32;
}

/* Text goes byte by byte as it lies in memory, and so has no byte order. */
static void code_text(struct bs_coder *c, u32 *word, u32 *last)
{
	u8 *bytes = (u8 *)word;
	u32 known = 0;

	for (int i = 0; i < 4; i++)
		known |= (u32)bytes[i] << 8 * i;
	if (!code_bit(c, &c->models.same_text, known == *last)) {
		*last = 0;
		for (int i = 0; i < 4; i++)
			*last |= code_tree(c, c->models.bytes, 8, bytes[i])
				 << 8 * i;
	}
	for (int i = 0; i < 4; i++)
		bytes[i] = *last >> 8 * i;
}

static void find_text(const struct bs_coder *c, const u32 *record,
		      bool *is_text)
{
	size_t type = record[1] & 0xff, words = record[1] >> 8;

	for (size_t i = 0; i < words; i++)
		is_text[i] =
			(type == BS_LONG_TEXT && i) ||
			(type == BS_LONG_CONTEXT &&
			 i >= offsetof(struct bs_context_record, name) / 4);
	if (type == BS_LONG_MESSAGE)
		c->find_text(record + BS_LONG_HEADER_WORDS, words, is_text);
}

/* Returns the record's size, or 0 if that is more than @room. */
static size_t code_long(struct bs_coder *c, u32 *record, size_t room)
{
	struct bs_models *m = &c->models;
	u32 type = code_number(c, &m->plain, record[1] & 0xff) & 0xff;
	u64 words = code_number(c, &m->plain, record[1] >> 8);
	u32 *payload = record + BS_LONG_HEADER_WORDS;
	bool is_text[BS_MAX_PAYLOAD_WORDS] = { 0 }, text = false;

	if (words > BS_MAX_PAYLOAD_WORDS || BS_LONG_HEADER_WORDS + words > room)
		return 0;
	record[1] = BS_LONG_HEADER(type, words);
	if (encodes(c))
		find_text(c, record, is_text);
	for (size_t i = 0; i < words; i++) {
		u32 *last = &m->last_words[type % 8][i % 16];

		text = code_bit(c, &m->is_text[text], is_text[i]);
		if (text) {
			code_text(c, &payload[i], last);
			continue;
		}
		*last += unzigzag(
			code_guessed(c, &m->word, &(u64){ 0 },
				     zigzag((s32)(payload[i] - *last))));
		payload[i] = *last;
	}
	return BS_LONG_HEADER_WORDS + words;
}

/* All but the record's first word. Returns its size, or 0. */
static size_t code_body(struct bs_coder *c, u32 tag, u32 *record, size_t room)
{
	struct bs_models *m = &c->models;
	size_t size = tag == BS_TAG_EXIT_WIDE || tag == BS_TAG_CALL ? 3 : 2;

	if (size > room)
		return 0;
	if (tag <= BS_TAG_EXIT_WIDE) {
		m->slot_now = m->open[--m->depth];
		code_value(c, &m->slots[m->slot_now], record + 1,
			   tag == BS_TAG_EXIT_WIDE);
	} else if (tag <= BS_TAG_CALL) {
		record[1] = code_function(c, record[1]);
		m->open[m->depth++] = m->slot_now;
		if (tag == BS_TAG_CALL)
			code_value(c, &m->slots[m->slot_now], record + 2,
				   false);
	} else {
		size = tag == BS_TAG_LONG ? code_long(c, record, room) : 0;
	}
	return size;
}

void bs_code_page(struct bs_coder *c, u32 *cpu, struct bs_page *page)
{
	struct bs_models *m = &c->models;
	size_t end = encodes(c) ? page->words : ARRAY_SIZE(page->data), at = 0;
	u32 tag = 0, time = 0;

	*cpu = code_number(c, &m->plain, *cpu);
	page->records_before = code_number(c, &m->plain, page->records_before);
	for (;;) {
		u32 *record = page->data + at,
		    first = at < end ? *record : TAG_END;
		unsigned int class;
		size_t size;

		tag = code_tree(c, m->tags[tag], BS_TAG_BITS, first & 7);
		size = code_body(c, tag, record, end - at);
		if (!size)
			break;
		class = tag <= BS_TAG_EXIT_WIDE ? 0 :
			tag <= BS_TAG_CALL	? 1 :
						  2;
		time += code_guessed(
			c, &m->time[class], &m->slots[m->slot_now].time[class],
			((first >> BS_TAG_BITS) - time) & TIME_MASK);
		if (c->overrun)
			break;
		*record = time << BS_TAG_BITS | tag;
		at += size;
	}
	page->words = at;
}
