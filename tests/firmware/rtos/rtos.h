/* SPDX-License-Identifier: MIT */
/* A scheduler for two CPUs, which keeps its running thread in the thread register. */
#ifndef RTOS_H
#define RTOS_H

#include "../firmware.h"

#define NR_CPUS 2
#define NR_THREADS 4

struct thread {
	struct thread *self; /* for a register that can only be read through */
	unsigned int id, cpu;
	const char *name;
	int turn; /* says which CPU is next; 0 once it has a result */
	void *resume[5];
	int result;
	_Alignas(16) char stack[8192];
};

/* Each machine's. */
struct thread *current(void);
void set_current(struct thread *thread);
_Noreturn void run_on(void *stack_end, void (*function)(void));
/* It goes through reset, and so comes to start() as the first did. */
void start_second_cpu(void);

/* main.c */
void between_turns(void);
void on_yield(void);

/* sched.c */
extern struct thread threads[NR_THREADS], idle[NR_CPUS];
extern bool tells_tracer;
void yield(void);
/* Runs threads here until none is left. */
void schedule(void);

/* sensors.c */
int sensor_main(int channel);
void name_sensor_functions(void);

/* port.c */
int start_tracing(void);
void on_create(const struct thread *thread);
void on_switch(const struct thread *next);
void on_exit(const struct thread *thread);

#endif
