// SPDX-License-Identifier: MIT
/* What arm64's instructions do, by the manual's classes of encoding. */
#include <tools/lib/flow/effect.h>

enum { FP = 29, SP = 31 };

static const u8 logic[] = { AND, OR, XOR, AND };

static struct operand reg_or_sp(u32 word, unsigned int low)
{
	return REG(field(word, low, 5));
}

/* Most instructions take 31 to be the zero register. */
static struct operand reg(u32 word, unsigned int low)
{
	return field(word, low, 5) == SP ? NUMBER(0) : reg_or_sp(word, low);
}

static void add_or_subtract(struct instruction *insn, u32 word,
			    struct operand to, struct operand a,
			    struct operand b)
{
	if (word & BIT(29)) {
		(word & BIT(30) ? compares : compares_sum)(insn, a, b);
		to = reg(word, 0);
	}
	does(insn, word & BIT(30) ? SUBTRACT : ADD, to, a, b);
}

static void do_logic(struct instruction *insn, u32 word, struct operand to,
		     struct operand b)
{
	bool sets_flags = field(word, 29, 2) == 3;

	does(insn, logic[field(word, 29, 2)], sets_flags ? TEMP(1) : to,
	     reg(word, 5), b);
	if (!sets_flags)
		return;
	compares(insn, TEMP(1), NUMBER(0));
	forget(insn, BIT(BY_UNSIGNED), 0);
	moves(insn, reg(word, 0), TEMP(1));
}

/* A run of ones, rotated within an element that is repeated. */
static u64 bit_mask(u32 word)
{
	u32 ones = field(word, 10, 6), by = field(word, 16, 6);
	u32 size = 1U << (31 - __builtin_clz(field(word, 22, 1) << 6 |
					     (~ones & 63) | 1));
	u64 mask = ~0ULL >> (63 - (ones & (size - 1)));

	for (u32 done = size; done < 64; done *= 2)
		mask |= mask << done;
	return mask >> by | mask << (-by & 63);
}

static void bit_field(struct instruction *insn, u32 word)
{
	u32 top = 8 * insn->bytes - 1, last = field(word, 10, 6),
	    by = field(word, 16, 6);
	bool is_signed = !(word & BIT(30));

	if (!by && (last == 7 || last == 15 || last == 31) && last < top) {
		sized(insn, (last + 1) / 8, is_signed ? WITH_SIGN : WITH_ZEROS);
		moves(insn, TEMP(0), reg(word, 5));
		sized(insn, (top + 1) / 8, WITH_ZEROS);
		moves(insn, reg(word, 0), TEMP(0));
		return;
	}
	does(insn, SHIFT_LEFT, TEMP(0), reg(word, 5), NUMBER(top - last));
	does(insn, is_signed ? SHIFT_SIGNED : SHIFT_RIGHT, reg(word, 0),
	     TEMP(0), NUMBER((top - last + by) & top));
}

static void move_wide(struct instruction *insn, u32 word)
{
	unsigned int by = 16 * field(word, 21, 2);
	u64 number = (u64)field(word, 5, 16) << by;
	struct operand rd = reg(word, 0);

	if (field(word, 29, 2) == 3) { /* movk */
		does(insn, AND, rd, rd, NUMBER(~(0xffffULL << by)));
		does(insn, OR, rd, rd, NUMBER(number));
	} else {
		moves(insn, rd, NUMBER(word & BIT(30) ? number : ~number));
	}
}

/* adr, or adrp, which counts pages. */
static void add_pc(struct instruction *insn, u32 word)
{
	unsigned int by = word >> 31 ? 12 : 0;
	s64 distance = 4L * signed_field(word, 5, 19) + field(word, 29, 2);

	takes_address(insn, reg(word, 0),
		      ((pc_of(insn) >> by) + distance) << by);
}

static void with_immediate(struct instruction *insn, u32 word)
{
	u32 kind = field(word, 23, 3);

	if (kind < 2)
		add_pc(insn, word);
	else if (kind == 2)
		add_or_subtract(
			insn, word, reg_or_sp(word, 0), reg_or_sp(word, 5),
			NUMBER(field(word, 10, 12) << 12 * field(word, 22, 1)));
	else if (kind == 4)
		do_logic(insn, word, reg_or_sp(word, 0),
			 NUMBER(bit_mask(word)));
	else if (kind == 5)
		move_wide(insn, word);
	else if (kind == 6 && !(word & BIT(29)))
		bit_field(insn, word);
	else /* bits that are put in among others */
		forget(insn, set_of(reg(word, 0)), 0);
}

