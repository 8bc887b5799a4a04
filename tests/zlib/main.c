// SPDX-License-Identifier: MIT
/* Inflates packed.h, which the test writes. */
#include <bootscope.h>
#include <zlib.h>

#include "packed.h"

static int inflate_init(void)
{
	static unsigned char text[1 << 16];
	unsigned long size = sizeof(text);
	int result = uncompress(text, &size, packed, sizeof(packed));

	pr_info("zlib: %d, %lu bytes, crc %08lx\n", result, size,
		crc32(0, text, size));
	return result;
}
device_initcall(inflate_init);
