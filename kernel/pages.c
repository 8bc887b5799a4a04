// SPDX-License-Identifier: MIT
/* The page allocator: free extents, listed in themselves by address. */
#include <boot/boot_info.h>
#include <bootscope/trace.h>
#include <kernel/fs/fs.h>
#include <kernel/mm.h>

struct extent {
	struct extent *next;
	size_t size;
};

static struct extent *extents;
static size_t free_bytes;
static struct spinlock lock;

static __always_inline void take(struct extent **link, char *pages, size_t size)
{
	struct extent *extent = *link, *rest = (struct extent *)(pages + size);
	size_t left = (char *)extent + extent->size - (char *)rest;

	if (left) {
		*rest = (struct extent){ extent->next, left };
		extent->next = rest;
	}
	extent->size = pages - (char *)extent;
	if (!extent->size)
		*link = extent->next;
	free_bytes -= size;
}

void *alloc_pages_below(size_t bytes, size_t align, unsigned long limit)
{
	unsigned long flags = lock_irqsave(&lock), pages = 0;
	size_t size = ALIGN(bytes, PAGE_SIZE);
	struct extent **link = NULL;

	/* From the top down, away from what loaders and firmware use. */
	for (struct extent **at = &extents; *at && size; at = &(*at)->next) {
		unsigned long start = (unsigned long)*at;
		unsigned long end = min(start + (*at)->size, limit);

		if (end >= size && ALIGN_DOWN(end - size, align) >= start) {
			link = at;
			pages = ALIGN_DOWN(end - size, align);
		}
	}
	if (link)
		take(link, (char *)pages, size);
	unlock_irqrestore(&lock, flags);
	return (void *)pages;
}

void *alloc_pages(size_t bytes)
{
	return alloc_pages_below(bytes, PAGE_SIZE, ~0UL);
}

static __always_inline void merge_with_next(struct extent *extent)
{
	if ((char *)extent + extent->size == (char *)extent->next) {
		extent->size += extent->next->size;
		extent->next = extent->next->next;
	}
}

void free_pages(void *pages, size_t bytes)
{
	unsigned long flags = lock_irqsave(&lock);
	struct extent *freed = pages, *before = NULL, **link = &extents;

	for (; *link && *link < freed; link = &before->next)
		before = *link;
	*freed = (struct extent){ *link, ALIGN(bytes, PAGE_SIZE) };
	*link = freed;
	free_bytes += freed->size;
	merge_with_next(freed);
	if (before)
		merge_with_next(before);
	unlock_irqrestore(&lock, flags);
}

size_t free_memory(void)
{
	return READ_ONCE(free_bytes);
}

size_t release_memory(u64 start, u64 end)
{
	/* Page 0 would read as NULL. */
	start = ALIGN(max(start, 1ULL), PAGE_SIZE);
	end = ALIGN_DOWN(min(end, (u64)UINTPTR_MAX), PAGE_SIZE);
	if (start >= end)
		return 0;
	pr_debug("%#llx to %#llx is free\n", start, end);
	free_pages((void *)(uintptr_t)start, end - start);
	return end - start;
}

/* Leaves out the reservations from @next on. */
static void __init release_unreserved(u64 start, u64 end, unsigned int next)
{
	for (; next < boot_info.reserved.count; next++) {
		const struct range *hole = &boot_info.reserved.ranges[next];

		if (hole->start >= end || hole->end <= start)
			continue;
		if (hole->start > start)
			release_unreserved(start, hole->start, next + 1);
		start = hole->end;
	}
	release_memory(start, end);
}

void __init mm_init(void)
{
	for (unsigned int i = 0; i < boot_info.memory.count; i++)
		release_unreserved(boot_info.memory.ranges[i].start,
				   boot_info.memory.ranges[i].end, 0);
}

void free_init_memory(void)
{
	bs_forget_code(init_start, init_end);
	memset(init_start, FREED_CODE, init_end - init_start);
	pr_info("Freeing unused kernel memory: %zuK\n",
		release_memory((uintptr_t)init_start, (uintptr_t)init_end) /
			KiB);
}

static void show_meminfo(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "MemFree:        %8zu kB\n", free_memory() / KiB);
	bs_printf(out, "MemAvailable:   %8zu kB\n",
		  (free_memory() + kmalloc_spare()) / KiB);
}
DEFINE_FILE(meminfo, "/proc", .show = show_meminfo);
