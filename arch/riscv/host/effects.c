// SPDX-License-Identifier: MIT
/* What riscv's instructions do, at either word size. */
#include <tools/lib/flow/effect.h>

enum { RA = 1, SP, FP = 8, A0 = 10 };

static struct operand reg(u32 word, unsigned int low)
{
	return field(word, low, 5) ? REG(field(word, low, 5)) : NUMBER(0);
}

/* A short instruction's, of the eight from s0. */
static struct operand short_reg(u32 word, unsigned int low)
{
	return REG(8 + field(word, low, 3));
}

/* Gathers an immediate: @places has the place in it of each bit from @high down. */
static s32 gather(u32 word, unsigned int high, const char *places)
{
	s32 number = 0;

	for (; *places; places++, high--)
		if (*places != '-' && word >> high & 1)
			number |= 1 << (*places -
					(*places > '9' ? 'a' - 10 : '0'));
	return number;
}

static s32 gather_signed(u32 word, unsigned int high, const char *places)
{
	return signed_field(gather(word, high, places), 0,
			    32 - __builtin_clz(gather(~0U, high, places)));
}

static void short_access(struct instruction *insn, u32 word)
{
	u32 kind = field(word, 13, 2),
	    size = kind == 2 || (kind == 3 && insn->word_size == 4) ? 4 : 8;
	bool stores = word & BIT(15), by_sp = word & 2;
	s32 offset =
		gather(word, 12,
		       !by_sp ? (size == 4 ? "543---26" : "543---76") :
		       stores ? (size == 4 ? "543276" : "543876") :
				(size == 4 ? "5-----43276" : "5-----43876"));
	struct operand data = by_sp ? reg(word, stores ? 2 : 7) :
				      short_reg(word, 2);

	if (kind == 1 || (kind == 3 && size == 4)) /* floating point */
		data = stores ? ANYTHING : NUMBER(0);
	sized(insn, size, WITH_SIGN);
	accesses(insn, stores ? STORE : LOAD, data,
		 by_sp ? REG(SP) : short_reg(word, 7), offset);
}

static void short_arithmetic(struct instruction *insn, u32 word, s32 number)
{
	static const u8 operations[8] = {
		SUBTRACT, XOR, OR, AND, SUBTRACT, ADD
	};
	struct operand rd = short_reg(word, 7);
	u32 kind = field(word, 10, 2);
	enum operation operation = operations[gather(word, 12, "2-----10")];

	if (kind < 2) {
		does(insn, SHIFT_RIGHT + kind, rd, rd, NUMBER(number & 63));
	} else if (kind == 2) {
		does(insn, AND, rd, rd, NUMBER(number));
	} else if (operation) {
		insn->bytes = word & BIT(12) ? 4 : insn->bytes;
		does(insn, operation, rd, rd, short_reg(word, 2));
	} else {
		forget(insn, set_of(rd), set_of(rd));
	}
}

/* c.jr, c.jalr, c.ebreak, c.mv or c.add */
static void short_register(struct instruction *insn, u32 word)
{
	struct operand rd = reg(word, 7), rs = reg(word, 2);

	if (rs.is_register)
		does(insn, ADD, rd, rs, word & BIT(12) ? rd : NUMBER(0));
	else if (!(word & BIT(12)))
		goes(insn, rd.number == RA ? RETURN : JUMP);
	else if (rd.is_register)
		goes(insn, CALL);
}

static void decode_short(struct instruction *insn, u32 word)
{
	s32 number = gather_signed(word, 12, "5-----43210");
	s32 far = gather_signed(word, 12, "b498a673215");
	struct operand rd = reg(word, 7);

	insn->size = 2;
	switch (word & 0xe003) {
	case 0x0000: /* c.addi4spn, or a trap */
		if (word)
			does(insn, ADD, short_reg(word, 2), REG(SP),
			     NUMBER(gather(word, 12, "54987623")));
		break;
	case 0x2001: /* c.jal or c.addiw */
		if (insn->word_size == 4) {
			goes_by(insn, CALL, far);
			break;
		}
		insn->bytes = 4;
		__attribute__((__fallthrough__));
	case 0x0001: /* c.addi */
		does(insn, ADD, rd, rd, NUMBER(number));
		break;
	case 0x4001: /* c.li */
		moves(insn, rd, NUMBER(number));
		break;
	case 0x6001: /* c.addi16sp or c.lui */
		if (rd.number == SP)
			moves_base(insn, rd,
				   gather_signed(word, 12, "9-----46875"));
		else
			moves(insn, rd, NUMBER(number * 4096L));
		break;
	case 0x0002: /* c.slli */
		does(insn, SHIFT_LEFT, rd, rd, NUMBER(number & 63));
		break;
	case 0x8001:
		short_arithmetic(insn, word, number);
		break;
	case 0xa001: /* c.j */
		goes_by(insn, JUMP, far);
		break;
	case 0xc001: /* c.beqz */
	case 0xe001: /* c.bnez */
		jumps_if(insn,
			 (struct condition){
				 short_reg(word, 7),
				 word & BIT(13) ? ANY_SIGN ^ NOUGHT : NOUGHT },
			 gather_signed(word, 12, "843---76215"));
		break;
	case 0x8002:
		short_register(insn, word);
		break;
	case 0x8000:
		insn->size = 0;
		break;
	default:
		short_access(insn, word);
	}
}

