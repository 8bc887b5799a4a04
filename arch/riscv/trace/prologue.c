// SPDX-License-Identifier: MIT
/* Reads the instructions from a function's start to its call of _mcount. */
#include <trace/hook/prologue.h>

/* The host says whose code it reads. */
#ifndef WORD_SIZE
#define WORD_SIZE __SIZEOF_LONG__
#endif

#define MAX_BYTES 512
/* Above s0 lie only the argument registers of a variadic function. */
#define MAX_ABOVE_FP (10UL * WORD_SIZE)
/* Those that _mcount saves: s0, s1, a1-a7 and s2-s11. */
#define SAVED_REGS 0x0ffffb00U

enum { RA = 1, SP = 2, T1 = 6, FP = 8, A0 = 10 };

/* An instruction, whichever its length. */
struct insn {
	enum { OTHER, ADD, STORE } kind; /* ADD is of a constant, or a move */
	unsigned int to, from; /* a store's base and its source */
	int constant;
	unsigned int size;
};

/* @count bits of @word from @low, placed at @at. */
static int bits(u32 word, unsigned int low, unsigned int count, unsigned int at)
{
	return (int)((word >> low & (BIT(count) - 1)) << at);
}

static void decode_short(u32 w, struct insn *insn)
{
	unsigned int rd = bits(w, 7, 5, 0), rs2 = bits(w, 2, 5, 0);
	unsigned int high = 8 + (rd & 7), low = 8 + (rs2 & 7);
	int sign = -bits(w, 12, 1, 0);

	/* rv32 has c.jal in place of c.addiw, and c.fswsp in place of c.sdsp. */
	if (WORD_SIZE == 4 &&
	    ((w & 0xe003) == 0x2001 || (w & 0xe003) == 0xe002)) {
		*insn = (struct insn){ OTHER, w & 1 ? RA : 0, 0, 0, 0 };
		return;
	}
	switch (w & 0xe003) {
	case 0x0000: /* c.addi4spn */
		*insn = (struct insn){ ADD, low, SP,
				       bits(w, 11, 2, 4) | bits(w, 7, 4, 6) |
					       bits(w, 6, 1, 2) |
					       bits(w, 5, 1, 3),
				       0 };
		break;
	case 0x0001: /* c.addi */
	case 0x2001: /* c.addiw */
		*insn = (struct insn){ ADD, rd, rd, sign * 32 | (int)rs2, 0 };
		break;
	case 0x6001: /* c.addi16sp, or c.lui */
		*insn = (struct insn){ rd == SP ? ADD : OTHER, rd, rd,
				       sign * 512 | bits(w, 6, 1, 4) |
					       bits(w, 5, 1, 6) |
					       bits(w, 3, 2, 7) |
					       bits(w, 2, 1, 5),
				       0 };
		break;
	case 0x8002: /* c.mv, or c.add */
		*insn = (struct insn){ sign ? OTHER : ADD, rd, rs2, 0, 0 };
		break;
	case 0xc002: /* c.swsp */
	case 0xe002: /* c.sdsp */
		*insn = (struct insn){ STORE, SP, rs2,
				       bits(w, 10, 3, 3) | bits(w, 7, 2, 6) |
					       bits(w, 9, 1,
						    w & 0x2000 ? 8 : 2),
				       4U << bits(w, 13, 1, 0) };
		break;
	default:
		*insn = (struct insn){ OTHER, rd, 0, 0, 0 };
		if (!(w & 3))
			insn->to = w & 0x8000 ? 0 : low;
		else if ((w & 0xe003) == 0x8001)
			insn->to = high;
	}
}

/* Returns the next one's address. */
static const u16 *decode(const u16 *at, struct insn *insn)
{
	u32 w = *at;

	if ((w & 3) != 3) {
		decode_short(w, insn);
		return at + 1;
	}
	w |= (u32)at[1] << 16;
	*insn = (struct insn){ OTHER, bits(w, 7, 5, 0), bits(w, 15, 5, 0),
			       (s32)w >> 20, 0 };
	if ((w & 0x7077) == 0x13) /* addi, addiw */
		insn->kind = ADD;
	else if ((w & 0x7f) == 0x23)
		*insn = (struct insn){ STORE, insn->from, bits(w, 20, 5, 0),
				       (insn->constant & ~31) | (int)insn->to,
				       1U << bits(w, 12, 2, 0) };
	return at + 2;
}

