// SPDX-License-Identifier: MIT
/* The raw dump's blocks. */
#include <tools/bootscope/input/versions.h>

struct bytes {
	const u8 *at, *end;
};

static bool read_number(struct bytes *in, u64 *number)
{
	*number = 0;
	for (unsigned int shift = 0; shift < 64 && in->at < in->end;
	     shift += 7) {
		*number |= (u64)(*in->at & 127) << shift;
		if (*in->at++ < 128)
			return true;
	}
	return false;
}

static bool read_item(struct bytes *in, struct bs_item *item)
{
	u64 kind, nr_numbers, nr_strings;

	if (!read_number(in, &kind) || !kind || kind > UINT8_MAX ||
	    !read_number(in, &nr_numbers) || nr_numbers > BS_ITEM_NUMBERS ||
	    !read_number(in, &nr_strings) || nr_strings > BS_ITEM_STRINGS)
		return false;
	*item = (struct bs_item){ kind, nr_numbers, nr_strings };
	for (u32 i = 0; i < nr_numbers; i++)
		if (!read_number(in, &item->numbers[i]))
			return false;
	for (u32 i = 0; i < nr_strings; i++) {
		const u8 *end = memchr(in->at, 0, in->end - in->at);

		if (!end)
			return false;
		item->strings[i] = (const char *)in->at;
		in->at = end + 1;
	}
	return true;
}

static void read_items(const u8 *bytes, size_t size, item_taker *take,
		       void *arg)
{
	struct bytes in = { bytes, bytes + size };
	struct bs_item item;

	while (read_item(&in, &item) && take(arg, &item))
		;
}

static u32 read_page(const u8 *bytes, size_t size, struct bs_page *page)
{
	struct bytes in = { bytes, bytes + size };
	u64 cpu = 0;

	page->words = page->records_before = 0;
	if (read_number(&in, &cpu) && read_number(&in, &page->records_before))
		page->words = min((size_t)(in.end - in.at) / 4,
				  ARRAY_SIZE(page->data));
	memcpy(page->data, in.at, page->words * sizeof(u32));
	return min(cpu, (u64)UINT32_MAX);
}

const struct version version_raw = { BS_RAW_VERSION, read_items, read_page };
