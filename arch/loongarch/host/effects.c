// SPDX-License-Identifier: MIT
/* What LoongArch's instructions do. */
#include <tools/lib/flow/effect.h>
#include <tools/lib/prologue.h>

#include "../trace/prologue.c" /* NOLINT(bugprone-suspicious-include) */

#define INSN_EXT_W_H 0x00005800
#define INSN_MASKEQZ 0x00130000
#define INSN_NOR 0x00140000
#define INSN_OR 0x00150000
#define INSN_ORN 0x00160000
#define INSN_BREAK 0x002a0000
#define INSN_SYSCALL 0x002b0000
#define INSN_SLLI 0x00400000
#define INSN_BSTRPICK_W 0x00608000
#define INSN_BSTRPICK_D 0x00c00000
#define INSN_SLTI 0x02000000
#define INSN_LU12I_W 0x14000000
#define INSN_LU32I_D 0x16000000
#define INSN_PCADDI 0x18000000
#define INSN_PCALAU12I 0x1a000000
#define INSN_LDPTR_W 0x24000000
#define INSN_LD 0x28000000
#define INSN_LD_UNSIGNED 0x2a000000
#define INSN_STX 0x38100000
#define INSN_DBAR 0x38720000
#define INSN_BEQ 0x58000000
#define INSN_BLTU 0x68000000

static struct operand reg(u32 word, unsigned int low)
{
	return field(word, low, 5) ? REG(field(word, low, 5)) : NUMBER(0);
}

static void branch(struct instruction *insn, u32 word)
{
	struct condition condition = { reg(word, 5), NOUGHT };

	if (IS(word, INSN_JIRL, 6)) {
		goes(insn, RD(word) ? CALL : RJ(word) == RA ? RETURN : JUMP);
		return;
	}
	if (IS(word, INSN_B, 5)) {
		goes_by(insn, word & BIT(26) ? CALL : JUMP,
			4 * branch_words(word));
		return;
	}
	if (word >= INSN_BEQ)
		condition = ordered(
			insn, word >= INSN_BLTU ? ORDER_UNSIGNED : ORDER_SIGNED,
			reg(word, 5), reg(word, 0),
			IS(word, INSN_BEQ, 5) ? NOUGHT : NEGATIVE);
	else if (!IS(word, INSN_BRANCH, 5)) /* by floating point's flags */
		condition.operand = ANYTHING;
	jumps_if(insn, word & BIT(26) ? opposite(condition) : condition,
		 4 * branch_words(word));
}

struct arithmetic {
	u8 operation, bytes;
};

static void calculates(struct instruction *insn, u32 word,
		       struct arithmetic how, struct operand b)
{
	struct operand rd = reg(word, 0), rj = reg(word, 5);

	insn->bytes = how.bytes ?: 8;
	if (!how.operation)
		forget(insn, set_of(rd), set_of(rj) | set_of(b));
	else if (how.operation >= ORDER_SIGNED)
		chooses(insn, rd, ordered(insn, how.operation, rj, b, NEGATIVE),
			NUMBER(1), NUMBER(0));
	else
		does(insn, how.operation, rd, rj, b);
}

static void with_immediate(struct instruction *insn, u32 word)
{
	static const struct arithmetic kinds[] = {
		{ ORDER_SIGNED }, { ORDER_UNSIGNED },
		{ ADD, 4 },	  { ADD },
		{ NOTHING },	  { AND },
		{ OR },		  { XOR },
	};
	u32 kind = field(word, 22, 3);

	calculates(
		insn, word, kinds[kind],
		NUMBER(kind > 4 ? field(word, 10, 12) : operand(word, 10, 12)));
}

/* A choice is an or of a maskeqz and a masknez, of which one gives 0. */
static bool ends_choice(const u8 *at)
{
	u64 left = set_of(reg(word_at(at), 5)) | set_of(reg(word_at(at), 10));

	for (int i = 0; left && i < 8; i++) {
		u32 word = word_at(at -= 4);

		if (set_of(reg(word, 0)) & left && !IS(word, INSN_MASKEQZ, 16))
			return false;
		left &= ~set_of(reg(word, 0));
	}
	return !left;
}

static void with_registers(struct instruction *insn, u32 word)
{
	/* From add.w on, by what lies above the three registers. */
	static const struct arithmetic kinds[0x80] = {
		[0x20] = { ADD, 4 },
		{ ADD },
		{ SUBTRACT, 4 },
		{ SUBTRACT },
		{ ORDER_SIGNED },
		{ ORDER_UNSIGNED },
		[0x28] = { OR },
		{ AND },
		{ OR },
		{ XOR },
		{ OR },
		{ AND },
	};
	struct operand rd = reg(word, 0), rk = reg(word, 10);

	if (IS(word, INSN_MASKEQZ, 16)) { /* or masknez */
		chooses(insn, rd,
			(struct condition){ rk, word & BIT(15) ?
							NOUGHT :
							ANY_SIGN ^ NOUGHT },
			reg(word, 5), NUMBER(0));
	} else if (IS(word, INSN_OR, 17) &&
		   (!rk.is_register || ends_choice(insn->at))) {
		does(insn, rk.is_register ? EITHER : MOVE, rd, reg(word, 5),
		     rk);
	} else if (IS(word, INSN_EXT_W_H, 21)) { /* or ext.w.b */
		insn->bytes = word & BIT(10) ? 1 : 2;
		moves(insn, rd, reg(word, 5));
	} else if (IS(word, INSN_SYSCALL, 16)) {
		forget(insn, ALL_REGISTERS & ~(BIT(SP) | BIT(FP)), 0);
	} else if (!IS(word, INSN_BREAK, 17)) {
		if (IS(word, INSN_ORN, 16)) { /* or andn */
			does(insn, XOR, TEMP(0), rk, NUMBER(-1));
			rk = TEMP(0);
		}
		calculates(insn, word, kinds[word >> 15], rk);
		if (IS(word, INSN_NOR, 17))
			does(insn, XOR, rd, rd, NUMBER(-1));
	}
}

