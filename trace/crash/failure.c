// SPDX-License-Identifier: MIT
/* Backtraces, and the note that says why a boot stopped. */
#include <trace/core/engine.h>
#include <trace/format/layout.h>

BS_NEEDS_NAMES;

#define INNER_ROWS 24

static void show_frame(void *out, unsigned long pc, bool exact, size_t size)
{
	const struct bs_symtab *symtab = &bs_image_at(bs_images(), pc)->symtab;

	bs_printf(out, " ");
	bs_print_location(out, symtab, bs_address(symtab, bs_recorded(pc)),
			  exact);
	bs_printf(out, "\n");
}

static __always_inline void unwind(const struct bs_cpu *cpu,
				   const struct bs_context *context,
				   bs_visitor *visit, void *arg)
{
	struct bs_context here = { 0 };

	if (!context)
		bs_context_here(&here);
	bs_unwind(cpu, context ?: &here,
		  context ? BS_FROM_HERE : BS_FROM_CALLER, visit, arg);
	/* The frame that @here describes has to outlast the call. */
	barrier();
}

noinline void bs_show_backtrace(struct bs_out *out,
				const struct bs_context *context)
{
	BS_HOLD(held);

	bs_printf(out, "Call Trace:\n");
	unwind(held.cpu, context, show_frame, out);
}

void bs_show_thread_backtrace(struct bs_out *out,
			      const struct bs_thread *thread,
			      const struct bs_context *context)
{
	static struct bs_cpu stand_in;
	BS_HOLD(held);

	stand_in.thread = (struct bs_thread *)thread;
	stand_in.top = thread->top;
	bs_unwind(&stand_in, context, BS_FROM_HERE, show_frame, out);
}

/* Of a runaway recursion, what matters is where it ended and how it began. */
static void add_row(void *arg, unsigned long pc, bool exact, size_t size)
{
	struct bs_failure *failure = arg;
	struct bs_stack_row *rows = failure->rows, row = { pc, 0, exact };

	/* A smashed return address is no place in the image. Only tables say where that begins. */
	if (pc - (unsigned long)bs_image_start > INT32_MAX &&
	    (bs_nr_symbols || (unsigned long)bs_image_start - pc > INT32_MAX))
		return;
	row.ip = bs_recorded(pc);
	if (failure->nr_rows && rows[failure->nr_rows - 1].ip == row.ip) {
		rows[failure->nr_rows - 1].size++;
		return;
	}
	if (failure->nr_rows == BS_FAILURE_ROWS) {
		rows[INNER_ROWS - 1].size += 1 + rows[INNER_ROWS].size;
		failure->nr_rows--;
		for (u32 i = INNER_ROWS; i < failure->nr_rows; i++)
			rows[i] = rows[i + 1];
	}
	rows[failure->nr_rows++] = row;
}

noinline void bs_note_failure(const char *cause,
			      const struct bs_context *context)
{
	BS_HOLD(held);
	const struct bs_cpu *cpu = held.cpu;
	const struct bs_boot *boot = bs_state.boot;

	bs_end_recording();
	if (cpu && !bs_state.failure) {
		struct bs_failure *failure = &bs_annex()->failure;

		failure->time = bs_port_clock();
		failure->log_end = boot && boot->log ? boot->log->end : 0;
		failure->cpu = cpu->id;
		failure->pid = cpu->thread->pid;
		failure->in_irq = !!cpu->thread->irq_depth;
		bs_copy_text(failure->thread, BS_NAME_SIZE, cpu->thread->name);
		bs_copy_text(failure->cause, sizeof(failure->cause),
			     *cause ? cause : "(no cause was given)");
		bs_state.failure = failure;
		unwind(cpu, context, add_row, failure);
		failure->sum = bs_failure_sum(failure);
	}
}

void bs_show_failure(struct bs_out *out)
{
	const struct bs_failure *failure = &bs_annex()->failure;

	bs_printf(out, "Call Trace:\n");
	bs_print_backtrace(out, &bs_images()->symtab, " ", failure->rows,
			   failure->nr_rows);
}

void bs_distrust_messages(void)
{
	bs_state.distrusts_messages = true;
}
