/* SPDX-License-Identifier: MIT */
#ifndef BOOTSCOPE_INPUT_PACK_H
#define BOOTSCOPE_INPUT_PACK_H

#include <tools/lib/output.h>

/* Writes a memory image's dumps to @log. Returns NULL, or why an image is unusable. */
const char *pack_image(const u8 *bytes, size_t size, bool is_mapped, FILE *log,
		       bool *is_image);

#endif
