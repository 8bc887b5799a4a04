// SPDX-License-Identifier: MIT
#include <tools/lib/flow/inputs.h>
#include <tools/lib/flow/pointers.h>
#include <tools/lib/flow/tracking.h>
#include <tools/lib/pools.h>
#include <tools/lib/statics.h>

#define MAX_NESTING 32
#define IS_KNOWN BIT(63)

struct input_search {
	const struct image *image;
	u64 toc;
	GElf_Shdr imports;
	u64 *inputs; /* of each function, with IS_KNOWN */
	unsigned int nesting;
	/* Sets: the units that have been surveyed, the addresses that their code may write to, and the variables that it does not. */
	void *units, *written, *fixed;
};

struct reading {
	struct tracking tracking;
	struct input_search *search;
};

static u64 read_function(struct input_search *s,
			 const struct function *function,
			 struct tracking callbacks)
{
	struct steps steps = read_steps(s->image, function);
	struct reading reading = { callbacks, s };
	u64 inputs;

	reading.tracking.function = function;
	reading.tracking.steps = &steps;
	reading.tracking.toc = s->toc;
	inputs = track(&reading.tracking);
	free(steps.list.at);
	return steps.is_whole ? inputs : ~0ULL;
}

static void note_write(struct tracking *t, u64 address)
{
	is_new(&container_of(t, struct reading, tracking)->search->written,
	       address);
}

/* False unless all of @unit's code could be read. */
static bool find_writes(struct input_search *s, const Dwarf_Die *unit)
{
	for (size_t i = 0; i < s->image->nr_functions; i++)
		if (s->image->functions[i].unit.addr == unit->addr &&
		    read_function(s, &s->image->functions[i],
				  (struct tracking){
					  .may_write = note_write }) == ~0ULL)
			return false;
	return true;
}

static bool is_written(const struct input_search *s,
		       const struct static_variable *variable)
{
	for (u64 i = 0; i < min(variable->size, 16ULL); i++)
		if (is_in(s->written, variable->address + i))
			return true;
	return false;
}

/* A compiler has made constants of a file's other static variables that are never written. */
static void survey_unit(struct input_search *s, Dwarf_Die unit)
{
	statics_t volatiles = private_volatiles(&unit);
	u64 start = ~0ULL, end = 0;

	EACH(each, volatiles) {
		start = min(start, each->address);
		end = max(end, each->address + each->size);
	}
	if (volatiles.count && find_writes(s, &unit)) {
		find_in_data(s->image, start, end, &s->written);
		EACH(each, volatiles)
			if (!is_written(s, each))
				is_new(&s->fixed, each->address);
	}
	free(volatiles.at);
}

static bool is_fixed(struct tracking *t, u64 address, unsigned int bytes)
{
	const struct reading *r = container_of(t, struct reading, tracking);
	const Dwarf_Die *unit = &t->function->unit;

	/* A module's import lies among its code, and stands for another image's variable. */
	if (address - r->search->imports.sh_addr < r->search->imports.sh_size)
		return false;
	if (image_find_constant(r->search->image, address, bytes))
		return true;
	if (unit->addr && is_new(&r->search->units, (unsigned long)unit->addr))
		survey_unit(r->search, *unit);
	return is_in(r->search->fixed, address);
}

static u64 find_inputs(struct input_search *s, const struct function *function);

static u64 inputs_of(struct tracking *t, const struct function *callee)
{
	return find_inputs(container_of(t, struct reading, tracking)->search,
			   callee);
}

static u64 find_inputs(struct input_search *s, const struct function *function)
{
	u64 *inputs = &s->inputs[function - s->image->functions];
	u32 type = *signature_of(function);

	/* Only a result that one register holds is followed. */
	if (BS_TYPE_KIND(type) <= BS_KIND_NONE ||
	    BS_TYPE_SIZE(type) > s->image->word_size ||
	    s->nesting == MAX_NESTING)
		return SHARED_STATE;
	if (!*inputs) {
		/* For a call of it from within itself. */
		*inputs = SHARED_STATE;
		s->nesting++;
		*inputs = IS_KNOWN |
			  read_function(
				  s, function,
				  (struct tracking){ .is_fixed = is_fixed,
						     .inputs_of = inputs_of });
		s->nesting--;
	}
	return *inputs & ~IS_KNOWN;
}

bool has_fixed_result(struct input_search *search,
		      const struct function *function)
{
	return !find_inputs(search, function);
}

struct input_search *begin_input_search(const struct image *image)
{
	struct input_search *s = malloc(sizeof(*s));

	*s = (struct input_search){ image, find_toc(image),
				    .inputs = calloc(image->nr_functions + 1,
						     sizeof(*s->inputs)) };
	if (!image_section(image, ".imports", &s->imports))
		s->imports.sh_size = 0;
	return s;
}

void end_input_search(struct input_search *search)
{
	free_set(search->units);
	free_set(search->written);
	free_set(search->fixed);
	free(search->inputs);
	free(search);
}
