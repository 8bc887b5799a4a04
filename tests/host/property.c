// SPDX-License-Identifier: MIT
#include "property.h"

unsigned int case_number;

u64 random64(void)
{
	return (u64)mrand48() << 32 ^ (u32)mrand48();
}

size_t below(size_t limit)
{
	return random64() % limit;
}

void random_text(char *text, size_t size, const char *alphabet)
{
	for (size_t left = below(size); left; left--)
		*text++ = alphabet[below(strlen(alphabet))];
	*text = '\0';
}

void *damaged(const void *data, size_t *size)
{
	static const u8 edges[] = { 0, 1, 2, 3, 0x7f, 0x80, 0xff, 'f' };
	u8 *copy;

	if (!below(4))
		*size = 1 + below(*size);
	copy = memcpy(malloc(*size), data, *size);
	for (size_t left = 1 + below(4); left; left--)
		copy[below(below(2) ? *size : min(*size, 64UL))] =
			below(2) ? PICK(edges) : random64();
	return copy;
}

int main(int argc, char **argv)
{
	CHECK(argc == 3);
	srand48(strtol(argv[1], NULL, 0));
	for (; case_number < strtoul(argv[2], NULL, 0); case_number++)
		test_one();
	return 0;
}
