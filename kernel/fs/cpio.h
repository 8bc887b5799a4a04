/* SPDX-License-Identifier: MIT */
/* A reader for "newc" cpio archives. It also builds for the host. */
#ifndef KERNEL_FS_CPIO_H
#define KERNEL_FS_CPIO_H

#include <lib/text.h>

#define CPIO_TYPE 0170000
#define CPIO_DIRECTORY 0040000
#define CPIO_REGULAR 0100000

struct cpio {
	const char *data;
	size_t size, at;
	unsigned int trailers; /* passed so far */
};

/* What a file's hard links have in common. It holds only up to a trailer. */
struct cpio_inode {
	u32 archive, major, minor, number;
};

struct cpio_entry {
	struct bs_span name, content;
	struct cpio_inode inode;
	u32 mode, links;
};

/* Returns 1, 0 at the end, or -1. Archives may follow one another, trailer or not. */
int cpio_next(struct cpio *cpio, struct cpio_entry *entry,
	      struct bs_error *error);

#endif
