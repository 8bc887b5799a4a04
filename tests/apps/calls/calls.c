// SPDX-License-Identifier: MIT
/* As many short calls as calls= says, with small results that do not repeat. */
#include <bootscope.h>
#include <lib/text.h>

#define opaque __attribute__((__noipa__))

static u64 calls = 1000;

static opaque int short_call(unsigned int i)
{
	return (int)(i * i * 0x9e3779b1U >> 26);
}

static opaque int short_batch(unsigned int first)
{
	int odd = 0;

	for (unsigned int i = first; i < first + 99; i++)
		odd += short_call(i) & 1;
	return odd;
}

static int __init set_calls(char *text)
{
	return bs_parse_number(bs_span(text), &calls);
}
__setup("calls=", set_calls);

static int __init calls_init(void)
{
	for (unsigned int i = 0; i < calls; i += 100)
		short_batch(i);
	return 0;
}
device_initcall(calls_init);
