// SPDX-License-Identifier: MIT
#include <kernel/fs/cpio.h>

#define MAGIC_SIZE 6
#define FIELD_SIZE 8
#define HEADER_SIZE (MAGIC_SIZE + NR_FIELDS * FIELD_SIZE)

#define MAGIC_PLAIN "070701"
#define MAGIC_SUMMED "070702"

enum {
	INODE,
	MODE,
	LINKS = 4,
	FILE_SIZE = 6,
	MAJOR,
	MINOR,
	NAME_SIZE = 11,
	CHECKSUM,
	NR_FIELDS
};

static int not_an_archive(struct bs_span rest, size_t at,
			  struct bs_error *error)
{
	static const char *const compressors[][2] = {
		{ "\x1f\x8b", "gzip" },	       { "BZh", "bzip2" },
		{ "\xfd\x37zXZ", "xz" },       { "\x28\xb5\x2f\xfd", "zstd" },
		{ "\x02\x21\x4c\x18", "lz4" }, { "\x04\x22\x4d\x18", "lz4" },
		{ "\x89LZO", "lzop" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(compressors); i++)
		if (bs_skip_prefix(&rest, compressors[i][0]))
			return bs_fail(
				error,
				"it is compressed with %s at byte %zu; decompress it first",
				compressors[i][1], at);
	if (bs_skip_prefix(&rest, "070707") ||
	    bs_skip_prefix(&rest, "\xc7\x71") ||
	    bs_skip_prefix(&rest, "\x71\xc7"))
		return bs_fail(
			error,
			"it is in an old cpio format; make it with cpio -o -H newc");
	return bs_fail(error, "bad magic at byte %zu: not a newc cpio archive",
		       at);
}

static bool read_fields(const char *header, u64 *fields)
{
	char hex[2 + FIELD_SIZE] = "0x";

	for (size_t i = 0; i < NR_FIELDS; i++) {
		memcpy(hex + 2, header + MAGIC_SIZE + i * FIELD_SIZE,
		       FIELD_SIZE);
		if (!bs_parse_number((struct bs_span){ hex, sizeof(hex) },
				     &fields[i]))
			return false;
	}
	return true;
}

/* A magic that is cut short counts too. */
static bool has_magic(struct bs_span rest, const char *magic)
{
	return !memcmp(rest.text, magic, min(rest.size, (size_t)MAGIC_SIZE));
}

static u32 sum_of(struct bs_span content)
{
	u32 sum = 0;

	for (size_t i = 0; i < content.size; i++)
		sum += (u8)content.text[i];
	return sum;
}

static int read_entry(struct cpio *cpio, struct cpio_entry *entry,
		      struct bs_error *error)
{
	struct bs_span rest = { cpio->data + cpio->at, cpio->size - cpio->at };
	bool summed = has_magic(rest, MAGIC_SUMMED);
	u64 field[NR_FIELDS], start;

	if (!summed && !has_magic(rest, MAGIC_PLAIN))
		return not_an_archive(rest, cpio->at, error);
	if (rest.size < HEADER_SIZE)
		return bs_fail(error,
			       "it is truncated in the header at byte %zu",
			       cpio->at);
	if (!read_fields(rest.text, field) || !field[NAME_SIZE])
		return bs_fail(error, "the header at byte %zu is corrupt",
			       cpio->at);
	if (HEADER_SIZE + field[NAME_SIZE] > rest.size)
		return bs_fail(error, "it is truncated in the name at byte %zu",
			       cpio->at);

	entry->name.text = rest.text + HEADER_SIZE;
	entry->name.size = bs_strnlen(entry->name.text, field[NAME_SIZE]);
	if (entry->name.size == field[NAME_SIZE])
		return bs_fail(error, "the name at byte %zu has no end",
			       cpio->at);
	start = min(ALIGN(HEADER_SIZE + field[NAME_SIZE], 4), (u64)rest.size);
	if (start + field[FILE_SIZE] > rest.size)
		return bs_fail(error, "it is truncated inside \"%.*s\"",
			       BS_SPAN(entry->name));
	entry->content = (struct bs_span){ rest.text + start,
					   field[FILE_SIZE] };
	entry->inode = (struct cpio_inode){ cpio->trailers, field[MAJOR],
					    field[MINOR], field[INODE] };
	entry->mode = field[MODE];
	entry->links = field[LINKS];

	/* GNU cpio sums only regular files, and only the link that has the data. */
	if (summed && (entry->mode & CPIO_TYPE) == CPIO_REGULAR &&
	    entry->content.size && sum_of(entry->content) != field[CHECKSUM])
		return bs_fail(error, "\"%.*s\" fails its checksum",
			       BS_SPAN(entry->name));
	cpio->at += min(ALIGN(start + field[FILE_SIZE], 4), (u64)rest.size);
	return 0;
}

int cpio_next(struct cpio *cpio, struct cpio_entry *entry,
	      struct bs_error *error)
{
	for (;; cpio->trailers++) {
		while (cpio->at < cpio->size && !cpio->data[cpio->at])
			cpio->at++;
		if (cpio->at == cpio->size)
			return 0;
		if (read_entry(cpio, entry, error))
			return -1;
		if (!bs_span_is(entry->name, "TRAILER!!!"))
			return 1;
	}
}
