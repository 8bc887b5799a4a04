// SPDX-License-Identifier: MIT
#include <tools/lib/array.h>
#include <tools/lib/code.h>
#include <tools/lib/error_facts.h>
#include <tools/lib/flow/inputs.h>
#include <tools/lib/flow/sources.h>
#include <tools/lib/pools.h>

#define ALL_CALLEES (~BS_RETURNS_ARGUMENT)
#define MAX_NESTING 8 /* of untraced calls */

/* A module has a symbol for each import that the program does not trace, and that calls what it does. */
#define DROPS "bs_drops."

/* A call by a pointer that gives its caller an error leads to a function with a result of that sort. */
enum result { A_NUMBER, A_POINTER, A_TRUTH, NR_RESULTS };
static const char *const by_pointer[] = { "0", "1", "2" };

struct finder {
	const struct image *image;
	const struct listing *listing;
	bool is_module;
	struct facts {
		bool is_read;
		u32 errors;
		/* bs_callee_bit() of the calls whose error it always returns, and of the others. */
		u32 passed, dropped;
		bool returns_argument;
		bool calls, returns; /* as far as it was understood */
		bool may_return;
	} * facts;
	/* By the untraced functions that a pointer can lead to. */
	u32 dropped_unseen[NR_RESULTS];
};

static struct facts *facts_of(const struct finder *f,
			      const struct function *function)
{
	return &f->facts[function - f->image->functions];
}

static bool can_give(const struct function *function, enum result result)
{
	enum bs_kind kind = BS_TYPE_KIND(*signature_of(function));

	if (function->returns_nothing)
		return false;
	return kind <= BS_KIND_NONE ||
	       result == (kind == BS_KIND_POINTER ? A_POINTER :
			  kind == BS_KIND_BOOL	  ? A_TRUTH :
						    A_NUMBER);
}

