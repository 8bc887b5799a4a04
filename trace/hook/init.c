// SPDX-License-Identifier: MIT
/* Starting piece by piece, for firmware that is privileged and has its own memory. */
#include <trace/hook/hook.h>

static unsigned long mask_interrupts(void)
{
	return bs_irq_save();
}

static void unmask_interrupts(unsigned long flags)
{
	bs_irq_restore(flags);
}

void bs_init(void)
{
	static struct bs_parked parked[2 * BS_MAX_DEPTH];

	bs_open_way_in(BS_MAX_DEPTH);
	bs_choose_tracer(BS_HOOK_NONE);
	bs_plug(mask, mask_interrupts);
	bs_plug(unmask, unmask_interrupts);
	bs_state.annex = &((struct bs_full_state *)bs_port_buffer)->annex;
	bs_state.parked = parked;
	bs_state.max_parked = ARRAY_SIZE(parked);
	bs_state.magic = BS_MAGIC;
}
