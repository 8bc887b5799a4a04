/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_MM_H
#define KERNEL_MM_H

#include <kernel/kernel.h>

void mm_init(void);
void free_init_memory(void);

/* Contiguous, page-aligned and not cleared; NULL if there is no room. */
void *alloc_pages(size_t bytes);
void free_pages(void *pages, size_t bytes);
/* Gives the allocator the whole pages in a range that it did not own. */
size_t release_memory(u64 start, u64 end);
size_t free_memory(void);

#endif
