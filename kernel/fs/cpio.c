// SPDX-License-Identifier: MIT
#include <kernel/fs/cpio.h>

#define MAGIC_SIZE 6
#define FIELD_SIZE 8
#define HEADER_SIZE (MAGIC_SIZE + NR_FIELDS * FIELD_SIZE)

enum { MODE = 1, FILE_SIZE = 6, NAME_SIZE = 11, NR_FIELDS = 13 };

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
	    bs_skip_prefix(&rest, "\xc7\x71"))
		return bs_fail(
			error,
			"it is in an old cpio format; make it with cpio -o -H newc");
	return bs_fail(error, "bad magic at byte %zu: not a newc cpio archive",
		       at);
}

static bool read_field(const char *header, size_t index, u64 *value)
{
	char hex[2 + FIELD_SIZE] = "0x";

	memcpy(hex + 2, header + MAGIC_SIZE + index * FIELD_SIZE, FIELD_SIZE);
	return bs_parse_number((struct bs_span){ hex, sizeof(hex) }, value);
}

static int read_entry(struct cpio *cpio, struct cpio_entry *entry,
		      struct bs_error *error)
{
	struct bs_span rest = { cpio->data + cpio->at, cpio->size - cpio->at },
		       magic = rest;
	u64 mode, name_size, size, start;

	if (!bs_skip_prefix(&magic, "070701") &&
	    !bs_skip_prefix(&magic, "070702") &&
	    (rest.size >= MAGIC_SIZE || !cpio->in_archive))
		return not_an_archive(rest, cpio->at, error);
	if (rest.size < HEADER_SIZE)
		return bs_fail(error,
			       "it is truncated in the header at byte %zu",
			       cpio->at);
	if (!read_field(rest.text, MODE, &mode) ||
	    !read_field(rest.text, FILE_SIZE, &size) ||
	    !read_field(rest.text, NAME_SIZE, &name_size) || !name_size)
		return bs_fail(error, "the header at byte %zu is corrupt",
			       cpio->at);
	if (HEADER_SIZE + name_size > rest.size)
		return bs_fail(error, "it is truncated in the name at byte %zu",
			       cpio->at);

	entry->mode = mode;
	entry->name.text = rest.text + HEADER_SIZE;
	entry->name.size = bs_strnlen(entry->name.text, name_size);
	start = min(ALIGN(HEADER_SIZE + name_size, 4), (u64)rest.size);
	if (start + size > rest.size)
		return bs_fail(error, "it is truncated inside \"%.*s\"",
			       BS_SPAN(entry->name));
	entry->content = (struct bs_span){ rest.text + start, size };
	cpio->at += min(ALIGN(start + size, 4), (u64)rest.size);
	return 0;
}

int cpio_next(struct cpio *cpio, struct cpio_entry *entry,
	      struct bs_error *error)
{
	do {
		while (cpio->at < cpio->size && !cpio->data[cpio->at])
			cpio->at++;
		if (cpio->at == cpio->size)
			return cpio->in_archive ?
				       bs_fail(error,
					       "it is truncated before its trailer") :
				       0;
		if (read_entry(cpio, entry, error))
			return -1;
		cpio->in_archive = !bs_span_is(entry->name, "TRAILER!!!");
	} while (!cpio->in_archive);
	return 1;
}
