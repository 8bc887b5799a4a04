// SPDX-License-Identifier: MIT
/* Reads the instructions from a function's start to its call of _mcount. */
#include <trace/hook/prologue.h>

#define MAX_INSNS 128
#define FP 29
#define LR 30
#define SP 31
/* Those that _mcount saves: x0-x7 and x19-x28. */
#define SAVED_REGS 0x1ff800ffU

#define RD(insn) ((insn)&31)
#define RN(insn) ((insn) >> 5 & 31)
#define RT2(insn) ((insn) >> 10 & 31)
#define RM(insn) ((insn) >> 16 & 31)

static long field(u32 insn, unsigned int low, unsigned int bits)
{
	return (s32)(insn << (32 - low - bits)) >> (32 - bits);
}

static bool is_pair(u32 insn)
{
	return (insn & 0x38000000) == 0x28000000;
}

static unsigned long add_immediate(u32 insn)
{
	return (insn >> 10 & 0xfff) << (insn & BIT(22) ? 12 : 0);
}

/* A branch, a trap or padding: what a function, but no prologue, can end with. */
static bool ends_code(u32 insn)
{
	return !insn ||
	       ((insn & 0x1c000000) == 0x14000000 && insn >> 24 != 0xd5);
}

static bool sets_fp(u32 insn)
{
	return (insn & 0xff8003ff) == (0x91000000 | SP << 5 | FP);
}

/* What the movz and movk before @at leave in @reg; 0 if there are none. */
static unsigned long loaded(const u32 *at, unsigned int reg)
{
	unsigned long value = 0;

	while (!ends_code(*--at)) {
		if ((*at & 0x5f80001f) != (0x52800000 | reg))
			continue;
		value |= (unsigned long)(*at >> 5 & 0xffff)
			 << (*at >> 21 & 3) * 16;
		if (!(*at & BIT(29)))
			return value;
	}
	return 0;
}

/* How far the instruction moves sp down; -1 if by an amount that is not known. */
static long push_size(const u32 *at)
{
	if ((*at & 0xff8003ff) == 0xd10003ff) /* sub sp, sp, #n */
		return (long)add_immediate(*at);
	if ((*at & 0xffc003e0) == 0xa98003e0 || /* stp a, b, [sp, #-n]! */
	    (*at & 0xffc003e0) == 0x6d8003e0)
		return -8 * field(*at, 15, 7);
	if ((*at & 0xfbe00fe0) == 0xf8000fe0) /* str a, [sp, #-n]!, or of a d */
		return -field(*at, 12, 9);
	if ((*at & 0xffe0ffff) == 0xcb2063ff) /* sub sp, sp, reg */
		return (long)loaded(at, RM(*at)) ?: -1;
	return 0;
}

static bool saves_lr(u32 insn)
{
	return (insn & 0x8e400000) == 0x88000000 &&
	       (RD(insn) == LR || (is_pair(insn) && RT2(insn) == LR));
}

/* paciasp and pacibsp, or their forms that are not hints. */
static enum bs_key signing_key(u32 insn)
{
	if ((insn & ~BIT(6)) == 0xd503233f)
		return BS_KEY_A + (insn >> 5 & 2);
	return (insn & ~BIT(10)) == 0xdac103fe ? BS_KEY_A + (insn >> 9 & 2) :
						 BS_NO_KEY;
}

/* What lies between the steps of a large frame: loading a size, and probing. */
static bool is_between_steps(u32 insn)
{
	return (insn & 0x5f800000) == 0x52800000 ||
	       (insn & 0xffc003ff) == 0xf90003ff;
}

/*
 * Reads back from the call to where x29 is set, and on to the frame's first step.
 * There may be no memory before the function, so a whole frame that begins a page
 * is the end, unless the return address shows that something has signed it.
 */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	const u32 *at = (const u32 *)ip - 2, *first = at - MAX_INSNS;
	long above_fp, size;

	for (; !sets_fp(*at); at--)
		if (at == first || saves_lr(*at))
			return false;
	for (above_fp = -(long)add_immediate(*at);; above_fp += size) {
		if (above_fp > 0 && !((unsigned long)at % 4096) &&
		    !((*slot ^ ip) >> 32)) {
			prologue->key = BS_NO_KEY_YET;
			break;
		}
		if (ends_code(*--at))
			break;
		size = push_size(at);
		if (size < 0 || at == first)
			return false;
		prologue->key = signing_key(*at);
		/* Only a probed or a very large frame takes several steps. */
		if (above_fp > 0 && !is_between_steps(*at) &&
		    (!size || above_fp + size < 2048))
			break;
		if (size)
			prologue->entry = (unsigned long)at;
	}
	prologue->above_fp = above_fp;
	/* A conditional branch on sp closes a loop that probes the stack. */
	return above_fp >= 16 && (*at >> 24 != 0x54 || RN(at[-1]) != SP);
}

static void follow_store(struct bs_arg_map *map, u32 insn, unsigned long base)
{
	unsigned int size = 1U << (insn >> 30);

	if ((insn & 0x3fc00000) == 0x39000000) { /* str, with an offset */
		bs_note_store(map, RD(insn), base + (insn >> 10 & 0xfff) * size,
			      size);
	} else if ((insn & 0x3fe00c00) == 0x38000000) { /* stur */
		bs_note_store(map, RD(insn), base + field(insn, 12, 9), size);
	} else if ((insn & 0x7fc00000) == 0x29000000) { /* stp, likewise */
		size = insn >> 31 ? 8 : 4;
		base += field(insn, 15, 7) * size;
		bs_note_store(map, RD(insn), base, size);
		bs_note_store(map, RT2(insn), base + size, size);
	}
}

/* A move, or an extension that leaves the argument's own bits alone. */
static bool copies_rn(u32 insn)
{
	u32 op = insn & 0xfffffc00;

	return op == 0x12001c00 || op == 0x12003c00 || op == 0x13001c00 ||
	       op == 0x13003c00 || op == 0x93407c00;
}

void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
	unsigned long sp = (unsigned long)(saved + BS_NR_REGS);
	u8 *holds = map->holds;

	for (unsigned int i = 0; i < 8; i++)
		holds[i] = i + 1;
	for (const u32 *at = (const u32 *)entry; at < (const u32 *)ip - 1;
	     at++) {
		u32 insn = *at;
		bool memory = (insn & 0x0a000000) == 0x08000000;
		bool pair = is_pair(insn);

		if (memory &&
		    (insn & BIT(26) || !(insn & (pair ? 1 : 3) << 22))) {
			/* Arguments are stored only once the frame is whole. */
			if (RN(insn) == SP || RN(insn) == FP)
				follow_store(map, insn,
					     RN(insn) == SP ? sp : saved[FP]);
		} else if ((insn & 0x7fe0ffe0) == 0x2a0003e0) { /* mov */
			holds[RD(insn)] = holds[RM(insn)];
		} else {
			holds[RD(insn)] = copies_rn(insn) ? holds[RN(insn)] : 0;
			if (pair)
				holds[RT2(insn)] = 0;
		}
	}
	for (unsigned int reg = 0; reg < BS_NR_REGS; reg++)
		if (!(SAVED_REGS >> reg & 1))
			holds[reg] = 0;
}
