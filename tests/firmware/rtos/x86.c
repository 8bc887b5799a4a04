// SPDX-License-Identifier: MIT
#include "rtos.h"

#define MSR_GS_BASE 0xc0000101
#define APIC 0xfee00000UL
#define ICR_OTHERS 0xc0000
#define ICR_INIT 0x4500
#define ICR_STARTUP 0x4600
#define STARTUP_PAGE 8
#define TABLE 0x03
#define LARGE_PAGE 0x83

struct thread *current(void)
{
	struct thread *thread;

	__asm__ volatile("mov %%gs:0, %0" : "=r"(thread));
	return thread;
}

void set_current(struct thread *thread)
{
	__asm__ volatile("wrmsr"
			 :
			 : "c"(MSR_GS_BASE), "a"(thread), "d"(0)
			 : "memory");
}

void run_on(void *stack_end, void (*function)(void))
{
	__asm__ volatile("mov %0, %%rsp; xor %%ebp, %%ebp; call *%1"
			 :
			 : "S"(stack_end), "D"(function)
			 : "memory");
	__builtin_unreachable();
}

/* The second CPU rewrites reset.S's page tables, and those lack the APIC. */
static void use_own_tables(void)
{
	static _Alignas(4096) volatile unsigned long top[512], gigabytes[512],
		pages[512];

	top[0] = (unsigned long)gigabytes | TABLE;
	gigabytes[0] = gigabytes[APIC >> 30] = (unsigned long)pages | TABLE;
	for (unsigned long i = 0; i < 8; i++)
		pages[i] = i << 21 | LARGE_PAGE;
	pages[APIC >> 21 & 511] = APIC | LARGE_PAGE;
	__asm__ volatile("mov %0, %%cr3" : : "r"(top) : "memory");
}

void start_second_cpu(void)
{
	volatile unsigned int *command = (void *)(APIC + 0x300);

	use_own_tables();
	/* ljmp $0xf000, $0xfff0 */
	*(volatile unsigned long *)(STARTUP_PAGE << 12) = 0xf000fff0ea;
	*command = ICR_OTHERS | ICR_INIT;
	*command = ICR_OTHERS | ICR_STARTUP | STARTUP_PAGE;
}
