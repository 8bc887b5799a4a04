// SPDX-License-Identifier: MIT
/* What every command asks of a boot. */
#include <errno.h>

#include <tools/bootscope/model/build.h>

size_t find_function(const struct boot *boot, u32 ip)
{
	const struct bs_symbol *symbol =
		bs_find_symbol(&boot->image, bs_address(&boot->image, ip));
	size_t function = symbol ? (size_t)(symbol - boot->symbols.at) :
				   boot->symbols.count;

	*recent_at(boot, ip) = (struct recent){ ip, function, true };
	return function;
}

const char *function_label(const struct boot *boot, size_t function)
{
	return boot->labels.at[function];
}

const char *label_at(const struct boot *boot, u32 ip)
{
	return function_label(boot, function_at(boot, ip));
}

const char *row_label(const struct boot *boot, const struct bs_stack_row *row)
{
	return label_at(boot, row->ip - !row->exact);
}

u32 result_type_of(const struct boot *boot, size_t function)
{
	return function < boot->symbols.count ?
		       boot->types.at[boot->symbols.at[function].signature] :
		       BS_KIND_RAW;
}

u32 return_type(const struct boot *boot, u32 ip)
{
	return result_type_of(boot, function_at(boot, ip));
}

static u32 errors_of(const struct boot *boot, size_t function)
{
	return function == boot->symbols.count ?
		       ~0U :
		       bs_own_errors(boot->types.at +
				     boot->symbols.at[function].signature);
}

bool has_constant(const struct boot *boot, size_t function, int error)
{
	return !is_wide(error) &&
	       errors_of(boot, function) & BS_ERROR_BIT(error);
}

bool can_make(const struct boot *boot, size_t function, int error)
{
	return is_wide(error) || has_constant(boot, function, error);
}

bool returns_others(const struct boot *boot, size_t function)
{
	return errors_of(boot, function) & BS_RETURNS_OTHERS;
}

static u32 passed_on_by(const struct boot *boot, size_t function)
{
	return function == boot->symbols.count ?
		       0 :
		       bs_passed_on(boot->types.at +
				    boot->symbols.at[function].signature);
}

bool returns_argument(const struct boot *boot, size_t function)
{
	return passed_on_by(boot, function) & BS_RETURNS_ARGUMENT;
}

bool always_passes_on(const struct boot *boot, size_t function, size_t callee)
{
	return callee < boot->symbols.count &&
	       passed_on_by(boot, function) & ~boot->hidden_errors &

		       bs_callee_bit(boot->names.at +
				     boot->symbols.at[callee].name);
}

bool is_named(const struct boot *boot, size_t function, const char *globs)
{
	struct bs_span name, glob;

	if (function == boot->symbols.count)
		return false;
	name = bs_span(boot->names.at + boot->symbols.at[function].name);
	name = bs_split(&name, '.');
	bs_for_each_word(glob, globs)
		if (bs_glob(glob, name))
			return true;
	return false;
}

const struct stage *stage_at(const struct boot *boot, u64 time)
{
	EACH(stage, boot->stages)
		if (time >= stage->start && time <= stage->end)
			return stage;
	return NULL;
}

u64 stage_ns(const struct boot *boot, const struct stage *stage)
{
	return span_ns(boot, stage->start, stage->end, stage->cost);
}

u64 step_ns(const struct boot *boot, const struct step *step)
{
	return step->known ? span_ns(boot, step->start, step->end, step->cost) :
			     0;
}

u64 dumps_ns(const struct boot *boot, u64 time)
{
	u64 ns = 0;

	EACH(stage, boot->stages)
		if (stage->is_dump && stage->end <= time)
			ns += span_ns(boot, stage->start, stage->end, 0);
	return ns;
}

u64 boot_ns(const struct boot *boot)
{
	u64 end = boot->end_time, cost = 0;

	EACH(stage, boot->stages) {
		end = stage->end;
		cost += stage->cost;
	}
	return span_ns(boot, boot->entry_time, end,
		       boot->setup_cost + cost + 1000 * dumps_ns(boot, ~0ULL));
}

enum failure failure_of(const struct step *step)
{
	if (!step->known || (step->finished && !step->result))
		return NO_FAILURE;
	return !step->finished	       ? NEVER_RETURNED :
	       step->result == -ENODEV ? NO_DEVICE :
					 RETURNED_ERROR;
}

size_t nr_programs(const struct boot *boot)
{
	return boot->parts.count ?: 1;
}

const struct boot *program_at(const struct boot *boot, size_t index)
{
	return boot->parts.count ? boot->parts.at[index] : boot;
}

bool is_our_kernel(const struct boot *program)
{
	return !*program->name;
}

bool lists_no_initcalls(const struct boot *program)
{
	return !program->steps.count && !is_our_kernel(program);
}

const char *program_name(const struct boot *program)
{
	return is_our_kernel(program) ? "the kernel" : program->name;
}

const struct boot *program_of(const struct boot *boot, size_t function)
{
	u32 start = function < boot->symbols.count ?
			    boot->symbols.at[function].start :
			    0;
	size_t index = (start - EARLIER_OFFSET) / PROGRAM_SPAN;

	return program_at(boot, min(index, nr_programs(boot) - 1));
}

const struct boot *last_program(const struct boot *boot)
{
	return program_at(boot, nr_programs(boot) - 1);
}

const char *earlier_name(const struct boot *boot)
{
	return *boot->earlier ? boot->earlier : "firmware";
}
