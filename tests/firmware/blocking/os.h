/* SPDX-License-Identifier: MIT */
/* A scheduler for one CPU, whose threads block. It is not traced, but tells the tracer. */
#ifndef BLOCKING_OS_H
#define BLOCKING_OS_H

#include "../firmware.h"

struct mutex {
	const char *name;
	struct thread *owner;
};

struct semaphore {
	const char *name;
	int count;
};

void spawn(bs_u32 id, const char *name, void (*function)(void));
void yield(void);
void sleep_us(unsigned int us);
void lock(struct mutex *mutex);
void unlock(struct mutex *mutex);
void take(struct semaphore *semaphore);
void give(struct semaphore *semaphore);
/* Returns once no thread can go on. */
void run_all(void);

/* drivers.c */
extern struct scene {
	unsigned int training_us, blinking_us;
	bool deadlocks;
} scene;
void bring_up(void);
void pass_a_lock_on(void);

#endif
