// SPDX-License-Identifier: MIT
/* Sorts a log's dumps into boots, and puts one boot's programs on one timeline. */
#include <search.h>

#include <tools/bootscope/model/boot.h>

#define MAX_PROGRAMS 8
/* Each earlier program gets addresses and thread numbers beyond the last one's. */
#define EARLIER_OFFSET 0x80000000U
#define PROGRAM_SPAN 0x10000000U

struct boot {
	struct dump *parts[MAX_PROGRAMS];
	size_t count, position;
};

size_t nr_programs(const struct dump *boot)
{
	return boot->parts.count ?: 1;
}

struct dump *program_at(struct dump *boot, size_t index)
{
	return boot->parts.count ? boot->parts.at[index] : boot;
}

const char *program_name(const struct dump *part)
{
	return *part->name ? part->name : "the kernel";
}

static bool is_previous_boot(const struct dump *part)
{
	return part->failure.flags & BS_FAILURE_PREVIOUS_BOOT;
}

/* Whether @next can be what @boot went on to: another program, later on its counter. */
static bool continues(const struct boot *boot, const struct dump *next)
{
	const struct dump *last = boot->parts[boot->count - 1];
	u64 hz = last->layout.hz, other_hz = next->layout.hz;

	for (size_t i = 0; i < boot->count; i++)
		if (!strcmp(boot->parts[i]->name, next->name))
			return false;
	return boot->count < MAX_PROGRAMS && *last->name &&
	       !*last->failure.cause && !last->problem && !next->problem &&
	       !is_previous_boot(next) && next->entry_time >= last->end_time &&
	       max(hz, other_hz) - min(hz, other_hz) <= hz / 50;
}

static void add_stage(const struct dump *part, const char *name, u64 start,
		      u64 end, u64 steps)
{
	struct stage *stage = APPEND(dump->stages);

	*stage = (struct stage){ NULL, start, end, steps, 0 };
	stage->name = text_of("%s%s%s", part->name, *part->name ? ": " : "",
			      name);
}

static void add_stages(const struct dump *part, const struct dump *next)
{
	u64 end = next ? part->end_time : 0;

	if (part != dump->parts.at[0] || !part->stages.count)
		add_stage(part,
			  !part->stages.count ? "(all)" :
			  *part->name	      ? "(setup)" :
						"(kernel setup)",
			  part->entry_time,
			  part->stages.count ? part->stages.at->start :
					       part->end_time,
			  0);
	EACH(stage, part->stages)
		add_stage(part, stage->name, stage->start, stage->end ?: end,
			  stage->steps);
	if (next) {
		add_stage(part, "(dump)", part->end_time, next->entry_time, 0);
		dump->stages.at[dump->stages.count - 1].is_dump = true;
	}
	EACH(step, part->steps) {
		struct step *copy = APPEND(dump->steps);

		*copy = *step;
		copy->ip += part->ip_shift - dump->image.base;
	}
}

static void *later_names;
static const struct dump *tagged;

/* A name that a later program has too is told apart by its program's. */
static const char *tag_of(const char *name)
{
	return tfind(name, &later_names, (__compar_fn_t)strcmp) ? tagged->name :
								  NULL;
}

static void add_names(void)
{
	for (size_t i = dump->parts.count; i--;) {
		struct dump *part = dump->parts.at[i];
		bool last = i + 1 == dump->parts.count;
		u32 offset = last ? 0 : EARLIER_OFFSET + i * PROGRAM_SPAN;

		part->ip_shift = dump->image.base + offset - part->image.base;
		part->pid_shift = last ? 0 : (i + 1) * PROGRAM_PIDS;
		tagged = part;
		add_tables(&part->image, offset, tag_of);
		EACH(symbol, part->symbols)
			tsearch(part->names.at + symbol->name, &later_names,
				(__compar_fn_t)strcmp);
	}
	free_set(later_names);
	later_names = NULL;
}

static struct dump *join(const struct boot *boot)
{
	const struct dump *last = boot->parts[boot->count - 1];

	begin_dump();
	dump->image = last->image;
	dump->layout = last->layout;
	dump->failure = last->failure;
	dump->entry_time = boot->parts[0]->entry_time;
	dump->end_time = last->end_time;
	memcpy(dump->earlier, boot->parts[0]->earlier, sizeof(dump->earlier));
	memcpy(dump->tracer, last->tracer, sizeof(dump->tracer));
	for (size_t i = 0; i < boot->count; i++)
		*APPEND(dump->parts) = boot->parts[i];
	add_names();

