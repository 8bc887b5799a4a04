// SPDX-License-Identifier: MIT
/* The triggers that the kernel adds to the tracer's. */
#include <kernel/console.h>
#include <kernel/mm.h>
#include <kernel/tracing/events.h>

enum { SNAPSHOT, DUMP, ENABLE_EVENT, DISABLE_EVENT };

/* An event's module may go, so a trigger keeps only a number to know it by. */
#define number_of(event) ((int)(unsigned long)(event)->site)

static notrace const struct bs_event_type_info *numbered(int number)
{
	for_each_event(event)
		if (number_of(event) == number)
			return event;
	return NULL;
}

static notrace void take_snapshot(int unused)
{
	bs_take_snapshot();
}

/* The function that it fires in may hold the console's lock, or be in a dump. */
static notrace void dump(int unused)
{
	static int is_dumping; /* riscv has no atomic bytes */

	if (__atomic_exchange_n(&is_dumping, true, __ATOMIC_ACQUIRE))
		return;
	if (!bs_is_being_read())
		bs_dump_text(&unlocked_out);
	__atomic_store_n(&is_dumping, false, __ATOMIC_RELEASE);
}

/* No code is patched from within a trigger: the sites are on, and the gate decides. */
static notrace void open_gate(int number, bool open)
{
	const struct bs_event_type_info *event = numbered(number);

	if (event && event->site->gate & BS_GATE_SOFT)
		event->site->gate = (event->site->gate & ~BS_GATE_SHUT) |
				    (open ? 0 : BS_GATE_SHUT);
}

static notrace void enable_event(int number)
{
	open_gate(number, true);
}

static notrace void disable_event(int number)
{
	open_gate(number, false);
}

static notrace bool is_enabled(int number)
{
	const struct bs_event_type_info *event = numbered(number);

	return event && bs_event_is_on(event);
}

static notrace bool is_disabled(int number)
{
	return !is_enabled(number);
}

static notrace int parse_event(const char **text, size_t *size, int *number,
			       struct bs_error *error)
{
	struct bs_span rest = { *text, *size }, system = bs_split(&rest, ':'),
		       name = bs_split(&rest, ':');

	*text = rest.text;
	*size = rest.size;
	for_each_event(event) {
		*number = number_of(event);
		if (bs_span_is(system, event->system) &&
		    bs_span_is(name, event->site->origin))
			return 0;
	}
	return bs_fail(error, "no event is called \"%.*s:%.*s\"",
		       BS_SPAN(system), BS_SPAN(name));
}

static notrace void show_event(struct bs_out *out, int number)
{
	const struct bs_event_type_info *event = numbered(number);

	bs_printf(out, "%s:%s:", event ? event->system : "?",
		  event ? event->site->origin : "?");
}

static const struct bs_action actions[] = {
	[SNAPSHOT] = { "snapshot", 0, take_snapshot, NULL, NULL, NULL },
	[DUMP] = { "dump", 1, dump, NULL, NULL, NULL },
	[ENABLE_EVENT] = { "enable_event", 0, enable_event, parse_event,
			   show_event, is_enabled },
	[DISABLE_EVENT] = { "disable_event", 0, disable_event, parse_event,
			    show_event, is_disabled },
	{ 0 },
};

notrace void __init add_actions(void)
{
	bs_set_actions(actions);
}

notrace int prepare_actions(struct bs_error *error)
{
	for_each_event(event)
		bs_soften_event(event,
				bs_has_trigger(&actions[ENABLE_EVENT],
					       number_of(event)) ||
					bs_has_trigger(&actions[DISABLE_EVENT],
						       number_of(event)));
	/* Until there is memory, this is put off. */
	return free_memory() && bs_has_trigger(&actions[SNAPSHOT], 0) ?
		       allocate_snapshot(error) :
		       0;
}

void __init tracing_allocate_snapshot(void)
{
	struct bs_error error;

	if (prepare_actions(&error))
		pr_warn("warning: %s\n", error.text);
}
