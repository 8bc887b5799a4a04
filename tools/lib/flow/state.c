// SPDX-License-Identifier: MIT
#include <tools/lib/flow/state.h>

#define EACH_VARIABLE(each, state)                                       \
	for (__typeof__(&*(state)->variables) each = (state)->variables; \
	     each < (state)->variables + (state)->nr_variables; each++)

static struct value in_frame(s64 offset, bool is_exact)
{
	offset = max(min(offset, (s64)INT32_MAX), (s64)INT32_MIN);
	return (struct value){ offset, is_exact ? offset : INT64_MAX,
			       FROM_OTHER, .bytes = 8, .is_in_frame = true };
}

static unsigned int nr_in_registers(const struct steps *steps)
{
	return __builtin_popcount(steps->isa->arguments);
}

unsigned int nr_places(const struct steps *steps)
{
	return nr_in_registers(steps) + steps->nr_stack_args;
}

static unsigned int register_for(const struct steps *steps, unsigned int place)
{
	u32 left = steps->isa->arguments;

	while (place--)
		left &= left - 1;
	return __builtin_ctz(left);
}

struct value *entry_argument(struct state *state, const struct steps *steps,
			     unsigned int place)
{
	return place < nr_in_registers(steps) ?
		       &state->registers[register_for(steps, place)] :
		       &state->variables[place - nr_in_registers(steps)].value;
}

void enter(struct state *state, const struct steps *steps)
{
	unsigned int word = steps->word_size;

	for (size_t i = 0; i < NR_REGISTERS; i++)
		state->registers[i] = unknown(FROM_OTHER);
	state->registers[steps->isa->sp] = in_frame(0, true);
	state->registers[MARK] = exactly(0);
	state->exposed = INT32_MAX;
	state->nr_variables = steps->nr_stack_args;
	for (unsigned int i = 0; i < steps->nr_stack_args; i++)
		state->variables[i] = (struct variable){ (i + 1) * word, word };
	for (unsigned int place = 0; place < nr_places(steps); place++)
		*entry_argument(state, steps, place) =
			unknown(FROM_OTHER | FROM_ARGUMENT(place));
}

struct value value_of(const struct state *state, struct operand operand)
{
	return operand.is_register ? state->registers[operand.number] :
				     exactly(operand.number);
}

static void drop_variables(struct state *state, s64 start, s64 end)
{
	size_t count = 0;

	EACH_VARIABLE(each, state)
		if (each->offset >= end ||
		    each->offset + (s64)each->bytes <= start)
			state->variables[count++] = *each;
	state->nr_variables = count;
}

/* It may still be what it was. */
static void blur_if_exposed(const struct state *state,
			    struct variable *variable)
{
	if (variable->offset + (s64)variable->bytes > state->exposed)
		variable->value = unknown(variable->value.from | FROM_OTHER);
}

static void expose(struct state *state, s64 offset)
{
	if (offset >= state->exposed)
		return;
	state->exposed = offset;
	EACH_VARIABLE(each, state)
		blur_if_exposed(state, each);
}

static void add_variable(struct state *state, struct variable variable)
{
	struct value nothing = unknown(FROM_OTHER);

	blur_if_exposed(state, &variable);
	if (state->nr_variables < MAX_VARIABLES &&
	    !is_same_value(&variable.value, &nothing))
		state->variables[state->nr_variables++] = variable;
}

/* @bytes may be fewer than were stored, where the low ones come first. */
static struct value variable_at(const struct state *state,
				const struct steps *steps, s64 offset,
				unsigned int bytes)
{
	EACH_VARIABLE(each, state)
		if (bytes <= each->bytes &&
		    offset == each->offset + (steps->big_endian ?
						      (s64)each->bytes - bytes :
						      0))
			return each->value;
	return unknown(FROM_OTHER);
}

struct value argument_of(const struct state *state, const struct steps *steps,
			 const struct insn_step *call, unsigned int place)
{
	struct value sp = state->registers[steps->isa->sp];
	s64 word = (s64)place - nr_in_registers(steps);

	if (word < 0)
		return state->registers[register_for(steps, place)];
	if (!sp.is_in_frame || !is_exact(sp))
		return unknown(FROM_OTHER);
	return variable_at(state, steps,
			   sp.low + (word + call->is_tail_call) *
					    steps->word_size,
			   steps->word_size);
}

