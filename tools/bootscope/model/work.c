// SPDX-License-Identifier: MIT
#include <tools/bootscope/model/build.h>
#include <tools/bootscope/model/work.h>

/* A call's marks. */
enum { IS_WITHIN, CALLEES_OFF };

struct weighing {
	struct walk walk;
	const struct scope *scope;
	struct workload *load;
};

static struct work *new_rows(const struct boot *boot)
{
	struct work *rows = calloc(boot->labels.count, sizeof(*rows));

	for (size_t i = 0; i < boot->labels.count; i++)
		rows[i].function = i;
	return rows;
}

static void on_enter(struct walk *walk, struct call *call, struct call *parent)
{
	const struct scope *scope =
		container_of(walk, struct weighing, walk)->scope;

	call->mark[IS_WITHIN] =
		call->start >= scope->start && call->start <= scope->end &&
		(!scope->threads || scope->threads[call->thread->index]) &&
		(!scope->functions || scope->functions[call->function] ||
		 (parent && parent->mark[IS_WITHIN]));
}

static void add_call(struct work *row, const struct work *call,
		     bool is_recursive)
{
	row->calls++;
	row->self_ns += call->self_ns;
	row->work_ns += call->work_ns;
	if (is_recursive)
		return;
	row->total_ns += call->total_ns;
	row->ready_ns += call->ready_ns;
	row->asleep_ns += call->asleep_ns;
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct weighing *w = container_of(walk, struct weighing, walk);
	const struct boot *boot = walk->boot;
	const bool *functions = w->scope->functions;
	struct off_time off = { 0 };
	bool is_recursive = false;
	struct work own;

	if (!call->thread->idle)
		off = off_between(
			life_of(&walk->program->schedule, call->thread->pid),
			call->start, call->end);
	if (parent)
		parent->mark[CALLEES_OFF] += off.asleep + off.ready;
	if (!call->mark[IS_WITHIN] || (call->thread->idle && !call->in_irq))
		return;
	own = (struct work){ .self_ns = call->self_ns,
			     .total_ns = call->ns,
			     .ready_ns = ticks_to_ns(boot, off.ready),
			     .asleep_ns = ticks_to_ns(boot, off.asleep) };
	own.work_ns =
		own.self_ns -
		min(own.self_ns,
		    ticks_to_ns(boot, off.asleep + off.ready -
					      min(off.asleep + off.ready,
						  call->mark[CALLEES_OFF])));
	for (const struct call *outer = call - call->callers; outer < call;
	     outer++)
		is_recursive |= outer->function == call->function &&
				outer->mark[IS_WITHIN];
	add_call(&w->load->rows[call->function], &own, is_recursive);
	if (functions && functions[call->function])
		add_call(&w->load->callers[parent ? parent->function :
						    boot->symbols.count],
			 &own, is_recursive);
	if (functions && parent && functions[parent->function] &&
	    call->in_irq == parent->in_irq)
		add_call(&w->load->callees[call->function], &own, is_recursive);
}

static size_t open_function(const struct boot *boot, const struct boot *program,
			    const struct absence *absence, u32 index)
{
	return function_at(boot,
			   program->schedule.ips.at[absence->first_ip + index] +
				   program->ip_shift);
}

/* For the whole boot, the totals need no second look at the calls. */
static void charge_absence(const struct boot *boot, const struct boot *program,
			   const struct absence *absence, struct work *rows)
{
	u64 asleep = span_ns(boot, absence->start, absence->woken, 0),
	    ready = span_ns(boot, absence->woken, absence->end, 0);

	for (u32 i = 0; i < absence->nr_ips; i++) {
		struct work *row =
			&rows[open_function(boot, program, absence, i)];
		bool is_recursive = false;

		if (!i)
			row->work_ns -= min(row->work_ns, asleep + ready);
		for (u32 inner = 0; inner < i; inner++)
			is_recursive |= open_function(boot, program, absence,
						      inner) == row->function;
		row->asleep_ns += is_recursive ? 0 : asleep;
		row->ready_ns += is_recursive ? 0 : ready;
	}
}

