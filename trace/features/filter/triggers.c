// SPDX-License-Identifier: MIT
/* function:action, with an optional count. */
#include <trace/features/filter/filter.h>

#define MAX_TRIGGERS 1024
#define MAX_STACK_ROWS 64
#define UNLIMITED (~0U)

enum action {
	TRACEON,
	TRACEOFF,
	STACKTRACE,
	NR_ACTIONS,
	DIVERT = NR_ACTIONS,
	PORTS_FIRST
};

static const char *const action_names[] = { "traceon", "traceoff",
					    "stacktrace" };

static struct trigger {
	struct bs_image *image;
	u32 site : 28;
	u32 action : 4;
	u32 count; /* of turns that are left; for DIVERT, of calls up to its one turn */
	s32 target; /* where that goes, from bs_image_start; or the argument of a port's action */
} triggers[MAX_TRIGGERS];
static unsigned int nr_triggers;
static const struct bs_action *ports_actions;

static void run_triggers(struct bs_cpu *cpu, struct bs_regs *regs,
			 bool after_record);

/* Unless fail.c is linked. */
__attribute__((__weak__)) void bs_note_injection(struct bs_cpu *cpu,
						 const struct bs_image *image,
						 u32 site)
{
}

void bs_set_actions(const struct bs_action *actions)
{
	ports_actions = actions;
}

/* NULL for the tracer's own. */
static const struct bs_action *ports_action(unsigned int action)
{
	return action < PORTS_FIRST ? NULL :
				      &ports_actions[action - PORTS_FIRST];
}

static u8 *sets_of(const struct trigger *trigger)
{
	return &bs_site_state(trigger->image, trigger->site)->sets;
}

/* A site loses its bit when its code is freed, or tracing starts afresh. */
static bool is_live(const struct trigger *trigger)
{
	return bs_state.has_triggers && *sets_of(trigger) & BS_SITE_TRIGGER;
}

bool bs_has_trigger(const struct bs_action *action, int argument)
{
	for (struct trigger *t = triggers; t < triggers + nr_triggers; t++)
		if (is_live(t) && ports_action(t->action) == action &&
		    t->target == argument)
			return true;
	return false;
}

static void remove_trigger(const struct bs_site_cursor *at, enum action action,
			   s32 target)
{
	unsigned int kept = 0;
	bool others = false;

	for (struct trigger *t = triggers; t < triggers + nr_triggers; t++) {
		bool here = t->image == at->image && t->site == at->site;

		if (!is_live(t) ||
		    (here && t->action == action && t->target == target))
			continue;
		others |= here;
		triggers[kept++] = *t;
	}
	if (!others)
		at->state->sets &= ~BS_SITE_TRIGGER;
	nr_triggers = kept;
	bs_state.has_triggers = kept;
}

void bs_drop_triggers(const struct bs_image *image)
{
	unsigned int kept = 0;

	for (struct trigger *t = triggers; t < triggers + nr_triggers; t++)
		if (t->image != image && is_live(t))
			triggers[kept++] = *t;
	nr_triggers = kept;
	bs_state.has_triggers = kept;
}

static void add_trigger(const struct bs_site_cursor *at, enum action action,
			u32 count, s32 target)
{
	triggers[nr_triggers++] = (struct trigger){ at->image, at->site, action,
						    count, target };
	at->state->sets |= BS_SITE_TRIGGER;
	bs_plug(run_triggers, run_triggers);
	bs_state.has_triggers = true;
}

bool bs_divert(const struct bs_site_cursor *at, unsigned long target, u32 nth)
{
	if (nr_triggers == MAX_TRIGGERS)
		return false;
	add_trigger(at, DIVERT, nth ?: UNLIMITED,
		    (s32)(target - (unsigned long)bs_image_start));
	return true;
}

/* Takes the action and its argument off *@rest. Returns it, or -1. */
static int parse_action(struct bs_span *rest, int *argument,
			struct bs_error *error)
{
	struct bs_span name = bs_split(rest, ':');
	int action = bs_find_name(name, action_names, NR_ACTIONS);
	struct bs_buffer others;
	char text[64];

	if (action >= 0)
		return action;
	bs_buffer(&others, text, sizeof(text));
	for (action = PORTS_FIRST; ports_actions && ports_action(action)->name;
	     action++) {
		const struct bs_action *own = ports_action(action);

		if (bs_span_is(name, own->name))
			return own->parse && own->parse(&rest->text,
							&rest->size, argument,
							error) ?
				       -1 :
				       action;
		bs_printf(&others.out, "%s, ", own->name);
	}
	return bs_fail(
		error,
		"no trigger is called \"%.*s\"; there are %straceon, traceoff and stacktrace",
		BS_SPAN(name), text);
}