	for (size_t i = 0; i < boot->count; i++) {
		const struct dump *part = boot->parts[i];

		add_stages(part, part == last ? NULL : boot->parts[i + 1]);
		dump->totals.kept += part->totals.kept;
		dump->totals.overwritten += part->totals.overwritten;
		dump->totals.dropped += part->totals.dropped;
		dump->totals.too_deep += part->totals.too_deep;
		dump->layout.graph |= part->layout.graph;
		dump->layout.skips_calls |= part->layout.skips_calls;
		dump->layout.nr_cpus = max(dump->layout.nr_cpus,
					   part->layout.nr_cpus);
		if (part->stack.depth <= dump->stack.depth)
			continue;
		dump->stack = part->stack;
		for (u32 row = 0; row < dump->stack.count; row++)
			dump->stack.rows[row].ip += part->ip_shift;
	}
	dump->stack.depth = 0;
	finish_dump();
	return dump;
}

const struct dump *program_of(size_t function)
{
	u32 start = function < dump->symbols.count ?
			    dump->symbols.at[function].start :
			    0;
	size_t index = (start - EARLIER_OFFSET) / PROGRAM_SPAN;

	return program_at(dump, min(index, nr_programs(dump) - 1));
}

static int by_position(const void *a, const void *b)
{
	return ORDER(((const struct boot *)a)->position,
		     ((const struct boot *)b)->position);
}

static const struct bs_failure *failure_in(const struct boot *boot)
{
	const struct bs_failure *failure =
		&boot->parts[boot->count - 1]->failure;

	return *failure->cause ? failure : NULL;
}

static const struct boot *choose(const struct boot *boots, size_t count,
				 const char *name)
{
	size_t chosen = (size_t)options.boot ?: count, failed = 0;

	for (size_t i = 0; i < count; i++)
		if (failure_in(&boots[i]))
			failed = i + 1;
	if (options.failed_boot && failed)
		chosen = failed;
	if (chosen > count)
		return NULL;
	if (count > 1 && !options.boot)
		log_warn(
			name,
			"it has %zu dumps, and this is %s; choose with --boot N",
			count,
			chosen == count ? "the last" : "the one that failed");
	if (failed && failed != chosen && !options.boot)
		log_warn(name, "--boot %zu is a boot that was ended by: %s",
			 failed, failure_in(&boots[failed - 1])->cause);
	return &boots[chosen - 1];
}

static void finish_part(struct dump *part, const char *name)
{
	report_damage(&part->packed, name);
	dump = part;
	name_from_elf();
	if (!part->has_names)
		name_by_address();
	finish_dump();
	/* An ELF that matches nothing gets a message of its own. */
	if (!part->has_names && !has_unused_elf())
		log_warn(name,
			 "%s's dump has no function names; add --elf FILE",
			 program_name(part));
}

const char *load_boot(FILE *file, const char *name)
{
	ARRAY(struct boot) boots = { 0 };
	const struct boot *chosen = NULL;
	struct packed_list log = { 0 };
	const char *problem = read_log(file, &log);
	size_t current = 0; /* from 1; a previous boot's dump does not end it */

	EACH(packed, log) {
		struct dump *part = read_items(packed);
		size_t index = current;

		if (!current || !continues(&boots.at[current - 1], part)) {
			RESIZE(boots, boots.count + 1);
			index = boots.count;
		}
		boots.at[index - 1].parts[boots.at[index - 1].count++] = part;
		boots.at[index - 1].position = packed - log.at;
		if (!is_previous_boot(part))
			current = index;
	}
	SORT(boots, by_position);
	if (!problem && !(chosen = choose(boots.at, boots.count, name)))
		problem = "it has fewer dumps than --boot asks for";
	if (chosen && (problem = chosen->parts[0]->problem)) {
		report_damage(&chosen->parts[0]->packed, name);
		chosen = NULL;
	}

	EACH(boot, boots) {
		for (size_t i = 0; i < boot->count; i++) {
			if (boot == chosen)
				finish_part(boot->parts[i], name);
			else
				free_dump(boot->parts[i]);
		}
	}
	if (chosen)
		select_dump(chosen->count > 1 ? join(chosen) :
						chosen->parts[0]);
	free(boots.at);
	free(log.at);
	return problem;
}
