// SPDX-License-Identifier: MIT
/* Finds a dump's lines in a console log, in whatever state that was saved. */
#include <ctype.h>
#include <sys/ttydefaults.h>

#include <tools/bootscope/input/line.h>
#include <tools/bootscope/input/log.h>
#include <tools/bootscope/input/swap.h>

#define RECENT 64
#define LINE_NUMBERS (1U << 24)
#define MAX_REPORTS 10
#define MAX_COPY_CHANGES 100

struct reader {
	FILE *file;
	const u8 *at, *end; /* in @buffer */
	u8 buffer[65536];
	struct packed_list *dumps;
	struct packed *packed; /* the latest */
	size_t log_line;
	bool saw_text, saw_marker, in_block;
	char other_version;
	u32 next,
		recent[RECENT]; /* the next line's number; the last ones' checksums */
};

static struct block *last_block(const struct packed *packed)
{
	return &packed->blocks.at[packed->blocks.count - 1];
}

static void add_payload(struct packed *packed, const struct line *line)
{
	struct block *block = last_block(packed);

	if (block->kind == BS_BLOCK_PAGE &&
	    block->size + line->size > MAX_PAGE_BLOCK)
		return;
	RESIZE(packed->bytes, block->start + block->size + line->size);
	memcpy(packed->bytes.at + block->start + block->size, line->bytes,
	       line->size);
	block->size += line->size;
}

/* The latest block is over, whole or not. A page moves out of memory. */
static void end_block(struct reader *r)
{
	struct packed *packed = r->packed;
	struct block *block;

	if (!packed || !r->in_block)
		return;
	r->in_block = false;
	block = last_block(packed);
	if (block->kind != BS_BLOCK_PAGE)
		return;
	store_page(&packed->pages, packed->bytes.at + block->start,
		   block->size);
	packed->bytes.count = block->start;
	block->size = 0;
	if (block > packed->blocks.at && block[-1].kind == BS_BLOCK_PAGE)
		packed->blocks.count--;
}

static void take_line(struct reader *r, const struct version *version,
		      const struct line *from)
{
	u32 line = from->number, flags = from->flags, checksum = from->checksum;
	enum bs_block_kind kind = from->kind;
	struct block *block;

	/* A stream can outlast the line numbers. */
	if (version == &version_raw && r->next > LINE_NUMBERS - RECENT &&
	    line < RECENT && !r->packed->ended)
		r->next = 0;
	if (line < r->next) {
		/* Two boots can be the same to the byte, so a line 0 is a new one. */
		bool doubled = line + 1 == r->next ||
			       (line && !r->packed->ended &&
				r->next - line < RECENT);

		if (doubled && r->recent[line % RECENT] == checksum)
			return;
	}
	if (line != r->next || flags & BS_LINE_FIRST)
		end_block(r);
	if (!r->packed || line < r->next || r->packed->ended ||
	    r->packed->version != version) {
		end_block(r);
		r->packed = APPEND(*r->dumps);
		r->packed->version = r->packed->pages.version = version;
		r->next = 0;
	}
	if (line > r->next)
		*APPEND(r->packed->gaps) = (struct gap){ r->log_line, r->next,
							 line - r->next };
	r->next = line + 1;
	r->recent[line % RECENT] = checksum;
	r->packed->ended = kind == BS_BLOCK_END;

	if (flags & BS_LINE_FIRST)
		*APPEND(r->packed->blocks) =
			(struct block){ kind, r->packed->bytes.count, 0, line };
	else if (!r->in_block)
		return;
	add_payload(r->packed, from);
	r->in_block = true;
	block = last_block(r->packed);
	block->next_line = line + 1;
	block->whole = flags & BS_LINE_LAST;
	if (block->whole)
		end_block(r);
}

static void check_body(struct reader *r, const char *body, size_t size)
{
	struct line line;

	r->saw_marker |= size >= FRAME_SIZE / 2;
	if (!parse_line(body, size, &line))
		return;
	if (find_version(line.version))
		take_line(r, find_version(line.version), &line);
	else
		r->other_version = line.version;
}

/* Less UTF-16's zeros, and a serial line's flow control, which may come anywhere. */
static int next_byte(struct reader *r)
{
	int c;

	do {
		if (r->at == r->end) {
			r->at = r->buffer;
			r->end = r->at + fread(r->buffer, 1, sizeof(r->buffer),
					       r->file);
		}
		c = r->at == r->end ? EOF : *r->at++;
	} while (!c || c == CSTART || c == CSTOP);
	return c;
}

/* The next character that a terminal would show. */
static int next_visible(struct reader *r)
{
	for (;;) {
		int c = next_byte(r);

		if (c == '\033' && (c = next_byte(r)) == '[') {
			while ((c = next_byte(r)) >= ' ' && c < '@')
				;
			if (isalpha(c))
				continue;
		}
		return c;
	}
}

/* Takes the digits that come next with nothing among them, as nearly all do. */
static size_t take_digits(struct reader *r, char *to, size_t room)
{
	size_t count = count_digits(r->at, min(room, (size_t)(r->end - r->at)));

	memcpy(to, r->at, count);
	r->at += count;
	return count;
}

/* Holds only one dump line at a time, however long the log's lines are. */
static void scan(struct reader *r)
{
	static const char text_header[] = "# tracer: ";
	size_t marker = 0, header = 0;
	int c = next_visible(r);

	while (c != EOF) {
		char body[MAX_BODY];
		size_t size = 0;

		r->log_line += c == '\n';
		marker = c == BS_PACKED_MARKER[marker] ?
				 marker + 1 :
				 c == BS_PACKED_MARKER[0];
		header = c == text_header[header] ? header + 1 : 0;
		r->saw_text |= !text_header[header];
		c = next_visible(r);
		if (marker < MARKER_SIZE)
			continue;
		for (;
		     c != EOF && count_digits(&(u8){ c }, 1) && size < MAX_BODY;
		     c = next_visible(r)) {
			body[size++] = (char)c;
			size += take_digits(r, body + size, MAX_BODY - size);
		}
		check_body(r, body, size);
		marker = 0;
	}
	end_block(r);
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

void free_packed(struct packed *packed)
{
	free(packed->bytes.at);
	free(packed->blocks.at);
	free(packed->gaps.at);
	free(packed->pages.pauses.at);
	free_formats(packed->pages.formats);
	EACH(stay, packed->pages.stays)
		free(stay->name);
	free(packed->pages.stays.at);
	free_spool(packed->pages.spool);
}

const char *read_log(FILE *file, bool skip_newer, struct packed_list *dumps)
{
	struct reader r = { file, .dumps = dumps, .log_line = 1 };

	scan(&r);

	if (ferror(file))
		return "it cannot be read as a file";
	if (r.other_version && (!dumps->count || !skip_newer))
		return "it has a dump in a newer format than version 2; update bootscope";
	if (dumps->count)
		return NULL;
	if (r.saw_marker)
		return "every line of its dump is damaged; check the baud rate, and that lines are not wrapped";
	if (r.saw_text)
		return "it has a text dump, which is for people; boot with trace_dump=packed";
	return "it has no dump; boot with trace_dump=packed, and capture the console to its end. If it is a memory image, no tracer had started in it";
}
