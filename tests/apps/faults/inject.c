// SPDX-License-Identifier: MIT
/* Where a debugger sends the CPU, from any instruction. None needs a stack. */
#include <bootscope.h>
#include <trace/arch.h>

notrace void inject_trap(void)
{
	__builtin_trap();
}

notrace void inject_hang(void)
{
	for (;;)
		barrier();
}

notrace void inject_masked_hang(void)
{
	bs_irq_save();
	for (;;)
		barrier();
}
