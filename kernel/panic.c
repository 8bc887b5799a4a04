// SPDX-License-Identifier: MIT
/*
 * The ways that a run fails. Every failure goes through a trap, which saves the
 * registers and moves to a stack that the failure cannot have used up.
 */
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <initcalls/levels.h>
#include <kernel/console.h>
#include <kernel/sched.h>
#include <kernel/tracing/tracing.h>

#define FAULT_STACK_SIZE (16 * KiB)
#define REGISTERS_PER_LINE 3
/* How far below its stack one frame is believed to have taken sp. */
#define LARGEST_FRAME (64 * MiB)

static struct {
	char stack[FAULT_STACK_SIZE] __aligned(16);
	char cause[1024];
} spare[NR_CPUS] __section(".noinit");

/* What panic() leaves for its trap. */
static struct request {
	bool pending, shows_registers;
	struct bs_context context;
} requests[NR_CPUS];

static bool dump_on_oops = true;
flag_setup("ftrace_dump_on_oops", dump_on_oops);

notrace void fault_stack_init(struct cpu *cpu)
{
	cpu->fault_stack_end = (unsigned long)spare[cpu->id].stack +
			       FAULT_STACK_SIZE;
	arch_init_cpu(cpu);
}

static notrace struct bs_out *begin_cause(struct bs_buffer *buffer)
{
	bs_irq_save();
	bs_end_recording();
	return bs_buffer(buffer, spare[this_cpu()->id].cause,
			 sizeof(spare->cause));
}

static void show_registers(const struct fault *fault)
{
	const unsigned long *value = fault->registers;
	struct bs_span name;

	bs_for_each_word(name, fault->register_names) {
		bool first = !((value - fault->registers) % REGISTERS_PER_LINE);

		printk(first ? "%6.*s: %0*lx" : KERN_CONT " %6.*s: %0*lx",
		       BS_SPAN(name), 2 * (int)sizeof(*value), *value);
		value++;
	}
	log_end_line();
}

static void show_place(void)
{
	const struct task_struct *thread = this_cpu()->running;

	pr_err("CPU: %u PID: %u Comm: %s%s\n", this_cpu()->id, thread->pid,
	       thread->name, thread->in_irq ? ", in an interrupt" : "");
	show_boot_progress(&log_out);
}

/* Each fault on the way down leads to another try, which counts on less. */
static notrace void __noreturn die(const struct bs_context *context,
				   const struct fault *fault)
{
	static char first_cause[sizeof(spare->cause)];
	static struct cpu *first;
	static unsigned int tries;
	static bool explained;
	const char *cause = spare[this_cpu()->id].cause;
	struct cpu *other = NULL;

	if (!__atomic_compare_exchange_n(&first, &other, this_cpu(), false,
					 __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE) &&
	    other != this_cpu())
		smp_halt();
	if (++tries > 3)
		arch_power_off(true);

	bs_mute(true);
	if (tries == 1) {
		strcpy(first_cause, cause);
		/* Before any output, so that it is in memory if the console is dead. */
		bs_note_failure(cause, context);
	} else {
		console_abandon();
		bs_distrust_messages();
	}
	smp_halt_others();
	console_enter_panic();

	if (!explained) {
		pr_err("Kernel panic - %s\n", first_cause);
		show_place();
		if (fault && tries == 1)
			show_registers(fault);
		if (tries < 3)
			bs_show_failure(&log_out);
		/* Only the watchdog has no registers to show. */
		if (!fault && tries == 1)
			show_threads(&log_out);
		explained = true;
	}
	if (tries > 1)
		pr_err("Kernel panic - while reporting that: %s\n", cause);
	if (dump_on_oops && tries < 3)
		tracing_report(true);
	arch_power_off(true);
}

static __always_inline void __noreturn request(const struct bs_context *context,
					       bool shows_registers,
					       const char *fmt, va_list args)
{
	struct bs_buffer buffer;
	struct bs_out *out = begin_cause(&buffer);

	bs_printf(out, "not syncing: ");
	bs_vprintf(out, fmt, args);
	for (size_t end = strlen(buffer.text); buffer.text[--end] == '\n';)
		buffer.text[end] = '\0';
	requests[this_cpu()->id] = (struct request){ true, shows_registers,
						     *context };
	arch_trap();
}

void panic(const char *fmt, ...)
{
	struct bs_context here = { 0 };
	va_list args;

	bs_context_here(&here);
	va_start(args, fmt);
	request(&here, true, fmt, args);
}

notrace void panic_at(const struct bs_context *context, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	request(context, false, fmt, args);
}

static notrace bool has_overflowed(const struct fault *fault)
{
	unsigned long start = this_cpu()->running->stack_start;
	unsigned long sp = fault->context.sp;

	if (sp - (unsigned long)spare < sizeof(spare))
		return false;
	return start - 1 - sp < LARGEST_FRAME ||
	       (start - 1 - fault->address < STACK_GUARD_SIZE &&
		sp - start < THREAD_STACK_SIZE);
}

notrace void handle_exception(const struct fault *fault, const char *cause, ...)
{
	struct request *asked = &requests[this_cpu()->id];
	const struct task_struct *thread = this_cpu()->running;
	struct bs_buffer buffer;
	struct bs_out *out;
	va_list args;

	if (asked->pending) {
		asked->pending = false;
		die(&asked->context, asked->shows_registers ? fault : NULL);
	}
	out = begin_cause(&buffer);
	va_start(args, cause);
	if (has_overflowed(fault)) {
		bs_printf(out,
			  "stack overflow: thread %s-%u used up its %d bytes",
			  thread->name, thread->pid, THREAD_STACK_SIZE);
	} else {
		bs_printf(out, "CPU exception: ");
		bs_vprintf(out, cause, args);
	}
	va_end(args);
	bs_printf(out, " at %pS", (void *)fault->context.pc);
	die(&fault->context, fault);
}

void __warn(const char *file, int line, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (fmt)
		log_vprintf(false, fmt, args);
	va_end(args);
	pr_warn("WARNING: CPU: %u PID: %u at %s:%d\n", smp_processor_id(),
		current_task()->pid, file, line);
	dump_stack();
}

notrace void dump_stack(void)
{
	bool was_muted = bs_mute(true);

	log_end_line();
	bs_show_backtrace(&log_out, NULL);
	bs_mute(was_muted);
}