/* Shifts by a number, and fields of bits. */
static void with_bits(struct instruction *insn, u32 word)
{
	u32 kind = field(word, 18, 2), top = field(word, 16, 6),
	    low = field(word, 10, 6);
	struct operand rd = reg(word, 0), rj = reg(word, 5);

	if (IS(word, INSN_SLLI, 12) && kind < 3) {
		insn->bytes = word & BIT(16) ? 8 : 4;
		does(insn, SHIFT_LEFT + kind, rd, rj,
		     NUMBER(low & (8 * insn->bytes - 1)));
	} else if (IS(word, INSN_BSTRPICK_D, 10) && top == 31 && !low) {
		sized(insn, 4, WITH_ZEROS);
		moves(insn, rd, rj);
	} else if (IS(word, INSN_BSTRPICK_D, 10) ||
		   (word & 0xffe08000) == INSN_BSTRPICK_W) {
		u32 last = word & BIT(23) ? 63 : 31;

		insn->bytes = (last + 1) / 8;
		does(insn, SHIFT_LEFT, rd, rj, NUMBER(last - (top & last)));
		does(insn, SHIFT_RIGHT, rd, rd,
		     NUMBER(last - (top & last) + (low & last)));
	} else {
		forget(insn, set_of(rd), set_of(rj));
	}
}

static bool decode_access(struct instruction *insn, u32 word)
{
	struct operand rd = reg(word, 0), rj = reg(word, 5);
	long offset;
	unsigned int size = store(word, &offset);

	if (size) {
		insn->bytes = size;
		accesses(insn, STORE, rd, rj, offset);
	} else if (IS(word, INSN_LD, 8) || IS(word, INSN_LD_UNSIGNED, 8)) {
		sized(insn, 1U << field(word, 22, 2),
		      word & BIT(25) ? WITH_ZEROS : WITH_SIGN);
		accesses(insn, LOAD, rd, rj, operand(word, 10, 12));
	} else if (IS(word, INSN_LDPTR_W, 6)) {
		insn->bytes = word & BIT(25) ? 8 : 4;
		accesses(insn, LOAD, rd, rj, offset);
	} else if (IS(word, INSN_FLOAT_ACCESS, 8)) {
		if (word & BIT(22))
			accesses(insn, STORE, ANYTHING, rj,
				 operand(word, 10, 12));
	} else if (IS(word, INSN_STX, 12)) {
		forget(insn, 0, set_of(rj) | set_of(reg(word, 10)));
	} else {
		return IS(word, INSN_DBAR, 16);
	}
	return true;
}

/* pcaddi counts words, and the two others pages. */
static bool add_pc(struct instruction *insn, u32 word)
{
	bool aligns = IS(word, INSN_PCALAU12I, 7);
	long unit = IS(word, INSN_PCADDI, 7) ? 4 : 4096;

	if (word - INSN_PCADDI >= INSN_PCADDU18I - INSN_PCADDI)
		return false;
	takes_address(insn, reg(word, 0),
		      (pc_of(insn) & (aligns ? -unit : -1)) +
			      unit * operand(word, 5, 20));
	return true;
}

static void decode(struct instruction *insn)
{
	u32 word = word_at(insn->at), next = word_at(insn->at + 4);

	if (IS(word, INSN_PCADDU18I, 7) && IS(next, INSN_JIRL, 6) &&
	    RJ(next) == RD(word) && RD(next) <= RA) {
		insn->size = 8;
		goes_by(insn, RD(next) ? CALL : JUMP,
			operand(word, 5, 20) * (1 << 18) +
				4 * operand(next, 10, 16));
	} else if (word >= INSN_BRANCH) {
		branch(insn, word);
	} else if (word < INSN_SLLI) {
		with_registers(insn, word);
	} else if (word < INSN_FLOAT) {
		with_bits(insn, word);
	} else if (IS(word, INSN_SLTI, 7)) {
		with_immediate(insn, word);
	} else if (IS(word, INSN_LU12I_W, 7)) {
		moves(insn, reg(word, 0), NUMBER(operand(word, 5, 20) * 4096));
	} else if (IS(word, INSN_LU32I_D, 27)) { /* of 0 */
		sized(insn, 4, WITH_ZEROS);
		moves(insn, reg(word, 0), reg(word, 0));
	} else if (!add_pc(insn, word) && !decode_access(insn, word)) {
		/* From lu12i.w to pcaddu18i, all but rd is a number. */
		forget(insn, set_of(reg(word, 0)),
		       word - INSN_LU12I_W < 0x0c000000 ? 0 :
							  set_of(reg(word, 5)));
	}
}

const struct data_flow loongarch_data_flow = { decode, A0, A0 + 1,
					       SP,     FP, 0xff << A0 };
