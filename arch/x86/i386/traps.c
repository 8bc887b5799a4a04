// SPDX-License-Identifier: MIT
/*
 * The descriptor tables that lead to a trap's handler, and those handlers. Only a
 * task switch changes stacks here, so each exception is a task on the fault stack.
 */
#include <asm/cpu.h>
#include <kernel/arch.h>
#include <kernel/cpu.h>

#define TYPE_TASK_GATE 0x85 /* present */
#define TYPE_INTERRUPT_GATE 0x8e /* present, masks interrupts */

/* Task 0 is the kernel, and the exceptions follow. */
#define NR_TASKS (1 + NR_EXCEPTIONS)
#define FIRST_TASK (SELECTOR_TSS / 8)

struct gate {
	u16 offset_low, selector;
	u8 unused, type;
	u16 offset_high;
};

struct registers {
	unsigned long eip, eflags, eax, ecx, edx, ebx, esp, ebp, esi, edi;
	unsigned long es, cs, ss, ds, fs, gs;
};

/* One may not cross a page. */
struct tss {
	unsigned long link, stacks[6], cr3;
	struct registers registers;
	unsigned long ldt, io_map;
} __aligned(128);

/* pusha's, and then the CPU's. */
struct interrupt_frame {
	unsigned long edi, esi, ebp, unused, ebx, edx, ecx, eax;
	unsigned long eip, cs, eflags;
};

/* A gate names its task by selector, so each CPU needs a table of its own. */
static struct tables {
	struct tss tasks[NR_TASKS];
	u64 gdt[FIRST_TASK + NR_TASKS];
} tables[NR_CPUS] __section(".noinit");

static struct gate idt[NR_VECTORS] __aligned(8);

extern const char exception_entry[];

struct table_pointer {
	u16 limit;
	const void *base;
} __packed;

/* Makes what is running the kernel's task, and leaves the others free to enter. */
static notrace void become_kernel_task(struct tables *own)
{
	for (size_t i = 0; i < NR_TASKS; i++)
		own->gdt[FIRST_TASK + i] = describe_tss(&own->tasks[i],
							sizeof(struct tss));
	__asm__ volatile("ltr %w0" : : "r"(SELECTOR_TSS) : "memory");
}

notrace void arch_init_cpu(struct cpu *cpu)
{
	struct tables *own = &tables[cpu->id];
	struct tss task = {
		.cr3 = (unsigned long)huge_pages,
		.registers = { .eip = (unsigned long)exception_entry,
			       .esp = cpu->fault_stack_end,
			       .edx = (unsigned long)own,
			       .cs = SELECTOR_CODE32,
			       .ss = SELECTOR_DATA,
			       .ds = SELECTOR_DATA,
			       .es = SELECTOR_DATA,
			       .gs = SELECTOR_THIS_CPU },
	};

	for (size_t i = 0; i < NR_TASKS; i++) {
		task.registers.eax = i - 1;
		own->tasks[i] = task;
	}
	/* That has this CPU's %gs in it, until the next CPU starts. */
	memcpy(own->gdt, gdt, SELECTOR_TSS);
	__asm__ volatile(
		"lgdt %0; lidt %1"
		:
		: "m"((struct table_pointer){ sizeof(own->gdt) - 1, own->gdt }),
		  "m"((struct table_pointer){ sizeof(idt) - 1, idt })
		: "memory");
	become_kernel_task(own);
}

notrace void __init trap_init(void)
{
	unsigned long entry = (unsigned long)interrupt_entry;
	size_t vector;

	for (vector = 0; vector < NR_EXCEPTIONS; vector++)
		idt[vector] = (struct gate){
			.selector = 8 * (FIRST_TASK + 1 + vector),
			.type = TYPE_TASK_GATE,
		};
	for (; vector < NR_VECTORS; vector++)
		idt[vector] = (struct gate){ .offset_low = entry,
					     .offset_high = entry >> 16,
					     .selector = SELECTOR_CODE32,
					     .type = TYPE_INTERRUPT_GATE };
}

/* @stack is where the CPU has pushed any error code. */
notrace void __noreturn handle_fault(unsigned long vector, struct tables *own,
				     const unsigned long *stack)
{
	const struct {
		struct registers cpu;
		unsigned long vector, error;
	} shown = { own->tasks[0].registers, vector,
		    HAS_ERROR_CODE >> vector & 1 ? *stack : 0 };
	struct fault fault = {
		.context = { .pc = shown.cpu.eip,
			     .sp = shown.cpu.esp,
			     .fp = shown.cpu.ebp,
			     .scratch = { shown.cpu.ecx } },
		.register_names = "eip eflags eax ecx edx ebx esp ebp esi edi "
				  "es cs ss ds fs gs vector error",
		.registers = (const unsigned long *)&shown,
	};

	become_kernel_task(own);
	report_fault(&fault, vector, shown.error);
}

notrace void handle_trap(const struct interrupt_frame *frame)
{
	handle_interrupt(&(struct bs_context){
		.pc = frame->eip,
		.sp = (unsigned long)(frame + 1),
		.fp = frame->ebp,
		.scratch = { frame->ecx },
	});
}
