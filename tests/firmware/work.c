// SPDX-License-Identifier: MIT
/* More code that is traced, for the features that every way in must have. */
#include <stdarg.h>

#include "firmware.h"

#define MAX_COROUTINES 300
#define STACK_SIZE 1536

static volatile long sink;

opaque int inner(int x)
{
	int result = leaf(x);

	sink++;
	return result;
}

opaque int outer(int x)
{
	return inner(x) + 10;
}

opaque int other(int x)
{
	return leaf(x) + 100;
}

opaque int top(void)
{
	int sum = other(1);

	sum += outer(2);
	return sum + other(3);
}

opaque bs_u64 typed(enum colour colour, signed char small, bs_u64 large,
		    const char *text, bool flag, int last)
{
	sink = leaf(last);
	return large + colour + small + flag + !text;
}

static opaque long roomy_variadic(int count, ...)
{
	volatile char room[5000];
	va_list args;

	va_start(args, count);
	room[count] = (char)va_arg(args, int);
	va_end(args);
	return room[count];
}

BS_NOTRACE bs_u64 take_arguments(void)
{
	bs_u64 sum = typed(GREEN, -5, 1ULL << 40, NULL, true, 66);

	return sum + roomy_variadic(3, 4);
}

static opaque long same(long value)
{
	return value;
}

static opaque long long same_64(long long value)
{
	return value;
}

static opaque long same_by_tail_call(long value)
{
	return same(value);
}

static opaque long eight(long a, long b, long c, long d, long e, long f, long g,
			 long h)
{
	return a + b + c + d + e + f + g + h;
}

/* Enough to turn several pages, each time at another kind of record. */
opaque long return_all_kinds(int rounds)
{
	const long half = 1L << 4 * sizeof(long);
	long sum = 0;

	for (long i = 0; i < rounds; i++) {
		/* These come first: they leave no junk in a second result register. */
		sum += (long)same_64(0);
		sum += (long)same_64(-1);
		sum += (long)same_64((i % 2 ? i : -i) * (1LL << 33) + 9);
		sum += same(i) + same(-i) + same_by_tail_call(i) +
		       recurse((int)i % 5) +
		       eight(0x5eed, -i, i * half, i, 5, -6, 700 * half,
			     -800 * half);
	}
	return sum;
}

static void *scheduler[5];
static struct coroutine {
	void *resume[5];
	long sum;
} coroutines[MAX_COROUTINES], *current;

static opaque BS_NOTRACE void go_to(void **place)
{
	__builtin_longjmp(place, 1);
}

static opaque int pause(int value)
{
	if (!__builtin_setjmp(current->resume))
		go_to(scheduler);
	return value;
}

/* One function pauses from two places, so a mixed-up return changes the sum. */
static opaque void count_up(struct coroutine *self)
{
	for (int i = 0;; i++) {
		self->sum += pause(i);
		self->sum += 1000L * pause(i);
	}
}

/* The stacks rise, so that each call seems to have left all those before it. */
static opaque BS_NOTRACE void start_below(long gap)
{
	*(volatile char *)__builtin_alloca(gap) = 0;
	count_up(current);
	sink++;
}

static opaque BS_NOTRACE void resume(struct coroutine *next, long gap)
{
	current = next;
	if (__builtin_setjmp(scheduler))
		return;
	if (gap)
		start_below(gap);
	go_to(next->resume);
}

BS_NOTRACE long run_coroutines(int count, int rounds)
{
	long sum = 0;

	for (int i = 0; i < count; i++) {
		coroutines[i].sum = 0;
		resume(&coroutines[i], 4096L + (long)(count - i) * STACK_SIZE);
	}
	for (int i = 0; i < 2 * rounds * count; i++)
		resume(&coroutines[i * 11 % count], 0);
	for (int i = 0; i < count; i++)
		sum += coroutines[i].sum;
	return sum;
}

/* Each thread says that it has ended, or sleeps through @between, and runs on. */
BS_NOTRACE long run_threads(int count, void (*between)(void))
{
	long sum = 0;

	for (int round = 0; round < 5; round++) {
		for (int i = 0; i < count; i++) {
			coroutines[i].sum *= !!round;
			bs_thread_switch(2 + i);
			resume(&coroutines[i],
			       round ? 0 : 8192L + (long)i * STACK_SIZE);
			if (!between)
				bs_thread_end(2 + i);
		}
		bs_thread_switch(1);
		if (between)
			between();
	}
	for (int i = 0; i < count; i++)
		sum += coroutines[i].sum;
	return sum;
}

/* Thread 1 is late to learn that its coroutine is dead, and its stack taken. */
BS_NOTRACE long share_a_stack(void)
{
	struct coroutine *live = &coroutines[1];

	resume(&coroutines[0], 4096);
	bs_thread_switch(2);
	live->sum = 0;
	resume(live, 4096);
	for (int i = 0; i < 3; i++)
		resume(live, 0);
	bs_thread_switch(1);
	leaf(0);
	bs_thread_switch(2);
	resume(live, 0);
	return live->sum;
}

#ifdef __aarch64__
static opaque BS_NOTRACE void start_on(char *stack_end)
{
	if (__builtin_setjmp(scheduler))
		return;
	__asm__ volatile("mov sp, %0; mov x29, #0; mov x0, %1; blr %2"
			 :
			 : "r"(stack_end), "r"(current), "r"(count_up)
			 : "x0", "memory");
	go_to(scheduler);
}

/* As in makecontext(3). Here the array is at the very top of the frame. */
opaque long own_a_stack(void)
{
	_Alignas(16) char stack[8192];

	current = &coroutines[0];
	current->sum = 0;
	start_on(stack + sizeof(stack));
	for (int i = 0; i < 4; i++)
		leaf(0), resume(current, 0);
	return current->sum;
}
#endif

/* clang-format off */
#define TEN(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) \
	each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define HUNDRED(each) TEN(each, 0) TEN(each, 1) TEN(each, 2) TEN(each, 3) TEN(each, 4) \
	TEN(each, 5) TEN(each, 6) TEN(each, 7) TEN(each, 8) TEN(each, 9)
#define DEFINE(n) static opaque void many_##n(void) { sink++; }
#define CALL(n) many_##n();
HUNDRED(DEFINE)

BS_NOTRACE void call_many_functions(void)
{
	HUNDRED(CALL)
}
/* clang-format on */

static opaque int fall(int depth)
{
	if (depth)
		return fall(depth - 1) + leaf(0);
	go_to(scheduler);
	return 0;
}

static opaque int fall_from(void)
{
	if (!__builtin_setjmp(scheduler))
		fall(5);
	return 1;
}

static opaque BS_NOTRACE int fall_below(int gap)
{
	*(volatile char *)__builtin_alloca(gap) = 0;
	return fall_from() + (int)(sink & 0);
}

/* Each longjmp leaves calls at addresses where none was left before. */
BS_NOTRACE long abandon_often(int times)
{
	long sum = 0;

	for (int i = 1; i <= times; i++)
		sum += fall_below(400 * i);
	return sum;
}

opaque void early_debug(void)
{
	bs_pr_debug("early\n");
}

opaque void late_debug(void)
{
	bs_pr_debug("late\n");
}
