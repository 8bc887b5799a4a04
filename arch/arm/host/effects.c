// SPDX-License-Identifier: MIT
/* What ARM's and Thumb's instructions do. */
#include <fnmatch.h>

#include <tools/lib/flow/disassembler.h>

enum { SP = 13, LR, PC };

#define ARGUMENTS 0xf

static struct operand reg(unsigned int id)
{
	if (id >= ARM_REG_R0 && id <= ARM_REG_R12)
		return REG(id - ARM_REG_R0);
	return id == ARM_REG_SP ? REG(SP) :
	       id == ARM_REG_LR ? REG(LR) :
	       id == ARM_REG_PC ? REG(PC) :
				  NUMBER(0);
}

static const cs_arm_op *last_operand(const cs_arm *arm)
{
	return &arm->operands[max(arm->op_count, (u8)1) - 1];
}

/* The pc is never set, and so is never known. */
static struct operand fetch(struct instruction *insn, const cs_arm_op *from)
{
	static const u8 shifts[] = { [ARM_SFT_ASR] = SHIFT_SIGNED,
				     [ARM_SFT_LSL] = SHIFT_LEFT,
				     [ARM_SFT_LSR] = SHIFT_RIGHT };
	struct operand value = from->type == ARM_OP_IMM ? NUMBER(from->imm) :
							  reg(from->reg);

	if (!from->shift.type)
		return value;
	if (from->shift.type >= ARRAY_SIZE(shifts))
		return ANYTHING;
	does(insn, shifts[from->shift.type], TEMP(0), value,
	     NUMBER(from->shift.value));
	return TEMP(0);
}

static bool decode_flow(const struct disassembler *d, struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	const cs_arm_op *last = last_operand(arm);
	unsigned int id = d->insn->id;
	s64 distance = (s32)((u32)last->imm - ORIGIN);

	switch (id) {
	case ARM_INS_CBZ:
	case ARM_INS_CBNZ:
		jumps_if(insn,
			 (struct condition){ reg(arm->operands->reg),
					     id == ARM_INS_CBZ ?
						     NOUGHT :
						     ANY_SIGN ^ NOUGHT },
			 distance);
		return true;
	case ARM_INS_B:
		goes_by(insn, JUMP, distance);
		return true;
	case ARM_INS_BL:
	case ARM_INS_BLX:
		/* Thumb's blx counts from the start of a word. */
		if (last->type == ARM_OP_IMM)
			goes_by(insn, CALL,
				distance - (id == ARM_INS_BLX ?
						    (long)insn->at & 2 :
						    0));
		else
			goes(insn, CALL);
		return true;
	case ARM_INS_BX:
	case ARM_INS_TBB:
	case ARM_INS_TBH:
		goes(insn, id == ARM_INS_BX && last->reg == ARM_REG_LR ?
				   RETURN :
				   JUMP);
		return true;
	default:
		return id == ARM_INS_IT || id == ARM_INS_UDF ||
		       id == ARM_INS_TRAP;
	}
}

static bool decode_stack(const struct disassembler *d, struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	unsigned int id = d->insn->id;
	bool pushes = id == ARM_INS_PUSH || id == ARM_INS_VPUSH;
	bool is_double = arm->operands->reg >= ARM_REG_D0 &&
			 arm->operands->reg <= ARM_REG_D31;
	s64 size = arm->op_count * (is_double ? 8 : 4);

	if (!pushes && id != ARM_INS_POP && id != ARM_INS_VPOP)
		return false;
	moves_base(insn, REG(SP), pushes ? -size : size);
	for (int i = 0; i < arm->op_count; i++)
		if (set_of(reg(arm->operands[i].reg)) & ~BIT(PC))
			accesses(insn, pushes ? STORE : LOAD,
				 reg(arm->operands[i].reg), REG(SP),
				 4 * i - (pushes ? 0 : size));
	if (id == ARM_INS_POP && last_operand(arm)->reg == ARM_REG_PC)
		goes(insn, RETURN);
	return true;
}

/* An error that no instruction can hold lies among them. An address there may be relocated. */
static void load_literal(struct instruction *insn, struct operand to,
			 s64 offset)
{
	const u8 *at = insn->at + offset +
		       (insn->code->function->other_mode ?
				4 - ((long)insn->at & 2) :
				8);

	if (at < insn->code->start || at + 4 > insn->code->end)
		moves(insn, to, ANYTHING);
	else if (word_at(at) >> 16 == 0xffff)
		moves(insn, to, NUMBER((s32)word_at(at)));
	else
		takes_address(insn, to, word_at(at));
}

