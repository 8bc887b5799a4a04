// SPDX-License-Identifier: MIT
#include "os.h"

#define MAX_THREADS 4
#define STACK_SIZE 16384L
#define NEVER (~0ULL)

static struct thread {
	bs_u32 id;
	void (*function)(void); /* NULL once it has ended */
	bool has_begun;
	const void *waits_on;
	bs_u64 sleeps_until;
	void *resume[5];
} threads[MAX_THREADS], *current;
static int nr_threads;
static void *scheduler[5];

static opaque void go_to(void **place)
{
	__builtin_longjmp(place, 1);
}

void spawn(bs_u32 id, const char *name, void (*function)(void))
{
	struct thread *thread = &threads[nr_threads++];

	thread->id = id;
	thread->function = function;
	thread->has_begun = false;
	thread->waits_on = NULL;
	bs_thread_name(id, name, NULL, 0);
	bs_thread_wake(id);
}

opaque void yield(void)
{
	if (!__builtin_setjmp(current->resume))
		go_to(scheduler);
}

static void block(const void *object, bs_u64 until)
{
	current->waits_on = object;
	current->sleeps_until = until;
	yield();
}

static struct thread *wake_one(const void *object)
{
	for (struct thread *t = threads; t < threads + nr_threads; t++) {
		if (t->waits_on == object) {
			t->waits_on = NULL;
			bs_thread_wake(t->id);
			return t;
		}
	}
	return NULL;
}

void sleep_us(unsigned int us)
{
	unsigned int per_ms = (unsigned int)board_counter_hz() / 1000;

	bs_thread_wait("sleep", "", BS_NO_OWNER);
	block(current, bs_port_clock() + us / 100 * (per_ms / 10));
}

void lock(struct mutex *mutex)
{
	if (mutex->owner) {
		bs_thread_wait("mutex", mutex->name, mutex->owner->id);
		block(mutex, NEVER);
	}
	mutex->owner = current;
}

void unlock(struct mutex *mutex)
{
	mutex->owner = wake_one(mutex);
}

void take(struct semaphore *semaphore)
{
	while (!semaphore->count) {
		bs_thread_wait("semaphore", semaphore->name, BS_NO_OWNER);
		block(semaphore, NEVER);
	}
	semaphore->count--;
}

void give(struct semaphore *semaphore)
{
	semaphore->count++;
	wake_one(semaphore);
}

static opaque void begin_below(long gap)
{
	*(volatile char *)__builtin_alloca(gap) = 0;
	current->has_begun = true;
	current->function();
	current->function = NULL;
	bs_thread_end(current->id);
	go_to(scheduler);
}

static opaque void run(struct thread *thread)
{
	current = thread;
	bs_thread_switch(thread->id);
	if (__builtin_setjmp(scheduler))
		return;
	if (!thread->has_begun)
		begin_below((1 + thread - threads) * STACK_SIZE);
	go_to(thread->resume);
}

/* As in most, a sleep is ended on behalf of whichever thread ran last. */
void run_all(void)
{
	for (bool any = true; any;) {
		any = false;
		for (struct thread *t = threads; t < threads + nr_threads;
		     t++) {
			if (t->waits_on && t->sleeps_until <= bs_port_clock()) {
				t->waits_on = NULL;
				bs_thread_ready(t->id);
			}
			any |= t->function &&
			       (!t->waits_on || t->sleeps_until != NEVER);
			if (t->function && !t->waits_on)
				run(t);
		}
	}
	nr_threads = 0;
}
