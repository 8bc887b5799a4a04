/* SPDX-License-Identifier: MIT */
/* Work for the other cores. One thread hands it out, and takes part while it waits. */
#ifndef TOOLS_LIB_JOBS_H
#define TOOLS_LIB_JOBS_H

#include <lib/base.h>

#define MAX_CORES 8 /* more could not be kept busy by one thread */

struct job {
	void (*run)(struct job *job);
	struct job *next;
	bool is_pending;
};

/* How many to have under way, so that no core waits. At most twice MAX_CORES. */
size_t jobs_to_queue(void);
void start_job(struct job *job);
/* Returns at once for one that was never started. */
void await_job(struct job *job);

#endif
