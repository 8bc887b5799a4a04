// SPDX-License-Identifier: MIT
/* Boot levels: two records each, and a table that the ring cannot overwrite. */
#include <trace/features/stage.h>

const struct bs_message_site bs_stage_marks[] = {
	{ .origin = BS_STAGE_ORIGIN, .format = BS_STAGE_FORMAT(0) },
	{ .origin = BS_STAGE_ORIGIN, .format = BS_STAGE_FORMAT(1) },
};

static void mark(const struct bs_message_site *site, const char *name)
{
	u32 payload[1 + BS_NAME_SIZE / 4];

	/* No initialiser, which can call the firmware's memset(), and so the tracer. */
	payload[0] = bs_recorded((unsigned long)site);
	bs_copy_text((char *)(payload + 1), BS_NAME_SIZE, name);
	bs_write_record(BS_LONG_MESSAGE, payload, ARRAY_SIZE(payload));
}

void bs_begin_stage(struct bs_stage *stage, const char *name, bool record)
{
	bs_zero(stage, sizeof(*stage));
	stage->name = name;
	if (record)
		mark(&bs_stage_marks[0], name);
	stage->start = bs_port_clock();
}

void bs_end_stage(struct bs_stage *stage, bool record)
{
	stage->end = bs_port_clock();
	if (record)
		mark(&bs_stage_marks[1], stage->name);
}

/* Past the last stage that there is room for, that one goes on. */
void bs_stage(const char *name)
{
	struct bs_boot *boot = &bs_state.own_boot;
	unsigned int count;
	bool marks;
	char *copy;

	if (!bs_is_running() || !bs_state.max_stages)
		return;
	count = boot->nr_stages;
	marks = bs_state.cpus->ring.nr_pages;
	if (name && count == bs_state.max_stages) {
		bs_state.unlisted_stages++;
		return;
	}
	if (count && !boot->stages[count - 1].end)
		bs_end_stage(&boot->stages[count - 1], marks);
	if (!name)
		return;
	bs_describe_memory();
	/* The name may not stay where it is. */
	copy = (char *)(boot->stages + bs_state.max_stages) +
	       (size_t)count * BS_NAME_SIZE;
	bs_copy_text(copy, BS_NAME_SIZE, name);
	bs_begin_stage(&boot->stages[count], copy, marks);
	boot->nr_stages++;
}

static void show_duration(struct bs_out *out, u64 ticks)
{
	u64 ns = bs_ticks_to_ns(ticks);

	bs_printf(out, " %9llu.%03llu us  ", ns / 1000, ns % 1000);
}

static void show_span(struct bs_out *out, const char *name, u64 ticks,
		      const char *meaning)
{
	bs_printf(out, "%4s  %-8s %9s", "-", name, "-");
	show_duration(out, ticks);
	bs_printf(out, "%s\n", meaning);
}

void bs_show_stages(struct bs_out *out, const struct bs_stage *stages,
		    unsigned int count)
{
	if (!stages) {
		stages = bs_state.boot->stages;
		count = bs_state.boot->nr_stages;
	}
	bs_printf(out, "#  N  LEVEL    INITCALLS         DURATION\n");
	show_span(out, "firmware", bs_state.init_time,
		  *bs_state.name ? "before tracing began" :
				   "before the kernel was entered");
	if (count)
		show_span(out, "setup", stages->start - bs_state.init_time,
			  "from then to the levels");

	for (unsigned int i = 0; i < count; i++) {
		const struct bs_stage *stage = &stages[i];

		bs_printf(out, "%4u  %-8s %9u", i, stage->name, stage->steps);
		show_duration(out,
			      (stage->end ?: bs_end_time()) - stage->start);
		if (stage->steps)
			bs_printf(out, "first=%ps last=%ps", stage->first,
				  stage->last);
		else
			bs_printf(out, "first=- last=-");
		bs_printf(out, stage->end ? "\n" : " (unfinished)\n");
	}
}
