// SPDX-License-Identifier: MIT
/* What riscv's instructions do to registers, at either word size. */
#include <tools/lib/code.h>

enum { RA = 1, SP, FP = 8, A0 = 10 };

static u32 reg(u32 insn, unsigned int low)
{
	return REG(insn >> low & 31) & ~REG(0);
}

/* A short instruction's, of the eight from s0. */
static u32 short_reg(u32 insn, unsigned int low)
{
	return REG(8 + (insn >> low & 7));
}

/* Gathers an immediate: @places has the place in it of each bit from @high down. */
static s32 gather(u32 insn, unsigned int high, const char *places)
{
	s32 number = 0;

	for (; *places; places++, high--)
		if (*places != '-' && insn >> high & 1)
			number |= 1 << (*places -
					(*places > '9' ? 'a' - 10 : '0'));
	return number;
}

static struct effect adds(u32 rd, u32 rs, s32 number)
{
	return acts(!rs || !number ? PICKS :
		    number == -1   ? DECREMENTS :
				     COMPUTES,
		    rd, rs);
}

static struct effect links(struct effect jump, u32 link)
{
	if (link)
		jump.flow = CALLS;
	jump.writes = link;
	return jump;
}

static struct effect short_access(u32 insn, unsigned int word_size)
{
	u32 kind = insn >> 13 & 3,
	    width = kind == 2 || (kind == 3 && word_size == 4) ? 4 : 8;
	bool stores = insn & BIT(15), by_sp = insn & 2;
	u32 base = by_sp ? REG(SP) : short_reg(insn, 7);
	s32 offset =
		gather(insn, 12,
		       !by_sp ? (width == 4 ? "543---26" : "543---76") :
		       stores ? (width == 4 ? "543276" : "543876") :
				(width == 4 ? "5-----43276" : "5-----43876"));

	if (kind == 1 || (kind == 3 && word_size == 4)) /* floating point */
		return stores ? overwrites(base, offset, width) : goes(GOES_ON);
	return accesses(stores ? STORES : LOADS,
			by_sp ? reg(insn, stores ? 2 : 7) : short_reg(insn, 2),
			base, offset, width);
}

static struct effect short_arithmetic(u32 insn, s32 number,
				      unsigned int word_size)
{
	u32 rd = short_reg(insn, 7), kind = insn >> 10 & 3;

	if (kind == 1 && (number & 63) == 8 * (s32)word_size - 1) /* c.srai */
		return acts(SPREADS, rd, rd);
	if (kind < 3)
		return acts(kind == 2 ? ANDS : COMPUTES, rd, rd);
	return acts((insn & 0x1060) == 0x0060 ? ANDS : COMPUTES, rd,
		    rd | short_reg(insn, 2));
}

/* c.jr, c.jalr, c.ebreak, c.mv or c.add */
static struct effect short_register(u32 insn)
{
	u32 rd = reg(insn, 7), rs = reg(insn, 2);

	if (rs)
		return insn & BIT(12) ? acts(COMPUTES, rd, rd | rs) :
					acts(PICKS, rd, rs);
	if (insn & BIT(12))
		return goes(rd ? CALLS : STOPS);
	return goes(rd == REG(RA) ? RETURNS : JUMPS);
}

static struct effect decode_short(u32 insn, unsigned int word_size)
{
	s32 number = signed_bits(gather(insn, 12, "5-----43210"), 0, 6);
	s32 far = signed_bits(gather(insn, 12, "b498a673215"), 0, 12);
	u32 rd = reg(insn, 7);

	switch (insn & 0xe003) {
	case 0x0000: /* c.addi4spn */
		return insn & 0xffff ?
			       acts(COMPUTES, short_reg(insn, 2), REG(SP)) :
			       goes(STOPS);
	case 0x2001: /* c.jal or c.addiw */
		return word_size == 4 ? goes_to(CALLS, far, false) :
					adds(rd, rd, number);
	case 0x0001: /* c.addi */
		return adds(rd, rd, number);
	case 0x4001: /* c.li */
		return acts(PICKS, rd, 0);
	case 0x6001: /* c.lui or c.addi16sp */
		return giving(acts(COMPUTES, rd, 0),
			      rd == REG(SP) ? 0 : number * 4096L);
	case 0x0002: /* c.slli */
		return acts(COMPUTES, rd, 0);
	case 0x8001:
		return short_arithmetic(insn, number, word_size);
	case 0xa001: /* c.j */
		return goes_to(JUMPS, far, false);
	case 0xc001: /* c.beqz */
	case 0xe001: /* c.bnez */
		return by_register(
			goes_to(JUMPS,
				signed_bits(gather(insn, 12, "843---76215"), 0,
					    9),
				true),
			short_reg(insn, 7), insn & BIT(13));
	case 0x8002:
		return short_register(insn);
	case 0x8000:
		return acts(COMPUTES, ~0U, 0);
	default:
		return short_access(insn, word_size);
	}
}

