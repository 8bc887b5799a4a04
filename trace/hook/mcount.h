/* SPDX-License-Identifier: MIT */
/* With compiled-in calls, this opens bs_port_buffer, and the ring fills the rest. */
#ifndef TRACE_MCOUNT_H
#define TRACE_MCOUNT_H

#include <trace/core/state.h>

#define BS_MAX_WRITTEN_OFF 64

struct bs_single {
	struct bs_globals state;
	struct bs_cpu cpu;
	struct bs_thread thread;

	struct bs_boot boot;
	struct bs_stage stages[BS_MAX_STAGES];
	char stage_names[BS_MAX_STAGES][BS_NAME_SIZE];

	/* Calls that were taken for abandoned, in case they return after all. */
	unsigned int next_victim;
	struct bs_written_off {
		unsigned long key; /* made odd; 0 in a free place */
		unsigned long ret;
	} written_off[BS_MAX_WRITTEN_OFF];

	struct bs_page pages[];
};

#define bs_program (*(struct bs_single *)bs_port_buffer)

/* Lets a hooked call return after its frame is gone. */
void bs_remember_return(const struct bs_frame *frame);
void bs_unwind_hooked(const struct bs_context *context, bool from_caller,
		      bs_visitor *visit, void *arg);

#endif
