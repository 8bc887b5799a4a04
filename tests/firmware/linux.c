// SPDX-License-Identifier: MIT
/* A board that is a Linux process, to run without any privilege. */
#include "firmware.h"

#if defined(__x86_64__)
enum { PROTECT = 10, WRITE = 1, EXIT = 60, SIGACTION = 13, SETITIMER = 38 };
#define SYSTEM_CALL                                     \
	"mov %rcx, %rax; mov $8, %r10d; syscall; ret\n" \
	"restorer: mov $15, %eax; syscall"
#define RESTORER
#define ENTER "call main"
#elif defined(__i386__)
enum { PROTECT = 125, WRITE = 4, EXIT = 1, SIGACTION = 174, SETITIMER = 104 };
#define SYSTEM_CALL                                               \
	"push %ebx; push %esi; mov %eax, %ebx; xchg %ecx, %edx; " \
	"mov $8, %esi; mov 12(%esp), %eax; int $0x80; pop %esi; pop %ebx; ret"
#define ENTER "call main"
#define CONVENTION __attribute__((__regparm__(3)))
#elif defined(__aarch64__)
enum { PROTECT = 226, WRITE = 64, EXIT = 93, SIGACTION = 134, SETITIMER = 103 };
#define SYSTEM_CALL "mov x8, x3; mov x3, #8; svc #0; ret"
#define ENTER "bl main"
#elif defined(__loongarch__)
enum { PROTECT = 226, WRITE = 64, EXIT = 93, SIGACTION = 134, SETITIMER = 103 };
#define SYSTEM_CALL "move $a7, $a3; li.w $a3, 8; syscall 0; ret"
#define ENTER "bl main"
#elif defined(__arm__)
enum { PROTECT = 125, WRITE = 4, EXIT = 1, SIGACTION = 174, SETITIMER = 104 };
#define SYSTEM_CALL \
	"push {r7, lr}; mov r7, r3; movs r3, #8; svc #0; pop {r7, pc}"
#define START                                               \
	".syntax unified; .thumb; .type reset, %function\n" \
	".type system_call, %function; reset: bl main"

/* QEMU gives a process no counter. A thread that is preempted here must not set it back. */
__attribute__((__weak__)) bs_u64 bs_port_clock(void)
{
	static unsigned int ticks;

	return __atomic_add_fetch(&ticks, 1, __ATOMIC_RELAXED);
}
#elif defined(__riscv)
enum { PROTECT = 226, WRITE = 64, EXIT = 93, SIGACTION = 134, SETITIMER = 103 };
#define SYSTEM_CALL "mv a7, a3; li a3, 8; ecall; ret"
#define ENTER "call main"
#else
enum { PROTECT = 125, WRITE = 4, EXIT = 1, SIGACTION = 173, SETITIMER = 104 };
#define SYSTEM_CALL "mr 0, 6; li 6, 8; sc; blr"
#endif

#if defined(__powerpc64__) && _CALL_ELF == 1
/* A process starts through a descriptor, which gives it the TOC. */
#define START                                                                   \
	".section .opd, \"aw\"; .balign 8; reset: .quad 1f, .TOC.@tocbase, 0; " \
	".text; 1: stdu 1, -112(1); bl main; nop"
#elif defined(__powerpc__) && !defined(__powerpc64__)
#define ENTER "stwu 1, -16(1); bl main"
#elif defined(__powerpc64__)
#define ENTER                                           \
	"bl 1f; 1: mflr 2; addis 2, 2, .TOC. - 1b@ha; " \
	"addi 2, 2, .TOC. - 1b@l; stdu 1, -32(1); bl main; nop"
#endif
#ifndef CONVENTION
#define CONVENTION
#endif
#ifndef START
#define START "reset: " ENTER
#endif

/* The fourth argument is always 8, the size of a set of signals. */
CONVENTION long system_call(long a, const void *b, long c, long number);

__asm__(".text; .balign 4; .globl reset, system_call\n" START "\n"
	"system_call: " SYSTEM_CALL);

void board_putc(char c)
{
	static char line[256];
	static size_t length;

	line[length++] = c;
	if (c == '\n' || length == sizeof(line)) {
		system_call(1, line, (long)length, WRITE);
		length = 0;
	}
}

void protect(void *start, size_t size, long access)
{
	system_call((long)start, (void *)size, access, PROTECT);
}

void allow_patching(void)
{
	for (size_t at = 0; at < 256UL * 1024; at += 4096)
		protect((char *)((unsigned long)bs_image_start & -4096UL) + at,
			4096, 7);
}

/* The handler may be interrupted in turn, and need not return at once. */
void handle_alarms(void (*handler)(void))
{
	enum { SIGALRM = 14, NODEFER = 0x40000000, HAS_RESTORER = 0x04000000 };
	unsigned long action[5] = { (unsigned long)handler, NODEFER };

#ifdef RESTORER
	extern const char restorer[];

	action[1] |= HAS_RESTORER;
	action[2] = (unsigned long)restorer;
#endif
	system_call(SIGALRM, action, 0, SIGACTION);
}

/* Once; or with 0, not at all. */
void set_alarm(long microseconds)
{
	long timer[4] = { [3] = microseconds };

	system_call(0, timer, 0, SETITIMER);
}

/* Only a guess, so no test here depends on a duration. */
unsigned long board_counter_hz(void)
{
	return 1000000000;
}

void board_power_off(void)
{
	for (;;)
		system_call(0, NULL, 0, EXIT);
}