static u64 frame_pointers(const struct steps *steps)
{
	return BIT(steps->isa->sp) | BIT(steps->isa->fp);
}

/* -fstack-clash-protection touches the stack a page ahead, where there is no variable yet. */
static bool is_probe(const struct state *state, const struct steps *steps,
		     struct operand to, struct value address)
{
	struct value sp = state->registers[steps->isa->sp];

	return sp.is_in_frame && is_exact(sp) && is_exact(address) &&
	       address.low <= sp.low - 4096 &&
	       !(set_of(to) & steps->isa->arguments);
}

static void set(struct state *state, const struct steps *steps,
		struct operand to, struct value value)
{
	if (!to.is_register)
		return;
	if (value.is_in_frame && to.number < FLAGS &&
	    !(set_of(to) & frame_pointers(steps)) &&
	    !is_probe(state, steps, to, value))
		expose(state, value.low);
	state->registers[to.number] = value;
}

/* For addresses that are put to a use that is not followed. */
static void lose(struct state *state, const struct steps *steps, u64 registers)
{
	EACH_IN(i, registers)
		if (state->registers[i].is_in_frame)
			expose(state, BIT(i) & frame_pointers(steps) ?
					      INT32_MIN :
					      state->registers[i].low);
}

/* False unless @effect only copies an address in the frame, or moves it on. */
static bool move_address(struct state *state, const struct steps *steps,
			 const struct effect *effect)
{
	struct operand base = effect->a, by = effect->b;
	struct value address, step;

	if (effect->operation == ADD && value_of(state, by).is_in_frame) {
		base = effect->b;
		by = effect->a;
	}
	address = value_of(state, base);
	step = narrowed(value_of(state, by), effect->bytes);
	if (!address.is_in_frame || effect->bytes < steps->word_size ||
	    effect->operation > SUBTRACT || set_of(effect->to) & ALL_FLAGS)
		return false;
	if (is_exact(step) && step.low == (s32)step.low)
		address = in_frame(address.low + (effect->operation == ADD ?
							  step.low :
							  -step.low),
				   is_exact(address));
	else if (effect->operation == ADD &&
		 !((set_of(base) | set_of(effect->to)) & frame_pointers(steps)))
		address = in_frame(address.low, false);
	else
		return false;
	set(state, steps, effect->to, address);
	return true;
}

static void load(struct state *state, const struct steps *steps,
		 const struct effect *effect)
{
	struct value address = value_of(state, effect->a),
		     value = unknown(FROM_OTHER);
	struct effect move = *effect;

	if (address.is_in_frame && is_exact(address))
		value = variable_at(state, steps,
				    address.low + effect->b.number,
				    effect->bytes);
	move.operation = MOVE;
	if (!value.is_in_frame || effect->bytes < steps->word_size)
		value = compute(&move, value, exactly(0),
				value_of(state, effect->to));
	set(state, steps, effect->to, value);
}

static void store(struct state *state, const struct effect *effect)
{
	struct value address = value_of(state, effect->a),
		     value = value_of(state, effect->to);
	s64 start;

	if (value.is_in_frame)
		expose(state, value.low);
	if (!address.is_in_frame)
		return;
	start = address.low + effect->b.number;
	if (!is_exact(address)) {
		expose(state, start);
		return;
	}
	drop_variables(state, start, start + effect->bytes);
	add_variable(state,
		     (struct variable){ (s32)start, effect->bytes, value });
}

/* Once a callee's result has equalled a constant, a compiler may use any copy of it for that. */
static void note_match(struct state *state, struct value result,
		       struct value number)
{
	u32 constants = is_exact(result) ? ~0U : number.constants;

