// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tools/bootscope/input/fetch.h>
#include <tools/lib/jobs.h>
#include <tools/bootscope/input/line.h>
#include <tools/bootscope/input/swap.h>
#include <tools/bootscope/input/versions.h>
#include <trace/format/lines.h>

/* Every machine's RAM, and each bank of it, begins at a multiple of this. */
#define BANK_ALIGNMENT (256ULL << 20)
#define BATCH_PAGES 64

struct ring {
	struct bs_left_ring left;
	int ram;
	u64 offset; /* of its pages in that file */
	bool is_swapped;
	const void *formats;
};

struct batch {
	struct job job;
	const struct ring *ring;
	u32 seq, count;
	struct bs_coder coder;
	ARRAY(u8) bytes;
	size_t used, ends[BATCH_PAGES];
};

/* False if the guest has put another in its place. */
static bool read_page(const struct ring *ring, u32 seq, struct bs_page *page)
{
	const struct bs_left_ring *left = &ring->left;
	off_t at = (off_t)(ring->offset +
			   (u64)(seq % left->nr_pages) * left->page_size);

	/* A page gets its new number before anything else changes. */
	if (pread(ring->ram, page, left->page_size, at) != left->page_size ||
	    pread(ring->ram, &page->seq, sizeof(page->seq), at) < 0)
		return false;
	if (ring->is_swapped)
		swap_words(page, left->page_size);
	if (seq + 1 == left->end_seq && left->end_words)
		page->words = left->end_words;
	return page->seq == seq && page->words <= ARRAY_SIZE(page->data) &&
	       offsetof(struct bs_page, data[page->words]) <= left->page_size;
}

static bool find_ring(struct ring *ring)
{
	const struct bs_left_ring *left = &ring->left;
	struct bs_page page = { 0 };
	struct stat status;

	if (!left->nr_pages || left->page_size > sizeof(page) ||
	    left->end_seq - left->seq > left->nr_pages ||
	    fstat(ring->ram, &status))
		return false;
	for (ring->offset = left->address % BANK_ALIGNMENT;
	     ring->offset < (u64)status.st_size; ring->offset += BANK_ALIGNMENT)
		if (read_page(ring, left->end_seq - 1, &page) &&
		    bs_page_mark(&page) == left->last_mark)
			return true;
	return false;
}

static void put_byte(struct bs_coder *coder, u8 byte)
{
	struct batch *batch = container_of(coder, struct batch, coder);

	if (batch->used == batch->bytes.count)
		RESIZE(batch->bytes, batch->used + BS_PAGE_SIZE);
	batch->bytes.at[batch->used++] = byte;
}

/* The page is in this machine's byte order by now, so a wrong guess only costs bits. */
static void guess_text(const u32 *payload, size_t words, bool *is_text)
{
	for (size_t i = 1; i < words; i++) {
		const u8 *bytes = (const u8 *)&payload[i];

		is_text[i] = isprint(bytes[0]) && isprint(bytes[1]);
	}
}

static void encode_batch(struct job *job)
{
	struct batch *batch = container_of(job, struct batch, job);
	u32 cpu = batch->ring->left.cpu;
	struct bs_page page;

	batch->coder.put = put_byte;
	batch->coder.find_text = guess_text;
	batch->used = 0;
	for (u32 i = 0; i < batch->count; batch->ends[i++] = batch->used) {
		if (!read_page(batch->ring, batch->seq + i, &page))
			continue;
		if (batch->ring->is_swapped) {
			mend_u64(&page.records_before);
			mend_text(&page, listed_format, batch->ring->formats);
		}
		bs_start_encoding(&batch->coder);
		bs_code_page(&batch->coder, &cpu, &page);
		bs_finish_encoding(&batch->coder);
	}
}

static void put_batch(struct bs_lines *lines, const struct batch *batch)
{
	for (size_t i = 0, at = 0; i < batch->count; i++) {
		if (at == batch->ends[i])
			continue;
		bs_begin_block(lines, BS_BLOCK_PAGE);
		while (at < batch->ends[i])
			bs_put_byte(lines, batch->bytes.at[at++]);
		bs_end_block(lines);
	}
}

