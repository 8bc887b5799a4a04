// SPDX-License-Identifier: MIT
#include <tools/lib/flow/tracking.h>
#include <tools/lib/flow/value.h>

#define TOC_REGISTER 2
/* Of 4 bytes. Those that lie this far apart are taken as one. */
#define FRAME_WORDS 64

struct content {
	enum { UNKNOWN, A_NUMBER, IN_FRAME } kind;
	s64 number; /* in the frame, from sp as that was at the entry */
	u64 inputs;
};

struct contents {
	struct content registers[NR_REGISTERS];
	u64 frame[FRAME_WORDS]; /* their inputs */
	bool is_exposed; /* anything may write to the frame */
	bool is_due;
};

struct pass {
	struct tracking *t;
	const struct data_flow *isa;
	struct contents **at; /* by step, where a way begins */
	u64 inputs;
};

static struct content made_of(u64 inputs)
{
	return (struct content){ .inputs = inputs };
}

static struct content content_of(const struct pass *p, const struct contents *c,
				 struct operand operand)
{
	if (!operand.is_register)
		return (struct content){ A_NUMBER, operand.number };
	if (operand.number == TOC_REGISTER && p->t->toc)
		return (struct content){ A_NUMBER, (s64)p->t->toc };
	return c->registers[operand.number];
}

static void set(struct contents *c, struct operand to, struct content content)
{
	if (to.is_register)
		c->registers[to.number] = content;
}

static u64 address_in(const struct pass *p, struct content base, s64 offset)
{
	return bs_truncate((u64)base.number + offset, p->t->steps->word_size);
}

/* If it is an address, anything may now be written there. Gives its inputs. */
static u64 lose(const struct pass *p, struct contents *c,
		struct content content)
{
	if (content.kind == IN_FRAME)
		c->is_exposed = true;
	else if (content.kind == A_NUMBER && p->t->may_write)
		p->t->may_write(p->t, address_in(p, content, 0));
	return content.inputs;
}

static void lose_all(const struct pass *p, struct contents *c, u64 registers)
{
	EACH_IN(i, registers)
		lose(p, c, c->registers[i]);
}

static struct content calculate(const struct pass *p, struct contents *c,
				const struct effect *effect)
{
	struct content a = content_of(p, c, effect->a),
		       b = content_of(p, c, effect->b);
	u64 rest = effect->extension == KEEPS_REST ?
			   content_of(p, c, effect->to).inputs :
			   0;
	struct value result = compute(effect, exactly(a.number),
				      exactly(b.number), unknown(FROM_OTHER));

	if (effect->operation >= ORDER_SIGNED || set_of(effect->to) & ALL_FLAGS)
		return made_of(a.inputs | b.inputs);
	if (b.kind == A_NUMBER && is_exact(result) && !rest &&
	    (a.kind == A_NUMBER ||
	     (a.kind == IN_FRAME && effect->operation <= SUBTRACT)))
		return (struct content){ a.kind, result.low };
	return made_of(lose(p, c, a) | lose(p, c, b) | rest);
}

/* Adds @inputs to so many bytes of the frame, and gives all that they then have. */
static u64 mix_in(struct contents *c, u64 offset, unsigned int bytes,
		  u64 inputs)
{
	u64 all = c->is_exposed ? SHARED_STATE : 0;

	for (u64 i = 0; i < (offset % 4 + bytes + 3) / 4; i++)
		all |= c->frame[(offset / 4 + i) % FRAME_WORDS] |= inputs;
	return all;
}

static u64 load(const struct pass *p, struct contents *c,
		const struct effect *effect)
{
	struct content base = content_of(p, c, effect->a);
	s64 at = (s64)((u64)base.number + effect->b.number);
	struct tracking *t = p->t;

	if (base.kind == IN_FRAME) {
		/* ppc64's callers also have room there for those that came in registers. */
		bool is_argument = at >= 0 && !t->function->spare_arg_regs;

		return mix_in(c, at, effect->bytes, 0) |
		       (is_argument ? STACK_ARGUMENTS : 0);
	}
	if (base.kind == A_NUMBER && t->is_fixed &&
	    t->is_fixed(t, address_in(p, base, effect->b.number),
			effect->bytes))
		return 0;
	return SHARED_STATE;
}

static void store(const struct pass *p, struct contents *c,
		  const struct effect *effect)
{
	struct content base = content_of(p, c, effect->a);
	u64 inputs = lose(p, c, content_of(p, c, effect->to));

	if (base.kind == IN_FRAME)
		mix_in(c, (u64)base.number + effect->b.number, effect->bytes,
		       inputs);
	else if (base.kind == A_NUMBER && p->t->may_write)
		p->t->may_write(p->t, address_in(p, base, effect->b.number));
}

/* @function may be NULL. */
static u32 arguments_of(const struct pass *p, const struct function *function)
{
	u32 registers = p->isa->arguments;

	for (int i = 0; registers && function && i < function->spare_arg_regs;
	     i++)
		registers ^= BIT(31 - __builtin_clz(registers));
	return registers;
}

