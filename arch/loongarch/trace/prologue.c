// SPDX-License-Identifier: MIT
/* Reads the instructions from a function's start to its call of _mcount. */
#include <trace/hook/prologue.h>

#include "insn.h"

#define MAX_BYTES 512
/* Above $fp lie only the argument registers of a variadic function. */
#define MAX_ABOVE_FP 64
/* Those that _mcount saves: $a0-$a7, $fp and $s0-$s8. */
#define SAVED_REGS 0xffc00ff0U

#define INSN_MOVE 0x00150000 /* or, with $zero */
#define INSN_FMOV_S 0x01149400
#define INSN_FMOV_D 0x01149800
#define INSN_ADDI 0x02800000 /* of either width */

/* What @insn adds to sp, if it is an addi.d. */
static long sp_change(u32 insn)
{
	return IS(insn, INSN_ADDI_D, 10) && RD(insn) == SP && RJ(insn) == SP ?
		       operand(insn, 10, 12) :
		       0;
}

/* Backwards from the call: $fp is set, $ra is saved just below that, and the frame is made. */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	long ra_at = -1, fp_at = -1, offset;

	for (const u32 *at = (const u32 *)ip - 2;
	     ip - (unsigned long)at < MAX_BYTES && !IS(*at, INSN_BRANCH, 2);
	     at--) {
		if (sets_fp(*at))
			fp_at = operand(*at, 10, 12);
		if (store(*at, &offset) && RD(*at) == RA && RJ(*at) == SP)
			ra_at = offset;
		if (ra_at >= 0 && sp_change(*at) < 0) {
			prologue->entry = (unsigned long)at;
			prologue->above_fp = -sp_change(*at) - fp_at;
			return fp_at == ra_at + 8 &&
			       prologue->above_fp <= MAX_ABOVE_FP;
		}
	}
	return false;
}

void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
	unsigned long sp = (unsigned long)(saved + BS_NR_REGS);
	u8 *holds = map->holds;

	for (unsigned int i = 0; i < 8; i++)
		holds[A0 + i] = i + 1;
	for (const u32 *at = (const u32 *)entry; at < (const u32 *)ip - 1;
	     at++) {
		unsigned int rd = RD(*at), rj = RJ(*at);
		long offset;
		unsigned int size = store(*at, &offset);

		/* Arguments are stored only once the frame is whole. */
		if (size && (rj == SP || rj == FP))
			bs_note_store(map, rd,
				      (rj == SP ? sp : saved[FP]) + offset,
				      size);
		else if (IS(*at, INSN_MOVE, 22) ||
			 (IS(*at, INSN_ADDI, 9) && !operand(*at, 10, 12)))
			holds[rd] = holds[rj];
		else if (!size && !IS(*at, INSN_FLOAT_ACCESS, 8) &&
			 !IS(*at, INSN_FMOV_S, 22) && !IS(*at, INSN_FMOV_D, 22))
			holds[rd] = 0;
	}
	for (unsigned int reg = 0; reg < BS_NR_REGS; reg++)
		if (!(SAVED_REGS >> reg & 1))
			holds[reg] = 0;
}
