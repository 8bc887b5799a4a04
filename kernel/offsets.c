// SPDX-License-Identifier: MIT
/* Compiled to assembly only, from which the build makes <offsets.h>. */
#include <kernel/cpu.h>
#include <lib/offsets.h>

void kernel_offsets(void)
{
	OFFSET(CPU_STACK_END, cpu, stack_end);
	OFFSET(CPU_FAULT_STACK_END, cpu, fault_stack_end);
}