static unsigned int size_accessed(unsigned int id)
{
	static const u8 sizes[ARM_INS_ENDING] = {
		[ARM_INS_LDRB] = 1, [ARM_INS_LDRSB] = 1, [ARM_INS_STRB] = 1,
		[ARM_INS_LDRH] = 2, [ARM_INS_LDRSH] = 2, [ARM_INS_STRH] = 2,
		[ARM_INS_LDR] = 4,  [ARM_INS_STR] = 4,	 [ARM_INS_LDRD] = 4,
		[ARM_INS_STRD] = 4, [ARM_INS_VSTR] = 8,	 [ARM_INS_VLDR] = 8,
	};

	return id < ARRAY_SIZE(sizes) ? sizes[id] : 0;
}

static bool decode_access(const struct disassembler *d,
			  struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	unsigned int id = d->insn->id, size = size_accessed(id);
	int count = id == ARM_INS_LDRD || id == ARM_INS_STRD ? 2 : 1;
	const cs_arm_op *memory = arm->operands + count, *after = memory + 1;
	struct operand base = reg(memory->mem.base);
	bool stores = strstr(d->insn->mnemonic, "str");
	s64 offset = memory->subtracted ? -abs(memory->mem.disp) :
					  memory->mem.disp;

	if (!size || memory->type != ARM_OP_MEM || memory->mem.index ||
	    d->writes & BIT(PC) ||
	    (arm->op_count > count + 1 && after->type != ARM_OP_IMM))
		return false;
	if (id == ARM_INS_LDR && memory->mem.base == ARM_REG_PC) {
		load_literal(insn, reg(arm->operands->reg), offset);
		return true;
	}
	sized(insn, size,
	      id == ARM_INS_LDRSB || id == ARM_INS_LDRSH ? WITH_SIGN :
							   WITH_ZEROS);
	for (int n = 0; n < count; n++) {
		/* What overwrites the base goes last. */
		int i = arm->operands->reg == (int)memory->mem.base ?
				count - 1 - n :
				n;
		struct operand data = reg(arm->operands[i].reg);

		accesses(insn, stores ? STORE : LOAD,
			 stores && !data.is_register ? ANYTHING : data, base,
			 offset + 4 * i);
	}
	if (arm->op_count > count + 1)
		moves_base(insn, base,
			   after->subtracted ? -abs(after->imm) : after->imm);
	else if (arm->writeback)
		moves_base(insn, base, offset);
	return true;
}

/* Capstone's own word on this is wrong for some. No condition begins with an s. */
static bool sets_flags(const struct disassembler *d)
{
	return d->insn->mnemonic[strlen(
		       cs_insn_name(d->handle, d->insn->id))] == 's';
}

static enum operation operation_of(unsigned int id)
{
	static const u8 operations[ARM_INS_ENDING] = {
		[ARM_INS_ADD] = ADD,	      [ARM_INS_ADDW] = ADD,
		[ARM_INS_ADC] = ADD,	      [ARM_INS_CMN] = ADD,
		[ARM_INS_SUB] = SUBTRACT,     [ARM_INS_SUBW] = SUBTRACT,
		[ARM_INS_SBC] = SUBTRACT,     [ARM_INS_RSB] = SUBTRACT,
		[ARM_INS_CMP] = SUBTRACT,     [ARM_INS_AND] = AND,
		[ARM_INS_BIC] = AND,	      [ARM_INS_TST] = AND,
		[ARM_INS_ORR] = OR,	      [ARM_INS_ORN] = OR,
		[ARM_INS_EOR] = XOR,	      [ARM_INS_TEQ] = XOR,
		[ARM_INS_LSL] = SHIFT_LEFT,   [ARM_INS_LSR] = SHIFT_RIGHT,
		[ARM_INS_ASR] = SHIFT_SIGNED,
	};

	return id < ARRAY_SIZE(operations) ? operations[id] : NOTHING;
}

static bool decode_move(const struct disassembler *d, struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	const cs_arm_op *from = arm->operands + 1;
	struct operand to = reg(arm->operands->reg);
	unsigned int id = d->insn->id;

	if (arm->op_count != 2 || d->writes & BIT(PC))
		return false;
	/* In ARM's own encoding, a shift by a number is a move. */
	if (id == ARM_INS_MOV || id == ARM_INS_MOVW ||
	    (operation_of(id) >= SHIFT_LEFT && from->shift.type)) {
		moves(insn, to, fetch(insn, from));
	} else if (id == ARM_INS_MVN || id == ARM_INS_CLZ) {
		does(insn, id == ARM_INS_MVN ? XOR : LEADING_ZEROS, to,
		     fetch(insn, from), NUMBER(-1));
	} else if (id == ARM_INS_MOVT) {
		does(insn, AND, to, to, NUMBER(0xffff));
		does(insn, OR, to, to, NUMBER((s64)from->imm << 16));
	} else if (!fnmatch("[su]xt[bh]", cs_insn_name(d->handle, id), 0) &&
		   !from->shift.type) {
		sized(insn, d->insn->mnemonic[3] == 'b' ? 1 : 2,
		      *d->insn->mnemonic == 's' ? WITH_SIGN : WITH_ZEROS);
		moves(insn, to, reg(from->reg));
	} else {
		return false;
	}
	if (sets_flags(d))
		flags_result(insn, to);
	return true;
}

