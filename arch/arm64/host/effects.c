// SPDX-License-Identifier: MIT
/* What arm64's instructions do to registers, by the manual's classes of encoding. */
#include <tools/lib/code.h>

#define SP REG(31)
#define ALL (~SP)

/* Most instructions take 31 to be the zero register. */
static u32 reg(u32 insn, unsigned int low)
{
	return REG(insn >> low & 31) & ~SP;
}

static u32 reg_or_sp(u32 insn, unsigned int low)
{
	return REG(insn >> low & 31);
}

static struct effect with_immediate(u32 insn)
{
	u32 rd = reg(insn, 0), rn = reg(insn, 5), top = insn >> 31 ? 63 : 31;

	if ((insn & 0x7ffffc00) == 0x71000000) /* subs or cmp, of 0 */
		return setting(acts(PICKS, rd, rn), 1, rn);
	if ((insn & 0x7f80001f) == 0x3100001f && /* cmn */
	    is_bound(-(s64)((insn >> 10 & 0xfff) << (insn & BIT(22) ? 12 : 0))))
		return ordering(setting(goes(GOES_ON), 1, 0), rn, 0);
	if ((insn & 0x3f800000) == 0x31000000 ||
	    (insn & 0x7f800000) == 0x72000000) /* adds, subs, ands */
		return setting(acts(COMPUTES, rd, rn), 1, 0);
	if ((insn & 0x3f800000) == 0x11000000) /* add or sub */
		return acts(COMPUTES, reg_or_sp(insn, 0), reg_or_sp(insn, 5));
	if ((insn & 0x3fe00000) == 0x12800000 || /* movn or movz */
	    (insn & 0x7f8003e0) == 0x320003e0) /* orr, with zero */
		return acts(PICKS, rd, 0);
	if ((insn & 0xfffffc00) == 0x93407c00) /* sxtw */
		return acts(PICKS, rd, rn);
	if ((insn & 0x7fbffc00) ==
	    (0x13000000 | top << 16 | top << 10)) /* asr */
		return acts(SPREADS, rd, rn);
	return acts((insn & 0x7f800000) == 0x12000000 ? ANDS : COMPUTES, rd,
		    rn);
}

static struct effect with_registers(u32 insn)
{
	u32 rd = reg(insn, 0), reads = reg(insn, 5) | reg(insn, 16);
	u32 select = insn & 0x7fe00c00;

	if ((insn & 0x7fe0ffe0) == 0x2a0003e0) /* mov */
		return acts(PICKS, rd, reads);
	if ((insn & 0x7fe0ffe0) == 0x4b0003e0) /* neg */
		return acts(NEGATES, rd, reads);
	if (select == 0x1a800000) /* csel */
		return by_arm_flags(choice(rd, reg(insn, 5), reg(insn, 16)),
				    insn >> 12 & 15);
	if (select == 0x1a800400 && !reads) /* cset */
		return acts(COMPARES, rd, 0);
	if (select == 0x5a800000 && !reads) /* csetm */
		return acts(SPREADS, rd, 0);
	if ((insn & 0x1fe00000) == 0x1a400000) /* ccmp or ccmn */
		return setting(goes(GOES_ON), 1, 0);
	if (insn & BIT(29) &&
	    (insn & 0x5f000000) !=
		    0x0a000000) /* all that set flags, and not orr */
		return setting(acts(COMPUTES, rd, reads), 1, 0);
	if ((insn & 0x3fe00000) ==
	    0x0b200000) /* add or sub, with an extension */
		return acts(COMPUTES, reg_or_sp(insn, 0),
			    reg_or_sp(insn, 5) | reads);
	/* and, with the sign of the second: the lesser of 0 and the first, if they are one. */
	if ((insn & 0x7fe00000) == 0x0a800000 &&
	    (insn >> 10 & 63) == (insn >> 31 ? 63U : 31))
		return choice(rd, reg(insn, 5), 0);
	return acts((insn & 0x7fe0fc00) == 0x0a000000 ? ANDS : COMPUTES, rd,
		    reads);
}

