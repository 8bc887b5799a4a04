// SPDX-License-Identifier: MIT
/* A thread never runs twice in a row on one CPU, so each yield moves it. */
#include "rtos.h"

struct thread threads[NR_THREADS], idle[NR_CPUS];
bool tells_tracer;

static opaque void go_to(void **place)
{
	__builtin_longjmp(place, 1);
}

static void become(struct thread *next)
{
	if (tells_tracer)
		on_switch(next);
	set_current(next);
}

opaque void yield(void)
{
	on_yield();
	if (!__builtin_setjmp(current()->resume))
		go_to(idle[current()->cpu].resume);
}

static void thread_main(void)
{
	current()->result = sensor_main((int)(current() - threads));
	if (tells_tracer)
		on_exit(current());
	go_to(idle[current()->cpu].resume);
}

static opaque void run(struct thread *thread, bool is_new)
{
	if (__builtin_setjmp(idle[thread->cpu].resume))
		return;
	/* Another CPU may have patched the code since. */
	bs_sync_core();
	become(thread);
	if (is_new)
		run_on(thread->stack + sizeof(thread->stack), thread_main);
	go_to(thread->resume);
}

void schedule(void)
{
	struct thread *own = current();

	for (bool any = true; any;) {
		any = false;
		for (struct thread *t = threads; t < threads + NR_THREADS;
		     t++) {
			int turn = __atomic_load_n(&t->turn, __ATOMIC_ACQUIRE);

			between_turns();
			any |= turn != 0;
			if (!turn || (unsigned int)turn % NR_CPUS != own->cpu)
				continue;
			t->cpu = own->cpu;
			run(t, !t->resume[1]);
			become(own);
			__atomic_store_n(&t->turn, t->result ? 0 : turn + 1,
					 __ATOMIC_RELEASE);
		}
	}
}