static struct operand shifted(struct instruction *insn, u32 word)
{
	u32 kind = field(word, 22, 2), by = field(word, 10, 6);

	if (!by)
		return reg(word, 16);
	if (kind == 3)
		return ANYTHING;
	does(insn, SHIFT_LEFT + kind, TEMP(0), reg(word, 16), NUMBER(by));
	return TEMP(0);
}

static struct operand extended(struct instruction *insn, u32 word)
{
	unsigned int bytes = insn->bytes;

	sized(insn, min(1U << field(word, 13, 2), bytes),
	      word & BIT(15) ? WITH_SIGN : WITH_ZEROS);
	moves(insn, TEMP(0), reg(word, 16));
	sized(insn, bytes, WITH_ZEROS);
	does(insn, SHIFT_LEFT, TEMP(0), TEMP(0), NUMBER(field(word, 10, 3)));
	return TEMP(0);
}

static void select_one(struct instruction *insn, u32 word)
{
	does(insn, XOR, TEMP(0), reg(word, 16),
	     NUMBER(word & BIT(30) ? -1 : 0));
	does(insn, ADD, TEMP(0), TEMP(0), NUMBER(field(word, 10, 1)));
	chooses(insn, reg(word, 0), by_flags(field(word, 12, 4)), reg(word, 5),
		TEMP(0));
}

/* ccmp or ccmn: unless the condition holds, the flags are the instruction's own. */
static void compare_if(struct instruction *insn, u32 word)
{
	bool n = word & 8, z = word & 4, c = word & 2, v = word & 1;
	size_t begun;

	chooses(insn, TEMP(0), by_flags(field(word, 12, 4)), NUMBER(1),
		NUMBER(0));
	moves(insn, REG(BY_RESULT), n && z ? ANYTHING : NUMBER(n ? -1 : !z));
	moves(insn, REG(BY_SIGNED), NUMBER(n != v ? -1 : !z));
	moves(insn, REG(BY_UNSIGNED), NUMBER(c ? !z : -1));
	begun = only_if(insn, (struct condition){ TEMP(0), POSITIVE });
	(word & BIT(30) ? compares : compares_sum)(
		insn, reg(word, 5),
		word & BIT(11) ? NUMBER(field(word, 16, 5)) : reg(word, 16));
	end_if(insn, begun);
}

static void with_registers(struct instruction *insn, u32 word)
{
	struct operand rd = reg(word, 0), b;

	if ((word & 0x1f000000) == 0x0a000000) {
		b = shifted(insn, word);
		if (word & BIT(21))
			does(insn, XOR, TEMP(0), b, NUMBER(-1));
		if ((word & 0x7fe0ffe0) == 0x2a0003e0)
			moves(insn, rd, b);
		else
			do_logic(insn, word, rd, word & BIT(21) ? TEMP(0) : b);
	} else if ((word & 0x1f200000) == 0x0b000000) {
		add_or_subtract(insn, word, rd, reg(word, 5),
				shifted(insn, word));
	} else if ((word & 0x1f200000) == 0x0b200000) {
		add_or_subtract(insn, word, reg_or_sp(word, 0),
				reg_or_sp(word, 5), extended(insn, word));
	} else if ((word & 0x3fe00800) == 0x1a800000) {
		select_one(insn, word);
	} else if ((word & 0x3fe00410) == 0x3a400000) {
		compare_if(insn, word);
	} else {
		forget(insn, set_of(rd) | (word & BIT(29) ? ALL_FLAGS : 0),
		       set_of(reg(word, 5)) | set_of(reg(word, 16)));
	}
}

/* One register's part of a load or a store, of @size bytes. */
static void transfer(struct instruction *insn, u32 word, unsigned int low,
		     bool stores, s64 offset)
{
	bool is_vector = word & BIT(26);

	if (stores || !is_vector)
		accesses(insn, stores ? STORE : LOAD,
			 is_vector ? ANYTHING : reg(word, low),
			 reg_or_sp(word, 5), offset);
}

static void access_one(struct instruction *insn, u32 word)
{
	bool is_vector = word & BIT(26), is_scaled = word & BIT(24);
	u32 kind = field(word, 22, 2),
	    mode = is_scaled ? 0 : field(word, 10, 2);
	u32 size = is_vector && kind > 1 ? 16 : 1U << (word >> 30);
	s64 offset = is_scaled ? (s64)field(word, 10, 12) * size :
				 signed_field(word, 12, 9);

	if (!is_vector && kind > 1 && size == 8) /* a prefetch */
		return;
	sized(insn, size, kind > 1 ? WITH_SIGN : WITH_ZEROS);
	transfer(insn, word, 0, !(kind & (is_vector ? 1 : 3)),
		 mode == 1 ? 0 : offset);
	if (!is_vector && kind == 3) {
		sized(insn, 4, WITH_ZEROS);
		moves(insn, reg(word, 0), reg(word, 0));
	}
	if (mode & 1)
		moves_base(insn, reg_or_sp(word, 5), offset);
}

