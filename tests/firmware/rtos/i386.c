// SPDX-License-Identifier: MIT
#include "rtos.h"

#define APIC 0xfee00000UL
#define ICR_OTHERS 0xc0000
#define ICR_INIT 0x4500
#define ICR_STARTUP 0x4600
#define STARTUP_PAGE 8
#define FLAT_CODE 0x00cf9b000000ffff
#define FLAT_DATA 0x00cf93000000ffff
#define THREAD_ENTRY 3

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mov %%gs:0, %0" : "=r"(thread));
	return thread;
}

/* Each CPU has a GDT of its own. */
void set_current(struct thread *thread)
{
	static bs_u64 gdts[NR_CPUS][THREAD_ENTRY + 1];
	bs_u64 base = (unsigned long)thread, *gdt = gdts[thread->cpu];
	struct __attribute__((__packed__)) {
		unsigned short limit;
		bs_u64 *base;
	} pointer = { sizeof(*gdts) - 1, gdt };

	gdt[1] = FLAT_CODE;
	gdt[2] = FLAT_DATA;
	gdt[THREAD_ENTRY] = FLAT_DATA | (base & 0xffffff) << 16 |
			    base >> 24 << 56;
	__asm__ volatile("lgdt %0; mov %1, %%gs"
			 :
			 : "m"(pointer), "r"(8 * THREAD_ENTRY)
			 : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("mov %0, %%esp; xor %%ebp, %%ebp; call *%1"
			 :
			 : "S"(stack_end), "D"(function)
			 : "memory");
	__builtin_unreachable();
}

void start_second_cpu(void)
{
	volatile unsigned int *command = (void *)(APIC + 0x300);

	/* ljmp $0xf000, $0xfff0 */
	*(volatile bs_u64 *)(STARTUP_PAGE << 12) = 0xf000fff0ea;
	*command = ICR_OTHERS | ICR_INIT;
	*command = ICR_OTHERS | ICR_STARTUP | STARTUP_PAGE;
}
