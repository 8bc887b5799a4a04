// SPDX-License-Identifier: MIT
#include <tools/lib/jobs.h>
#include <tools/bootscope/input/pages.h>
#include <tools/bootscope/input/swap.h>
#include <tools/lib/array.h>

#define BATCH_PAGES 16

/* In the spool, the block's bytes follow. */
struct stored {
	u32 size, cpu;
};

struct batch {
	struct job job;
	const struct page_store *store;
	size_t count;
	struct stored blocks[BATCH_PAGES];
	ARRAY(u8) bytes;
	ARRAY(struct bs_page) pages;
};

struct page_reader {
	struct spool *spool;
	u64 offset, end;
	unsigned int cpu;
	size_t nr_batches, current, taken;
	struct batch batches[];
};

void store_page(struct page_store *store, const u8 *bytes, size_t size)
{
	static struct bs_page page;
	/* Only its CPU is wanted now, and its first bytes hold that. */
	u32 cpu = store->version->read_page(bytes, min(size, 12UL), &page);
	struct stored block = { size, cpu };

	if (cpu >= BS_MAX_CPUS) {
		store->has_impossible_cpu = true;
		return;
	}
	store->spool = store->spool ?: new_spool();
	if (!store->cpus[cpu].end)
		store->cpus[cpu].start = spool_size(store->spool);
	spool_append(store->spool, &block, sizeof(block));
	spool_append(store->spool, bytes, size);
	store->cpus[cpu].end = spool_size(store->spool);
}

/* Every page begins with a context record. */
static bool is_swapped(const struct bs_page *page)
{
	return page->words > 1 &&
	       __builtin_bswap32(page->data[1]) ==
		       BS_LONG_HEADER(BS_LONG_CONTEXT,
				      sizeof(struct bs_context_record) / 4);
}

static void decode_batch(struct job *job)
{
	struct batch *batch = container_of(job, struct batch, job);
	const struct page_store *store = batch->store;
	const u8 *bytes = batch->bytes.at;

	for (size_t i = 0; i < batch->count; bytes += batch->blocks[i++].size) {
		struct bs_page *page = &batch->pages.at[i];

		store->version->read_page(bytes, batch->blocks[i].size, page);
		if (is_swapped(page)) {
			swap_words(page->data, page->words * sizeof(u32));
			mend_text(page, listed_format, store->formats);
		}
		if (store->stays.count)
			place_page(&store->stays, page);
		if (store->pauses.count)
			remove_pauses(&store->pauses, page);
	}
}

static void refill(struct page_reader *reader, struct batch *batch)
{
	batch->count = batch->bytes.count = 0;
	while (batch->count < BATCH_PAGES && reader->offset < reader->end) {
		struct stored *block = &batch->blocks[batch->count];
		size_t at = batch->bytes.count;

		spool_read(reader->spool, reader->offset, block,
			   sizeof(*block));
		reader->offset += sizeof(*block) + block->size;
		if (block->cpu != reader->cpu)
			continue;
		RESIZE(batch->bytes, at + block->size);
		spool_read(reader->spool, reader->offset - block->size,
			   batch->bytes.at + at, block->size);
		batch->count++;
	}
	if (!batch->count)
		return;
	RESIZE(batch->pages, batch->count);
	batch->job.run = decode_batch;
	start_job(&batch->job);
}

struct page_reader *open_pages(const struct page_store *store, unsigned int cpu)
{
	size_t nr_cpus = 0, nr_batches;
	struct page_reader *reader;

	/* All the CPUs are read side by side, and share the queue. */
	for (size_t i = 0; i < BS_MAX_CPUS; i++)
		nr_cpus += !!store->cpus[i].end;
	nr_batches = max(jobs_to_queue() / (nr_cpus ?: 1), 2UL);
	reader = calloc(1, sizeof(*reader) + nr_batches * sizeof(struct batch));
	*reader = (struct page_reader){ store->spool, store->cpus[cpu].start,
					store->cpus[cpu].end, cpu, nr_batches };
	for (size_t i = 0; i < nr_batches; i++) {
		reader->batches[i].store = store;
		refill(reader, &reader->batches[i]);
	}
	return reader;
}

const struct bs_page *next_page(struct page_reader *reader)
{
	struct batch *batch = &reader->batches[reader->current];

	if (batch->count && reader->taken == batch->count) {
		refill(reader, batch);
		reader->current = (reader->current + 1) % reader->nr_batches;
		reader->taken = 0;
		batch = &reader->batches[reader->current];
	}
	if (!reader->taken)
		await_job(&batch->job);
	return batch->count ? &batch->pages.at[reader->taken++] : NULL;
}

void close_pages(struct page_reader *reader)
{
	for (size_t i = 0; i < reader->nr_batches; i++) {
		await_job(&reader->batches[i].job);
		free(reader->batches[i].bytes.at);
		free(reader->batches[i].pages.at);
	}
	free(reader);
}
