// SPDX-License-Identifier: MIT
/* What PowerPC's instructions do to registers, at any word size and byte order. */
#include <lib/bytes.h>
#include <tools/lib/code.h>

#define RT(insn) REG((insn) >> 21 & 31) /* or RS */
#define RA(insn) REG((insn) >> 16 & 31)
#define RB(insn) REG((insn) >> 11 & 31)
#define RA_OR_0(insn) (RA(insn) & ~REG(0))

#define IS_AMONG(number, ...)                          \
	is_among(number, (const u16[]){ __VA_ARGS__ }, \
		 ARRAY_SIZE(((const u16[]){ __VA_ARGS__ })))

static bool is_among(u32 number, const u16 *list, size_t count)
{
	while (count && list[count - 1] != number)
		count--;
	return count;
}

/* Each field of the condition register has "less", "greater", "equal" and "overflow". */
static struct effect by_bit(struct effect effect, u32 bit, bool if_set)
{
	if (bit % 4 < 2)
		effect.when_above = (bit % 4 == 1) == if_set ? IF_NEGATIVE :
							       UNLESS_NEGATIVE;
	return by_flags(effect, BIT(bit / 4),
			bit % 4 == 3		 ? EITHER_WAY :
			(bit % 4 == 0) == if_set ? IF_NEGATIVE :
						   UNLESS_NEGATIVE);
}

/* Those of opcode 31. */
static struct effect extended(u32 insn)
{
	u32 kind = insn >> 1 & 1023, rt = RT(insn), ra = RA(insn),
	    rb = RB(insn);

	if ((kind == 444 && rt == rb) || kind == 986) /* mr, extsw */
		return acts(PICKS, ra, rt);
	if ((kind & 31) == 15) /* isel */
		return by_bit(choice(rt, RA_OR_0(insn), rb), insn >> 6 & 31,
			      true);
	if (kind == 104) /* neg */
		return acts(NEGATES, rt, ra);
	if ((kind == 824 || kind == 827) && rb == REG(31)) /* srawi, sradi */
		return acts(SPREADS, ra, rt);
	if (kind == 136 && ra == rb) /* subfe */
		return acts(SPREADS, rt, 0);
	if (kind == 28)
		return acts(ANDS, ra, rt | rb);
	if (insn == 0x7fe00008) /* trap */
		return goes(STOPS);
	/* Comparisons, traps, moves to special registers, barriers and cache operations. */
	if (IS_AMONG(kind, 0, 32, 4, 68, 144, 146, 178, 467, 598, 854, 54, 86,
		     982, 1014))
		return goes(GOES_ON);
	/* Stores by an index. */
	if (IS_AMONG(kind, 149, 150, 151, 214, 215, 407, 660, 662, 918))
		return acts(COMPUTES, 0, ra | rb);
	/* Logic, shifts and extensions, which write RA. */
	if (IS_AMONG(kind, 24, 26, 27, 58, 60, 122, 124, 284, 316, 378, 412,
		     444, 476, 506, 508, 536, 539, 792, 794, 824, 826, 827, 922,
		     954))
		return acts(COMPUTES, ra, rt);
	/* Arithmetic, loads by an index and moves from special registers, which write RT. */
	if (IS_AMONG(kind, 8, 9, 10, 11, 19, 20, 21, 23, 40, 73, 75, 83, 84, 87,
		     104, 136, 138, 200, 202, 233, 234, 235, 266, 279, 339, 341,
		     343, 371, 457, 459, 489, 491, 532, 534, 790))
		return acts(COMPUTES, rt,
			    IS_AMONG(kind, 19, 83, 339, 371) ? 0 : ra | rb);
	return acts(COMPUTES, rt | ra, ra);
}

static struct effect branch(u32 insn)
{
	u32 opcode = insn >> 26, kind = insn >> 1 & 1023;
	struct effect effect =
		goes_to(insn & 1 ? CALLS : JUMPS,
			signed_bits(insn & ~3U, 0, opcode == 18 ? 26 : 16),
			opcode != 18 && (insn >> 21 & 20) != 20);

	effect.is_direct = opcode != 19 && !(insn & 2);
	if (opcode == 19 && kind == 16 && effect.flow == JUMPS) /* bclr */
		effect.flow = RETURNS;
	if (opcode == 19 && kind != 16 && kind != 528)
		return goes(GOES_ON);
	/* Unless it also counts. */
	return effect.is_conditional && insn & BIT(23) ?
		       by_bit(effect, insn >> 16 & 31, insn & BIT(24)) :
		       effect;
}

