// SPDX-License-Identifier: MIT
/* Calls whose frames or registers are unusual. Each result is printed. */
#include <bootscope.h>

#define opaque __attribute__((__noipa__))

static opaque long c_leaf(long x)
{
	return x + 1;
}

static opaque long c_variadic(int count, ...)
{
	va_list args;
	long sum = 0;

	va_start(args, count);
	while (count--)
		sum = sum * 3 + va_arg(args, long);
	va_end(args);
	return sum;
}

static opaque long c_aligned(long x)
{
	volatile long local __aligned(256) = x;
	uintptr_t address = (uintptr_t)&local;

	__asm__("" : "+r"(address));
	return c_leaf(local) + (long)(address % 256);
}

static opaque long c_alloca(size_t size)
{
	volatile long aligned __aligned(64) = 2;
	char *bytes = __builtin_alloca(size);

	memset(bytes, 5, size);
	return c_leaf(bytes[size - 1]) + aligned;
}

static opaque long c_tail_end(long x)
{
	return c_leaf(x) * 2;
}

static opaque long c_tail_middle(long x)
{
	return c_tail_end(x + 1);
}

static opaque long c_tail(long x)
{
	return c_tail_middle(x + 1);
}

static int __init conventions_init(void)
{
	pr_info("variadic %ld\n",
		c_variadic(11, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L, 11L));
	pr_info("aligned %ld\n", c_aligned(41));
	pr_info("alloca %ld\n", c_alloca(1000));
	pr_info("tail %ld\n", c_tail(1));
	return 0;
}
device_initcall(conventions_init);