enum start { NO_START, UNFIT, FIT };

/*
 * Whether a prologue begins at @at: only that saves ra, and where s0 is then to say.
 * One that keeps the caller's t1 is a handler's, whose ra is no return address.
 */
static enum start begins_at(const u16 *at, const u16 *end,
			    unsigned long *above_fp)
{
	int frame, ra_at = -1, fp_at = -1;
	bool wrote_t1 = false, is_handler = false;
	struct insn insn;

	at = decode(at, &insn);
	if (insn.kind != ADD || insn.to != SP || insn.from != SP)
		return NO_START;
	frame = -insn.constant;
	while (at < end) {
		at = decode(at, &insn);
		if (insn.kind == STORE && insn.to == SP && insn.from == RA)
			ra_at = insn.constant;
		if (insn.kind == ADD && insn.to == FP && insn.from == SP)
			fp_at = insn.constant;
		wrote_t1 |= insn.to == T1;
		is_handler |= insn.kind == STORE && insn.from == T1 &&
			      !wrote_t1;
	}
	*above_fp = frame - fp_at;
	if (at != end || ra_at < 0)
		return NO_START;
	if (fp_at != ra_at + WORD_SIZE || is_handler)
		return UNFIT;
	return *above_fp <= MAX_ABOVE_FP ? FIT : NO_START;
}

/* Instructions of two lengths cannot be read backwards, so each start is tried. */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	enum start start = NO_START;

	for (prologue->entry = ip - 2;
	     !start && ip - prologue->entry < MAX_BYTES;)
		start = begins_at((const u16 *)(prologue->entry -= 2),
				  (const u16 *)ip, &prologue->above_fp);
	return start == FIT;
}

/* A slot that is too far from s0 is reached by lui, addi and add, in one register. */
struct base {
	unsigned int reg; /* 0 for none */
	unsigned long value;
};

static void follow_base(struct base *base, const u16 *at,
			const struct insn *insn, unsigned long fp)
{
	u32 w = (*at & 3) == 3 ? *at | (u32)at[1] << 16 : *at, reg = base->reg;

	if ((w & 0x7f) == 0x37) /* lui */
		*base = (struct base){ insn->to, (s32)(w & ~0xfffU) };
	else if ((w & 0xe003) == 0x6001 && insn->to != SP) /* c.lui */
		*base = (struct base){ insn->to, -bits(w, 12, 1, 17) |
							 bits(w, 2, 5, 12) };
	else if (insn->kind == STORE || insn->to != reg)
		return;
	else if (insn->kind == ADD && insn->from == reg)
		base->value += insn->constant;
	else if (w == (0x9002 | reg << 7 | FP << 2) || /* c.add, add */
		 w == (0x33 | reg << 7 | reg << 15 | FP << 20))
		base->value += fp;
	else
		base->reg = 0;
}

void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
	unsigned long sp = (unsigned long)(saved + BS_NR_REGS);
	struct base base = { 0, 0 };
	u8 *holds = map->holds;
	struct insn insn;

	for (unsigned int i = 0; i < 8; i++)
		holds[A0 + i] = i + 1;
	for (const u16 *at = (const u16 *)entry; at < (const u16 *)ip;) {
		const u16 *next = decode(at, &insn);

		follow_base(&base, at, &insn, saved[FP]);
		at = next;
		if (insn.kind != STORE)
			holds[insn.to] = insn.kind == ADD && !insn.constant ?
						 holds[insn.from] :
						 0;
		/* Arguments are stored only once the frame is whole. */
		else if (insn.to == SP || insn.to == FP)
			bs_note_store(map, insn.from,
				      (insn.to == SP ? sp : saved[FP]) +
					      insn.constant,
				      insn.size);
		else if (insn.to && insn.to == base.reg)
			bs_note_store(map, insn.from,
				      base.value + insn.constant, insn.size);
	}
	for (unsigned int reg = 0; reg < BS_NR_REGS; reg++)
		if (!(SAVED_REGS >> reg & 1))
			holds[reg] = 0;
}
