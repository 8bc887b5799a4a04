// SPDX-License-Identifier: MIT
/* The per-CPU register. Firmware that lends none links nothing that touches it. */
#include <trace/core/state.h>

static struct bs_cpu *read_lent_register(void)
{
	return bs_this_cpu();
}

static void write_lent_register(struct bs_cpu *cpu)
{
	bs_set_this_cpu(cpu);
}

void bs_use_cpu(struct bs_cpu *cpu)
{
	bs_set_this_cpu(cpu);
	if (bs_is_running() && !bs_plug_of(this_cpu))
		BS_CHANGE(bs_plug(this_cpu, read_lent_register);
			  bs_plug(set_cpu, write_lent_register));
}

struct bs_cpu *bs_nth_cpu(unsigned int number)
{
	bs_for_each_cpu(cpu)
		if (cpu->id == number)
			return cpu;
	return NULL;
}
