// SPDX-License-Identifier: MIT
/* Finds the arguments that a function has moved by the time of -pg's call. */
#include <trace/hook/mcount.h>

static unsigned long load(const void *address, unsigned int size)
{
	return size == 1 ? *(const u8 *)address :
	       size == 2 ? *(const u16 *)address :
	       size == 4 ? *(const u32 *)address :
			   *(const unsigned long *)address;
}

void bs_find_args(struct bs_regs *regs, const unsigned long *saved)
{
	struct bs_arg_map map;

	for (size_t i = 0; i < sizeof(map) / sizeof(long); i++)
		((volatile long *)&map)[i] = 0;
	bs_follow_args(regs->entry, regs->ip, saved, &map);
	for (unsigned int i = 0; i < BS_NR_ARGS; i++) {
		unsigned int reg = 0;

		while (reg < BS_NR_REGS && map.holds[reg] != i + 1)
			reg++;
		regs->args[i] = 0;
		if (reg < BS_NR_REGS)
			regs->args[i] = saved[reg];
		else if (map.stored[i].address)
			regs->args[i] = load(map.stored[i].address,
					     map.stored[i].size);
		else
			regs->unknown_args |= BIT(i);
	}
}