static void access_pair(struct instruction *insn, u32 word)
{
	u32 size = 4 << (word >> (word & BIT(26) ? 30 : 31));
	s64 by = signed_field(word, 15, 7) * (s64)size;
	s64 offset = field(word, 23, 2) == 1 ? 0 : by;
	/* What overwrites the base goes last. */
	bool is_reversed = field(word, 0, 5) == field(word, 5, 5);

	sized(insn, size, word & BIT(30) ? WITH_SIGN : WITH_ZEROS);
	for (int i = 0; i < 2; i++)
		transfer(insn, word, 10 * (i ^ is_reversed), !(word & BIT(22)),
			 offset + (i ^ is_reversed) * size);
	if (word & BIT(23))
		moves_base(insn, reg_or_sp(word, 5), by);
}

static void load_or_store(struct instruction *insn, u32 word)
{
	u64 base = set_of(reg_or_sp(word, 5)),
	    rt = word & BIT(26) ? 0 : set_of(reg(word, 0));

	if ((word & 0x3b000000) == 0x39000000 ||
	    (word & 0x3b200000) == 0x38000000)
		access_one(insn, word);
	else if ((word & 0x3a000000) == 0x28000000)
		access_pair(insn, word);
	else if ((word & 0x3b000000) == 0x18000000) /* a literal */
		forget(insn, rt, 0);
	else if ((word & 0x3b200c00) == 0x38200800) /* by an index */
		forget(insn, field(word, 22, 2) ? rt : 0, base);
	else
		forget(insn,
		       rt | set_of(reg(word, 10)) | set_of(reg(word, 16)) |
			       base,
		       base);
}

/* cbz or cbnz; or tbz or tbnz. */
static void branch_by_register(struct instruction *insn, u32 word)
{
	struct condition is_zero = { reg(word, 0), NOUGHT };
	u32 bit = field(word, 19, 5) | word >> 31 << 5;

	if (word & BIT(25) && bit % 32 == 31) {
		is_zero.signs |= POSITIVE;
	} else if (word & BIT(25)) {
		does(insn, AND, TEMP(0), reg(word, 0), NUMBER(BIT(bit)));
		is_zero.operand = TEMP(0);
	}
	jumps_if(insn, word & BIT(24) ? opposite(is_zero) : is_zero,
		 4L * signed_field(word, 5, word & BIT(25) ? 14 : 19));
}

static void branch_or_system(struct instruction *insn, u32 word)
{
	static const u8 by_register[] = { JUMP, CALL, RETURN, JUMP };

	if ((word & 0x7c000000) == 0x14000000)
		goes_by(insn, word >> 31 ? CALL : JUMP,
			4L * signed_field(word, 0, 26));
	else if (word >> 24 == 0x54)
		jumps_if(insn, by_flags(word & 15),
			 4L * signed_field(word, 5, 19));
	else if ((word & 0x7c000000) == 0x34000000)
		branch_by_register(insn, word);
	else if (word >> 25 == 0x6b) /* with or without a key */
		goes(insn, by_register[field(word, 21, 2)]);
	else if (word >> 24 == 0xd4) /* a call of another exception level */
		forget(insn, (ALL_REGISTERS & ~(BIT(SP) | BIT(FP))) | ALL_FLAGS,
		       0);
	else if (word >> 12 != 0xd5032) /* no hint */
		forget(insn,
		       (word & BIT(21) ? set_of(reg(word, 0)) : 0) | ALL_FLAGS,
		       0);
}

static void decode(struct instruction *insn)
{
	u32 word = word_at(insn->at);

	sized(insn, word >> 31 ? 8 : 4, WITH_ZEROS);
	if ((word & 0x1c000000) == 0x10000000)
		with_immediate(insn, word);
	else if ((word & 0x1c000000) == 0x14000000)
		branch_or_system(insn, word);
	else if ((word & 0x0a000000) == 0x08000000)
		load_or_store(insn, word);
	else if ((word & 0x0e000000) == 0x0a000000)
		with_registers(insn, word);
	else
		forget(insn, set_of(reg(word, 0)) | ALL_FLAGS, 0);
}

const struct data_flow arm64_data_flow = { decode, 0, 1, SP, FP, 0xff };
