/* SPDX-License-Identifier: MIT */
/* A dump's pages, which stay as the log had them until a walk comes near. */
#ifndef BOOTSCOPE_INPUT_PAGES_H
#define BOOTSCOPE_INPUT_PAGES_H

#include <tools/bootscope/input/modules.h>
#include <tools/bootscope/input/pauses.h>
#include <tools/bootscope/input/versions.h>
#include <tools/lib/spool.h>

/* Noise comes to about twice its size. A longer block is read this far. */
#define MAX_PAGE_BLOCK (8UL * BS_PAGE_SIZE)

struct page_store {
	const struct version *version;
	struct spool *spool;
	struct {
		u64 start, end; /* other CPUs' pages may lie between */
	} cpus[BS_MAX_CPUS];
	struct pauses pauses;
	struct stays stays;
	void *formats; /* of its messages: see swap.h */
	bool has_impossible_cpu;
};

void store_page(struct page_store *store, const u8 *bytes, size_t size);

/* One CPU's pages in turn. The other cores decode those that are to come. */
struct page_reader;

struct page_reader *open_pages(const struct page_store *store,
			       unsigned int cpu);
/* NULL at the end. A page lasts until the next call. */
const struct bs_page *next_page(struct page_reader *reader);
void close_pages(struct page_reader *reader);

#endif
