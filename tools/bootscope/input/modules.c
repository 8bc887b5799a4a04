// SPDX-License-Identifier: MIT
#include <tools/bootscope/input/modules.h>
#include <tools/lib/array.h>
#include <trace/format/symbols.h>

static int by_birth(const void *left, const void *right)
{
	const struct stay *a = left, *b = right;

	return ORDER(a->born, b->born) ?: ORDER(a->base, b->base);
}

void sort_stays(struct stays *stays, u32 program_base)
{
	size_t kept = 0;

	SORT(*stays, by_birth);
	stays->program_base = program_base;
	stays->lowest = ~0U;
	EACH(stay, *stays) {
		stays->lowest = min(stays->lowest,
				    (u32)stay->base - program_base);
		if (kept && !by_birth(stay, &stays->at[kept - 1]))
			free(stay->name);
		else
			stays->at[kept++] = *stay;
	}
	stays->count = kept;
}

u32 place_address(const struct stays *stays, u32 recorded, u64 time)
{
	if (recorded - stays->program_base < stays->lowest)
		return recorded;
	for (size_t i = stays->count; i--;) {
		const struct stay *stay = &stays->at[i];
		u32 offset = recorded - stay->base;

		if (offset < stay->size && time >= stay->born &&
		    (!stay->died || time < stay->died || time == BS_NOW))
			return stays->program_base + stay->copy + offset;
	}
	return recorded;
}

void place_page(const struct stays *stays, struct bs_page *page)
{
	u32 *record = page->data, *end = record + page->words;
	u64 base = 0;

	for (size_t size; (size = bs_record_size(record, end));
	     record += size) {
		u32 tag = *record & BS_TAG_MASK, type = record[1] & 0xff;
		size_t first = 1,
		       last = tag == BS_TAG_ENTRY || tag == BS_TAG_CALL ? size :
									  0;

		if (tag == BS_TAG_LONG) {
			first = BS_LONG_HEADER_WORDS;
			last = type == BS_LONG_STACK ?
				       size :
				       first + (type == BS_LONG_ENTRY ||
						type == BS_LONG_EXIT);
			if (type == BS_LONG_CONTEXT && size >= first + 2)
				base = bs_get64(record + first);
		}
		for (size_t i = first; i < last; i++)
			record[i] =
				place_address(stays, record[i],
					      bs_record_time(base, *record));
	}
}