	if (result.from < FROM_CALL(0) || number.from || !is_exact(number) ||
	    number.low >= 0 || number.low == -BS_MAX_ERRNO ||
	    number.low < result.low || number.low > result.high)
		return;
	EACH_IN(i, ALL_REGISTERS)
		if (state->registers[i].from == result.from)
			state->registers[i].constants |= constants;
	EACH_VARIABLE(each, state)
		if (each->value.from == result.from)
			each->value.constants |= constants;
}

static void compare(struct state *state, const struct effect *effect)
{
	struct value a = narrowed(value_of(state, effect->a), effect->bytes),
		     b = narrowed(value_of(state, effect->b), effect->bytes);

	note_match(state, a, b);
	note_match(state, b, a);
}

void apply(struct state *state, const struct steps *steps,
	   const struct effect *effect)
{
	switch (effect->operation) {
	case NOTHING:
		break;
	case ADDRESS:
		set(state, steps, effect->to, unknown(FROM_OTHER));
		break;
	case FORGET:
		lose(state, steps,
		     (effect->a.number & frame_pointers(steps)) |
			     effect->b.number);
		EACH_IN(i, effect->a.number)
			state->registers[i] = unknown(FROM_OTHER);
		break;
	case LOAD:
		load(state, steps, effect);
		break;
	case STORE:
		store(state, effect);
		break;
	default:
		if (move_address(state, steps, effect))
			break;
		if (effect->operation >= ORDER_SIGNED)
			compare(state, effect);
		/* Aligning sp, or making room below it, takes no variable's address. */
		if (effect->operation < ORDER_SIGNED &&
		    set_of(effect->to) & ~(BIT(steps->isa->sp) | ALL_FLAGS))
			lose(state, steps,
			     set_of(effect->a) | set_of(effect->b));
		set(state, steps, effect->to,
		    compute(effect, value_of(state, effect->a),
			    value_of(state, effect->b),
			    value_of(state, effect->to)));
	}
}

bool holds(const struct state *state, u64 live, u64 from)
{
	u64 all = 0;

	EACH_IN(i, live)
		all |= state->registers[i].from;
	EACH_VARIABLE(each, state)
		all |= each->value.from;
	return all & from;
}

static const struct variable *counterpart(const struct variable *variable,
					  const struct state *other)
{
	EACH_VARIABLE(each, other)
		if (each->offset == variable->offset &&
		    each->bytes == variable->bytes)
			return each;
	return NULL;
}

static bool widen_variable(struct variable *kept, const struct state *other)
{
	const struct variable *same = counterpart(kept, other);

	return widen(&kept->value, same ? same->value : unknown(FROM_OTHER));
}

/* Whether @variable may be a copy of something, and @kept has no note of it. */
static bool is_news(const struct variable *variable, const struct state *kept)
{
	return variable->value.from & ~FROM_OTHER &&
	       kept->nr_variables < MAX_VARIABLES &&
	       !counterpart(variable, kept);
}

unsigned int distance(const struct state *kept, const struct state *other,
		      u64 live)
{
	unsigned int count = other->exposed < kept->exposed;

	/* What a run has marked matters more than all the rest. */
	EACH_IN(i, live) {
		struct value value = kept->registers[i];

		if (widen(&value, other->registers[i]))
			count += i == MARK ? NR_REGISTERS + 2 * MAX_VARIABLES :
					     1;
	}
	EACH_VARIABLE(each, kept) {
		struct variable variable = *each;

		count += widen_variable(&variable, other);
	}
	EACH_VARIABLE(each, other)
		count += is_news(each, kept);
	return count;
}

void take_in(struct state *kept, const struct state *other, u64 live)
{
	expose(kept, other->exposed);
	EACH_IN(i, live) {
		struct value *value = &kept->registers[i];

		/* A frame pointer is no longer known for one. */
		if (value->is_in_frame != other->registers[i].is_in_frame)
			expose(kept, value->is_in_frame ?
					     value->low :
					     other->registers[i].low);
		widen(value, other->registers[i]);
	}
	EACH_VARIABLE(each, kept)
		widen_variable(each, other);
	EACH_VARIABLE(each, other)
		if (is_news(each, kept))
			add_variable(kept, (struct variable){
						   each->offset, each->bytes,
						   unknown(each->value.from |
							   FROM_OTHER) });
}
