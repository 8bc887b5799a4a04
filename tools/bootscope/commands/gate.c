// SPDX-License-Identifier: MIT
/* diff --fail-over: whether the new boot is worse, or why that cannot be told. */
#include <errno.h>

#include <tools/bootscope/commands/diff.h>
#include <tools/bootscope/model/results.h>

/* An interrupt that moves between initcalls takes less. */
#define FLOOR_NS 10000

static void find_mismatches(struct diff *d)
{
	const struct boot *old = d->boots[0], *new = d->boots[1];
	u64 slow = min(old->layout.hz, new->layout.hz),
	    fast = max(old->layout.hz, new->layout.hz);

	if (old->image.word_size != new->image.word_size ||
	    (old->machine && new->machine && old->machine != new->machine))
		*APPEND(d->mismatches) =
			text_of("the boots ran on different architectures");
	else if (fast - slow > slow / 50)
		*APPEND(d->mismatches) = text_of(
			"the boots ran on different machines or clocks, of %llu and %llu Hz",
			old->layout.hz, new->layout.hz);
	if (old->layout.nr_cpus != new->layout.nr_cpus)
		*APPEND(d->mismatches) = text_of(
			"the boots had different numbers of CPUs, %u and %u",
			old->layout.nr_cpus, new->layout.nr_cpus);
	if (strcmp(old->tracer, new->tracer) != 0)
		*APPEND(d->mismatches) = text_of(
			"the boots had different tracers, whose costs differ");
	if (nr_programs(old) != nr_programs(new)) {
		*APPEND(d->mismatches) = text_of(
			"the boots traced different numbers of programs");
		return;
	}
	for (size_t i = 0; i < nr_programs(old); i++) {
		const char *was = program_name(program_at(old, i)),
			   *is = program_name(program_at(new, i));

		if (strcmp(was, is) != 0)
			*APPEND(d->mismatches) = text_of(
				"the boots traced different programs, %s and %s",
				was, is);
	}
}

struct failures {
	struct walk walk;
	ARRAY(struct failed_call) calls;
};

/* A label gains a file when another function takes its name, and an address moves. */
static void add_failure(struct failures *f, u32 ip, int error)
{
	const struct boot *boot = f->walk.boot;
	const char *label = label_at(boot, ip);
	bool has_name = program_of(boot, function_at(boot, ip))->has_names;

	*APPEND(f->calls) = (struct failed_call){
		label, { label, has_name ? strcspn(label, " ") : 0 }, error
	};
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	int error;

	if (!stands_for_initcall(walk->program, call))
		return;
	error = call_error(walk->boot, call) ?: bad_status(walk->boot, call);
	if (error)
		add_failure(container_of(walk, struct failures, walk), call->ip,
			    error);
}

static int by_failure(const void *left, const void *right)
{
	const struct failed_call *a = left, *b = right;

	return ORDER(a->key.size, b->key.size)			     ?:
		       memcmp(a->key.text, b->key.text, a->key.size) ?:
		       ORDER(a->error, b->error);
}

static struct failures list_failures(const struct boot *boot)
{
	struct failures f = { { boot, .leave = on_leave } };

	EACH(step, boot->steps)
		if (failure_of(step) != NO_FAILURE)
			add_failure(&f, step->ip,
				    step->finished ? step->result : 0);
	if (lists_no_initcalls(program_at(boot, 0)) || boot->parts.count)
		walk_calls(&f.walk);
	SORT(f.calls, by_failure);
	return f;
}

static bool is_new_initcall(const struct diff *d, const char *name)
{
	const struct boot *old = d->boots[0];

	EACH(step, old->steps)
		if (!strcmp(label_at(old, step->ip), name))
			return false;
	return old->steps.count;
}

static void find_new_failures(struct diff *d)
{
	struct failures old = list_failures(d->boots[0]),
			new = list_failures(d->boots[1]);
	size_t at = 0;

	EACH(call, new.calls) {
		while (at < old.calls.count &&
		       by_failure(&old.calls.at[at], call) < 0)
			at++;
		if (at < old.calls.count &&
		    !by_failure(&old.calls.at[at], call))
			at++;
		/* A new driver for a device that this machine lacks has broken nothing. */
		else if (call->error != -ENODEV ||
			 !is_new_initcall(d, call->name))
			*APPEND(d->new_failures) = *call;
	}
	free(old.calls.at);
	free(new.calls.at);
}

static bool traces_setup(const struct boot *kernel)
{
	return kernel->first_time &&
	       kernel->first_time < kernel->stages.at->start;
}

/*
 * Besides its measurements, our kernel patches every function: before its first
 * record, and with ftrace_levels between the levels.
 */