int bs_write_trigger(struct bs_span word, bool remove, bool apply,
		     struct bs_error *error)
{
	struct bs_span rest = word, glob = bs_split_glob(&rest);
	struct bs_site_cursor cursor = { 0 };
	int argument = 0, action = parse_action(&rest, &argument, error);
	unsigned int needed = 0;
	u64 count;

	if (action < 0)
		return -1;
	count = (ports_action(action) ? ports_action(action)->count : 0) ?:
			UNLIMITED;
	/* What bs_show_triggers() prints is taken back. */
	bs_skip_prefix(&rest, "count=");
	if (rest.size && !bs_span_is(rest, "unlimited") &&
	    (!bs_parse_number(rest, &count) || count >= UNLIMITED))
		return bs_fail(error, "\"%.*s\" is not a count", BS_SPAN(rest));

	for (unsigned int i = 0; i < nr_triggers; i++)
		needed += is_live(&triggers[i]);
	while (!remove && bs_next_site(&cursor, glob))
		if (++needed > MAX_TRIGGERS)
			return bs_fail(
				error,
				"\"%.*s\" would make more than %d triggers",
				BS_SPAN(word), MAX_TRIGGERS);

	cursor = (struct bs_site_cursor){ 0 };
	while (apply && bs_next_site(&cursor, glob)) {
		remove_trigger(&cursor, action, argument);
		if (!remove)
			add_trigger(&cursor, action, count, argument);
	}
	return 0;
}

void bs_show_triggers(struct bs_out *out)
{
	for (const struct trigger *t = triggers; t < triggers + nr_triggers;
	     t++) {
		const struct bs_action *own = ports_action(t->action);

		if (!is_live(t) || t->action == DIVERT)
			continue;
		bs_printf(out, "%s", bs_site_name(t->image, t->site));
		bs_print_module(out, &t->image->symtab);
		bs_printf(out,
			  ":%s:", own ? own->name : action_names[t->action]);
		if (own && own->show)
			own->show(out, t->target);
		if (t->count == UNLIMITED)
			bs_printf(out, "unlimited\n");
		else
			bs_printf(out, "count=%u\n", t->count);
	}
}

/* Gives the count that it had. */
static u32 take_turn(struct bs_cpu *cpu, struct trigger *trigger)
{
	u32 count;

	bs_lock_shared(cpu);
	count = trigger->count;
	trigger->count -= count && count != UNLIMITED;
	bs_unlock_shared(cpu);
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
		record->rows[record->count++] = bs_recorded(pc + exact);
}

static noinline void record_stack(struct bs_cpu *cpu,
				  const struct bs_regs *regs)
{
	struct stack_record record;

	record.count = 0;
	bs_unwind_entry(cpu, regs, add_row, &record);
	bs_append(cpu, BS_LONG_STACK, record.rows, record.count);
}

static void run_ports_action(struct bs_cpu *cpu, struct trigger *trigger)
{
	const struct bs_action *own = ports_action(trigger->action);

	if (!READ_ONCE(trigger->count))
		return;
	bs_mute(true);
	cpu->acting = true;
	if (!(own->is_done && own->is_done(trigger->target)) &&
	    take_turn(cpu, trigger))
		own->run(trigger->target);
	cpu->acting = false;
	bs_mute(false);
}

/* The call that turns tracing on or off is itself in the trace. */
static void run_triggers(struct bs_cpu *cpu, struct bs_regs *regs,
			 bool after_record)
{
	struct bs_image *image;
	long site = bs_site_of(regs, &image);
	s32 target = 0;

	for (struct trigger *t = triggers; t < triggers + nr_triggers; t++) {
		bool needs_recording = t->action != TRACEON;

		if (t->image != image || t->site != site)
			continue;
		if (t->action == DIVERT) {
			u32 count = after_record ? take_turn(cpu, t) : 0;

			target = count == 1 || count == UNLIMITED ? t->target :
								    target;
			continue;
		}
		if (t->action >= PORTS_FIRST) {
			if (after_record && !cpu->thread->muted)
				run_ports_action(cpu, t);
			continue;
		}
		/* A count goes down only when the trigger has an effect. */
		if (needs_recording != after_record ||
		    needs_recording != bs_is_recording() ||
		    cpu->thread->muted || !take_turn(cpu, t))
			continue;
		if (t->action == STACKTRACE)
			record_stack(cpu, regs);
		else
			bs_set_recording(t->action == TRACEON);
	}
	if (target) {
		regs->ip = bs_image_address(target);
		bs_note_injection(cpu, image, site);
	}
}
