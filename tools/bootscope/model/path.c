// SPDX-License-Identifier: MIT
#include <tools/bootscope/model/path.h>

struct filling {
	struct walk walk;
	struct path *path;
	ARRAY(u64) last_times; /* of each thread */
	/* For each function: its share's place in the leg that had it last. */
	struct place {
		const struct leg *leg;
		size_t index;
	} * places;
};

static u64 program_end(const struct boot *program)
{
	return program->stages.count && !program->layout.failure ?
		       program->stages.at[program->stages.count - 1].end :
		       program->end_time;
}

/* In other firmware, the thread that ends the boot need not be the one that began it. */
static struct leg last_leg(const struct boot *program)
{
	const struct life *life = program->schedule.last_in_stage ?:
					  program->schedule.last;
	u64 end = program_end(program);

	if (life && !is_our_kernel(program) &&
	    program->schedule.tells_of_wakings)
		return (struct leg){ program, life->pid, life->name,
				     .end = end };
	EACH(thread, program->threads)
		if (thread->boots)
			return (struct leg){ program, thread->pid, thread->name,
					     .end = end };
	return (struct leg){ program, 1, "init", .end = end };
}

/* The last of @life's waits that another thread ended before @time, or NULL. */
static const struct absence *last_handover(const struct schedule *schedule,
					   const struct life *life, u64 time)
{
	for (const struct absence *at = absence_before(life, time + 1); at;
	     at = at == life->absences.at ? NULL : at - 1)
		if (at->wakening == BY_THREAD && at->woken <= time &&
		    at->end <= time && life_of(schedule, at->waker))
			return at;
	return NULL;
}

/* From the end back: a thread that was woken by another could not have gone on sooner than that. */
static void add_legs(struct path *path, const struct boot *program)
{
	const struct schedule *schedule = &program->schedule;
	struct leg leg = last_leg(program);
	size_t turns = 1;

	/* With a slow clock, threads can wake each other within one tick. */
	EACH(life, schedule->lives)
		turns += (*life)->absences.count;
	while (turns--) {
		const struct life *life = life_of(schedule, leg.pid);
		const struct absence *handover =
			turns ? last_handover(schedule, life, leg.end) : NULL;

		leg.start = min(handover ? handover->woken :
					   program->entry_time,
				leg.end);
		leg.off = off_between(life, leg.start, leg.end);
		*APPEND(path->legs) = leg;
		if (!handover)
			break;
		leg = (struct leg){ program, handover->waker,
				    life_of(schedule, handover->waker)->name,
				    .end = leg.start, .wakes = handover };
	}
}

static void add_work(struct filling *f, struct leg *leg, size_t function,
		     u64 ticks)
{
	struct place *place = &f->places[function];

	if (place->leg != leg) {
		*place = (struct place){ leg, leg->shares.count };
		APPEND(leg->shares)->function = function;
	}
	leg->shares.at[place->index].ticks += ticks;
}

/* The first leg that ends after @time. */
static struct leg *leg_after(const struct path *path, u64 time)
{
	size_t low = 0, high = path->legs.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (path->legs.at[middle].end <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return path->legs.at + low;
}

/* Charges the thread's time since its last event, up to @time, to @function. */
static void fill(struct filling *f, u64 time, size_t function)
{
	const struct thread *thread = f->walk.thread;
	u64 since;

	RESIZE(f->last_times,
	       max(f->last_times.count, (size_t)thread->index + 1));
	since = f->last_times.at[thread->index];
	f->last_times.at[thread->index] = time;
	if (thread->idle || function == f->walk.boot->symbols.count)
		return;
	for (struct leg *leg = leg_after(f->path, since);
	     leg < f->path->legs.at + f->path->legs.count && leg->start < time;
	     leg++) {
		u64 start = max(since, leg->start), end = min(time, leg->end);
		struct off_time off;

		if (leg->pid != thread->pid ||
		    leg->program != f->walk.program || end <= start)
			continue;
		off = off_between(life_of(&leg->program->schedule, leg->pid),
				  start, end);
		add_work(f, leg, function,
			 end - start - off.asleep - off.ready);
	}
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct filling *f = container_of(walk, struct filling, walk);

	fill(f, event->time,
	     walk->innermost ? walk->innermost->function :
			       walk->boot->symbols.count);
	if (exit)
		fill(f, exit->time, function_at(walk->boot, event->ip));
}

static void add_waits(const struct boot *boot, struct leg *leg)
{
	const struct life *life = life_of(&leg->program->schedule, leg->pid);
	size_t first = leg->shares.count;

	for (const struct absence *at = absence_before(life, leg->end);
	     at && at->woken > leg->start;
	     at = at == life->absences.at ? NULL : at - 1) {
		struct share new = { waiter_of(boot, leg->program, at), 0, at },
			     *share = NULL;

		if (!at->kind)
			continue;
		for (struct share *known = leg->shares.at + first;
		     known < leg->shares.at + leg->shares.count; known++)
			if (known->function == new.function &&
			    known->absence->name == at->name)
				share = known;
		if (!share)
			*(share = APPEND(leg->shares)) = new;
		share->ticks += min(at->woken, leg->end) -
				max(at->start, leg->start);
	}
}

static int largest_first(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	return ORDER(b->ticks, a->ticks) ?: ORDER(a->function, b->function);
}

void find_path(const struct boot *boot, struct path *path)
{
	struct filling filling = { { boot, .event = on_event }, path };

	*path = (struct path){ 0 };
	for (size_t i = nr_programs(boot); i--;)
		add_legs(path, program_at(boot, i));
	for (size_t i = 0, j = path->legs.count - 1; i < j; i++, j--) {
		struct leg later = path->legs.at[i];

		path->legs.at[i] = path->legs.at[j];
		path->legs.at[j] = later;
	}
	filling.places = calloc(boot->labels.count, sizeof(*filling.places));
	walk_calls(&filling.walk);
	EACH(leg, path->legs) {
		add_waits(boot, leg);
		SORT(leg->shares, largest_first);
	}
	free(filling.places);
	free(filling.last_times.at);
}

void free_path(struct path *path)
{
	EACH(leg, path->legs)
		free(leg->shares.at);
	free(path->legs.at);
}