static u32 dropped_in_program(const struct finder *f, const char *name)
{
	char label[256];
	GElf_Sym symbol;

	snprintf(label, sizeof(label), DROPS "%s", name);
	return f->is_module && image_find_symbol(f->image, label, &symbol) ?
		       symbol.st_value :
		       0;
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

static struct facts facts_by_pointer(const struct finder *f,
				     const struct function *caller)
{
	struct facts facts = { .errors = BS_RETURNS_OTHERS,
			       .passed = ALL_CALLEES };

	for (enum result result = 0; result < NR_RESULTS; result++)
		facts.dropped |= can_give(caller, result) ?
					 f->dropped_unseen[result] :
					 0;
	return facts;
}

static struct facts facts_of_call(struct finder *f,
				  const struct insn_step *call, int nesting)
{
	/* Assembly that has no function's symbol. */
	if (!call->name)
		return (struct facts){ .errors = BS_RETURNS_OTHERS,
				       .dropped = ALL_CALLEES };
	/* The tracer returns no error of what it calls. */
	if (is_tracers(call->name))
		return (struct facts){ .errors = BS_RETURNS_OTHERS };
	/* An import may be untraced. */
	if (!call->callee)
		return (struct facts){ .errors = BS_RETURNS_OTHERS,
				       .passed = bs_callee_bit(call->name),
				       .dropped = dropped_in_program(
					       f, call->name) };
	if (!listed(f->listing, call->callee)->is_traced)
		return facts_of_untraced(f, call->callee, nesting);
	if (!shows_errors(call->callee))
		return (struct facts){ .errors = BS_RETURNS_OTHERS };
	return (struct facts){ .passed = bs_callee_bit(call->name) };
}

static const struct facts *learn(struct finder *f,
				 const struct function *function, int nesting)
{
	struct facts *facts = facts_of(f, function), found = *facts;
	bool has_result = !function->returns_nothing;
	unsigned int bytes = min(BS_TYPE_SIZE(*signature_of(function)) ?: 4U,
				 f->image->word_size);
	struct sources sources;
	struct steps steps;

	if (facts->is_read)
		return facts;
	found.is_read = true;
	found.errors = own_errors(f->image, function) | function->static_errors;
	/* For a call of it from within itself. */
	*facts = (struct facts){ true, BS_RETURNS_OTHERS,
				 .dropped = ALL_CALLEES };

	steps = read_with_echoes(f->listing, function);
	sources = find_sources(&steps, bytes);
	if (!has_result)
		sources.from = sources.constants = 0;
	if (sources.from & FROM_OTHER ||
	    BS_TYPE_SIZE(*signature_of(function)) > f->image->word_size)
		found.errors |= BS_RETURNS_OTHERS;
	found.errors |= sources.constants;
	found.returns_argument = sources.from & FROM_ARGUMENTS;
	found.may_return = !steps.is_whole && !function->never_returns;
	found.dropped = steps.is_whole ? 0 : ALL_CALLEES;
	EACH(step, steps.list) {
		bool is_returned = sources.from & FROM_CALL(step->call_number);
		struct facts call;

		found.returns |= step->effect.operation == RETURN;
		found.calls |= is_call(step);
		found.may_return |= found.returns || step->is_tail_call;

		if (!is_call(step))
			continue;
		call = is_by_pointer(step) ? facts_by_pointer(f, function) :
					     facts_of_call(f, step, nesting);
		/* A constant can also be stored, for another function to return. */
		found.errors |= call.errors &
				(is_returned ? ~0U : ~BS_RETURNS_OTHERS);
		found.returns_argument |= is_returned && call.returns_argument;
		found.dropped |= call.dropped;
		if (!call.passed || !has_result ||
		    !passes_errors_on(&steps, &sources, step, bytes)) {
			found.dropped |= call.passed;
		} else if (may_override(&steps, &sources, step, bytes)) {
			/* The notes have no bit for this, but these leave a doubt. */
			found.dropped |= call.passed;
			found.errors |= BS_RETURNS_OTHERS;
		} else {
			found.passed |= call.passed;
		}
	}
	free_sources_of(&steps, &sources);
	free(steps.list.at);
	*facts = found;
	return facts;
}

static void set_facts(struct function *function, const struct facts *facts,
		      bool is_fixed)
{
	const u32 *signature = signature_of(function);
	size_t count = 1 + 2 * BS_TYPE_SLOT(*signature);
	u32 words[3 + 2 * BS_MAX_ARGS] = {
		(facts->passed & ~facts->dropped) |
			(facts->returns_argument ? BS_RETURNS_ARGUMENT : 0),
		facts->errors
	};

	memcpy(words + 2, signature, count * sizeof(*words));
	words[2] |= is_fixed ? BS_FIXED_RESULT : 0;
	function->signature = intern_types(words, 2 + count) + 2;
}

/* A module's can also be called from outside it, which only the host can tell. */
static void note_unseen(struct finder *f, struct function *function,
			u32 *dropped)
{
	const struct facts *facts = learn(f, function, 0);

	/* Such assembly is an entry from reset or a trap, or calls nothing. */
	if (!facts->may_return ||
	    (is_raw(function) && !(facts->calls && facts->returns)))
		return;
	for (enum result result = 0; result < NR_RESULTS; result++)
		dropped[result] |= can_give(function, result) ? facts->dropped :
								0;
	if (f->is_module && (facts->dropped | facts->passed) &&
	    !is_raw(function))
		set_facts(function,
			  &(struct facts){ .passed = facts->dropped |
						     facts->passed,
					   .returns_argument = true },
			  false);
}

static struct finder begin_search(const struct listing *listing)
{
	const struct image *image = listing->image;
	struct finder f = { image, listing,
			    image_find_symbol(image, "bs_module_tables",
					      &(GElf_Sym){ 0 }),
			    calloc(image->nr_functions + 1, sizeof(*f.facts)) };
	u32 dropped[NR_RESULTS];

	for (enum result result = 0; result < NR_RESULTS; result++)
		dropped[result] = dropped_in_program(&f, by_pointer[result]);
	for (size_t i = 0; i < image->nr_functions; i++)
		if (listing->functions[i].is_unseen)
			note_unseen(&f, &image->functions[i], dropped);
	/* What has been learnt so far took no account of those. */
	memset(f.facts, 0, image->nr_functions * sizeof(*f.facts));
	memcpy(f.dropped_unseen, dropped, sizeof(dropped));
	return f;
}

void add_error_facts(const struct listing *listing)
{
	struct finder f = begin_search(listing);
	struct input_search *inputs = begin_input_search(f.image);

	for (size_t i = 0; i < f.image->nr_functions; i++) {
		struct function *function = &f.image->functions[i];

		if (listing->functions[i].is_traced && !is_raw(function))
			set_facts(function, learn(&f, function, 0),
				  has_fixed_result(inputs, function));
	}
	end_input_search(inputs);
	free(f.facts);
}

u32 find_dropped_errors(const struct listing *listing)
{
	struct finder f = begin_search(listing);
	u32 dropped = 0;

	for (enum result result = 0; result < NR_RESULTS; result++)
		dropped |= f.dropped_unseen[result];
	free(f.facts);
	return dropped;
}

static void print_drops(const char *name, u32 dropped)
{
	if (dropped)
		printf("__asm__(\"" DROPS "%s = %#x\");\n", name, dropped);
}

void print_dropped_errors(const struct listing *program, char *const *imports)
{
	struct finder f = begin_search(program);

	for (enum result result = 0; result < NR_RESULTS; result++)
		print_drops(by_pointer[result], f.dropped_unseen[result]);
	for (; *imports; imports++) {
		const struct function *function = function_named(f.image,
								 *imports);

		if (function && !is_tracers(*imports) &&
		    !listed(program, function)->is_traced) {
			const struct facts *facts = learn(&f, function, 0);

			print_drops(*imports, facts->dropped | facts->passed);
		}
	}
	free(f.facts);
}
