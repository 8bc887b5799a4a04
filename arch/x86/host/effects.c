// SPDX-License-Identifier: MIT
/* What x86's instructions do, in either mode. */
#include <fnmatch.h>

#include <tools/lib/flow/disassembler.h>

/* Those that bring arguments are in their order, in either mode. */
enum { AX, DI, SI, DX, CX, BX, SP, BP, R8, R9 };

#define LETTERED(r) \
	[X86_REG_##r##L] = 1 + r##X, [X86_REG_##r##H] = 1 + r##X, SIZES(r##X)
#define NAMED(r) [X86_REG_##r##L] = 1 + r, SIZES(r)
#define SIZES(r) \
	[X86_REG_##r] = 1 + r, [X86_REG_E##r] = 1 + r, [X86_REG_R##r] = 1 + r
#define NUMBERED(n)                                           \
	[X86_REG_R##n##B] = 1 + n, [X86_REG_R##n##W] = 1 + n, \
	[X86_REG_R##n##D] = 1 + n, [X86_REG_R##n] = 1 + n

static struct operand reg(unsigned int id)
{
	static const u8 numbers[X86_REG_ENDING] = {
		LETTERED(A),  LETTERED(B),  LETTERED(C),  LETTERED(D),
		NAMED(SP),    NAMED(BP),    NAMED(SI),	  NAMED(DI),
		NUMBERED(8),  NUMBERED(9),  NUMBERED(10), NUMBERED(11),
		NUMBERED(12), NUMBERED(13), NUMBERED(14), NUMBERED(15),
	};

	return id < ARRAY_SIZE(numbers) && numbers[id] ? REG(numbers[id] - 1) :
							 NUMBER(0);
}

/* A general register, from its lowest byte up. */
static bool is_plain(unsigned int id)
{
	return reg(id).is_register && id != X86_REG_AH && id != X86_REG_BH &&
	       id != X86_REG_CH && id != X86_REG_DH;
}

static void sized_for(struct instruction *insn, unsigned int bytes)
{
	sized(insn, bytes, bytes < 4 ? KEEPS_REST : WITH_ZEROS);
}

/* Gives a register with all of the address but what is left in @offset. */
static struct operand address(struct instruction *insn,
			      const x86_op_mem *memory, s64 *offset)
{
	struct operand base = is_plain(memory->base) ? reg(memory->base) :
			      memory->base	     ? ANYTHING :
						       NUMBER(0);

	*offset = memory->disp;
	if (memory->segment)
		return ANYTHING;
	if (memory->base == X86_REG_RIP) {
		takes_address(insn, TEMP(2),
			      pc_of(insn) + insn->size + *offset);
		*offset = 0;
		return TEMP(2);
	}
	if (!memory->index)
		return base;
	sized(insn, insn->word_size, WITH_SIGN);
	does(insn, ADD, TEMP(2), base, NUMBER(*offset));
	does(insn, SHIFT_LEFT, REG(CHOSEN),
	     is_plain(memory->index) ? reg(memory->index) : ANYTHING,
	     NUMBER(__builtin_ctz(memory->scale)));
	does(insn, ADD, TEMP(2), TEMP(2), REG(CHOSEN));
	*offset = 0;
	return TEMP(2);
}

static void access(struct instruction *insn, enum operation operation,
		   struct operand data, const cs_x86_op *memory)
{
	s64 offset;
	struct operand base = address(insn, &memory->mem, &offset);

	sized(insn, memory->size, WITH_SIGN);
	accesses(insn, operation, data, base, offset);
}

/* What is in memory is loaded into @spare. */
static struct operand fetch(struct instruction *insn, const cs_x86_op *from,
			    struct operand spare)
{
	if (from->type == X86_OP_IMM)
		return NUMBER(insn->size < 10 ? (s32)from->imm : from->imm);
	if (from->type == X86_OP_REG)
		return is_plain(from->reg) ? reg(from->reg) : ANYTHING;
	if (from->size > sizeof(u64))
		return ANYTHING;
	access(insn, LOAD, spare, from);
	return spare;
}

static void put(struct instruction *insn, const cs_x86_op *to,
		struct operand value)
{
	sized_for(insn, to->size);
	if (to->type == X86_OP_MEM)
		access(insn, STORE, value, to);
	else if (is_plain(to->reg))
		moves(insn, reg(to->reg), value);
	else
		forget(insn, set_of(reg(to->reg)), set_of(value));
}

#define TEST_OF(name, test)      \
	case X86_INS_J##name:    \
	case X86_INS_SET##name:  \
	case X86_INS_CMOV##name: \
		return by_flags(test)

static struct condition condition(unsigned int id)
{
	switch (id) {
		TEST_OF(E, IF_EQUAL);
		TEST_OF(NE, IF_NOT_EQUAL);
		TEST_OF(AE, IF_NOT_BELOW);
		TEST_OF(B, IF_BELOW);
		TEST_OF(S, IF_MINUS);
		TEST_OF(NS, IF_NOT_MINUS);
		TEST_OF(A, IF_ABOVE);
		TEST_OF(BE, IF_NOT_ABOVE);
		TEST_OF(GE, IF_NOT_LESS);
		TEST_OF(L, IF_LESS);
		TEST_OF(G, IF_GREATER);
		TEST_OF(LE, IF_NOT_GREATER);
	default:
		return (struct condition){ ANYTHING, NOUGHT };
	}
}

static bool is_in_group(const struct disassembler *d, unsigned int group)
{
	return cs_insn_group(d->handle, d->insn, group);
}

static bool decode_flow(const struct disassembler *d, struct instruction *insn)
{
	const cs_x86_op *target = d->insn->detail->x86.operands;
	enum operation operation = d->insn->id == X86_INS_CALL ? CALL : JUMP;
	s64 distance = (s32)(target->imm - ORIGIN);

	if (d->insn->id == X86_INS_RET) {
		goes(insn, RETURN);
	} else if (operation == JUMP && !is_in_group(d, CS_GRP_JUMP) &&
		   !is_in_group(d, CS_GRP_BRANCH_RELATIVE)) {
		return false;
	} else if (target->type != X86_OP_IMM) {
		goes(insn, operation);
	} else if (operation == CALL || d->insn->id == X86_INS_JMP) {
		goes_by(insn, operation, distance);
	} else {
		if (strstr(d->insn->mnemonic, "loop"))
			forget(insn, BIT(CX), 0);
		jumps_if(insn, condition(d->insn->id), distance);
	}
	return true;
}

static void pop(struct instruction *insn, struct operand to)
{
	sized(insn, insn->word_size, WITH_SIGN);
	accesses(insn, LOAD, to, REG(SP), 0);
	moves_base(insn, REG(SP), insn->word_size);
}

static bool decode_move(const struct disassembler *d, struct instruction *insn)
{
	const cs_x86_op *to = d->insn->detail->x86.operands, *from = to + 1;
	unsigned int id = d->insn->id;
	struct operand value;
	s64 offset;

	switch (id) {
	case X86_INS_MOV:
	case X86_INS_MOVABS:
		put(insn, to, fetch(insn, from, TEMP(0)));
		return true;
	case X86_INS_MOVSX:
	case X86_INS_MOVSXD:
	case X86_INS_MOVZX:
		value = fetch(insn, from, TEMP(0));
		sized(insn, from->size,
		      id == X86_INS_MOVZX ? WITH_ZEROS : WITH_SIGN);
		moves(insn, TEMP(0), value);
		put(insn, to, TEMP(0));
		return true;
	case X86_INS_CDQE:
		sized(insn, 4, WITH_SIGN);
		moves(insn, REG(AX), REG(AX));
		return true;
	case X86_INS_LEA:
		value = address(insn, &from->mem, &offset);
		sized_for(insn, to->size);
		does(insn, ADD, reg(to->reg), value, NUMBER(offset));
		return true;
	case X86_INS_XCHG:
		moves(insn, TEMP(0), fetch(insn, to, TEMP(0)));
		put(insn, to, fetch(insn, from, TEMP(1)));
		put(insn, from, TEMP(0));
		return true;
	case X86_INS_PUSH:
		value = fetch(insn, to, TEMP(0));
		sized(insn, insn->word_size, WITH_SIGN);
		accesses(insn, STORE, value, REG(SP), -(s64)insn->word_size);
		moves_base(insn, REG(SP), -(s64)insn->word_size);
		return true;
	case X86_INS_POP:
		pop(insn, TEMP(0));
		put(insn, to, TEMP(0));
		return true;
	case X86_INS_LEAVE:
		moves(insn, REG(SP), REG(BP));
		pop(insn, REG(BP));
		return true;
	default:
		return id == X86_INS_NOP;
	}
}

static bool decode_choice(const struct disassembler *d,
			  struct instruction *insn)
{
	const cs_x86_op *to = d->insn->detail->x86.operands;
	struct operand if_so = NUMBER(1), otherwise = NUMBER(0);

	if (!strncmp(d->insn->mnemonic, "cmov", 4)) {
		if_so = fetch(insn, to + 1, TEMP(0));
		otherwise = reg(to->reg);
	} else if (strncmp(d->insn->mnemonic, "set", 3) != 0) {
		return false;
	}
	sized(insn, max(to->size, (u8)4), WITH_SIGN);
	chooses(insn, TEMP(0), condition(d->insn->id), if_so, otherwise);
	put(insn, to, TEMP(0));
	return true;
}

static enum operation operation_of(unsigned int id)
{
	static const u8 operations[X86_INS_ENDING] = {
		[X86_INS_ADD] = ADD,	     [X86_INS_ADC] = ADD,
		[X86_INS_INC] = ADD,	     [X86_INS_SUB] = SUBTRACT,
		[X86_INS_SBB] = SUBTRACT,    [X86_INS_DEC] = SUBTRACT,
		[X86_INS_NEG] = SUBTRACT,    [X86_INS_CMP] = SUBTRACT,
		[X86_INS_AND] = AND,	     [X86_INS_TEST] = AND,
		[X86_INS_OR] = OR,	     [X86_INS_XOR] = XOR,
		[X86_INS_NOT] = XOR,	     [X86_INS_SHL] = SHIFT_LEFT,
		[X86_INS_SHR] = SHIFT_RIGHT, [X86_INS_SAR] = SHIFT_SIGNED,
	};

	return id < ARRAY_SIZE(operations) ? operations[id] : NOTHING;
}

static bool decode_arithmetic(const struct disassembler *d,
			      struct instruction *insn)
{
	const cs_x86 *x86 = &d->insn->detail->x86;
	const cs_x86_op *to = x86->operands, *from = to + 1;
	unsigned int id = d->insn->id;
	enum operation operation = operation_of(id);
	struct operand a, b = NUMBER(id == X86_INS_NOT ? -1 : 1), result;

	if (!operation)
		return false;
	a = fetch(insn, to, TEMP(0));
	if (x86->op_count > 1)
		b = fetch(insn, from, TEMP(1));
	if (id == X86_INS_NEG) {
		b = a;
		a = NUMBER(0);
	} else if (x86->op_count > 1 && to->type == X86_OP_REG &&
		   from->type == X86_OP_REG && to->reg == from->reg) {
		if (operation == XOR || operation == SUBTRACT)
			a = b = NUMBER(0);
		else if (operation == AND)
			b = NUMBER(-1);
	}
	/* The frame's own pointers are moved in place, which takes no address. */
	result = set_of(a) & (BIT(SP) | BIT(BP)) && id != X86_INS_TEST &&
				 to->size == insn->word_size ?
			 a :
			 TEMP(0);
	sized(insn, to->size, WITH_SIGN);
	if (id == X86_INS_CMP || id == X86_INS_SUB || id == X86_INS_NEG)
		compares(insn, a, b);
	if (id == X86_INS_CMP)
		return true;
	does(insn, operation, result, a, b);
	if (id == X86_INS_ADC || id == X86_INS_SBB) {
		chooses(insn, TEMP(1), by_flags(IF_BELOW), NUMBER(1),
			NUMBER(0));
		does(insn, operation, result, result, TEMP(1));
	}
	if (operation >= SHIFT_LEFT && b.is_register)
		forget(insn, ALL_FLAGS, 0);
	else if (operation >= AND && operation <= XOR && id != X86_INS_NOT)
		compares(insn, result, NUMBER(0));
	else if (id != X86_INS_SUB && id != X86_INS_NEG && id != X86_INS_NOT)
		flags_result(insn, result);
	if (id != X86_INS_TEST)
		put(insn, to, result);
	return true;
}

/* Capstone does not know all that some write, so only moves are taken to keep the flags. */
static void decode_other(const struct disassembler *d, struct instruction *insn)
{
	const cs_x86 *x86 = &d->insn->detail->x86;
	u64 reads = d->reads, writes = d->writes;

	if (strncmp(d->insn->mnemonic, "mov", 3) != 0)
		writes |= ALL_FLAGS;
	if (is_in_group(d, CS_GRP_INT) || is_in_group(d, X86_GRP_VM) ||
	    d->insn->id == X86_INS_CMPXCHG)
		writes |= BIT(AX) | BIT(DX);
	for (int i = 0; i < x86->op_count; i++) {
		const cs_x86_op *memory = &x86->operands[i];

		if (memory->type != X86_OP_MEM)
			continue;
		reads &= ~set_of(reg(memory->mem.base));
		if (!i || memory->access & CS_AC_WRITE)
			access(insn, STORE, ANYTHING, memory);
	}
	forget(insn, writes, reads);
}

static void decode(struct disassembler *d, struct instruction *insn)
{
	if (!disassemble(d, insn))
		return;
	if (!fnmatch("@(push|pop)f*", d->insn->mnemonic, FNM_EXTMATCH)) {
		forget(insn, ALL_FLAGS, 0);
		moves_base(insn, REG(SP),
			   d->insn->mnemonic[1] == 'o' ? insn->word_size :
							 -(s64)insn->word_size);
	} else if (!decode_flow(d, insn) && !decode_move(d, insn) &&
		   !decode_choice(d, insn) && !decode_arithmetic(d, insn)) {
		decode_other(d, insn);
	}
}

static void decode_32(struct instruction *insn)
{
	static struct disassembler d = { CS_ARCH_X86, CS_MODE_32, reg };

	decode(&d, insn);
}

static void decode_64(struct instruction *insn)
{
	static struct disassembler d = { CS_ARCH_X86, CS_MODE_64, reg };

	decode(&d, insn);
}

/* A compiler may give a local function of i386's its arguments in registers. */
const struct data_flow i386_data_flow = {
	decode_32, AX, DX, SP, BP, BIT(AX) | BIT(DX) | BIT(CX), true
};
const struct data_flow x86_64_data_flow = {
	decode_64, AX,
	DX,	   SP,
	BP,	   BIT(DI) | BIT(SI) | BIT(DX) | BIT(CX) | BIT(R8) | BIT(R9),
	true
};