/* Those with an offset. Every other opcode moves its base too. */
static struct effect access(u32 insn)
{
	static const u8 widths[] = { 4, 1, 4, 1, 2, 2, 2 };
	u32 opcode = insn >> 26, kind = (opcode - 32) / 2;
	bool is_wide = opcode >= 58,
	     moves = is_wide ? (insn & 3) == 1 : opcode & 1;
	bool stores = is_wide ? opcode == 62 :
				kind == 2 || kind == 3 || kind == 6;
	struct effect effect = accesses(
		stores ? STORES : LOADS, RT(insn), RA_OR_0(insn),
		(s16)(is_wide ? insn & ~3U : insn),
		is_wide ? (opcode == 58 && insn & 2 ? 4 : 8) : widths[kind]);

	return moves ? acts(COMPUTES, effect.writes | RA(insn), RA(insn)) :
		       effect;
}

static struct effect less_flags(u32 insn)
{
	u32 opcode = insn >> 26, rt = RT(insn), ra = RA(insn);

	switch (opcode) {
	case 14: /* addi */
		if (!RA_OR_0(insn))
			return giving(acts(PICKS, rt, 0), (s16)insn);
		return acts((u16)insn ? COMPUTES : PICKS, rt, ra);
	case 7 ... 8:
	case 12 ... 13:
	case 15:
		return acts(COMPUTES, rt, ra);
	case 2 ... 3: /* traps */
	case 10 ... 11: /* comparisons */
	case 59:
	case 63: /* floating point */
		return goes(GOES_ON);
	case 16:
	case 18 ... 19:
		return branch(insn);
	case 21: /* rlwinm */
		return acts(RB(insn) == REG(0) ? ANDS : COMPUTES, ra, rt);
	case 24: /* ori */
		return acts((u16)insn ? COMPUTES : PICKS, ra, rt);
	case 30: /* clrldi by 32 widens a number */
		return acts((insn & 0xfffe) == 0x0020 ? PICKS : COMPUTES, ra,
			    rt);
	case 20:
	case 23:
	case 25 ... 29:
		return acts(COMPUTES, ra, rt);
	case 31:
		return extended(insn);
	case 32 ... 45:
	case 58:
	case 62:
		return access(insn);
	case 46: /* lmw */
		return acts(COMPUTES, -rt, 0);
	case 47: /* stmw */
		return overwrites(ra, (s16)insn, 4 * __builtin_popcount(-rt));
	case 48 ... 55:
		return overwrites(ra, (s16)insn, 8);
	case 17: /* sc keeps what a call does */
		return acts(COMPUTES, 0x1ff9, 0);
	default:
		return acts(COMPUTES, ~0U, REG(1));
	}
}

static struct effect decode(u32 insn)
{
	struct effect effect = less_flags(insn);
	u32 opcode = insn >> 26, kind = insn >> 1 & 1023,
	    field = BIT(insn >> 23 & 7);

	if (opcode == 31 && kind == 32) /* cmpl */
		return ordering(setting(effect, field, 0), RA(insn), RB(insn));
	if (opcode == 10 || opcode == 11 || (opcode == 31 && !kind))
		return setting(effect, field,
			       opcode == 11 && !(u16)insn ? RA(insn) : 0);
	/* Those with a dot. */
	if (IS_AMONG(opcode, 13, 28, 29) ||
	    (IS_AMONG(opcode, 20, 21, 23, 30, 31) && insn & 1))
		return setting(effect, 1,
			       opcode == 31 && effect.action == PICKS ?
				       effect.reads :
				       0);
	if (IS_AMONG(opcode, 4, 17, 59, 60, 63) ||
	    (opcode == 19 && !effect.flow) || (opcode == 31 && kind == 144))
		effect.sets_flags = ~0;
	return effect;
}

static struct effect decode_be(const u8 *at)
{
	return decode(get_be32(at));
}

static struct effect decode_le(const u8 *at)
{
	return decode(word_at(at));
}

#define REGISTERS REG(3), REG(4), REG(1), REG(31)

const struct data_flow powerpc_be_data_flow = { decode_be, REGISTERS };
const struct data_flow powerpc_le_data_flow = { decode_le, REGISTERS };
