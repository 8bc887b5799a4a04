/* SPDX-License-Identifier: MIT */
/*
 * All that the kernel asks of an architecture, and all that an architecture's
 * assembly calls. Addresses are physical: memory is mapped one to one.
 *
 * <asm/io.h> adds ioread8/16/32() and iowrite8/16/32(), little-endian and
 * ordered against memory accesses as a DMA device sees them.
 */
#ifndef KERNEL_ARCH_H
#define KERNEL_ARCH_H

#include <kernel/kernel.h>

struct cpu;
struct device;

/* A CPU's state at an exception. */
struct fault {
	struct bs_context context;
	unsigned long address; /* that could not be reached, if there is one */
	const char *register_names; /* separated by spaces */
	const unsigned long *registers;
};

/*
 * The boot CPU arrives here with interrupts masked, .bss cleared, traps caught,
 * and sp at boot_stack_end. The arguments go to arch_early_boot().
 */
void __noreturn boot_entry(unsigned long a, unsigned long b, unsigned long c);

/* First on every CPU: from now on its exceptions go to @cpu->fault_stack_end. */
void arch_init_cpu(struct cpu *cpu);

/* Returns the command line. The tracer starts right after, so do no more. */
const char *arch_early_boot(unsigned long a, unsigned long b, unsigned long c);

/* Fills in boot_info. Nothing can be allocated yet. */
void arch_setup(void);

/* Once pages can be allocated, while one CPU runs with interrupts masked. */
void arch_prepare_guards(void);
/*
 * Unmaps a multiple of 64 KiB, within the boot stack's guard or within 2 MiB that
 * nothing uses. This CPU sees it at once, and any other after arch_flush_tlb().
 */
int arch_unmap(unsigned long start, size_t size);
void arch_flush_tlb(void);

/*
 * Looks a device up in what the firmware describes: 0 or -ENODEV. @compatible has
 * the device tree's names for it, separated by spaces.
 */
int arch_find_device(const char *compatible, struct device *device);

/*
 * Only for a 32-bit machine whose devices are not mapped one to one: makes @address
 * the one that ioread*() takes. False, and no change, if it cannot be mapped.
 */
bool arch_map_device(u64 *address, u64 size);

/* For a panic when no console is registered. Needs no set-up at all. */
void arch_emergency_putc(char c);

void __noreturn arch_power_off(bool failed);
void __noreturn arch_reset(void);

/* Sets this CPU up for the timer and IPIs; the boot CPU, the controller too. */
void arch_irq_init_cpu(void);
/* Routes a device's interrupt, as struct device numbers it, to the boot CPU. */
void arch_irq_unmask(unsigned int irq);
/* Acknowledges what is pending and passes it to irq_dispatch(). */
void arch_handle_irq(void);
/* Raises IRQ_TIMER once bs_counter() reaches @when, and clears the last one. */
void arch_timer_set(u64 when);
/* Raises IRQ_IPI on @cpu, which sees every store made before this call. */
void arch_send_ipi(const struct cpu *cpu);

void arch_irq_enable(void);
/* Called masked: unmasks and sleeps until an interrupt, missing none. */
void arch_idle(void);
/*
 * One turn of a wait for another CPU, usually with interrupts masked. Never
 * traced. Emulators run CPUs in turns, so it must give the others theirs.
 */
void arch_relax(void);

/*
 * Traps reach these masked, through untraced code whose CFI leaves the return
 * address undefined. An interrupt runs on the interrupted stack. A thread may move
 * to another CPU in it, so the per-CPU register is not restored afterwards. An
 * exception runs on the fault stack, and never returns. If there is no room for an
 * interrupt, the exception is reported at the place that was interrupted.
 */
void handle_interrupt(struct bs_context *context);
void __noreturn __printf(2, 3)
	handle_exception(const struct fault *fault, const char *cause, ...);
/* Causes an exception, at any time after arch_init_cpu(). */
void __noreturn arch_trap(void);

/*
 * Starts @cpu in secondary_entry(@cpu), set up like the boot CPU but with sp at
 * @cpu->stack_end and no stale code in its caches. CPUs start one at a time.
 */
int arch_start_cpu(struct cpu *cpu);
void __noreturn secondary_entry(struct cpu *cpu);

/* Returns an sp that arch_switch() turns into a call of thread_main(). */
unsigned long arch_thread_stack(unsigned long stack_end);
void arch_switch(unsigned long *save_sp, unsigned long next_sp);
void __noreturn thread_main(void);

#endif
