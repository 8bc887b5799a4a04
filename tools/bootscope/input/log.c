// SPDX-License-Identifier: MIT
/* Finds a dump's lines in a console log, in whatever state that was saved. */
#include <ctype.h>
#include <sys/ttydefaults.h>
#include <zlib.h>

#include <tools/bootscope/input/log.h>

#define MARKER_SIZE (sizeof(BS_PACKED_MARKER) - 1)
#define FRAME_SIZE 10 /* the version, number, flags and checksum */
#define MAX_BODY 256
#define RECENT 64
#define MAX_REPORTS 10
#define MAX_COPY_CHANGES 100

struct reader {
	struct packed_list *dumps;
	struct packed *packed; /* the latest */
	size_t log_line;
	bool saw_text, saw_marker, in_block;
	char other_version;
	u32 next,
		recent[RECENT]; /* the next line's number; the last ones' checksums */
};

static s8 digit_values[256];

static u32 number(const char *digits, size_t count)
{
	u32 bits = 0;

	while (count--)
		bits = bits << 6 | digit_values[(u8)*digits++];
	return bits;
}

static void add_payload(struct packed *packed, const char *digits, size_t count)
{
	size_t at = packed->bytes.count;

	RESIZE(packed->bytes, at + count * 6 / 8);
	packed->blocks.at[packed->blocks.count - 1].size += count * 6 / 8;
	for (u32 bits = 0, held = 0; count--;) {
		bits = bits << 6 | digit_values[(u8)*digits++];
		held += 6;
		if (held >= 8)
			packed->bytes.at[at++] = bits >> (held -= 8);
	}
}

static void take_line(struct reader *r, const char *body, size_t size)
{
	u32 line = number(body + 1, 4), flags = number(body + 5, 1);
	u32 checksum = number(body + size - 4, 4),
	    kind = flags >> BS_LINE_KIND_SHIFT;
	struct block *block;

	if (line < r->next) {
		/* Two boots can be the same to the byte, so a line 0 is a new one. */
		bool doubled = line + 1 == r->next ||
			       (line && !r->packed->ended &&
				r->next - line < RECENT);

		if (doubled && r->recent[line % RECENT] == checksum)
			return;
	}
	if (!r->packed || line < r->next || r->packed->ended) {
		r->packed = APPEND(*r->dumps);
		r->next = 0;
		r->in_block = false;
	}
	if (line > r->next) {
		r->in_block = false;
		*APPEND(r->packed->gaps) = (struct gap){ r->log_line, r->next,
							 line - r->next };
	}
	r->next = line + 1;
	r->recent[line % RECENT] = checksum;
	r->packed->ended = kind == BS_BLOCK_END;

	if (flags & BS_LINE_FIRST)
		*APPEND(r->packed->blocks) =
			(struct block){ kind, r->packed->bytes.count, 0, line };
	else if (!r->in_block)
		return;
	add_payload(r->packed, body + 6, size - FRAME_SIZE);
	r->in_block = !(flags & BS_LINE_LAST);
	block = &r->packed->blocks.at[r->packed->blocks.count - 1];
	block->next_line = line + 1;
	block->whole = !r->in_block;
}

static void check_body(struct reader *r, const char *body, size_t size)
{
	r->saw_marker |= size >= FRAME_SIZE / 2;
	if (size < FRAME_SIZE || (crc32(0, (const Bytef *)body, size - 4) &
				  0xffffff) != number(body + size - 4, 4))
		return;
	if (*body == BS_PACKED_VERSION)
		take_line(r, body, size);
	else
		r->other_version = *body;
}

/* Less UTF-16's zeros, and a serial line's flow control, which may come anywhere. */
static int next_byte(FILE *file)
{
	int c;

	do
		c = getc_unlocked(file);
	while (!c || c == CSTART || c == CSTOP);
	return c;
}