static void arithmetic(struct instruction *insn, u32 word)
{
	static const u8 operations[] = { ADD,	       SHIFT_LEFT,
					 ORDER_SIGNED, ORDER_UNSIGNED,
					 XOR,	       SHIFT_RIGHT,
					 OR,	       AND };
	enum operation operation = operations[field(word, 12, 3)];
	bool has_rs2 = word & 0x20,
	     shifts = operation == SHIFT_LEFT || operation == SHIFT_RIGHT;
	struct operand rd = reg(word, 7), a = reg(word, 15),
		       b = has_rs2 ? reg(word, 20) :
			   shifts  ? NUMBER(field(word, 20, 6)) :
				     NUMBER(signed_field(word, 20, 12));
	u32 variant = has_rs2 ? word >> 25 : shifts ? word >> 26 << 1 : 0;

	insn->bytes = word & 8 ? 4 : insn->bytes;
	if (variant == 0x20 && (operation == ADD || operation == SHIFT_RIGHT))
		does(insn, operation + 1, rd, a, b);
	else if (variant)
		forget(insn, set_of(rd), set_of(a) | set_of(b));
	else if (operation >= ORDER_SIGNED)
		chooses(insn, rd, ordered(insn, operation, a, b, NEGATIVE),
			NUMBER(1), NUMBER(0));
	else
		does(insn, operation, rd, a, b);
}

static void branch(struct instruction *insn, u32 word)
{
	u32 kind = field(word, 12, 3);
	struct condition condition = ordered(
		insn, kind > 5 ? ORDER_UNSIGNED : ORDER_SIGNED, reg(word, 15),
		reg(word, 20), kind < 2 ? NOUGHT : NEGATIVE);

	jumps_if(insn, kind & 1 ? opposite(condition) : condition,
		 gather_signed(word, 31, "ca98765-------------4321b"));
}

/* auipc, which begins a far call or jump if a jalr follows. */
static void add_pc(struct instruction *insn, u32 word)
{
	u32 next = word_at(insn->at + 4);
	s64 distance = (s32)(word & ~0xfffU);

	takes_address(insn, reg(word, 7), pc_of(insn) + distance);
	if ((next & 0x707f) != 0x67 || field(next, 15, 5) != field(word, 7, 5))
		return;
	insn->size = 8;
	goes_by(insn, field(next, 7, 5) ? CALL : JUMP,
		distance + signed_field(next, 20, 12));
}

static void decode_long(struct instruction *insn, u32 word)
{
	struct operand rd = reg(word, 7), rs1 = reg(word, 15);
	u32 size = 1U << field(word, 12, 2);

	switch (word & 0x7f) {
	case 0x03:
		sized(insn, size, word & BIT(14) ? WITH_ZEROS : WITH_SIGN);
		accesses(insn, LOAD, rd, rs1, signed_field(word, 20, 12));
		break;
	case 0x23:
	case 0x27: /* of floating point */
		sized(insn, size, WITH_SIGN);
		accesses(insn, STORE, word & 4 ? ANYTHING : reg(word, 20), rs1,
			 gather_signed(word, 31, "ba98765-------------43210"));
		break;
	case 0x13:
	case 0x1b:
	case 0x33:
	case 0x3b:
		arithmetic(insn, word);
		break;
	case 0x17:
		add_pc(insn, word);
		break;
	case 0x37: /* lui */
		moves(insn, rd, NUMBER((s32)(word & ~0xfffU)));
		break;
	case 0x63:
		branch(insn, word);
		break;
	case 0x67: /* jalr */
		goes(insn, rd.is_register   ? CALL :
			   rs1.number == RA ? RETURN :
					      JUMP);
		break;
	case 0x6f: /* jal */
		goes_by(insn, rd.is_register ? CALL : JUMP,
			gather_signed(word, 31, "ka987654321bjihgfedc"));
		break;
	case 0x73: /* ecall gives results, and so does ebreak when it is for semihosting */
		forget(insn,
		       word & ~BIT(20) & ~0x73 ? set_of(rd) :
						 BIT(A0) | BIT(A0 + 1),
		       0);
		break;
	case 0x07: /* a load of floating point, and a fence */
	case 0x0f:
		break;
	default:
		forget(insn, set_of(rd), set_of(rs1));
	}
}

static void decode(struct instruction *insn)
{
	u32 word = word_at(insn->at);

	if ((word & 3) == 3)
		decode_long(insn, word);
	else
		decode_short(insn, word & 0xffff);
}

const struct data_flow riscv_data_flow = { decode, A0, A0 + 1,
					   SP,	   FP, 0xff << A0 };