static u64 own_work_ns(const struct boot *boot, bool by_first_record)
{
	const struct boot *kernel = last_program(boot);
	u64 ns = 0;

	EACH(step, boot->steps)
		if (is_named(boot, function_at(boot, step->ip), OWN_WORK))
			ns += step_ns(boot, step);
	if (!strcmp(kernel->tracer, "nop"))
		return ns;
	for (size_t i = 1; i < kernel->stages.count; i++)
		ns += span_ns(boot, kernel->stages.at[i - 1].end,
			      kernel->stages.at[i].start, 0);
	return ns + span_ns(boot, kernel->entry_time,
			    by_first_record ? kernel->first_time :
					      kernel->stages.at->start,
			    0);
}

static void find_own_work(struct diff *d)
{
	bool by_first_record = true;

	for (int side = 0; side < 2; side++) {
		const struct boot *kernel = last_program(d->boots[side]);

		if (!is_our_kernel(kernel) || !kernel->stages.count)
			return;
		by_first_record &= traces_setup(kernel);
	}
	for (int side = 0; side < 2; side++)
		d->own_work.ns[side] = own_work_ns(d->boots[side],
						   by_first_record);
}

void prepare_gate(struct diff *d)
{
	find_mismatches(d);
	find_new_failures(d);
	find_own_work(d);
}

static bool has_crashed(const struct boot *boot)
{
	return boot->layout.failure && boot->failure.cpu != BS_NO_CPU;
}

static bool has_finished(const struct boot *boot)
{
	if (has_crashed(boot))
		return false;
	if (!boot->stages.count)
		return !is_our_kernel(boot);
	return boot->stages.at[boot->stages.count - 1].finished;
}

static bool warn_if_unfinished(const struct diff *d, int side)
{
	if (has_finished(d->boots[side]))
		return false;
	warnx("%s: the boot did not finish", d->options->operands.at[side]);
	return true;
}

static bool can_compare(const struct diff *d)
{
	bool can = !d->mismatches.count;

	EACH(mismatch, d->mismatches)
		warnx("no verdict: %s", *mismatch);
	for (int side = 0; side < 2; side++) {
		const struct boot *boot = d->boots[side];
		/* The tracer's cost is counted from its records. */
		unsigned long hiding = lacks_of_failures(boot) | LACKS_CLOCK |
				       (boot->net ? LACKS_RECORDS : 0);

		EACH_LACK(kind, boot, hiding) {
			warnx("no verdict: %s: %s",
			      d->options->operands.at[side],
			      lack_text(boot, kind));
			can = false;
		}
	}
	return can;
}

static int worse(int a, int b)
{
	/* One sure failure settles it. */
	return a == EXIT_GUEST_FAILED || b == EXIT_GUEST_FAILED ?
		       EXIT_GUEST_FAILED :
		       max(a, b);
}

static int judge_failure(const struct failed_call *call)
{
	if (!call->key.size) {
		warnx("no verdict: %s may have begun to fail; add --elf FILE",
		      call->name);
		return EXIT_UNUSABLE;
	}
	warnx("%s now fails with %s", call->name, errno_text(call->error));
	return EXIT_GUEST_FAILED;
}

static int judge_time(const struct diff *d, const struct row *row, s64 growth)
{
	const struct boot *boot = d->boots[1];
	double limit = d->options->fail_over;
	double over = (double)growth - limit / 100 * (double)row->ns[0];
	double tick = (double)ticks_to_ns(boot, 1);

	/* Each of the two times may be out by a tick. */
	if (lacks(boot, BIT(LACK_CLOCK_SLOW)) && over > -2 * tick &&
	    over < 2 * tick) {
		warnx("no verdict on %s: %s", row->name,
		      lack_text(boot, LACK_CLOCK_SLOW));
		return EXIT_UNUSABLE;
	}
	if (over <= 0)
		return 0;
	if (row->ns[0])
		warnx("%s is %.1f%% slower, over the limit of %g%%", row->name,
		      percent(growth, row->ns[0]), limit);
	else
		warnx("%s is new, and takes %s", row->name,
		      time_text(boot, row->ns[1]));
	return EXIT_GUEST_FAILED;
}

int judge_gate(const struct diff *d)
{
	int status = 0;

	fflush(stdout);
	if (d->options->fail_over < 0) {
		warn_if_unfinished(d, 0);
		warn_if_unfinished(d, 1);
		return 0;
	}
	if (!has_crashed(d->boots[1]) && !can_compare(d))
		return EXIT_UNUSABLE;
	for (int side = 0; side < 2; side++)
		if (warn_if_unfinished(d, side))
			status = EXIT_GUEST_FAILED;
	if (status)
		return status;

	EACH(call, d->new_failures)
		status = worse(status, judge_failure(call));
	status = worse(status,
		       judge_time(d, &d->total,
				  change(&d->total) - change(&d->own_work)));
	EACH(row, d->groups[INITCALLS])
		if (d->options->each && !row->is_own_work &&
		    change(row) > FLOOR_NS)
			status = worse(status, judge_time(d, row, change(row)));
	return status;
}
