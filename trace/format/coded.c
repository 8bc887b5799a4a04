// SPDX-License-Identifier: MIT
/* The packed dump's blocks: each goes through the coder afresh. */
#include <trace/format/lines.h>

static void put_byte(struct bs_coder *coder, u8 byte)
{
	bs_put_byte(&container_of(coder, struct bs_coded_lines, coder)->lines,
		    byte);
}

static void encode(struct bs_lines *lines, const struct bs_values *values)
{
	struct bs_coder *coder =
		&container_of(lines, struct bs_coded_lines, lines)->coder;

	if (!lines->nr_items)
		bs_start_encoding(coder);
	bs_encode_item(coder, values);
	if (values->kind == BS_ITEM_END)
		bs_finish_encoding(coder);
}

void bs_start_coded(struct bs_coded_lines *coded, struct bs_out *out,
		    void (*find_text)(const u32 *, size_t, bool *))
{
	bs_start_lines(&coded->lines, out, BS_PACKED_VERSION, encode);
	coded->coder.put = put_byte;
	coded->coder.find_text = find_text;
}

void bs_put_coded_page(struct bs_coded_lines *coded, u32 cpu,
		       struct bs_page *page)
{
	bs_end_items(&coded->lines);
	bs_begin_block(&coded->lines, BS_BLOCK_PAGE);
	bs_start_encoding(&coded->coder);
	bs_code_page(&coded->coder, &cpu, page);
	bs_finish_encoding(&coded->coder);
	bs_end_block(&coded->lines);
}
