// SPDX-License-Identifier: MIT
/* The code that is traced. */
#include <stdarg.h>

#include "firmware.h"

struct pair {
	long low, high;
};

struct big {
	long words[5];
};

/* The integer that takes two registers. */
#ifdef __SIZEOF_INT128__
typedef __int128 two_longs;
#else
typedef long long two_longs;
#endif
#define LONG_BITS (8 * sizeof(long))

static void *landing[5];
static volatile long sink;

opaque int leaf(int x)
{
	return x + 1;
}

static opaque long many(long a, long b, long c, long d, long e, long f, long g,
			long h, long i, long j)
{
	return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h +
	       9 * i + 10 * j;
}

static opaque long variadic(int count, ...)
{
	long sum = 0;
	va_list args;

	va_start(args, count);
	while (count--)
		sum = sum * 3 + va_arg(args, int);
	va_end(args);
	return sum;
}

static opaque struct pair swap(struct pair pair)
{
	return (struct pair){ pair.high, pair.low };
}

static opaque struct big spread(long x)
{
	return (struct big){ { x, x + 1, x + 2, x + 3, x + 4 } };
}

static opaque two_longs triple(two_longs x)
{
	return x * 3;
}

static opaque bs_u64 wide(void)
{
	return 0x123456789abcdef0;
}

static opaque signed char narrow(long x)
{
	return (signed char)x;
}

static opaque int aligned(void)
{
	_Alignas(256) volatile int local = 40;

	return leaf(local) + 1 + (int)((unsigned long)&local & 255);
}

static opaque int allocates(int size)
{
	volatile char *bytes = __builtin_alloca(size);

	bytes[size - 1] = 5;
	return leaf(bytes[size - 1]) + 2;
}

static opaque int tail_end(int x)
{
	volatile int room[64];

	room[0] = x;
	return leaf(room[0]) * 2;
}

static opaque int tail_middle(int x)
{
	return tail_end(x + 1);
}

static opaque int tail(int x)
{
	return tail_middle(x + 1);
}

#ifdef FLOATS
typedef int vector __attribute__((__vector_size__(16)));

static opaque _Complex double floats(double a, double b, double c, double d,
				     double e, double f, double g, float h,
				     double i)
{
	return __builtin_complex(a + 2 * b + 3 * c + 4 * d,
				 e + 2 * f + 3 * g + 4 * h + 5 * i);
}

static opaque double variadic_floats(int count, ...)
{
	double sum = 0;
	va_list args;

	va_start(args, count);
	while (count--)
		sum = sum * 3 + va_arg(args, double);
	va_end(args);
	return sum;
}

static opaque vector vectors(vector a, vector b)
{
	return a - b;
}

static BS_NOTRACE void float_conventions(void)
{
	_Complex double z = floats(1, 2, 3, 4, 5, 6, 7, 8, 9);
	vector v = vectors((vector){ 9, 19, 29, 39 }, (vector){ 1, 2, 3, 4 });

	show("real", (long)__real__ z);
	show("imaginary", (long)__imag__ z);
	show("variadic floats", (long)variadic_floats(3, 1., 2., 3.));
	show("vectors", v[0] * 100 + v[3]);
}
#endif

