// SPDX-License-Identifier: MIT
/* Which occurrences of an event are recorded: its filter, and the lists of pids. */
#include <kernel/sched.h>
#include <kernel/tracing/events.h>
#include <kernel/tracing/fields.h>

#define MAX_GATES 256

static struct gate {
	struct bs_message_site *site; /* or NULL */
	char *filter; /* or NULL */
	/* The tool needs all of the scheduler's events, so those that are left out go unseen. */
	struct bs_message_site quiet;
	char quiet_name[24];
} gates[MAX_GATES];

static notrace struct gate *gate_of(const struct bs_message_site *site)
{
	for (struct gate *gate = gates; gate < gates + MAX_GATES; gate++)
		if (gate->site == site)
			return gate;
	return NULL;
}

/* A switch or a wake-up is also the event of the threads that it names. */
static notrace bool names_a_recorded_thread(const char *format, const u64 *args)
{
	struct field field = { .argument = 0 };

	while (next_field(&format, &field))
		if ((bs_span_is(field.name, "pid") ||
		     bs_span_is(field.name, "next_pid")) &&
		    records_events_of(args[field.argument]))
			return true;
	return false;
}

static notrace struct bs_message_site *admit(struct bs_message_site *site,
					     const u64 *args)
{
	unsigned long flags = bs_irq_save();
	const struct task_struct *task = this_cpu()->running;
	struct occurrence event = { site->format, args, task->name, task->pid,
				    this_cpu()->id };
	struct gate *gate = gate_of(site);
	const char *filter = gate ? READ_ONCE(gate->filter) : NULL, *unused;
	bool is_schedulers = gate && gate->quiet.origin;
	bool passes = (records_events_of(task->pid) ||
		       (is_schedulers &&
			names_a_recorded_thread(site->format, args))) &&
		      (!filter || run_filter(&filter, &event, &unused));

	bs_irq_restore(flags);
	return passes				      ? site :
	       is_schedulers && bs_graphs_all_calls() ? &gate->quiet :
							NULL;
}

static void set_filter(struct gate *gate, char *filter)
{
	char *old = gate->filter;
	unsigned long flags = bs_irq_save();

	/* One that is in use is so with interrupts masked, and so not while its CPU is stopped. */
	bs_port_stop_others();
	gate->filter = filter;
	bs_port_resume_others();
	bs_irq_restore(flags);
	kfree(old);
}

/* NULL if there are too many. */
static struct gate *open_gate(const struct bs_event_type_info *event)
{
	struct gate *gate = gate_of(event->site) ?: gate_of(NULL);

	if (!gate || gate->site)
		return gate;
	*gate = (struct gate){ .site = event->site };
	if (!strcmp(event->system, "sched")) {
		/* NOLINTBEGIN(clang-analyzer-core.NullDereference): every event has a site */
		snprintf(gate->quiet_name, sizeof(gate->quiet_name), ".%s",
			 event->site->origin);
		/* NOLINTEND(clang-analyzer-core.NullDereference) */
		gate->quiet = (struct bs_message_site){ gate->quiet_name,
							event->site->format,
							true, false, 0 };
	}
	return gate;
}

void follow_gates(void)
{
	bool is_loaded[MAX_GATES] = { false };

	bs_admit_events_with(admit);
	for_each_event(event) {
		struct gate *gate = events_go_by_pid() ? open_gate(event) :
							 gate_of(event->site);

		if (gate)
			is_loaded[gate - gates] = true;
		if (events_go_by_pid() || (gate && gate->filter)) {
			event->site->gate |= BS_GATE_ASKS;
			event->site->plain = false;
		} else {
			event->site->gate &= ~BS_GATE_ASKS;
		}
	}
	for (struct gate *gate = gates; gate < gates + MAX_GATES; gate++) {
		if (!gate->site || is_loaded[gate - gates])
			continue;
		set_filter(gate, NULL);
		gate->site = NULL;
	}
}

void show_filter(const struct file *file, struct bs_out *out)
{
	const char *filter = NULL;

	for_each_event(event)
		if (covers(file, event) && gate_of(event->site))
			filter = filter ?: gate_of(event->site)->filter;
	bs_printf(out, "%s\n", filter ?: "none");
}

/* NULL if @event can have the filter *@text. */
static const char *fault_in(const char **text,
			    const struct bs_event_type_info *event)
{
	const char *error;

	run_filter(text, &(struct occurrence){ .format = event->site->format },
		   &error);
	return error;
}

/* A system's goes to those of its events that have the fields. */
int write_filter(const struct file *file, const char *text, bool append,
		 struct bs_error *error)
{
	bool clears = !*text || !strcmp(text, "0"), fits = clears;
	const char *at = text, *fault = NULL;

	for_each_event(event) {
		const char *rest = text;

		if (!covers(file, event))
			continue;
		fault = fault_in(&rest, event);
		if (!clears && fault) {
			at = rest;
			continue;
		}
		fits = true;
		if (!clears && !open_gate(event))
			return bs_fail(error, "at most %d events have filters",
				       MAX_GATES);
		if (gate_of(event->site)) {
			char *copy = clears ? NULL : kstrdup(text, GFP_KERNEL);

			if (!clears && !copy)
				return bs_fail(error, "%s", fs_error(-ENOMEM));
			set_filter(gate_of(event->site), copy);
		}
	}
	follow_gates();
	if (fits)
		return 0;
	point_error_at("event filter parse error", at);
	return bs_fail(error, "%s", fault);
}
