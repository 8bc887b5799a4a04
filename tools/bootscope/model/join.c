// SPDX-License-Identifier: MIT
/* Puts the programs of one boot on one timeline. */
#include <search.h>

#include <tools/bootscope/model/build.h>

static struct stage *add_stage(struct boot *boot, const struct boot *part,
			       const char *name, u64 start, u64 end, u64 steps)
{
	struct stage *stage = APPEND(boot->stages);

	*stage = (struct stage){ NULL, start, end, steps, .finished = true };
	stage->name = text_of("%s%s%s", part->name, *part->name ? ": " : "",
			      name);
	return stage;
}

static void add_stages(struct boot *boot, const struct boot *part,
		       const struct boot *next)
{
	if (part != boot->parts.at[0] || !part->stages.count)
		add_stage(boot, part,
			  !part->stages.count ? "(all)" :
			  *part->name	      ? "(setup)" :
						"(kernel setup)",
			  part->entry_time,
			  part->stages.count ? part->stages.at->start :
					       part->end_time,
			  0);
	EACH(stage, part->stages)
		add_stage(boot, part, stage->name, stage->start, stage->end,
			  stage->steps)
			->finished = stage->finished || next;
	if (next)
		add_stage(boot, part, "(dump)", part->end_time,
			  next->entry_time, 0)
			->is_dump = true;
	EACH(step, part->steps) {
		struct step *copy = APPEND(boot->steps);

		*copy = *step;
		copy->ip += part->ip_shift - boot->image.base;
	}
}

/* A name that a later program has too is told apart by its program's. */
static void add_names(struct boot *boot)
{
	void *later_names = NULL;

	for (size_t i = boot->parts.count; i--;) {
		struct boot *part = boot->parts.at[i];
		bool last = i + 1 == boot->parts.count;
		u32 offset = last ? 0 : EARLIER_OFFSET + i * PROGRAM_SPAN;

		part->ip_shift = boot->image.base + offset - part->image.base;
		add_tables(boot, &part->image, offset, &later_names,
			   part->name);
		EACH(symbol, part->symbols)
			tsearch(part->names.at + symbol->name, &later_names,
				(__compar_fn_t)strcmp);
	}
	free_set(later_names);
}

static void add_lacks(struct boot *boot, const struct boot *part)
{
	if (!boot->lacks[LACK_STOPPED])
		boot->stop_time = part->stop_time;
	for (enum lack kind = 0; kind < NR_LACKS; kind++)
		boot->lacks[kind] += part->lacks[kind];
	boot->lacks[LACK_STACK_ROWS] = min(boot->lacks[LACK_STACK_ROWS],
					   (u64)BS_MAX_BACKTRACE);
}

struct boot *join_programs(struct boot *const *programs, size_t count)
{
	const struct boot *last = programs[count - 1];
	struct boot *boot = new_boot();

	boot->net = last->net;
	boot->machine = last->machine;
	boot->image = last->image;
	boot->layout = last->layout;
	boot->tick_ns = last->tick_ns;
	boot->failure = last->failure;
	boot->entry_time = programs[0]->entry_time;
	boot->end_time = last->end_time;
	memcpy(boot->earlier, programs[0]->earlier, sizeof(boot->earlier));
	memcpy(boot->tracer, last->tracer, sizeof(boot->tracer));
	for (size_t i = 0; i < count; i++)
		*APPEND(boot->parts) = programs[i];
	add_names(boot);

	for (size_t i = 0; i < count; i++) {
		const struct boot *part = programs[i];

		add_stages(boot, part, part == last ? NULL : programs[i + 1]);
		boot->totals.kept += part->totals.kept;
		boot->totals.overwritten += part->totals.overwritten;
		boot->totals.dropped += part->totals.dropped;
		boot->totals.too_deep += part->totals.too_deep;
		boot->writing_ticks += part->writing_ticks;
		add_lacks(boot, part);
		boot->is_filtered |= part->is_filtered;
		boot->layout.graph |= part->layout.graph;
		boot->layout.skips_calls |= part->layout.skips_calls;
		boot->layout.nr_cpus = max(boot->layout.nr_cpus,
					   part->layout.nr_cpus);
		if (part->stack.depth <= boot->stack.depth)
			continue;
		boot->stack = part->stack;
		for (u32 row = 0; row < boot->stack.count; row++)
			boot->stack.rows[row].ip += part->ip_shift;
	}
	boot->stack.depth = 0;
	finish_tables(boot);
	return boot;
}