BS_NOTRACE void conventions(void)
{
	struct pair pair;
	two_longs large;

	show("many", many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
	show("variadic", variadic(11, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
	pair = swap((struct pair){ 1, 2 });
	show("pair", pair.low * 10 + pair.high);
	show("big", spread(7).words[4]);
	large = triple((two_longs)5 << LONG_BITS | 7);
	show("two longs", (long)(large >> LONG_BITS) * 100 + (long)large);
	show("wide", wide());
	show("narrow", narrow(0x7700ea) + 100);
	show("aligned", aligned());
	show("alloca", allocates(100));
	show("tail", tail(1));
#ifdef FLOATS
	float_conventions();
#endif
}

static opaque void thrower(int depth)
{
	if (!depth)
		__builtin_longjmp(landing, 1);
	thrower(depth - 1);
	sink++;
}

/* Its frame is larger than those that were left, so it lies below them. */
static opaque int roomy(void)
{
	volatile int room[256];

	room[0] = 5;
	return room[0];
}

static opaque int catcher(int depth, bool then_call)
{
	if (!__builtin_setjmp(landing))
		thrower(depth);
	return then_call ? roomy() + 1 : 7;
}

BS_NOTRACE void jumps(void)
{
	show("returns", catcher(1, false));
	show("calls", catcher(1, true));
	show("deep", catcher(200, true));
}

static void *consumer[5], *producer[5];
static int produced;

static opaque void go_to(void **place)
{
	__builtin_longjmp(place, 1);
}

static opaque void yield(int value)
{
	produced = value;
	if (!__builtin_setjmp(producer))
		go_to(consumer);
}

/* The two calls have one caller's frame, but must each return to their own place. */
static opaque void produce_two(int first)
{
	yield(first);
	yield(first + 1001);
	sink++;
}

static opaque void produce(void)
{
	for (int i = 0; i < 100; i += 2)
		produce_two(i);
	__builtin_trap();
}

/* The gap leaves the consumer room, and makes what lies below a second stack. */
static opaque void start_producer(int gap)
{
	*(volatile char *)__builtin_alloca(gap) = 0;
	produce();
	sink++;
}

static opaque int resume(bool first)
{
	if (__builtin_setjmp(consumer))
		return produced;
	if (first)
		start_producer(16384);
	go_to(producer);
	return -1;
}

BS_NOTRACE void coroutine(void)
{
	long sum = 0;

	for (int i = 0; i < 100; i++)
		sum += resume(!i);
	show("sum", sum);
}

opaque int call_at_depth(int depth, void (*function)(void))
{
	int result = 10;

	if (depth)
		result = call_at_depth(depth - 1, function);
	else
		function();
	result = leaf(result);
	sink++;
	return result;
}

opaque int recurse(int depth)
{
	int below = depth ? recurse(depth - 1) : -1;

	sink = depth;
	return below + 1;
}

opaque int flood(int count)
{
	for (int i = 0; i < count; i++)
		leaf(i - 1);
	return 9;
}

static opaque int branch_odd(int n)
{
	return branch_out(n - 1) + leaf(n);
}

opaque int branch_out(int n)
{
	if (n < 2)
		return n;
	return branch_out(n - 2) + (n % 3 ? branch_odd(n) : tail(n)) + 1;
}

#define FRAME(name, bytes, callee)                  \
	opaque int name(void)                       \
	{                                           \
		volatile char room[bytes];          \
                                                    \
		/* or clang keeps only two bytes */ \
		__asm__("" : : "r"(room));          \
		room[0] = 1;                        \
		room[1] = (char)(callee);           \
		return room[0] + room[1];           \
	}
static FRAME(small_frame, 100, leaf(0));
static FRAME(medium_frame, 700, small_frame());
FRAME(large_frame, 3000, leaf(0) + medium_frame());

static opaque int slow(void)
{
	for (int i = 0; i < 100000; i++)
		sink++;
	return leaf(0) + 1;
}

opaque int slow_and_quick(void)
{
	return leaf(0) + slow();
}

opaque int fail_deep(int depth)
{
	if (depth)
		return fail_deep(depth - 1) + leaf(0);
	bs_note_failure("the flash is on fire", NULL);
	return 0;
}

BS_EVENT(flash, erase, "block=%d");
BS_EVENT(flash, program, "page=%d");

opaque void messages(void)
{
	char name[] = "nor0";
	const char *volatile unknown = "late %d";

	bs_printk("plain");
	bs_printk("%s has %d blocks of %#llx", name, -3, 1ULL << 40);
	name[0] = 'X';
	bs_printk(unknown, 4);
	bs_event(erase, 7);
	bs_event(program, 8);
	bs_pr_debug("printed %d\n", 1);
	bs_pr_debug("traced %d\n", 2);
	bs_pr_debug("silent %d\n", 3);
}

opaque BS_NOTRACE int bare_leaf(int x)
{
	return x + 1;
}

opaque int call_often(int (*function)(int))
{
	for (int i = 0; i < 2000; i++)
		function(i);
	return 0;
}
