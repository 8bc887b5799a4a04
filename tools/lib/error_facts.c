// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <errno.h>

#include <tools/lib/array.h>
#include <tools/lib/code.h>
#include <tools/lib/error_facts.h>
#include <tools/lib/pools.h>
#include <tools/lib/steps.h>

#define LAST_ERRNO EHWPOISON
#define MAX_TABLE_SIZE 4096
#define ALL_CALLEES (~BS_RETURNS_ARGUMENT)
#define MAX_NESTING 8 /* of untraced calls */

struct finder {
	const struct image *image;
	struct facts {
		bool is_traced, is_read;
		u32 errors;
		/* bs_callee_bit() of the calls whose error it always returns, and of the others. */
		u32 passed, dropped;
		bool returns_argument;
	} * facts;
	/* By the untraced functions that only a pointer leads to. */
	u32 dropped_unseen;
};

/* clang gives an index into a table of addresses. */
static bool find_address(Dwarf_Die *variable, Dwarf_Addr *address)
{
	Dwarf_Attribute location, entry;
	size_t count;
	Dwarf_Op *op;

	if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location),
			      &op, &count) ||
	    count != 1)
		return false;
	*address = op->number;
	return op->atom == DW_OP_addr ||
	       (op->atom == DW_OP_addrx &&
		!dwarf_getlocation_attr(&location, op, &entry) &&
		!dwarf_formaddr(&entry, address));
}

static u32 errors_in_variable(const struct image *image, Dwarf_Die *variable)
{
	Dwarf_Attribute attribute;
	const u8 *bytes = NULL;
	Dwarf_Word size = 0;
	Dwarf_Addr address;
	Dwarf_Die type;
	u32 errors = 0;

	if (find_address(variable, &address) &&
	    dwarf_formref_die(dwarf_attr(variable, DW_AT_type, &attribute),
			      &type) &&
	    !dwarf_aggregate_size(&type, &size) && size <= MAX_TABLE_SIZE)
		bytes = image_find_bytes(image, address, size);
	for (size_t at = 0; bytes && at + 4 <= size; at += 4) {
		s32 number = (s32)image_word(image, bytes + at);

		if (number < -1 && number >= -LAST_ERRNO)
			errors |= BS_ERROR_BIT(number);
	}
	return errors;
}

u32 errors_in_statics(const struct image *image, Dwarf_Die *scope)
{
	Dwarf_Die child;
	u32 errors = 0;

	for (int end = dwarf_child(scope, &child); !end;
	     end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_variable)
			errors |= errors_in_variable(image, &child);
		else if (dwarf_tag(&child) == DW_TAG_lexical_block)
			errors |= errors_in_statics(image, &child);
	return errors;
}

static const u32 *signature_of(const struct function *function)
{
	return pooled_types(NULL) + function->signature;
}

static struct facts *facts_of(const struct finder *f,
			      const struct function *function)
{
	return &f->facts[function - f->image->functions];
}

static bool is_tracers(const char *name)
{
	return !strncmp(name, "bs_", 3);
}

/* Whether a trace has its result as an error, if it is one. */
static bool shows_errors(const struct function *function)
{
	u32 type = *signature_of(function);

	return BS_TYPE_KIND(type) != BS_KIND_NONE &&
	       (BS_TYPE_KIND(type) != BS_KIND_UNSIGNED ||
		BS_TYPE_SIZE(type) < 4);
}

static const struct facts *learn(struct finder *f,
				 const struct function *function, int nesting);

/* A trace shows it no more than one that was inlined. */
static struct facts facts_of_untraced(struct finder *f,
				      const struct function *callee,
				      int nesting)
{
	enum bs_kind kind = BS_TYPE_KIND(*signature_of(callee));
	struct facts facts = { .errors = BS_RETURNS_OTHERS,
			       .dropped = ALL_CALLEES };

	if (nesting < MAX_NESTING)
		facts = *learn(f, callee, nesting + 1);
	/* The constants of one that returns no signed number are seldom errors. */
	if (kind != BS_KIND_SIGNED && kind != BS_KIND_RAW &&
	    (facts.errors || kind == BS_KIND_NONE))
		facts.errors = BS_RETURNS_OTHERS;
	return facts;
}

