// SPDX-License-Identifier: MIT
/* A module's memory, and what of it the trace needs afterwards. */
#include <asm/module.h>
#include <kernel/mm.h>
#include <kernel/module/module.h>

/* What a 32-bit offset reaches from anywhere in the kernel, and from address 0. */
#define REACH (2 * (u64)GiB - 64 * MiB)

static struct stay *stays; /* the newest first */

#define for_each_stay(stay) \
	for (struct stay *stay = stays; stay; stay = stay->next)
#define traced_module(stay) ((struct bs_module *)(stay)->trace)

static __always_inline bool overlaps(const struct stay *stay, const u8 *memory,
				     size_t size)
{
	return stay->memory < memory + size &&
	       memory < stay->memory + stay->size;
}

/* For @copy's module, or for a copy if that is NULL. */
static u8 *alloc_in_reach(size_t size, const struct module_copy *copy)
{
	unsigned long limit = min((uintptr_t)bs_image_start + REACH,
				  (u64)UINTPTR_MAX);

	for (;;) {
		u8 *memory = alloc_pages_below(size, PAGE_SIZE, limit);
		const struct stay *in_the_way = NULL;

		if (!memory)
			return NULL;
		/* A dump has the symbols at the copies' addresses, so no stay's may be one. */
		for_each_stay(stay)
			if (overlaps(stay, memory, size) &&
			    stay->copy != copy &&
			    (!copy ||
			     bs_module_keeps_addresses(traced_module(stay))))
				in_the_way = stay;
		if (!in_the_way && memory > (const u8 *)bs_image_start)
			return memset(memory, 0, size);
		free_pages(memory, size);
		if (!in_the_way)
			return NULL;
		limit = (uintptr_t)in_the_way->memory;
	}
}

static void put_copy(struct module_copy *copy)
{
	if (!copy || --copy->users)
		return;
	if (copy->memory)
		free_pages(copy->memory, copy->size);
	kfree(copy);
}

static struct module_copy *get_copy(const struct module_file *file,
				    bool *is_new)
{
	u32 sum = bs_sum(file->bytes, file->bytes + ALIGN_DOWN(file->size, 4));
	struct module_copy *copy = NULL;

	for_each_stay(stay)
		if (stay->copy->file_sum == sum &&
		    bs_span_is(bs_span(file->name), stay->copy->name))
			copy = stay->copy;
	*is_new = !copy;
	if (!copy && (copy = kzalloc(sizeof(*copy), GFP_KERNEL))) {
		bs_copy_text(copy->name, sizeof(copy->name), file->name);
		copy->file_sum = sum;
		copy->size = file->stored_size;
		copy->memory = alloc_in_reach(copy->size, NULL);
	}
	if (copy)
		copy->users++;
	return copy;
}

static void forget_stays(void)
{
	for (struct stay **link = &stays, *stay; (stay = *link);) {
		if (stay->is_over && bs_forget_module(traced_module(stay))) {
			*link = stay->next;
			put_copy(stay->copy);
			kfree(stay);
		} else {
			link = &stay->next;
		}
	}
}

/* The last stay at these addresses goes on if it was this one's twin. */
static struct stay *take_stay(struct module_copy *copy, u8 *memory, size_t size)
{
	struct stay **link = &stays, *stay;

	while (*link && !overlaps(*link, memory, size))
		link = &(*link)->next;
	stay = *link;
	if (stay && stay->copy == copy && stay->memory == memory) {
		*link = stay->next;
		put_copy(copy);
	} else if (!(stay = kzalloc(sizeof(*stay), GFP_KERNEL))) {
		return NULL;
	}
	stay->copy = copy;
	stay->memory = memory;
	stay->size = size;
	stay->next = stays;
	return stays = stay;
}

static int place(const struct module_file *file, struct placement *placement,
		 u8 *memory, struct bs_error *error)
{
	placement->memory = memory;
	placement->address = (uintptr_t)memory;
	return module_place(file, placement, error);
}

struct stay *load_stay(const struct module_file *file,
		       struct placement *placement, struct bs_error *error)
{
	struct module_copy *copy;
	struct stay *stay = NULL;
	u8 *memory = NULL;
	bool is_new;

	forget_stays();
	bs_set_error(
		error,
		"there is no room for its %zu bytes within 2 GiB of the kernel",
		file->whole_size);
	copy = get_copy(file, &is_new);
	if (copy && copy->memory)
		memory = alloc_in_reach(file->whole_size, copy);
	if (memory) {
		placement->messages_address = (uintptr_t)copy->memory;
		placement->toc = MODULE_TOC;
		if (!place(file, placement, memory, error) &&
		    !(is_new && place(file, placement, copy->memory, error)))
			stay = take_stay(copy, memory, file->whole_size);
	}
	if (!stay) {
		if (memory)
			free_pages(memory, file->whole_size);
		put_copy(copy);
		return NULL;
	}

	/* Each CPU refetches as the tracer lets it go on. */
	publish_code((uintptr_t)memory, file->stored_size);
	stay->is_over = false;
	bs_add_module(
		traced_module(stay), copy->name,
		((const struct module_head *)(memory + file->head))->tables,
		((const struct module_head *)(copy->memory + file->head))
			->tables);
	bs_filter_module(traced_module(stay));
	return stay;
}

void end_stay(struct stay *stay)
{
	bs_remove_module(traced_module(stay));
	bs_filter_module(traced_module(stay));
	stay->is_over = true;
	memset(stay->memory, FREED_CODE, stay->size);
	free_pages(stay->memory, stay->size);
	forget_stays();
}
