/* SPDX-License-Identifier: MIT */
/* What an instruction does, as a few plain effects that are the same on every machine. */
#ifndef TOOLS_LIB_FLOW_EFFECT_H
#define TOOLS_LIB_FLOW_EFFECT_H

#include <tools/lib/code.h>

/* A machine's own registers are numbered below these. */
enum {
	SCRATCH = 32, /* three, that last for one instruction */
	CHOSEN = SCRATCH + 3, /* the helpers' own */
	MARK, /* a run's own */
	NEVER_SET,
	FLAGS, /* what comparisons leave. None can hold an address. */
	NR_REGISTERS = FLAGS + 9,
};

struct operand {
	bool is_register;
	s64 number;
};

/* To write to a number does nothing, as with a zero register. */
#define NUMBER(n) ((struct operand){ false, (n) })
#define REG(n) ((struct operand){ true, (n) })
#define TEMP(n) REG(SCRATCH + (n))
#define ANYTHING REG(NEVER_SET)

#define ALL_REGISTERS 0xffffffffULL
#define ALL_FLAGS (BIT(NR_REGISTERS) - BIT(FLAGS))
#define EACH_IN(number, set)                                   \
	for (u64 left_ = (set), number;                        \
	     left_ && (number = __builtin_ctzll(left_), true); \
	     left_ &= left_ - 1)

static inline u64 set_of(struct operand operand)
{
	return operand.is_register ? BIT(operand.number) : 0;
}

enum operation {
	NOTHING,
	/* These give @to from @a and @b. */
	MOVE,
	ADD,
	SUBTRACT,
	AND,
	OR,
	XOR,
	EITHER, /* an OR of which one is known to be 0 */
	SHIFT_LEFT,
	SHIFT_RIGHT,
	SHIFT_SIGNED,
	LEADING_ZEROS,
	ORDER_SIGNED, /* -1, 0 or 1 */
	ORDER_UNSIGNED,

	ADDRESS, /* @to is the number @a as the image was linked, but it may have been moved */
	FORGET, /* the set @a is made in some other way, from the set @b */
	LOAD, /* @to, from @b bytes after the address @a */
	STORE,
	TEST, /* unless @a has one of @signs, @b effects are skipped */
	JUMP, /* if it is direct, by @a bytes from the instruction's start */
	CALL,
	RETURN,
	NOT_UNDERSTOOD,
};

/* What becomes of the rest of a register that is written. */
enum extension { WITH_SIGN, WITH_ZEROS, KEEPS_REST };

enum { NEGATIVE = 1, NOUGHT = 2, POSITIVE = 4, ANY_SIGN = 7 };

struct effect {
	enum operation operation : 8;
	enum extension extension : 8;
	u8 bytes, signs;
	struct operand to, a, b;
};

#define MAX_EFFECTS 40

struct instruction {
	const struct code *code;
	const u8 *at;
	unsigned int word_size;
	unsigned int
		size; /* 4 unless it is changed; 0 if it is not understood */
	/* Of the effects still to be added. At first a word, with its sign. */
	unsigned int bytes;
	enum extension extension;
	size_t count;
	struct effect effects[MAX_EFFECTS];
};

/* How an instruction set passes numbers, and how to read its instructions. */
struct data_flow {
	/*
	 * Instructions are read in the order that they follow each other, up to a jump.
	 * It is always safe to forget(). A trap is taken to go on, as WARN()'s does.
	 */
	void (*decode)(struct instruction *insn);
	u8 result, second_result, sp, fp;
	u32 arguments; /* a set of registers, the first argument's lowest */
	bool pushes; /* a call puts its return address on the stack */
};

struct condition {
	struct operand operand;
	unsigned int signs;
};

static inline struct condition opposite(struct condition condition)
{
	condition.signs ^= ANY_SIGN;
	return condition;
}

static inline void sized(struct instruction *insn, unsigned int bytes,
			 enum extension extension)
{
	insn->bytes = bytes;
	insn->extension = extension;
}

void does(struct instruction *insn, enum operation operation, struct operand to,
	  struct operand a, struct operand b);
void moves(struct instruction *insn, struct operand to, struct operand from);
void forget(struct instruction *insn, u64 writes, u64 reads);
u64 pc_of(const struct instruction *insn);
void takes_address(struct instruction *insn, struct operand to, u64 address);
/* For a LOAD or a STORE. A store of ANYTHING can have any size. */
void accesses(struct instruction *insn, enum operation operation,
	      struct operand data, struct operand base, s64 offset);
void moves_base(struct instruction *insn, struct operand base, s64 by);
void goes_by(struct instruction *insn, enum operation operation, s64 distance);
/* A RETURN; or a JUMP or a CALL by a pointer. */
void goes(struct instruction *insn, enum operation operation);
/* @to is @from, rotated left, and with only the bits of @mask. */
void rotates(struct instruction *insn, struct operand to, struct operand from,
	     unsigned int by, u64 mask);

/* The effects that are added between these happen only if @condition holds. */
size_t only_if(struct instruction *insn, struct condition condition);
void end_if(struct instruction *insn, size_t begun);
void jumps_if(struct instruction *insn, struct condition condition,
	      s64 distance);
void chooses(struct instruction *insn, struct operand to,
	     struct condition condition, struct operand if_so,
	     struct operand otherwise);
/* That @order gives one of @signs. It must be used at once. */
struct condition ordered(struct instruction *insn, enum operation order,
			 struct operand a, struct operand b,
			 unsigned int signs);

/* The flags of x86 and ARM, and the conditions on them in ARM's order. */
enum { BY_RESULT = FLAGS, BY_SIGNED, BY_UNSIGNED };
enum flag_test {
	IF_EQUAL,
	IF_NOT_EQUAL,
	IF_NOT_BELOW,
	IF_BELOW,
	IF_MINUS,
	IF_NOT_MINUS,
	IF_OVERFLOW,
	IF_NO_OVERFLOW,
	IF_ABOVE,
	IF_NOT_ABOVE,
	IF_NOT_LESS,
	IF_LESS,
	IF_GREATER,
	IF_NOT_GREATER,
};

struct condition by_flags(unsigned int test);
/* As a subtraction sets them, and as an addition does on ARM. */
void compares(struct instruction *insn, struct operand a, struct operand b);
void compares_sum(struct instruction *insn, struct operand a, struct operand b);
/* Only the sign and the zero are known. */
void flags_result(struct instruction *insn, struct operand result);

/* @count bits of @word from @low, without and with their sign. */
static inline u32 field(u32 word, unsigned int low, unsigned int count)
{
	return word << (32 - low - count) >> (32 - count);
}

static inline s32 signed_field(u32 word, unsigned int low, unsigned int count)
{
	return (s32)(word << (32 - low - count)) >> (32 - count);
}

#endif