static bool is_within(const struct boot *boot, const struct boot *program,
		      const struct scope *scope, const struct life *life,
		      const struct absence *absence)
{
	bool has_thread = !scope->threads, has_function = !scope->functions;

	EACH(thread, program->threads)
		has_thread |= scope->threads && scope->threads[thread->index] &&
			      thread->pid == life->pid && !thread->idle;
	for (u32 i = 0; !has_function && i < absence->nr_ips; i++)
		has_function = scope->functions[open_function(boot, program,
							      absence, i)];
	return has_thread && has_function && absence->start >= scope->start &&
	       absence->start <= scope->end;
}

/* A thread's preemptions are one row, wherever they came. Equal texts are one text. */
static void add_wait(const struct boot *boot, const struct boot *program,
		     struct workload *load, size_t first_row, struct wait new)
{
	struct wait *row = NULL;

	new.function = new.first->kind ? waiter_of(boot, program, new.first) :
					 boot->symbols.count;
	for (struct wait *at = load->waits.at + first_row;
	     at < load->waits.at + load->waits.count; at++)
		if (at->function == new.function &&
		    at->first->kind == new.first->kind &&
		    (!new.first->kind || at->first->name == new.first->name))
			row = at;
	if (!row)
		*(row = APPEND(load->waits)) = new;
	row->count++;
	row->asleep_ns += span_ns(boot, new.first->start, new.first->woken, 0);
	row->ready_ns += span_ns(boot, new.first->woken, new.first->end, 0);
}

static int most_work_first(const void *left, const void *right)
{
	const struct work *a = left, *b = right;

	return ORDER(b->work_ns, a->work_ns)	 ?:
		       ORDER(b->calls, a->calls) ?:
		       ORDER(a->function, b->function);
}

static int longest_first(const void *left, const void *right)
{
	const struct work *a = left, *b = right;

	return ORDER(b->total_ns, a->total_ns) ?: most_work_first(a, b);
}

static int longest_wait_first(const void *left, const void *right)
{
	const struct wait *a = left, *b = right;

	return ORDER(b->asleep_ns + b->ready_ns, a->asleep_ns + a->ready_ns) ?:
		       ORDER(a->first->start, b->first->start);
}

static void take_profile(const struct boot *boot, struct work *rows)
{
	struct profile *profile = make_profile(boot);

	for (size_t i = 0; i < boot->labels.count; i++)
		rows[i] = (struct work){ i, profile[i].calls,
					 profile[i].self_ns,
					 profile[i].total_ns,
					 profile[i].self_ns };
	free(profile);
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct weighing *w = container_of(walk, struct weighing, walk);
	struct call call = { walk->thread, .start = event->time };

	if (event->type != BS_EVENT_CALL)
		return;
	call.function = function_at(walk->boot, event->ip);
	on_enter(walk, &call, NULL);
	w->load->rows[call.function].calls += call.mark[IS_WITHIN];
	if (w->scope->functions && call.mark[IS_WITHIN])
		w->load->callers[function_at(walk->boot, event->caller - 1)]
			.calls++;
	if (w->scope->functions &&
	    w->scope->functions[function_at(walk->boot, event->caller - 1)])
		w->load->callees[call.function].calls++;
}

void weigh_work(const struct boot *boot, const struct scope *scope,
		struct workload *load)
{
	struct weighing w = { { boot, on_enter, on_leave, on_event },
			      scope,
			      load };

	*load = (struct workload){ .rows = new_rows(boot),
				   .callers = new_rows(boot),
				   .callees = new_rows(boot) };
	if (scope)
		walk_calls(&w.walk);
	else
		take_profile(boot, load->rows);
	for (size_t i = 0; i < nr_programs(boot); i++) {
		const struct boot *program = program_at(boot, i);

		EACH(life, program->schedule.lives) {
			size_t first_row = load->waits.count;

			EACH(absence, (*life)->absences) {
				if (!scope)
					charge_absence(boot, program, absence,
						       load->rows);
				if (!scope || is_within(boot, program, scope,
							*life, absence))
					add_wait(boot, program, load, first_row,
						 (struct wait){ *life, 0,
								absence });
			}
		}
	}
	qsort(load->rows, boot->labels.count, sizeof(struct work),
	      most_work_first);
	qsort(load->callers, boot->labels.count, sizeof(struct work),
	      longest_first);
	qsort(load->callees, boot->labels.count, sizeof(struct work),
	      longest_first);
	SORT(load->waits, longest_wait_first);
}

void free_workload(struct workload *load)
{
	free(load->rows);
	free(load->callers);
	free(load->callees);
	free(load->waits.at);
}
