// SPDX-License-Identifier: MIT
/* Writes down where everything is, for whoever gets only a copy of memory. */
#include <trace/core/state.h>

#define FIELD_PLACE(name, type, member)                      \
	[BS_FIELD_##name] = { offsetof(struct type, member), \
			      sizeof(((struct type *)0)->member) },

extern const u32 bs_build_id_start[], bs_build_id_end[];

/* The note has three words and "GNU" before the identifier's own bytes. */
void bs_read_build_id(char text[BS_BUILD_ID_SIZE])
{
	const u8 *byte = (const u8 *)bs_build_id_start + 16;

	bs_copy_text(text, BS_BUILD_ID_SIZE, NULL);
	for (size_t i = 0; i < 40 && byte + i / 2 < (const u8 *)bs_build_id_end;
	     i++)
		text[i] =
			"0123456789abcdef"[byte[i / 2] >> (i % 2 ? 0 : 4) & 15];
}

void bs_describe_memory(void)
{
	static const struct bs_field_place fields[BS_NR_FIELDS] = { BS_FIELDS(
		FIELD_PLACE) };
	struct bs_anchor *anchor = &bs_state.anchor;

	bs_copy_text(anchor->magic, sizeof(anchor->magic), BS_ANCHOR_MAGIC);
	anchor->version = BS_ANCHOR_VERSION;
	anchor->stage_size = sizeof(struct bs_stage);
	anchor->step_size = sizeof(struct bs_step);
	anchor->places[BS_AT_ANCHOR] = (unsigned long)anchor;
	anchor->places[BS_AT_STATE] = (unsigned long)&bs_state;
	anchor->places[BS_AT_IMAGE] = (unsigned long)bs_image_start;
	anchor->places[BS_AT_SYMBOLS] = (unsigned long)bs_symbols;
	anchor->places[BS_AT_NR_SYMBOLS] = (unsigned long)&bs_nr_symbols;
	anchor->places[BS_AT_NAMES] = (unsigned long)bs_names;
	anchor->places[BS_AT_TYPES] = (unsigned long)bs_types;
	if (BS_HAS_DESCRIPTORS) {
		anchor->places[BS_AT_DESCRIPTORS] =
			(unsigned long)bs_descriptors_start;
		anchor->places[BS_AT_DESCRIPTORS_END] =
			(unsigned long)bs_descriptors_end;
	}
	/* The firmware's memcpy() may be traced. */
	for (size_t i = 0; i < BS_NR_FIELDS; i++)
		WRITE_ONCE(anchor->fields[i], fields[i]);
	bs_read_build_id(bs_state.build_id);
	anchor->sum = bs_sum(anchor, &anchor->sum);
}