static bool decode_arithmetic(const struct disassembler *d,
			      struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	const cs_arm_op *last = last_operand(arm);
	unsigned int id = d->insn->id;
	enum operation operation = operation_of(id);
	bool only_tests = id == ARM_INS_CMP || id == ARM_INS_CMN ||
			  id == ARM_INS_TST || id == ARM_INS_TEQ;
	bool carries = id == ARM_INS_ADC || id == ARM_INS_SBC;
	bool sets = only_tests || sets_flags(d);
	struct operand to = only_tests ? REG(BY_RESULT) :
					 reg(arm->operands->reg);
	struct operand a, b;

	if (!operation || arm->op_count < 2 || last[-1].type != ARM_OP_REG ||
	    d->writes & BIT(PC))
		return false;
	a = id == ARM_INS_RSB ? fetch(insn, last) : reg(last[-1].reg);
	b = id == ARM_INS_RSB ? reg(last[-1].reg) : fetch(insn, last);
	if (id == ARM_INS_BIC || id == ARM_INS_ORN) {
		does(insn, XOR, TEMP(0), b, NUMBER(-1));
		b = TEMP(0);
	}
	if (carries) {
		chooses(insn, TEMP(1),
			by_flags(id == ARM_INS_ADC ? IF_NOT_BELOW : IF_BELOW),
			NUMBER(1), NUMBER(0));
		if (operation == SUBTRACT && set_of(a) == set_of(b))
			a = b = NUMBER(0);
		does(insn, ADD, TEMP(0), b, TEMP(1));
		b = TEMP(0);
	} else if (sets && operation <= SUBTRACT) {
		(operation == ADD ? compares_sum : compares)(insn, a, b);
		sets = false;
	}
	does(insn, operation, to, a, b);
	if (sets && only_tests)
		forget(insn, ALL_FLAGS & ~BIT(BY_RESULT), 0);
	else if (sets)
		flags_result(insn, to);
	return true;
}

/* Capstone leaves the flags out of some, and has a coprocessor's move write nothing. */
static void decode_other(const struct disassembler *d, struct instruction *insn)
{
	const cs_arm *arm = &d->insn->detail->arm;
	unsigned int id = d->insn->id;
	u64 writes = d->writes;

	/* An epilogue loads the pc from the frame, or moves it from lr. */
	if (writes & BIT(PC)) {
		forget(insn, writes, 0);
		goes(insn, d->reads == BIT(SP) || d->reads == BIT(LR) ||
					   writes & BIT(SP) ?
				   RETURN :
				   JUMP);
		return;
	}
	if (fnmatch("@(ldr|str|ldm|stm|nop|[su]bfx)*", d->insn->mnemonic,
		    FNM_EXTMATCH))
		writes |= ALL_FLAGS;
	for (int i = 0;
	     (id == ARM_INS_MRC || id == ARM_INS_MRRC) && i < arm->op_count;
	     i++)
		if (arm->operands[i].type == ARM_OP_REG)
			writes |= set_of(reg(arm->operands[i].reg));
	if (id == ARM_INS_SVC || id == ARM_INS_SMC || id == ARM_INS_HVC ||
	    id == ARM_INS_BKPT)
		writes |= ARGUMENTS;
	forget(insn, writes, d->reads);
}

static void decode(struct disassembler *d, struct instruction *insn)
{
	size_t begun = 0;
	arm_cc cc;

	if (!disassemble(d, insn))
		return;
	cc = d->insn->detail->arm.cc;
	if (cc != ARM_CC_AL && cc != ARM_CC_INVALID &&
	    d->insn->id != ARM_INS_IT)
		begun = only_if(insn, by_flags(cc - ARM_CC_EQ));
	if (!decode_flow(d, insn) && !decode_stack(d, insn) &&
	    !decode_access(d, insn) && !decode_move(d, insn) &&
	    !decode_arithmetic(d, insn))
		decode_other(d, insn);
	if (begun)
		end_if(insn, begun);
}

static void decode_arm(struct instruction *insn)
{
	static struct disassembler d = { CS_ARCH_ARM, CS_MODE_ARM, reg };

	decode(&d, insn);
}

/* Capstone carries an IT block from one instruction to the next. */
static void decode_thumb(struct instruction *insn)
{
	static struct disassembler d = { CS_ARCH_ARM, CS_MODE_THUMB, reg };

	decode(&d, insn);
}

const struct data_flow arm_data_flow = { decode_arm, 0, 1, SP, 11, ARGUMENTS };
const struct data_flow thumb_data_flow = {
	decode_thumb, 0, 1, SP, 7, ARGUMENTS
};
