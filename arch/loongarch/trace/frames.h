/* SPDX-License-Identifier: MIT */
/*
 * For mktables: where a function's frame is, read from its instructions. clang 19's
 * CFI leaves out epilogues, paths without a frame and a variadic function's spills,
 * and libdw 0.188 takes a $ra that has not been saved for one that is undefined.
 */
#ifndef ARCH_TRACE_FRAMES_H
#define ARCH_TRACE_FRAMES_H

#include <arch/loongarch/trace/insn.h>
#include <tools/mktables/mktables.h>

#define UNKNOWN (-1)

/* Before an instruction. All is counted from the caller's sp. */
struct frame {
	bool reached;
	long sp, fp; /* how far below they are, or UNKNOWN */
	long ra_at, fp_at; /* where they are saved, or 0 */
};

struct flow {
	const u8 *code;
	size_t count;
	struct frame *frames;
};

static u32 insn_at(const struct flow *flow, size_t i)
{
	return word_at(flow->code + 4 * i);
}

static bool is_call(u32 insn)
{
	return IS(insn, INSN_BL, 6) ||
	       (IS(insn, INSN_JIRL, 6) && RD(insn) == RA);
}

static bool is_jump(u32 insn)
{
	return IS(insn, INSN_B, 6) ||
	       (IS(insn, INSN_JIRL, 6) && RD(insn) == ZERO);
}

static void execute(struct frame *frame, u32 insn)
{
	unsigned int rd = RD(insn), rj = RJ(insn);
	long constant = operand(insn, 10, 12), offset;
	long base = rj == SP ? frame->sp : rj == FP ? frame->fp : UNKNOWN;
	bool adds = IS(insn, INSN_ADDI_D, 10) && base != UNKNOWN;

	if (store(insn, &offset)) {
		long *at = rd == RA ? &frame->ra_at : &frame->fp_at;

		if ((rd == RA || rd == FP) && rj == SP && base != UNKNOWN &&
		    !*at)
			*at = offset - base;
	} else if (IS(insn, INSN_BRANCH, 2) || IS(insn, INSN_FLOAT_ACCESS, 8) ||
		   IS(insn, INSN_FLOAT, 8)) {
		return;
	} else if (rd == SP) {
		frame->sp = adds ? base - constant : UNKNOWN;
		if (!frame->sp)
			frame->ra_at = frame->fp_at = 0;
	} else if (rd == FP && IS(insn, INSN_LD_D, 10) && rj == SP &&
		   frame->fp != UNKNOWN) {
		frame->sp = constant - frame->fp_at;
		frame->fp = UNKNOWN;
	} else if (rd == FP && adds && constant - base == frame->fp_at + 16) {
		frame->fp = base - constant;
	}
}

/* Marks all that is reached from instruction @i without a call. */
static void follow(struct flow *flow, size_t i, struct frame frame)
{
	for (; i < flow->count && !flow->frames[i].reached; i++) {
		u32 insn = insn_at(flow, i);

		flow->frames[i] = frame;
		if (is_call(insn))
			return;
		execute(&frame, insn);
		if (IS(insn, INSN_BRANCH, 2) && !IS(insn, INSN_JIRL, 6))
			follow(flow, i + branch_words(insn), frame);
		if (is_jump(insn))
			return;
	}
}

/* Calls are crossed last, since what lies after one that never returns is another path's. */
static void follow_all(struct flow *flow, size_t first, struct frame frame)
{
	follow(flow, first, frame);
	for (bool more = true; more;) {
		more = false;
		for (size_t i = 1; i < flow->count; i++) {
			if (flow->frames[i].reached ||
			    !flow->frames[i - 1].reached ||
			    !is_call(insn_at(flow, i - 1)))
				continue;
			follow(flow, i, flow->frames[i - 1]);
			more = true;
		}
	}
}

/*
 * What no branch leads to is a case of a switch, which has the frame of its jump; or
 * a debug message, which makes a call and so has any frame that there is.
 */
static struct frame guess(const struct flow *flow)
{
	struct frame frame = flow->frames[0];

	for (size_t i = 0; i < flow->count; i++) {
		u32 insn = insn_at(flow, i);

		if (!flow->frames[i].reached)
			continue;
		if (IS(insn, INSN_JIRL, 6) && RD(insn) == ZERO &&
		    RJ(insn) != RA && flow->frames[i].sp)
			return flow->frames[i];
		if (is_call(insn) || (insn == INSN_NOP && flow->frames[i].sp))
			frame = flow->frames[i];
	}
	return frame;
}

/* Only assembly makes a call and has no return address anywhere, and it means that. */
static bool ends_the_chain(const struct flow *flow,
			   const struct bs_unwind_rule *rules)
{
	bool calls = false;

	for (size_t i = 0; i < flow->count; i++) {
		if (rules[i].link_offset != BS_LINK_END)
			return false;
		calls |= is_call(insn_at(flow, i));
	}
	return calls;
}

static void mend_rules(const u8 *code, size_t count,
		       struct bs_unwind_rule *rules)
{
	struct flow flow = { code, count };

	if (!count || ends_the_chain(&flow, rules))
		return;
	flow.frames = calloc(count, sizeof(*flow.frames));
	if (!flow.frames)
		err(1, "a function's frames");
	follow_all(&flow, 0, (struct frame){ .reached = true, .fp = UNKNOWN });
	for (size_t i = 0; i < count; i++) {
		const struct frame *frame = &flow.frames[i];

		if (!frame->reached && insn_at(&flow, i) != INSN_NOP)
			follow_all(&flow, i, guess(&flow));
		if (!frame->reached || (frame->sp < 0 && frame->fp < 0))
			continue;
		rules[i] = (struct bs_unwind_rule){
			.link_offset = frame->fp < 0 ?
					       frame->sp << 2 | BS_LINK_SP :
					       frame->fp << 2 | BS_LINK_FP,
			.ret_at = (s32)frame->ra_at,
			.fp_at = (s32)frame->fp_at,
		};
	}
	free(flow.frames);
}

#endif
