/* SPDX-License-Identifier: MIT */
/* What grows with a trace is kept in temporary files, and not in memory. */
#ifndef TOOLS_LIB_SPOOL_H
#define TOOLS_LIB_SPOOL_H

#include <tools/lib/output.h>

/* It has no name, and is in $TMPDIR. All of these exit if they cannot. */
FILE *temporary_file(void);
void flush_temporary(FILE *file);

/* Bytes that are zero until written. A small spool never needs its file. */
struct spool;

struct spool *new_spool(void);
void free_spool(struct spool *spool);
/* Up to the last byte that was written. NULL is an empty spool. */
u64 spool_size(const struct spool *spool);
void spool_write(struct spool *spool, u64 offset, const void *from,
		 size_t size);
void spool_append(struct spool *spool, const void *from, size_t size);
void spool_read(struct spool *spool, u64 offset, void *to, size_t size);

/* For a spool of rows like *@row. The second returns whether there is such a row. */
#define PUT_ROW(spool, index, row) \
	spool_write(spool, (index) * sizeof(*(row)), row, sizeof(*(row)))
#define GET_ROW(spool, index, row)                                          \
	((index) < spool_size(spool) / sizeof(*(row)) &&                    \
	 (spool_read(spool, (index) * sizeof(*(row)), row, sizeof(*(row))), \
	  true))

#endif
