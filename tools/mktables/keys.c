// SPDX-License-Identifier: MIT
/* The jumps that each key switches, and the split table of pr_debug() sites. */
#include <tools/mktables/mktables.h>

enum { JUMP_KEY, JUMP_NOP, JUMP_TARGET, JUMP_WORDS };

/* Notes of either kind begin with their key's address. */
static int by_key(const void *left, const void *right)
{
	const u64 *a = left, *b = right;

	if (a[0] != b[0])
		return a[0] < b[0] ? -1 : 1;
	return (a[1] > b[1]) - (a[1] < b[1]);
}

static u64 *read_notes(const struct image *image, const char *section,
		       size_t words, size_t *count)
{
	u64 *notes = image_section_words(image, section, count);

	if (*count % words)
		errx(1, "the tables disagree: %s does not hold whole entries",
		     section);
	*count /= words;
	qsort(notes, *count, words * sizeof(u64), by_key);
	return notes;
}

void emit_jumps(const struct image *image)
{
	u64 *notes, *note, *end, keys_end;
	size_t count;

	emit_label("bs_jumps");
	if (!image->elf)
		return;
	note = notes = read_notes(image, ".bs_jump_notes", JUMP_WORDS, &count);
	end = notes + count * JUMP_WORDS;
	keys_end = image_symbol(image, "bs_keys_end");

	for (u64 key = image_symbol(image, "bs_keys_start"); key < keys_end;
	     key += 4) {
		if (note == end || note[JUMP_KEY] != key)
			emit_words((u32[]){ 0, 1 }, 2);
		for (; note < end && note[JUMP_KEY] == key;
		     note += JUMP_WORDS) {
			bool last = note + JUMP_WORDS == end ||
				    note[JUMP_WORDS + JUMP_KEY] != key;
			u32 target = note[JUMP_TARGET] - image->base;

			emit_words((u32[]){ note[JUMP_NOP] - image->base,
					    target << 1 | last },
				   2);
		}
	}
	if (note != end)
		errx(1, "the tables disagree: the jump at %#llx has no key",
		     note[JUMP_NOP]);
	free(notes);
}

static const char *string(const struct image *image, u64 address)
{
	if (address - image->base > UINT32_MAX)
		errx(1,
		     "a debug message's text lies below the code: define bs_image_start before both");
	return (const char *)image_bytes(image, address, 1);
}

/* One row, of the site's number and these @fields, wherever they change. */
static size_t emit_runs(const struct image *image, const u64 *notes,
			size_t count, const int *fields, size_t nr_fields)
{
	size_t rows = 0;

	for (size_t site = 0; site < count; site++, notes += BS_NOTE_WORDS) {
		u32 row[1 + BS_NOTE_WORDS] = { site };
		bool changed = !site;

		for (size_t i = 0; i < nr_fields; i++) {
			const u64 *field = notes + fields[i];

			row[1 + i] = *field - image->base;
			changed = changed ||
				  strcmp(string(image, *field),
					 string(image,
						field[-BS_NOTE_WORDS])) != 0;
		}
		if (changed)
			emit_words(row, 1 + nr_fields);
		rows += changed;
	}
	return rows;
}

static u64 *read_debug_notes(const struct image *image, size_t *count)
{
	u64 *notes = read_notes(image, ".bs_debug_notes", BS_NOTE_WORDS, count);
	u64 first = image_symbol(image, "bs_keys_start");
	u64 keys = (image_symbol(image, "bs_debug_keys_end") - first) / 4;

	if (keys != *count)
		errx(1,
		     "the tables disagree: %llu debug sites, but notes for %zu",
		     keys, *count);
	for (size_t i = 0; i < *count; i++)
		if (notes[i * BS_NOTE_WORDS + BS_NOTE_KEY] != first + 4 * i)
			errx(1,
			     "the tables disagree: debug site %zu has no note",
			     i);
	return notes;
}

void emit_debug_sites(const struct image *image)
{
	size_t count = 0;
	u64 *notes = image->elf ? read_debug_notes(image, &count) : NULL;

	emit_label("bs_debug_formats");
	for (size_t i = 0; i < count; i++)
		emit_words(&(u32){ notes[i * BS_NOTE_WORDS + BS_NOTE_FORMAT] -
				   image->base },
			   1);
	emit_label("bs_debug_functions");
	emit_count(
		"bs_nr_debug_functions",
		emit_runs(image, notes, count, (int[]){ BS_NOTE_FUNCTION }, 1));
	emit_label("bs_debug_files");
	emit_count("bs_nr_debug_files",
		   emit_runs(image, notes, count,
			     (int[]){ BS_NOTE_FILE, BS_NOTE_MODULE }, 2));
	free(notes);
}