static void put_pages(struct bs_lines *lines, const struct ring *ring)
{
	size_t nr_batches = jobs_to_queue(), under_way = 0;
	struct batch *batches = calloc(nr_batches, sizeof(*batches));
	u32 seq = ring->left.seq;

	for (size_t turn = 0; seq != ring->left.end_seq || under_way; turn++) {
		struct batch *batch = &batches[turn % nr_batches];

		await_job(&batch->job);
		put_batch(lines, batch);
		under_way -= !!batch->count;
		batch->ring = ring;
		batch->seq = seq;
		batch->count = min(ring->left.end_seq - seq, (u32)BATCH_PAGES);
		if (!batch->count)
			continue;
		seq += batch->count;
		under_way++;
		batch->job.run = encode_batch;
		start_job(&batch->job);
	}
	for (size_t i = 0; i < nr_batches; i++)
		free(batches[i].bytes.at);
	free(batches);
}

static void fetch_ring(struct bs_lines *lines, const struct line *line,
		       const struct fetcher *fetcher)
{
	struct ring ring = { .ram = fetcher->ram, .formats = fetcher->formats };

	memcpy(&ring.left, line->bytes, min(line->size, sizeof(ring.left)));
	ring.is_swapped = ring.left.page_size > BS_PAGE_SIZE;
	if (ring.is_swapped) {
		swap_words(&ring.left, sizeof(ring.left));
		mend_u64(&ring.left.address);
	}
	if (find_ring(&ring))
		put_pages(lines, &ring);
	else
		warnx("CPU %u's ring is not where the guest said; try --serial",
		      ring.left.cpu);
}

static bool take_format(void *formats, struct bs_item *item)
{
	if (item->kind == BS_ITEM_SITE)
		add_format(formats, item);
	return true;
}

/* A dump describes its messages before it comes to its rings. */
static void note_formats(struct fetcher *fetcher, const struct line *line)
{
	const struct version *version = find_version(line->version);
	size_t at = line->flags & BS_LINE_FIRST ? 0 : fetcher->items.count;

	if (!version || line->kind != BS_BLOCK_ITEMS || !line->size)
		return;
	RESIZE(fetcher->items, at + line->size);
	memcpy(fetcher->items.at + at, line->bytes, line->size);
	if (line->flags & BS_LINE_LAST)
		version->read_items(fetcher->items.at, fetcher->items.count,
				    take_format, &fetcher->formats);
}

void log_line(struct fetcher *fetcher, const char *text, size_t size)
{
	const char *start = memmem(text, size, BS_PACKED_MARKER, MARKER_SIZE);
	const char *body = start ? start + MARKER_SIZE : text + size;
	struct bs_lines lines;
	struct line line;

	if (!parse_line(body, count_digits(body, text + size - body), &line) ||
	    line.size > BS_LINE_BYTES) {
		fwrite(text, 1, size, fetcher->log);
		return;
	}
	if (!line.number) {
		free_formats(fetcher->formats);
		fetcher->formats = NULL;
		fetcher->added = 0;
	}
	if (!fetcher->added && line.kind != BS_BLOCK_LEFT_RING) {
		note_formats(fetcher, &line);
		fwrite(text, 1, size, fetcher->log);
		return;
	}

	/* Another CPU may have begun a line of its own. */
	fwrite(text, 1, body - MARKER_SIZE - text, fetcher->log);
	bs_start_lines(&lines, file_out(fetcher->log), line.version, NULL);
	lines.number = line.number + fetcher->added;
	if (line.kind == BS_BLOCK_LEFT_RING) {
		fetch_ring(&lines, &line, fetcher);
	} else {
		lines.flags = line.flags;
		memcpy(lines.bytes, line.bytes, lines.size = line.size);
		bs_write_line(&lines);
	}
	fetcher->added = lines.number - (line.number + 1);
}
