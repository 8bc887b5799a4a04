// SPDX-License-Identifier: MIT
/* The descriptor tables that lead to a trap's handler, and that handler. */
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

#define TYPE_INTERRUPT_GATE 0x8e /* present, masks interrupts */

struct gate {
	u16 offset_low, selector;
	u8 stack, type;
	u16 offset_middle;
	u32 offset_high, reserved;
};

static struct gate idt[NR_VECTORS] __aligned(16);

static struct tss {
	u32 unused[9];
	u64 stacks[7];
	u32 unused_too[3];
} __packed __aligned(128) tss[NR_CPUS];

struct trap_frame {
	u64 rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14,
		r15;
	u64 vector; /* NR_EXCEPTIONS for any interrupt */
	u64 error, rip, cs, rflags, rsp, ss;
};

extern const char exception_stubs[];

/* The image lies below 4 GiB, so addresses in it have no high word. */
notrace void arch_init_cpu(struct cpu *cpu)
{
	const struct {
		u16 limit;
		const void *base;
	} __packed pointer = { sizeof(idt) - 1, idt };

	tss[cpu->id].stacks[0] = cpu->fault_stack_end;
	/* ltr wants it not busy, and the CPU before this one made it so. */
	gdt[SELECTOR_TSS / 8] = describe_tss(&tss[cpu->id], sizeof(*tss));
	__asm__ volatile("lidt %0; ltr %w1"
			 :
			 : "m"(pointer), "r"(SELECTOR_TSS)
			 : "memory");
}

notrace void __init trap_init(void)
{
	for (unsigned long vector = 0; vector < NR_VECTORS; vector++) {
		unsigned long entry = (unsigned long)interrupt_entry;

		if (vector < NR_EXCEPTIONS)
			entry = (unsigned long)exception_stubs +
				vector * EXCEPTION_STUB_SIZE;
		idt[vector] = (struct gate){
			.offset_low = entry,
			.offset_middle = entry >> 16,
			.selector = SELECTOR_CODE64,
			.stack = vector < NR_EXCEPTIONS, /* 1 is stacks[0] */
			.type = TYPE_INTERRUPT_GATE,
		};
	}
}

static notrace noinline void __noreturn
handle_fault(const struct trap_frame *frame, const struct bs_context *context)
{
	struct fault fault = {
		.context = *context,
		.register_names =
			"rax rbx rcx rdx rsi rdi rbp r8 r9 r10 r11 r12 r13 r14 r15 "
			"vector error rip cs rflags rsp",
		.registers = (const unsigned long *)frame,
	};

	report_fault(&fault, frame->vector, frame->error);
}

notrace void handle_trap(struct trap_frame *frame)
{
	struct bs_context context = {
		.pc = frame->rip,
		.sp = frame->rsp,
		.fp = frame->rbp,
		.scratch = { frame->r11 },
	};

	if (frame->vector != NR_EXCEPTIONS)
		handle_fault(frame, &context);
	handle_interrupt(&context);
}