static struct facts facts_of_call(struct finder *f,
				  const struct insn_step *call, int nesting)
{
	if (!call->name)
		return (struct facts){ .errors = BS_RETURNS_OTHERS,
				       .passed = ALL_CALLEES,
				       .dropped = f->dropped_unseen };
	/* The tracer calls nothing that it lets be traced. */
	if (is_tracers(call->name))
		return (struct facts){ .errors = BS_RETURNS_OTHERS };
	if (call->callee && !facts_of(f, call->callee)->is_traced)
		return facts_of_untraced(f, call->callee, nesting);
	if (call->callee && !shows_errors(call->callee))
		return (struct facts){ .errors = BS_RETURNS_OTHERS };
	return (struct facts){ .passed = bs_callee_bit(call->name) };
}

static const struct facts *learn(struct finder *f,
				 const struct function *function, int nesting)
{
	struct facts *facts = facts_of(f, function), found = *facts;
	bool has_result = !function->returns_nothing;
	struct sources sources = { 0 };
	struct steps steps;

	if (facts->is_read)
		return facts;
	found.is_read = true;
	found.errors = own_errors(f->image, function) | function->static_errors;
	/* For a call of it from within itself. */
	*facts = (struct facts){ found.is_traced, true, BS_RETURNS_OTHERS,
				 .dropped = ALL_CALLEES };

	steps = read_steps(f->image, function);
	if (has_result)
		sources = find_sources(&steps);
	if (sources.has_other ||
	    BS_TYPE_SIZE(*signature_of(function)) > f->image->word_size)
		found.errors |= BS_RETURNS_OTHERS;
	found.errors |= sources.has_minus_one ? BS_ERROR_BIT(-1) : 0;
	found.returns_argument = sources.has_argument;
	found.dropped = steps.is_whole ? 0 : ALL_CALLEES;
	EACH(step, steps.list) {
		struct facts call;

		if (!is_call(step))
			continue;
		call = facts_of_call(f, step, nesting);
		/* A constant can also be stored, for another function to return. */
		found.errors |= call.errors &
				(step->is_returned ? ~0U : ~BS_RETURNS_OTHERS);
		found.returns_argument |= step->is_returned &&
					  call.returns_argument;
		found.dropped |= call.dropped;
		if (call.passed && step->is_returned &&
		    passes_errors_on(&steps, step))
			found.passed |= call.passed;
		else
			found.dropped |= call.passed;
	}
	free(steps.list.at);
	*facts = found;
	return facts;
}

/* Those are the ones with no direct call. Each of the tracer's files has a function with its prefix. */
static void find_dropped_unseen(struct finder *f)
{
	const struct function *first = f->image->functions,
			      *end = first + f->image->nr_functions;
	void *tracers_units = NULL, *called = NULL;
	u32 dropped = 0;

	for (const struct function *each = first; each < end; each++) {
		if (is_tracers(each->name))
			is_new(&tracers_units, (unsigned long)each->unit.addr);
		note_callees(f->image, each, &called);
	}
	for (const struct function *each = first; each < end; each++)
		if (!facts_of(f, each)->is_traced &&
		    BS_TYPE_KIND(*signature_of(each)) == BS_KIND_SIGNED &&
		    !is_in(called, each->start) &&
		    !is_in(tracers_units, (unsigned long)each->unit.addr) &&
		    learn(f, each, 0)->errors)
			dropped |= facts_of(f, each)->dropped;
	f->dropped_unseen = dropped;
	free_set(tracers_units);
	free_set(called);
}

static void set_facts(struct function *function, const struct facts *facts)
{
	const u32 *signature = signature_of(function);
	size_t count = 1 + 2 * BS_TYPE_SLOT(*signature);
	u32 words[3 + 2 * BS_MAX_ARGS] = {
		(facts->passed & ~facts->dropped) |
			(facts->returns_argument ? BS_RETURNS_ARGUMENT : 0),
		facts->errors
	};

	memcpy(words + 2, signature, count * sizeof(*words));
	function->signature = intern_types(words, 2 + count) + 2;
}

void add_error_facts(struct image *image)
{
	struct finder f = { image, .facts = calloc(image->nr_functions + 1,
						   sizeof(*f.facts)) };

	for (size_t i = 0; i < image->nr_sites; i++)
		f.facts[image->sites[i].function - image->functions].is_traced =
			true;
	for (size_t i = 0; !image->nr_sites && i < image->nr_functions; i++)
		f.facts[i].is_traced = find_hook(image, &image->functions[i]) ==
				       HOOK;
	find_dropped_unseen(&f);
	for (size_t i = 0; i < image->nr_functions; i++) {
		struct function *function = &image->functions[i];

		if (f.facts[i].is_traced &&
		    BS_TYPE_KIND(*signature_of(function)) != BS_KIND_RAW)
			set_facts(function, learn(&f, function, 0));
	}
	free(f.facts);
}