static struct effect arithmetic(u32 insn, unsigned int word_size)
{
	u32 rd = reg(insn, 7), rs1 = reg(insn, 15), kind = insn >> 12 & 7;
	bool has_rs2 = insn & 0x20;
	u32 reads = rs1 | (has_rs2 ? reg(insn, 20) : 0),
	    top = insn & 8 ? 31 : 8 * word_size - 1;

	if (!has_rs2 && !kind)
		return adds(rd, rs1, signed_bits(insn, 20, 12));
	if (!has_rs2 && kind == 5 && insn >> 20 == (0x400 | top)) /* srai */
		return acts(SPREADS, rd, rs1);
	if (has_rs2 && insn >> 25 == 0x20 && !kind && !rs1) /* neg */
		return acts(NEGATES, rd, reads);
	if (has_rs2 && insn >> 25)
		return acts(COMPUTES, rd, reads);
	return acts(kind == 7	   ? ANDS :
		    kind >> 1 == 1 ? COMPARES :
				     COMPUTES,
		    rd, reads);
}

static struct effect branch(u32 insn)
{
	struct effect jump = goes_to(
		JUMPS,
		signed_bits(gather(insn, 31, "ca98765-------------4321b"), 0,
			    13),
		true);
	u32 rs1 = reg(insn, 15), rs2 = reg(insn, 20), kind = insn >> 12 & 7;

	if (kind > 5) /* bltu or bgeu */
		return by_order(jump, rs1, rs2, kind & 1);
	if (rs1 && rs2)
		return jump;
	/* beq or bne; blt or bge */
	return by_register(jump, rs1 | rs2,
			   kind < 2 ? kind : (kind & 1) == !rs1);
}

static struct effect decode_long(u32 insn, u32 next, unsigned int word_size)
{
	u32 rd = reg(insn, 7), rs1 = reg(insn, 15),
	    width = 1U << (insn >> 12 & 3);
	s32 store_offset = signed_bits(
		gather(insn, 31, "ba98765-------------43210"), 0, 12);
	struct effect far = goes_to(
		JUMPS, (s64)(s32)(insn & ~0xfffU) + signed_bits(next, 20, 12),
		false);

	far.size = 8;
	switch (insn & 0x7f) {
	case 0x03:
		return accesses(LOADS, rd, rs1, signed_bits(insn, 20, 12),
				width);
	case 0x23:
		return accesses(STORES, reg(insn, 20), rs1, store_offset,
				width);
	case 0x27: /* of floating point */
		return overwrites(rs1, store_offset, width);
	case 0x13:
	case 0x1b:
	case 0x33:
	case 0x3b:
		return arithmetic(insn, word_size);
	case 0x17: /* auipc */
		return (next & 0x707f) == 0x67 && reg(next, 15) == rd ?
			       links(far, reg(next, 7)) :
			       acts(COMPUTES, rd, 0);
	case 0x37: /* lui */
		return giving(acts(COMPUTES, rd, 0), (s32)(insn & ~0xfffU));
	case 0x63:
		return branch(insn);
	case 0x67: /* jalr */
		return links(goes(rs1 == REG(RA) ? RETURNS : JUMPS), rd);
	case 0x6f: /* jal */
		return links(goes_to(JUMPS,
				     signed_bits(gather(insn, 31,
							"ka987654321bjihgfedc"),
						 0, 21),
				     false),
			     rd);
	case 0x73: /* ecall gives results, and so does ebreak when it is for semihosting */
		return acts(COMPUTES,
			    insn & ~BIT(20) & ~0x73 ? rd :
						      REG(A0) | REG(A0 + 1),
			    0);
	default:
		return acts(COMPUTES, rd, 0);
	}
}

static struct effect decode(const u8 *at, unsigned int word_size)
{
	struct effect effect;

	if ((*at & 3) == 3)
		return decode_long(word_at(at), word_at(at + 4), word_size);
	effect = decode_short(word_at(at) & 0xffff, word_size);
	effect.size = 2;
	return effect;
}

static struct effect decode_32(const u8 *at)
{
	return decode(at, 4);
}

static struct effect decode_64(const u8 *at)
{
	return decode(at, 8);
}

#define REGISTERS REG(A0), REG(A0 + 1), REG(SP), REG(FP)

const struct data_flow riscv32_data_flow = { decode_32, REGISTERS };
const struct data_flow riscv64_data_flow = { decode_64, REGISTERS };
