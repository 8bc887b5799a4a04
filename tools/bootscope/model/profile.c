// SPDX-License-Identifier: MIT
/* Each function's totals, and what tracing cost each level and initcall. */
#include <tools/bootscope/model/boot.h>

static struct profile *rows;
static size_t next_step;

static void charge(const struct bs_event *event)
{
	struct stage *stage = (struct stage *)stage_at(event->time);
	u64 cost = bs_event_cost(&walked->layout, event);
	struct step *steps = dump->steps.at;

	if (stage)
		stage->cost += cost;
	else if (dump->stages.count && event->time < dump->stages.at->start)
		dump->setup_cost += cost;
	while (next_step < dump->steps.count && steps[next_step].end &&
	       steps[next_step].end < event->time)
		next_step++;
	if (next_step < dump->steps.count &&
	    event->time >= steps[next_step].start)
		steps[next_step].cost += cost;
}

static void on_event(const struct bs_event *event, const struct bs_event *exit)
{
	if (event->type == BS_EVENT_CALL)
		rows[function_at(event->ip)].calls++;
	/* Initcalls run on the boot CPU. */
	if (!options.net || event->cpu ||
	    (event->type != BS_EVENT_ENTRY && event->type != BS_EVENT_EXIT))
		return;
	charge(event);
	if (exit)
		charge(exit);
}

static void on_leave(struct call *call, struct call *parent)
{
	struct profile *row = &rows[call->function];
	bool recursive = false;

	/* A CPU with nothing to do slows no boot. */
	if (!call->thread->pid && !call->in_irq)
		return;

	for (const struct call *outer = call->thread->open.at; outer < call;
	     outer++)
		recursive |= outer->function == call->function;
	row->calls++;
	row->self_ns += call->self_ns;
	row->total_ns += recursive ? 0 : call->ns;
}

struct profile *make_profile(void)
{
	rows = calloc(dump->labels.count, sizeof(*rows));
	for (size_t i = 0; i < dump->labels.count; i++)
		rows[i].function = i;
	next_step = 0;
	walk(&(struct walker){ .leave = on_leave, .event = on_event });
	return rows;
}
