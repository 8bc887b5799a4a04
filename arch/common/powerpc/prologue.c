// SPDX-License-Identifier: MIT
/* Reads the instructions from a function's start to a call of _mcount after its prologue. */
#include <trace/hook/prologue.h>

#define MAX_INSNS 128
#define MFLR_R0 0x7c0802a6
#define SP 1
#define FP 31
/* Those that _mcount saves: r3-r10 and r23-r31. */
#define SAVED_REGS 0xff8007f8U

#define RS(insn) ((insn) >> 21 & 31)
#define RA(insn) ((insn) >> 16 & 31)
#define RB(insn) ((insn) >> 11 & 31)

/* The back chain has said where the frame ends. */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	const u32 *at = (const u32 *)ip - 2;

	while (*at != MFLR_R0)
		if (--at == (const u32 *)ip - MAX_INSNS)
			return false;
	prologue->entry = (unsigned long)at;
	prologue->above_fp = 0;
	return true;
}

/* Of stw, stb, sth and std with an offset; or 0. */
static unsigned int store_size(u32 insn)
{
	unsigned int op = insn >> 26;

	return op == 36		       ? 4 :
	       op == 38		       ? 1 :
	       op == 44		       ? 2 :
	       op == 62 && !(insn & 3) ? 8 :
					 0;
}

void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
	unsigned long sp = (unsigned long)(saved + BS_NR_REGS);
	u8 *holds = map->holds;

	for (unsigned int i = 0; i < 8; i++)
		holds[3 + i] = i + 1;
	for (const u32 *at = (const u32 *)entry; at < (const u32 *)ip - 1;
	     at++) {
		u32 insn = *at;

		if ((insn & 0xfc0007ff) == 0x7c000378 && RS(insn) == RB(insn)) {
			holds[RA(insn)] = holds[RS(insn)]; /* mr */
		} else if (!store_size(insn)) {
			/* Either field may be what it writes. */
			holds[RS(insn)] = holds[RA(insn)] = 0;
		} else if (RA(insn) == SP || RA(insn) == FP) {
			/* Arguments are stored only once the frame is whole. */
			bs_note_store(map, RS(insn),
				      (RA(insn) == SP ? sp : saved[FP]) +
					      (s16)insn,
				      store_size(insn));
		}
	}
	for (unsigned int reg = 0; reg < BS_NR_REGS; reg++)
		if (!(SAVED_REGS >> reg & 1))
			holds[reg] = 0;
}
