// SPDX-License-Identifier: MIT
/* Counters that wrap, are set, stand still, or still read 0. */
#include <tools/bootscope/model/build.h>

#define WRAP (1ULL << 32)

void set_rate(struct boot *boot, u64 hz)
{
	u64 rate = hz ?: NSEC_PER_SEC;

	boot->layout.hz = hz;
	boot->tick_ns.whole = NSEC_PER_SEC / rate;
	boot->tick_ns.fraction = DIV_ROUND_UP(
		(unsigned __int128)(NSEC_PER_SEC % rate) << 64, rate);
}

/* How long a wrap took is known. Any other step back is taken to be instant. */
void step_clock(struct clock *clock, u64 recorded)
{
	u64 back = clock->last - recorded;
	bool wrapped = back > WRAP / 2 && back <= WRAP && recorded < WRAP;

	clock->offset += wrapped ? WRAP : back;
	clock->steps++;
}

/* Spans may overlap, so an end moves @clock only if it shows a step. */
static void settle_span(struct clock *clock, u64 *start, u64 *end,
			bool finished)
{
	struct clock later;

	*start = read_clock(clock, *start);
	later = *clock;
	if (finished)
		*end = read_clock(&later, *end);
	if (later.steps != clock->steps)
		*clock = later;
}

/*
 * A dump gives an unfinished span an end of 0, and so does a counter that has
 * yet to tick. What began at 0 is of the second kind, unless it is the last.
 */
static bool is_finished(u64 start, u64 end, bool is_last)
{
	return end || (!start && !is_last);
}

/* What is left unrecorded once the last level is over is no part of the boot. */
static bool stopped_early(const struct boot *program)
{
	size_t count = program->stages.count;

	return program->stop_time &&
	       (!count || program->layout.failure ||
		program->stop_time < program->stages.at[count - 1].end);
}

void settle_times(struct boot *program)
{
	struct clock stages = { program->entry_time }, steps = stages;
	bool may_be_open = program->end_time || program->layout.failure;
	u64 last_end = 0;

	EACH(stage, program->stages) {
		if (!stage->name) {
			stage->name = strdup("(lost)");
			stage->start = stage->end =
				max(last_end, stages.last + stages.offset);
			stage->finished = true;
			continue;
		}
		stage->finished = is_finished(
			stage->start, stage->end,
			stage == program->stages.at + program->stages.count -
						1 &&
				may_be_open);
		settle_span(&stages, &stage->start, &stage->end,
			    stage->finished);
		last_end = max(last_end, stage->end);
	}
	EACH(step, program->steps) {
		if (!step->known)
			continue;
		step->finished = is_finished(
			step->start, step->end,
			step == program->steps.at + program->steps.count - 1 &&
				may_be_open);
		settle_span(&steps, &step->start, &step->end, step->finished);
	}
	program->end_time = read_clock(&stages, program->end_time);
	program->failure.time += stages.offset;
	if (program->stop_time && program->stop_time < program->entry_time)
		program->stop_time += stages.offset;
	program->lacks[LACK_CLOCK_STEPS] = max(stages.steps, steps.steps);

	EACH(stage, program->stages)
		if (!stage->finished)
			stage->end = program->end_time;
	EACH(step, program->steps)
		if (step->known && !step->finished)
			step->end = max(program->end_time, step->start);
	program->lacks[LACK_STOPPED] = stopped_early(program);
}
