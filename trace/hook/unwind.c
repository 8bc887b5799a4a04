// SPDX-License-Identifier: MIT
/*
 * Walks this thread's stack along its frame chain. The rules from mktables say
 * where each link is, which the chain alone cannot in a prologue, an epilogue
 * or a leaf. Nothing is ever found by searching the stack.
 */
#include <trace/core/state.h>

#define MAX_OVERFLOW (16UL << 20)

unsigned long bs_real_return(unsigned long ret, unsigned long sp)
{
	const struct bs_cpu *cpu = bs_this_cpu();

	/* A tail call's frame holds the hook again, and its caller's is next. */
	for (const struct bs_frame *frame = cpu->top;
	     ret == (unsigned long)bs_return_hook &&
	     frame > cpu->thread->frames;
	     frame--)
		if (bs_frame_sp(frame) == sp)
			ret = frame->ret;
	return ret;
}

static const struct bs_unwind_rule *find_rule(unsigned long pc)
{
	long i = bs_search(bs_unwind_rules, bs_nr_unwind_rules,
			   sizeof(*bs_unwind_rules), bs_image_offset(pc));

	return i >= 0 && bs_find_symbol(&bs_image, pc) ? &bs_unwind_rules[i] :
							 NULL;
}

/* A slot below sp is stale, and then its value is in the register. */
static unsigned long load(const struct bs_context *at, unsigned long address,
			  unsigned long in_register)
{
	const struct bs_thread *thread = bs_this_cpu()->thread;

	if (address < max(at->sp, thread->stack_start) ||
	    address >= thread->stack_end || address % sizeof(long))
		return in_register;
	return *(const unsigned long *)address;
}

/* Moves @at to its caller. */
static bool step(struct bs_context *at, bool exact)
{
	const struct bs_unwind_rule *rule = find_rule(at->pc - !exact);
	unsigned long sp, offset;

	/* After a call through a bad pointer, only the link register is left. */
	if (!rule) {
		at->pc = at->lr;
		return exact && at->lr;
	}

	offset = rule->link_offset >> 2;
	switch (rule->link_offset & 3) {
	case BS_LINK_SP:
		sp = at->sp + offset;
		break;
	case BS_LINK_FP:
		sp = at->fp + offset;
		break;
	case BS_LINK_BACK_CHAIN:
		sp = load(at, at->sp, 0);
		break;
	default:
		return false;
	}
	/* Only the innermost function can be without a frame. */
	if (sp < at->sp + !exact || sp > bs_this_cpu()->thread->stack_end ||
	    (!rule->ret_at && !exact))
		return false;

	at->pc = rule->ret_at ? load(at, sp + rule->ret_at, at->lr) : at->lr;
	if (rule->fp_at)
		at->fp = load(at, sp + rule->fp_at, at->fp);
	at->sp = sp;
	return true;
}

/* Not by assignment, which can call the firmware's memcpy(), and so the tracer. */
static __always_inline void copy(struct bs_context *to,
				 const struct bs_context *from)
{
	for (size_t i = 0; i < sizeof(*to) / sizeof(long); i++)
		((volatile long *)to)[i] = ((const long *)from)[i];
}

static void walk(const struct bs_context *from, bool exact, bs_visitor *visit,
		 void *arg)
{
	const struct bs_thread *thread = bs_this_cpu()->thread;
	const struct bs_context *trap = thread->interrupted;
	struct bs_context at;

	copy(&at, from);
	/* An overflow leaves sp below the stack, and the chain within it whole. */
	if (at.sp + MAX_OVERFLOW < thread->stack_start ||
	    at.sp > thread->stack_end) {
		visit(arg, at.pc, exact, 0);
		return;
	}
	for (;;) {
		unsigned long sp, pc;

		if (exact)
			bs_leave_trampoline(&at);
		if (at.pc == (unsigned long)bs_return_hook) {
			at.pc = bs_real_return(at.pc, at.sp);
			exact = false;
		}
		sp = at.sp;
		pc = at.pc;
		while (trap && trap->sp <= sp)
			trap = trap->outer;

		if (step(&at, exact) && (!trap || at.sp < trap->sp)) {
			visit(arg, pc, exact, at.sp - sp);
			exact = false;
		} else if (trap) {
			/* A trap's entry is charged all that lies between. */
			copy(&at, trap);
			trap = trap->outer;
			bs_leave_trampoline(&at);
			visit(arg, pc, exact, at.sp - sp);
			exact = true;
		} else {
			if (sp < thread->stack_end)
				visit(arg, pc, exact, thread->stack_end - sp);
			return;
		}
	}
}

void bs_unwind_entry(const struct bs_regs *regs, bs_visitor *visit, void *arg)
{
	struct bs_context caller = { .pc = regs->ret,
				     .sp = regs->sp,
				     .fp = regs->fp };

	visit(arg, regs->ip, false, BS_CALL_PUSH);
	walk(&caller, false, visit, arg);
}

void bs_unwind(const struct bs_context *context, bool from_caller,
	       bs_visitor *visit, void *arg)
{
	struct bs_context at;

	copy(&at, context);
	if (!from_caller || step(&at, true))
		walk(&at, !from_caller, visit, arg);
}
