// SPDX-License-Identifier: MIT
/*
 * Walks this thread's stack along its frame chain. The rules from mktables say
 * where each link is, which the chain alone cannot in a prologue, an epilogue
 * or a leaf. Nothing is ever found by searching the stack.
 */
#include <trace/hook/hook.h>

#define MAX_OVERFLOW (16UL << 20)

static const struct bs_unwind_rule *find_rule(unsigned long pc)
{
	const struct bs_image *image = bs_image_at(bs_images(), pc);
	long i = bs_search(image->rules, image->nr_rules, sizeof(*image->rules),
			   pc - image->start);

	return i >= 0 && bs_symbol_at(image, pc) ? &image->rules[i] : NULL;
}

static void leave_trampoline(struct bs_context *at)
{
	if (bs_plug_of(leave_trampoline))
		bs_plugged(leave_trampoline)(at);
}

/* A slot below sp is stale, and then its value is in the register. */
static unsigned long load(const struct bs_thread *thread,
			  const struct bs_context *at, unsigned long address,
			  unsigned long in_register)
{
	if (address < max(at->sp, thread->stack_start) ||
	    address >= thread->stack_end || address % sizeof(long))
		return in_register;
	return *(const unsigned long *)address;
}

/* Moves @at to its caller. */
static bool step(const struct bs_thread *thread, struct bs_context *at,
		 bool exact)
{
	const struct bs_unwind_rule *rule =
		find_rule(bs_instruction_at(at->pc) - !exact);
	unsigned long sp, offset;
	s32 fp_at;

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
		sp = BS_HAS_SECOND_FP && offset & BS_BY_SECOND_FP ?
			     at->scratch[1] + offset - BS_BY_SECOND_FP :
			     at->fp + offset;
		break;
	case BS_LINK_BACK_CHAIN:
		sp = load(thread, at, at->sp, 0);
		break;
	default:
		return false;
	}
	/* Only the innermost function can be without a frame. */
	if (sp < at->sp + !exact || sp > thread->stack_end ||
	    (!rule->ret_at && !exact))
		return false;

	at->pc = rule->ret_at ? load(thread, at, sp + rule->ret_at, at->lr) :
				at->lr;
	at->pc = bs_unsigned(at->pc);
	fp_at = BS_HAS_SECOND_FP ? (s16)rule->fp_at : rule->fp_at;
	if (fp_at)
		at->fp = load(thread, at, sp + fp_at, at->fp);
	if (BS_HAS_SECOND_FP && rule->fp_at >> 16)
		at->scratch[1] = load(thread, at, sp + (rule->fp_at >> 16),
				      at->scratch[1]);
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

void bs_walk_stack(const struct bs_cpu *cpu, const struct bs_context *start,
		   enum bs_from from, bs_visitor *visit, void *arg)
{
	const struct bs_thread *thread = cpu->thread;
	const struct bs_context *trap = thread->interrupted;
	bool exact = from == BS_FROM_HERE;
	struct bs_context at;

	copy(&at, start);
	if (from == BS_FROM_CALLER && !step(thread, &at, true))
		return;
	/* An overflow leaves sp below the stack, and the chain within it whole. */
	if (at.sp < max(thread->stack_start, MAX_OVERFLOW) - MAX_OVERFLOW ||
	    at.sp > thread->stack_end) {
		visit(arg, bs_instruction_at(at.pc), exact, 0);
		return;
	}
	for (;;) {
		unsigned long sp, pc;

		if (exact)
			leave_trampoline(&at);
		if (bs_is_hook(at.pc)) {
			at.sp = bs_unpopped(at.pc, at.sp);
			at.pc = bs_real_return(cpu, at.pc, at.sp);
			exact = false;
		}
		sp = at.sp;
		pc = bs_instruction_at(at.pc);
		while (trap && trap->sp <= sp)
			trap = trap->outer;

		if (step(thread, &at, exact) && (!trap || at.sp < trap->sp)) {
			visit(arg, pc, exact, at.sp - sp);
			exact = false;
		} else if (trap) {
			/* A trap's entry is charged all that lies between. */
			copy(&at, trap);
			trap = trap->outer;
			leave_trampoline(&at);
			visit(arg, pc, exact, at.sp - sp);
			exact = true;
		} else {
			if (sp < thread->stack_end)
				visit(arg, pc, exact, thread->stack_end - sp);
			return;
		}
	}
}
