// SPDX-License-Identifier: MIT
#include <tools/bootscope/input/versions.h>

static void read_items(const u8 *bytes, size_t size, item_taker *take,
		       void *arg)
{
	struct bs_item item = { 0 };
	char text[BS_ITEM_TEXT];
	struct bs_coder coder;

	bs_start_decoding(&coder, bytes, size);
	while (bs_decode_item(&coder, &item, text) && take(arg, &item))
		item = (struct bs_item){ 0 };
}

static u32 read_page(const u8 *bytes, size_t size, struct bs_page *page)
{
	struct bs_coder coder;
	u32 cpu = 0;

	bs_start_decoding(&coder, bytes, size);
	bs_code_page(&coder, &cpu, page);
	return cpu;
}

const struct version *find_version(char mark)
{
	static const struct version packed = { BS_PACKED_VERSION, read_items,
					       read_page };
	static const struct version *const versions[] = { &packed, &version_1,
							  &version_raw };

	for (size_t i = 0; i < ARRAY_SIZE(versions); i++)
		if (versions[i]->mark == mark)
			return versions[i];
	return NULL;
}
