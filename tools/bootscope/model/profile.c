// SPDX-License-Identifier: MIT
/* Each function's totals, and what tracing cost each level and initcall. */
#include <tools/bootscope/model/build.h>

struct charging {
	struct walk walk;
	struct boot *boot;
	size_t next_step;
};

static void charge(struct walk *walk, const struct bs_event *event,
		   const struct bs_event *exit)
{
	struct charging *c = container_of(walk, struct charging, walk);
	struct boot *boot = c->boot;
	const struct stage *stage = stage_at(boot, event->time);
	u64 cost = bs_event_cost(&walk->program->layout, event);
	struct step *steps = boot->steps.at;

	/* Initcalls run on the boot CPU. */
	if (event->cpu ||
	    (event->type != BS_EVENT_ENTRY && event->type != BS_EVENT_EXIT))
		return;
	if (stage)
		boot->stages.at[stage - boot->stages.at].cost += cost;
	else if (boot->stages.count && event->time < boot->stages.at->start)
		boot->setup_cost += cost;
	while (c->next_step < boot->steps.count &&
	       steps[c->next_step].end < event->time)
		c->next_step++;
	if (c->next_step < boot->steps.count &&
	    event->time >= steps[c->next_step].start)
		steps[c->next_step].cost += cost;
	if (exit)
		charge(walk, exit, NULL);
}

void charge_costs(struct boot *boot)
{
	struct charging charging = { { boot, .event = charge }, boot };

	walk_calls(&charging.walk);
}

struct profile *new_profile(const struct boot *boot)
{
	struct profile *rows = calloc(boot->labels.count, sizeof(*rows));

	for (size_t i = 0; i < boot->labels.count; i++)
		rows[i].function = i;
	return rows;
}

void profile_call(struct profile *rows, const struct call *call)
{
	struct profile *row = &rows[call->function];
	bool recursive = false;

	/* A CPU with nothing to do slows no boot. */
	if (call->thread->idle && !call->in_irq)
		return;

	for (const struct call *outer = call - call->callers; outer < call;
	     outer++)
		recursive |= outer->function == call->function;
	row->calls++;
	row->self_ns += call->self_ns;
	row->total_ns += recursive ? 0 : call->ns;
}

bool is_profile(const struct boot *program)
{
	return program->has_counts && !program->layout.graph;
}

bool has_call_times(const struct boot *boot)
{
	bool any = boot->layout.graph;

	for (size_t i = 0; i < nr_programs(boot); i++)
		any |= is_profile(program_at(boot, i));
	return any;
}

void need_records(const struct boot *boot, const char *command)
{
	if (is_profile(boot) && !boot->totals.kept && !boot->steps.count &&
	    !boot->layout.failure)
		errx(EXIT_UNUSABLE,
		     "%s needs records, and this dump is a profile; report and diff read it",
		     command);
}

static void add_counts(struct profile *rows, const struct boot *boot,
		       const struct boot *program)
{
	/* The function tracer's records have counted these calls already. */
	EACH(count, program->counts)
		rows[function_at(boot, count->ip + program->ip_shift)].calls =
			0;
	EACH(count, program->counts) {
		struct profile *row =
			&rows[function_at(boot, count->ip + program->ip_shift)];

		row->calls += count->calls;
		row->self_ns += ticks_to_ns(boot, count->self);
		row->total_ns += ticks_to_ns(boot, count->total);
	}
	/* A call that sleeps in another thread has its self time so far, but no total. */
	for (size_t i = 0; i < boot->labels.count; i++)
		rows[i].total_ns = max(rows[i].total_ns, rows[i].self_ns);
}

struct profile *make_profile(const struct boot *boot)
{
	struct walk walk = { boot, .totals = new_profile(boot) };

	if (boot->profile && !boot->net)
		memcpy(walk.totals, boot->profile,
		       boot->labels.count * sizeof(*boot->profile));
	else
		walk_calls(&walk);
	for (size_t i = 0; i < nr_programs(boot); i++)
		if (is_profile(program_at(boot, i)))
			add_counts(walk.totals, boot, program_at(boot, i));
	return walk.totals;
}
