// SPDX-License-Identifier: MIT
/* function:traceon, :traceoff and :stacktrace, each with an optional count. */
#include <trace/core/state.h>

#define MAX_TRIGGERS 1024
#define MAX_STACK_ROWS 64
#define UNLIMITED (~0U)

enum action { TRACEON, TRACEOFF, STACKTRACE, NR_ACTIONS };

static const char *const action_names[] = { "traceon", "traceoff",
					    "stacktrace" };

static struct trigger {
	u32 site : 30;
	u32 action : 2;
	u32 count;
} triggers[MAX_TRIGGERS];
static unsigned int nr_triggers;

bool bs_has_triggers(void)
{
	return nr_triggers;
}

static void remove_trigger(u32 site, enum action action)
{
	unsigned int kept = 0;

	bs_site_states[site].sets &= ~BS_SITE_TRIGGER;
	for (unsigned int i = 0; i < nr_triggers; i++) {
		if (triggers[i].site == site && triggers[i].action == action)
			continue;
		bs_site_states[triggers[i].site].sets |= BS_SITE_TRIGGER;
		triggers[kept++] = triggers[i];
	}
	nr_triggers = kept;
}

void bs_remove_triggers(u32 site)
{
	for (enum action action = 0; action < NR_ACTIONS; action++)
		remove_trigger(site, action);
}

int bs_write_trigger(struct bs_span word, bool remove, bool apply,
		     struct bs_error *error)
{
	struct bs_span rest = word, glob = bs_split(&rest, ':');
	struct bs_span name = bs_split(&rest, ':');
	struct bs_site_cursor cursor = { 0 };
	unsigned int action = 0, needed = nr_triggers;
	u64 count = UNLIMITED;

	while (action < NR_ACTIONS && !bs_span_is(name, action_names[action]))
		action++;
	if (action == NR_ACTIONS)
		return bs_fail(
			error,
			"no trigger is called \"%.*s\"; there are traceon, traceoff and stacktrace",
			BS_SPAN(name));
	if (rest.size && (!bs_parse_number(rest, &count) || count >= UNLIMITED))
		return bs_fail(error, "\"%.*s\" is not a count", BS_SPAN(rest));

	while (!remove && bs_next_site(&cursor, glob))
		if (++needed > MAX_TRIGGERS)
			return bs_fail(
				error,
				"\"%.*s\" would make more than %d triggers",
				BS_SPAN(word), MAX_TRIGGERS);

	cursor = (struct bs_site_cursor){ 0 };
	while (apply && bs_next_site(&cursor, glob)) {
		remove_trigger(cursor.site, action);
		if (remove)
			continue;
		triggers[nr_triggers++] = (struct trigger){ cursor.site, action,
							    count };
		bs_site_states[cursor.site].sets |= BS_SITE_TRIGGER;
	}
	return 0;
}

void bs_show_triggers(struct bs_out *out)
{
	for (const struct trigger *t = triggers; t < triggers + nr_triggers;
	     t++) {
		bs_printf(out, "%ps:%s:",
			  (void *)bs_image_address(bs_sites[t->site]),
			  action_names[t->action]);
		if (t->count == UNLIMITED)
			bs_printf(out, "unlimited\n");
		else
			bs_printf(out, "count=%u\n", t->count);
	}
}

static bool take_turn(struct trigger *trigger)
{
	u32 count = READ_ONCE(trigger->count);

	while (count && count != UNLIMITED &&
	       !__atomic_compare_exchange_n(&trigger->count, &count, count - 1,
					    true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED))
		;
	return count;
}

struct stack_record {
	u32 count;
	u32 rows[MAX_STACK_ROWS];
};

static void add_row(void *arg, unsigned long pc, bool exact, size_t size)
{
	struct stack_record *record = arg;

	/* A reader looks one byte back from each, as for a return address. */
	if (record->count < MAX_STACK_ROWS)
		record->rows[record->count++] = pc + exact;
}

static noinline void record_stack(const struct bs_regs *regs)
{
	struct stack_record record;

	record.count = 0;
	bs_unwind_entry(regs, add_row, &record);
	bs_write_record(BS_LONG_STACK, record.rows, record.count);
}

/* The call that turns tracing on or off is itself in the trace. */
void bs_run_triggers(u32 site, const struct bs_regs *regs, bool after_record)
{
	for (struct trigger *t = triggers; t < triggers + nr_triggers; t++) {
		bool needs_recording = t->action != TRACEON;

		/* A count goes down only when the trigger has an effect. */
		if (t->site != site || needs_recording != after_record ||
		    needs_recording != bs_is_recording() ||
		    bs_this_cpu()->thread->muted || !take_turn(t))
			continue;
		if (t->action == STACKTRACE)
			record_stack(regs);
		else
			bs_set_recording(t->action == TRACEON);
	}
}
