// SPDX-License-Identifier: MIT
/* For firmware that reads its own return address. */
#include <trace/core/engine.h>

void *bs_real_address_for(void *address, const void *frame_end)
{
	unsigned long ret = (unsigned long)address, nearest = ~0UL, real = ret;
	/* GCC gives the sp that the call returns with; clang may give a little less. */
	unsigned long sp = (unsigned long)frame_end - 1;
	BS_HOLD(held);

	if (!held.cpu || !bs_is_hook(ret))
		return address;
	for (const struct bs_frame *frame = held.cpu->top;
	     frame > held.cpu->thread->frames; frame--) {
		if (!bs_is_hook(frame->ret) && bs_frame_sp(frame) > sp &&
		    bs_frame_sp(frame) < nearest) {
			nearest = bs_frame_sp(frame);
			real = frame->ret;
		}
	}
	for (unsigned int i = 0; i < bs_state.nr_parked; i++) {
		if (bs_state.parked[i].sp > sp &&
		    bs_state.parked[i].sp < nearest) {
			nearest = bs_state.parked[i].sp;
			real = bs_state.parked[i].ret;
		}
	}
	return (void *)real;
}
