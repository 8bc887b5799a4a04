/* SPDX-License-Identifier: MIT */
/* Which of an image's functions a pointer can lead to. */
#ifndef TOOLS_LIB_FLOW_POINTERS_H
#define TOOLS_LIB_FLOW_POINTERS_H

#include <tools/lib/image.h>

/*
 * Gives a flag for each function, to be freed. It errs on the side of too many.
 * The code of the @ignored ones is not read.
 */
bool *find_pointed_at(const struct image *image, const bool *ignored);
/* Adds to the set @found each address in that range that a word outside all functions holds. */
void find_in_data(const struct image *image, u64 start, u64 end, void **found);
/* What ppc64's r2 holds, which its variables are found from. 0 for other machines. */
u64 find_toc(const struct image *image);

#endif