static struct effect load_or_store(u32 insn)
{
	u32 rt = reg(insn, 0), base = reg_or_sp(insn, 5),
	    width = 1U << (insn >> 30);
	bool is_vector = insn & BIT(26), is_scaled = insn & BIT(24);
	bool stores = !(insn >> 22 & (is_vector ? 1 : 3));
	struct effect effect = acts(COMPUTES, is_vector ? 0 : rt, 0);

	if (is_vector && insn & BIT(23))
		width = 16;
	if ((insn & 0x3b000000) == 0x39000000 ||
	    (insn & 0x3b200c00) == 0x38000000) {
		s32 offset = is_scaled ? (s32)((insn >> 10 & 0xfff) * width) :
					 signed_bits(insn, 12, 9);

		if (is_vector)
			return stores ? overwrites(base, offset, width) :
					effect;
		return accesses(stores ? STORES : LOADS, rt, base, offset,
				width);
	}
	if ((insn & 0x3a000000) == 0x28000000) { /* a pair */
		width = 4 << (insn >> (is_vector ? 30 : 31));
		if (!(insn & BIT(22)))
			effect = overwrites(
				base, signed_bits(insn, 15, 7) * (s32)width,
				2 * width);
		else if (!is_vector)
			effect.writes |= reg(insn, 10);
		effect.writes |= insn & BIT(23) ? base : 0;
		return effect;
	}
	if ((insn & 0x3b000000) == 0x18000000) /* a literal */
		return effect;
	if ((insn & 0x3b200c00) == 0x38200800) /* by an index */
		return acts(COMPUTES, stores ? 0 : effect.writes, base);
	if ((insn & 0x3b200400) == 0x38000400) /* which moves its base */
		return acts(COMPUTES, (stores ? 0 : effect.writes) | base, 0);
	return acts(COMPUTES, rt | reg(insn, 10) | reg(insn, 16) | base, base);
}

static struct effect branch_or_system(u32 insn)
{
	struct effect jump = goes_to(
		JUMPS, 4L * signed_bits(insn, 5, insn & BIT(25) ? 14 : 19),
		true);

	if ((insn & 0x7c000000) == 0x14000000)
		return goes_to(insn >> 31 ? CALLS : JUMPS,
			       4L * signed_bits(insn, 0, 26), false);
	if (insn >> 24 == 0x54) /* b.cond */
		return by_arm_flags(jump, insn & 15);
	/* cbz or cbnz; or tbz or tbnz, of which only the sign's tells. */
	if ((insn & 0x7c000000) == 0x34000000)
		return by_register(jump,
				   !(insn & BIT(25)) ||
						   (insn >> 19 & 31) == 31 ?
					   reg(insn, 0) :
					   0,
				   insn & BIT(24));
	if (insn >> 25 == 0x6b) /* br, blr or ret, with or without a key */
		return goes((const enum course[]){
			JUMPS, CALLS, RETURNS,
			JUMPS }[insn >> 21 & 7 ? insn >> 21 & 3 : 0]);
	if (insn >> 21 == 0x6a1) /* brk */
		return goes(STOPS);
	/* A call of another exception level; or a system instruction, which may read a register. */
	return setting(acts(COMPUTES,
			    insn >> 24 == 0xd4 ? ALL :
			    insn & BIT(21)     ? reg(insn, 0) :
						 0,
			    0),
		       insn >> 12 != 0xd5032, 0);
}

static struct effect decode(const u8 *at)
{
	u32 insn = word_at(at);

	if ((insn & 0x1c000000) == 0x10000000)
		return with_immediate(insn);
	if ((insn & 0x1c000000) == 0x14000000)
		return branch_or_system(insn);
	if ((insn & 0x0a000000) == 0x08000000)
		return load_or_store(insn);
	if ((insn & 0x0e000000) == 0x0a000000)
		return with_registers(insn);
	return setting(acts(COMPUTES, reg(insn, 0), 0), 1, 0);
}

const struct data_flow arm64_data_flow = { decode, REG(0), REG(1), SP,
					   REG(29) };
