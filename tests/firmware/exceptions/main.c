// SPDX-License-Identifier: MIT
/* The vector table, a scheduler of two threads, and the scenes. */
#include "exceptions.h"

#define STACK_WORDS 1024
#define CCR_ALIGNS_STACK (1 << 9)
#define SYSTICK_ON 7
#define PSR_THUMB (1 << 24)
enum { PENDSV = 14, SYSTICK, FIRST_IRQ };
enum { SAVED_PC = 14, SAVED_PSR, SAVED_WORDS };

static bs_u64 buffer[512 * 1024 / sizeof(bs_u64)];
void *const bs_port_buffer = buffer;

/* The handlers' stack lies above the worker's, and below main()'s. */
static _Alignas(8) struct {
	unsigned long worker[STACK_WORDS], handlers[STACK_WORDS];
} stacks;
static unsigned long *saved_sp[2];
static int current, rounds;
static volatile int worker_result;

/* No traced call may be open in the handler that switches. */
static __attribute__((__used__)) unsigned long *switch_threads(
	unsigned long *sp)
{
	saved_sp[current] = sp;
	current = pick_next(current);
	bs_thread_switch(1 + current);
	return saved_sp[current];
}

static __attribute__((__naked__)) void pendsv(void)
{
	__asm__("mrs r0, psp; stmdb r0!, {r4-r11}; push {r3, lr}\n"
		"bl switch_threads\n"
		"pop {r3, lr}; ldmia r0!, {r4-r11}; msr psp, r0; bx lr");
}

static _Alignas(256) void (*const vectors[])(void) = {
	[PENDSV] = pendsv,
	[SYSTICK] = on_tick,
	[FIRST_IRQ] = on_low,
	on_high,
};

static unsigned long mask(void)
{
	unsigned long flags;

	__asm__ volatile("mrs %0, primask; cpsid i" : "=r"(flags) : : "memory");
	return flags;
}

static void unmask(unsigned long flags)
{
	__asm__ volatile("msr primask, %0" : : "r"(flags) : "memory");
}

static void begin(const char *heading, enum bs_tracer tracer)
{
	say(heading);
	bs_trace(&(struct bs_setup){ .size = sizeof(buffer),
				     .hz = board_counter_hz(),
				     .tracer = tracer,
				     .threads = 1 });
	bs_set_option(BS_OPT_PROC, true);
}

/* Twice, as the second time each prologue is known. */
static void nest(const char *heading, enum bs_tracer tracer)
{
	begin(heading, tracer);
	show("result", interrupted(interrupted(0)));
	bs_dump();
}

/* Without CCR's help, the CPU leaves a handler's sp as it finds it. */
static void nest_misaligned(void)
{
	begin("@misaligned\n", BS_TRACE_GRAPH);
	CCR &= ~CCR_ALIGNS_STACK;
	__asm__ volatile("sub sp, #4; str %1, [%0]; dsb; isb; add sp, #4"
			 :
			 : "r"(&PENDING), "r"(HIGH)
			 : "memory");
	CCR |= CCR_ALIGNS_STACK;
	bs_dump();
}

static void worker(void)
{
	worker_result = count_up(2, rounds, !preempts);
	for (;;)
		RAISE(ICSR, PEND_SV);
}

static void run_threads_for(int count)
{
	int result;

	rounds = count;
	worker_result = 0;
	saved_sp[1] = stacks.worker + STACK_WORDS - SAVED_WORDS;
	saved_sp[1][SAVED_PC] = (unsigned long)worker & ~1UL;
	saved_sp[1][SAVED_PSR] = PSR_THUMB;
	bs_thread_name(2, "worker", NULL, 0);
	SYSTICK_CONTROL = preempts ? SYSTICK_ON : 0;
	result = count_up(1, rounds, !preempts);
	while (!worker_result)
		RAISE(ICSR, PEND_SV);
	SYSTICK_CONTROL = 0;
	show("main", result);
	show("worker", worker_result);
	show("ticks", ticks);
	bs_dump();
}

/* Nothing masks, so some ticks come while the tracer is at work. */
static void storm(void)
{
	int result;

	begin("@storm\n", BS_TRACE_GRAPH);
	ticks = 0;
	SYSTICK_CONTROL = SYSTICK_ON;
	result = count_up(3, 8000, false);
	SYSTICK_CONTROL = 0;
	show("result", result);
	show("ticks", ticks);
	bs_dump();
}

int main(void)
{
	VTOR = (unsigned long)vectors;
	PRIORITIES = 0x4080;
	SYSTEM_PRIORITIES = 0xc0e00000;
	ENABLE = LOW | HIGH;
	SYSTICK_RELOAD = 150;
	nest("@main stack\n", BS_TRACE_GRAPH);
	nest("@function\n", BS_TRACE_FUNCTION);
	nest_misaligned();

	__asm__ volatile("mov r0, sp; msr psp, r0; msr control, %0; isb\n"
			 "msr msp, %1"
			 :
			 : "r"(2), "r"(stacks.handlers + STACK_WORDS)
			 : "r0", "memory");
	nest("@process stack\n", BS_TRACE_GRAPH);
	begin("@yielding\n", BS_TRACE_GRAPH);
	run_threads_for(20);
	begin("@preempted\n", BS_TRACE_GRAPH);
	bs_mask_with(mask, unmask);
	preempts = true;
	run_threads_for(400);
	preempts = false;
	storm();
	say("@end\n");
	return 0;
}
