// SPDX-License-Identifier: MIT
/* What the instruction sets' readers make their effects with. */
#include <tools/lib/flow/effect.h>

void does(struct instruction *insn, enum operation operation, struct operand to,
	  struct operand a, struct operand b)
{
	if (insn->count == MAX_EFFECTS)
		insn->size = 0;
	else
		insn->effects[insn->count++] = (struct effect){
			operation, insn->extension, insn->bytes, 0, to, a, b
		};
}

void moves(struct instruction *insn, struct operand to, struct operand from)
{
	does(insn, MOVE, to, from, NUMBER(0));
}

void forget(struct instruction *insn, u64 writes, u64 reads)
{
	does(insn, FORGET, NUMBER(0), NUMBER(writes), NUMBER(reads));
}

void accesses(struct instruction *insn, enum operation operation,
	      struct operand data, struct operand base, s64 offset)
{
	does(insn, operation, data, base, NUMBER(offset));
}

/* It fills its register, whatever the instruction does with its own. */
static void does_aside(struct instruction *insn, unsigned int bytes,
		       enum operation operation, struct operand to,
		       struct operand a, struct operand b)
{
	unsigned int old_bytes = insn->bytes;
	enum extension old_extension = insn->extension;

	sized(insn, bytes, WITH_SIGN);
	does(insn, operation, to, a, b);
	sized(insn, old_bytes, old_extension);
}

u64 pc_of(const struct instruction *insn)
{
	return insn->code->function->start + (insn->at - insn->code->start);
}

void takes_address(struct instruction *insn, struct operand to, u64 address)
{
	does_aside(insn, insn->word_size, ADDRESS, to, NUMBER(address),
		   NUMBER(0));
}

void moves_base(struct instruction *insn, struct operand base, s64 by)
{
	does_aside(insn, insn->word_size, ADD, base, base, NUMBER(by));
}

void goes_by(struct instruction *insn, enum operation operation, s64 distance)
{
	does(insn, operation, NUMBER(0), NUMBER(distance), NUMBER(0));
}

void goes(struct instruction *insn, enum operation operation)
{
	does(insn, operation, NUMBER(0), ANYTHING, NUMBER(0));
}

void rotates(struct instruction *insn, struct operand to, struct operand from,
	     unsigned int by, u64 mask)
{
	u64 wrapped = BIT(by) - 1, all = bs_truncate(~0ULL, insn->bytes);

	if (mask & ~wrapped)
		does(insn, SHIFT_LEFT, TEMP(0), from, NUMBER(by));
	else
		moves(insn, TEMP(0), NUMBER(0));
	if (mask & wrapped) {
		does(insn, SHIFT_RIGHT, TEMP(1), from,
		     NUMBER(8 * insn->bytes - by));
		does(insn, OR, TEMP(0), TEMP(0), TEMP(1));
	}
	does(insn, AND, to, TEMP(0), NUMBER(mask & all));
}

size_t only_if(struct instruction *insn, struct condition condition)
{
	does(insn, TEST, NUMBER(0), condition.operand, NUMBER(0));
	insn->effects[insn->count - 1].signs = condition.signs;
	return insn->count;
}

/* So that no skip leaves its instruction. */
void end_if(struct instruction *insn, size_t begun)
{
	insn->effects[begun - 1].b = NUMBER(insn->count - begun);
	goes(insn, NOTHING);
}

void jumps_if(struct instruction *insn, struct condition condition,
	      s64 distance)
{
	size_t begun = only_if(insn, condition);

	goes_by(insn, JUMP, distance);
	end_if(insn, begun);
}

void chooses(struct instruction *insn, struct operand to,
	     struct condition condition, struct operand if_so,
	     struct operand otherwise)
{
	size_t begun;

	does_aside(insn, insn->bytes, MOVE, REG(CHOSEN), otherwise, NUMBER(0));
	begun = only_if(insn, condition);
	does_aside(insn, insn->bytes, MOVE, REG(CHOSEN), if_so, NUMBER(0));
	end_if(insn, begun);
	moves(insn, to, REG(CHOSEN));
}

struct condition ordered(struct instruction *insn, enum operation order,
			 struct operand a, struct operand b, unsigned int signs)
{
	if (order == ORDER_SIGNED && !b.is_register && !b.number)
		return (struct condition){ a, signs };
	does_aside(insn, insn->bytes, order, TEMP(2), a, b);
	return (struct condition){ TEMP(2), signs };
}

struct condition by_flags(unsigned int test)
{
	static const u8 pairs[][2] = {
		{ BY_RESULT, NOUGHT },	   { BY_UNSIGNED, NOUGHT | POSITIVE },
		{ BY_RESULT, NEGATIVE },   { NEVER_SET, NEGATIVE },
		{ BY_UNSIGNED, POSITIVE }, { BY_SIGNED, NOUGHT | POSITIVE },
		{ BY_SIGNED, POSITIVE },   { NEVER_SET, ANY_SIGN },
	};
	struct condition condition = { REG(pairs[test / 2][0]),
				       pairs[test / 2][1] };

	return test % 2 && test <= IF_NOT_GREATER ? opposite(condition) :
						    condition;
}

void compares(struct instruction *insn, struct operand a, struct operand b)
{
	does_aside(insn, insn->bytes, SUBTRACT, REG(BY_RESULT), a, b);
	does_aside(insn, insn->bytes, ORDER_SIGNED, REG(BY_SIGNED), a, b);
	does_aside(insn, insn->bytes, ORDER_UNSIGNED, REG(BY_UNSIGNED), a, b);
}

void compares_sum(struct instruction *insn, struct operand a, struct operand b)
{
	if (!b.is_register && (s32)b.number > 0) {
		compares(insn, a, NUMBER(-b.number));
		return;
	}
	forget(insn, ALL_FLAGS, 0);
	does_aside(insn, insn->bytes, ADD, REG(BY_RESULT), a, b);
}

void flags_result(struct instruction *insn, struct operand result)
{
	forget(insn, ALL_FLAGS, 0);
	does_aside(insn, insn->bytes, MOVE, REG(BY_RESULT), result, NUMBER(0));
}
