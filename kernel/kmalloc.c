// SPDX-License-Identifier: MIT
/* Small objects share a page with others of their size; large ones get their own. */
#include <kernel/mm.h>

#define MIN_SIZE 16UL
#define NR_CLASSES 7
#define MAX_SMALL_SIZE (MIN_SIZE << (NR_CLASSES - 1))

/* Starts the page that an object starts in. */
struct header {
	size_t size;
} __aligned(64);

struct free_object {
	struct free_object *next;
};

static struct free_object *free_lists[NR_CLASSES];
static size_t spare; /* of those pages, what is in no object */
static struct spinlock lock;

static __always_inline unsigned int class_of(size_t size)
{
	unsigned int class = 0;

	while (MIN_SIZE << class < size)
		class ++;
	return class;
}

static __always_inline void push(unsigned int class, void *memory)
{
	struct free_object *object = memory;

	object->next = free_lists[class];
	free_lists[class] = object;
}

static void refill(unsigned int class)
{
	struct header *page = alloc_pages(PAGE_SIZE);

	if (!page)
		return;
	page->size = MIN_SIZE << class;
	spare += PAGE_SIZE;
	for (size_t end = PAGE_SIZE; end >= sizeof(*page) + page->size;
	     end -= page->size)
		push(class, (char *)page + end - page->size);
}

static void *alloc_small(unsigned int class)
{
	unsigned long flags = lock_irqsave(&lock);
	struct free_object *object;

	if (!free_lists[class])
		refill(class);
	object = free_lists[class];
	if (object) {
		free_lists[class] = object->next;
		spare -= MIN_SIZE << class;
	}
	unlock_irqrestore(&lock, flags);
	return object;
}

static void *alloc_large(size_t size)
{
	struct header *header = size < SIZE_MAX / 2 ?
					alloc_pages(sizeof(*header) + size) :
					NULL;

	if (!header)
		return NULL;
	header->size = size;
	return header + 1;
}

void *kmalloc(size_t size, gfp_t flags)
{
	void *object = size > MAX_SMALL_SIZE ? alloc_large(size) :
					       alloc_small(class_of(size));

	if (object && flags & __GFP_ZERO)
		memset(object, 0, size);
	return object;
}

static __always_inline struct header *header_of(const void *object)
{
	return (void *)ALIGN_DOWN((uintptr_t)object, PAGE_SIZE);
}

void kfree(const void *object)
{
	struct header *header = header_of(object);
	unsigned long flags;

	if (!object)
		return;
	if (header->size > MAX_SMALL_SIZE) {
		free_pages(header, sizeof(*header) + header->size);
		return;
	}
	flags = lock_irqsave(&lock);
	push(class_of(header->size), (void *)object);
	spare += header->size;
	unlock_irqrestore(&lock, flags);
}

size_t kmalloc_spare(void)
{
	return spare;
}

void *kmalloc_array(size_t count, size_t size, gfp_t flags)
{
	return __builtin_mul_overflow(count, size, &size) ?
		       NULL :
		       kmalloc(size, flags);
}

void *krealloc(const void *old, size_t size, gfp_t flags)
{
	size_t old_size = old ? header_of(old)->size : 0;
	void *object;

	if (old && size <= old_size)
		return (void *)old;
	object = kmalloc(size, flags);
	if (object && old) {
		memcpy(object, old, old_size);
		kfree(old);
	}
	return object;
}
