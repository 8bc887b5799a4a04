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
		const void *address = map.stored[i].address;

		regs->args[i] = address ? load(address, map.stored[i].size) : 0;
		regs->unknown_args |= !address << i;
	}
	/* A register is better, and the lowest best. */
	for (unsigned int reg = BS_NR_REGS; reg--;) {
		if (map.holds[reg]) {
			regs->args[map.holds[reg] - 1] = saved[reg];
			regs->unknown_args &= ~BIT(map.holds[reg] - 1);
		}
	}
}