static void call(struct pass *p, struct contents *c,
		 const struct insn_step *step)
{
	const struct function *callee = step->callee;
	u64 used, inputs;

	/* A function's cold part goes on with all that it had. */
	lose_all(p, c,
		 step->is_tail_call && strstr(step->name, ".cold") ?
			 ALL_REGISTERS :
			 arguments_of(p, callee));
	if (callee && callee->returns_nothing && !step->is_tail_call)
		return;
	used = callee && p->t->inputs_of ? p->t->inputs_of(p->t, callee) :
					   SHARED_STATE;
	inputs = (used & SHARED_STATE) |
		 (used & STACK_ARGUMENTS ? mix_in(c, 0, 4 * FRAME_WORDS, 0) :
					   0);
	EACH_IN(i, used & ALL_REGISTERS)
		inputs |= c->registers[i].inputs;
	c->registers[p->isa->result] = made_of(inputs);
	/* A compiler that knows a callee may keep a number there. */
	c->registers[p->isa->second_result] =
		made_of(inputs | c->registers[p->isa->second_result].inputs);
	if (step->is_tail_call)
		p->inputs |= inputs;
}

static void take_step(struct pass *p, struct contents *c,
		      const struct insn_step *step)
{
	const struct effect *effect = &step->effect;

	switch (effect->operation) {
	case NOTHING:
	case JUMP:
		break;
	case ADDRESS:
		set(c, effect->to, content_of(p, c, effect->a));
		break;
	case FORGET:
		lose_all(p, c, effect->b.number);
		EACH_IN(i, effect->a.number)
			c->registers[i] = made_of(SHARED_STATE);
		break;
	case LOAD:
		set(c, effect->to, made_of(load(p, c, effect)));
		break;
	case STORE:
		store(p, c, effect);
		break;
	case TEST:
		p->inputs |= content_of(p, c, effect->a).inputs;
		break;
	case CALL:
		call(p, c, step);
		break;
	case RETURN:
		p->inputs |= lose(p, c, c->registers[p->isa->result]);
		break;
	case NOT_UNDERSTOOD:
		p->inputs |= SHARED_STATE;
		break;
	default:
		set(c, effect->to, calculate(p, c, effect));
	}
}

/* Adds a way to those that meet at a step. */
static void reach(struct pass *p, u32 number, const struct contents *c)
{
	struct contents *kept = p->at[number];
	bool was_exposed;

	if (!kept) {
		p->at[number] = memcpy(malloc(sizeof(*c)), c, sizeof(*c));
		p->at[number]->is_due = true;
		return;
	}
	was_exposed = kept->is_exposed;
	EACH_IN(i, STEP(p->t->steps, number)->live) {
		struct content old = kept->registers[i], new = c->registers[i];

		if (old.kind && old.kind == new.kind &&old.number == new.number)
			continue;
		kept->registers[i] = made_of(lose(p, kept, old) |
					     lose(p, kept, new));
		kept->is_due |= old.kind ||
				old.inputs != kept->registers[i].inputs;
	}
	for (size_t i = 0; i < FRAME_WORDS; i++) {
		kept->is_due |= c->frame[i] & ~kept->frame[i];
		kept->frame[i] |= c->frame[i];
	}
	kept->is_exposed |= c->is_exposed;
	kept->is_due |= kept->is_exposed != was_exposed;
}

static bool goes_on(const struct pass *p)
{
	return p->t->may_write || !(p->inputs & SHARED_STATE);
}

static void take_way(struct pass *p, u32 number)
{
	const struct steps *steps = p->t->steps;
	struct contents c = *p->at[number];

	p->at[number]->is_due = false;
	do {
		const struct insn_step *step = STEP(steps, number);

		take_step(p, &c, step);
		if (step->target)
			reach(p, step->target, &c);
		number = goes_on(p) ? step->next : 0;
	} while (number && STEP(steps, number)->ways_in < 2);
	if (number)
		reach(p, number, &c);
}

u64 track(struct tracking *t)
{
	size_t count = t->steps->list.count;
	struct pass p = { t, t->steps->isa };
	struct contents first = { .is_exposed = false };

	if (!count)
		return SHARED_STATE;
	EACH_IN(i, arguments_of(&p, t->function))
		first.registers[i] = made_of(BIT(i));
	first.registers[NEVER_SET] = made_of(SHARED_STATE);
	first.registers[p.isa->sp].kind = IN_FRAME;
	p.at = calloc(count + 1, sizeof(*p.at));
	reach(&p, 1, &first);
	for (bool has_gone = true; has_gone;) {
		has_gone = false;
		for (u32 at = 1; at <= count && goes_on(&p); at++) {
			if (p.at[at] && p.at[at]->is_due) {
				take_way(&p, at);
				has_gone = true;
			}
		}
	}
	for (size_t at = 1; at <= count; at++)
		free(p.at[at]);
	free(p.at);
	return p.inputs;
}
