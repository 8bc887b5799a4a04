// SPDX-License-Identifier: MIT
/* What LoongArch's instructions do to registers. */
#include <tools/lib/prologue.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

#define INSN_SUB_W 0x00110000
#define INSN_SLT 0x00120000
#define INSN_MASKEQZ 0x00130000
#define INSN_AND 0x00148000
#define INSN_OR 0x00150000
#define INSN_BREAK 0x002a0000
#define INSN_SYSCALL 0x002b0000
#define INSN_SLLI_W 0x00408000
#define INSN_SRAI_W 0x00488000
#define INSN_SRAI_D 0x00490000
#define INSN_SLTI 0x02000000
#define INSN_ADDI_W 0x02800000
#define INSN_ANDI 0x03400000
#define INSN_ORI 0x03800000
#define INSN_LU12I_W 0x14000000
#define INSN_LDPTR_W 0x24000000
#define INSN_LD 0x28000000
#define INSN_LD_UNSIGNED 0x2a000000
#define INSN_STX 0x38100000
#define INSN_DBAR 0x38720000
#define INSN_BLT 0x60000000
#define INSN_BLTU 0x68000000

static u32 reg(u32 insn, unsigned int low)
{
	return REG(insn >> low & 31) & ~REG(ZERO);
}

static struct effect branch(u32 insn)
{
	struct effect jump = goes_to(IS(insn, INSN_BL, 6) ? CALLS : JUMPS,
				     4 * branch_words(insn),
				     !IS(insn, INSN_B, 5));
	u32 rd = reg(insn, 0), rj = reg(insn, 5);
	bool is_odd = insn & BIT(26);

	if (IS(insn, INSN_BRANCH, 5)) /* beqz or bnez */
		return by_register(jump, rj, is_odd);
	if (IS(insn, INSN_BLT, 5) && (!rd || !rj)) /* or bge */
		return by_register(jump, rd | rj, is_odd == !rj);
	if (IS(insn, INSN_BLTU, 5)) /* or bgeu */
		return by_order(jump, rj, rd, is_odd);
	if (!IS(insn, INSN_JIRL, 6))
		return jump;
	if (RD(insn))
		return goes(CALLS);
	return goes(RJ(insn) == RA ? RETURNS : JUMPS);
}

static struct effect with_immediate(u32 insn)
{
	u32 rd = reg(insn, 0), rj = reg(insn, 5);
	long number = operand(insn, 10, 12);

	if (IS(insn, INSN_ADDI_W, 9) && rj && number == -1)
		return acts(DECREMENTS, rd, rj);
	if (IS(insn, INSN_ORI, 10) && rj && number == 1)
		return giving(acts(COMPUTES, rd, rj), -4096 | 1);
	if (IS(insn, INSN_ADDI_W, 9) || IS(insn, INSN_ORI, 10))
		return acts(rj && number ? COMPUTES : PICKS, rd, rj);
	return acts(IS(insn, INSN_SLTI, 9) ? COMPARES : COMPUTES, rd, rj);
}

/* A choice is an or of a maskeqz and a masknez, of which one gives 0. */
static bool ends_choice(const u8 *at)
{
	u32 left = reg(word_at(at), 5) | reg(word_at(at), 10);

	for (int i = 0; left && i < 8; i++) {
		u32 insn = word_at(at -= 4);

		if (reg(insn, 0) & left && !IS(insn, INSN_MASKEQZ, 16))
			return false;
		left &= ~reg(insn, 0);
	}
	return !left;
}

static struct effect with_registers(const u8 *at)
{
	u32 insn = word_at(at), rd = reg(insn, 0), rj = reg(insn, 5),
	    rk = reg(insn, 10);

	if (IS(insn, INSN_OR, 17) && (!rj || !rk || ends_choice(at)))
		return acts(PICKS, rd, rj | rk);
	if (IS(insn, INSN_MASKEQZ, 16)) /* or masknez */
		return by_register(choice(rd, rj, 0), rk, !(insn & BIT(15)));
	if (IS(insn, INSN_SLLI_W, 22))
		return acts(PICKS, rd, rj);
	if (IS(insn, INSN_SRAI_W | 31 << 10, 22) ||
	    IS(insn, INSN_SRAI_D | 63 << 10, 22))
		return acts(SPREADS, rd, rj);
	if (IS(insn, INSN_SUB_W, 16) && !rj)
		return acts(NEGATES, rd, rk);
	if (IS(insn, INSN_BREAK, 17))
		return goes(STOPS);
	if (IS(insn, INSN_SYSCALL, 16))
		return acts(COMPUTES, ~REG(SP), 0);
	return acts(IS(insn, INSN_SLT, 16) ? COMPARES :
		    IS(insn, INSN_AND, 17) ? ANDS :
					     COMPUTES,
		    rd, rj | (insn < INSN_SLLI_W ? rk : 0));
}

static struct effect decode(const u8 *at)
{
	u32 insn = word_at(at), next = word_at(at + 4), rd = reg(insn, 0),
	    rj = reg(insn, 5);
	struct effect far = goes_to(RD(next) ? CALLS : JUMPS,
				    operand(insn, 5, 20) * (1 << 18) +
					    4 * operand(next, 10, 16),
				    false);
	long offset;
	unsigned int width = store(insn, &offset);

	far.size = 8;
	if (IS(insn, INSN_PCADDU18I, 7) && IS(next, INSN_JIRL, 6) &&
	    RJ(next) == RD(insn) && RD(next) <= RA)
		return far;
	if (insn >= INSN_BRANCH)
		return branch(insn);
	if (width)
		return accesses(STORES, rd, rj, (s32)offset, width);
	if (IS(insn, INSN_LD, 8) || IS(insn, INSN_LD_UNSIGNED, 8))
		return accesses(LOADS, rd, rj, signed_bits(insn, 10, 12),
				1U << (insn >> 22 & 3));
	if (IS(insn, INSN_LDPTR_W, 6))
		return accesses(LOADS, rd, rj, (s32)offset,
				insn & BIT(25) ? 8 : 4);
	if (IS(insn, INSN_FLOAT_ACCESS, 8))
		return overwrites(rj, signed_bits(insn, 10, 12), 8);
	if (IS(insn, INSN_STX, 12) || IS(insn, INSN_DBAR, 16))
		return acts(COMPUTES, 0, IS(insn, INSN_STX, 12) ? rj : 0);
	if (IS(insn, INSN_SLTI, 7))
		return with_immediate(insn);
	if (IS(insn, INSN_LU12I_W, 7))
		return giving(acts(COMPUTES, rd, 0),
			      operand(insn, 5, 20) * 4096);
	/* From lu12i.w to pcaddu18i, all but rd is a number. */
	return insn < INSN_FLOAT ?
		       with_registers(at) :
		       acts(COMPUTES, rd,
			    insn - INSN_LU12I_W < 0x0c000000 ? 0 : rj);
}

const struct data_flow loongarch_data_flow = { decode, REG(A0), REG(A0 + 1),
					       REG(SP), REG(FP) };
