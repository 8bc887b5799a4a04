// SPDX-License-Identifier: MIT
/* Inflates packed.h in firmware that has only the library. */
#include <bootscope/trace.h>
#include <stddef.h>
#include <zlib.h>

#include "packed.h"

/* An errno and a function's name, which the test writes into the ELF. */
char victim[64] = "\1no victim";

static void *take(void *used, unsigned int count, unsigned int size)
{
	static bs_u64 arena[1 << 13];
	void *block = arena + *(unsigned int *)used;

	*(unsigned int *)used += (count * size + 7) / 8;
	return block;
}

static void give(void *used, void *block)
{
}

int unpack(void)
{
	static unsigned char text[1 << 16];
	static z_stream stream;
	unsigned int used = 0;
	int result;

	stream.next_in = (unsigned char *)packed;
	stream.avail_in = sizeof(packed);
	stream.next_out = text;
	stream.avail_out = sizeof(text);
	stream.zalloc = take;
	stream.zfree = give;
	stream.opaque = &used;
	result = inflateInit(&stream);
	if (result)
		return result;
	result = inflate(&stream, Z_FINISH);
	inflateEnd(&stream);
	return result == Z_STREAM_END ? 0 : result;
}

BS_NOTRACE unsigned long scene(void)
{
	return unpack();
}

/* It is called just before the run that the test reads. */
BS_NOTRACE const char *filter(void)
{
	struct bs_error error;

	bs_fail_function(victim + 1, NULL, -victim[0], 0, &error);
	return NULL;
}