/* The next character that a terminal would show. */
static int next_visible(FILE *file)
{
	for (;;) {
		int c = next_byte(file);

		if (c == '\033' && (c = next_byte(file)) == '[') {
			while ((c = next_byte(file)) >= ' ' && c < '@')
				;
			if (isalpha(c))
				continue;
		}
		return c;
	}
}

/* Holds only one dump line at a time, however long the log's lines are. */
static void scan(struct reader *r, FILE *file)
{
	static const char text_header[] = "# tracer: ";
	size_t marker = 0, header = 0;
	int c = next_visible(file);

	while (c != EOF) {
		char body[MAX_BODY];
		size_t size = 0;

		r->log_line += c == '\n';
		marker = c == BS_PACKED_MARKER[marker] ?
				 marker + 1 :
				 c == BS_PACKED_MARKER[0];
		header = c == text_header[header] ? header + 1 : 0;
		r->saw_text |= !text_header[header];
		c = next_visible(file);
		if (marker < MARKER_SIZE)
			continue;
		for (; c != EOF && digit_values[c] >= 0 && size < MAX_BODY;
		     c = next_visible(file))
			body[size++] = (char)c;
		check_body(r, body, size);
		marker = 0;
	}
}

static bool ends_items(const struct block *block)
{
	return block->kind != BS_BLOCK_ITEMS || block->has_header;
}

/* What directly follows @block, if that is a whole block of items, or their end. */
static const struct block *successor(const struct packed *packed,
				     const struct block *block)
{
	const struct block *next = block + 1;

	if (next == packed->blocks.at + packed->blocks.count ||
	    next->line != block->next_line)
		return NULL;
	return next->whole || ends_items(next) ? next : NULL;
}

static const struct block *successor_of_copy(const struct packed *packed,
					     const struct block *block)
{
	EACH(copy, packed->blocks)
		if (copy != block && copy->whole && copy->size == block->size &&
		    !memcmp(packed->bytes.at + copy->start,
			    packed->bytes.at + block->start, block->size))
			return successor(packed, copy);
	return NULL;
}

bool has_all_items(const struct packed *packed)
{
	const struct block *block = NULL;
	size_t changes = 0;

	if (packed->ended && !packed->gaps.count)
		return true;
	EACH(first, packed->blocks)
		if (!block && first->whole &&
		    (!first->line || first->has_header))
			block = first;
	/* Follow one copy until it breaks, and then the other. */
	while (block && changes <= MAX_COPY_CHANGES) {
		const struct block *next = successor(packed, block);

		changes += !next;
		block = next ?: successor_of_copy(packed, block);
		if (block && ends_items(block))
			return true;
	}
	return false;
}

void report_damage(const struct packed *packed, const char *name)
{
	size_t shown = 0;

	EACH(gap, packed->gaps)
		if (shown++ < MAX_REPORTS)
			log_warn(
				name,
				"before line %zu: %u of the dump's lines missing or damaged, from its line %u",
				gap->log_line, gap->count, gap->first);
	if (shown > MAX_REPORTS)
		log_warn(name, "and %zu more such gaps", shown - MAX_REPORTS);
	if (!packed->ended)
		log_warn(name,
			 "the dump is cut short: its last line is missing");
}

const char *read_log(FILE *file, bool skip_newer, struct packed_list *dumps)
{
	struct reader r = { .dumps = dumps, .log_line = 1 };

	memset(digit_values, -1, sizeof(digit_values));
	for (s8 i = 0; i < 64; i++)
		digit_values[(u8)BS_BASE64[i]] = i;
	scan(&r, file);

	if (ferror(file))
		return "it cannot be read as a file";
	if (r.other_version && (!dumps->count || !skip_newer))
		return "it has a dump in a newer format than version 1; update bootscope";
	if (dumps->count)
		return NULL;
	if (r.saw_marker)
		return "every line of its dump is damaged; check the baud rate, and that lines are not wrapped";
	if (r.saw_text)
		return "it has a text dump, which is for people; boot with trace_dump=packed";
	return "it has no dump; boot with trace_dump=packed, and capture the console to its end. If it is a memory image, no tracer had started in it";
}
