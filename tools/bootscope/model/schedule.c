// SPDX-License-Identifier: MIT
#include <search.h>

#include <tools/bootscope/model/calls.h>

#define NOT_YET (~0ULL)
#define WAITING_ITSELF \
	"switch_thread schedule wait_for __wait_for msleep mutex_lock wait_for_completion wait_for_completion_timeout kthread_stop flush_work flush_workqueue flush_delayed_work cancel_work_sync cancel_delayed_work_sync timer_delete_sync shell_sleep"

bool read_sched_event(const struct bs_event *event, struct sched_event *into)
{
	/* s is a string and n a number. */
	static const char *const layouts[][2] = {
		[SCHED_SWITCH] = { "sched_switch", "snnsn" },
		[SCHED_WAKEUP] = { "sched_wakeup", "snn" },
		[SCHED_READY] = { "sched_ready", "snn" },
		[SCHED_WAIT] = { "sched_wait", "ssn" },
		[SCHED_WAITED] = { "sched_waited", "sssn" },
	};
	const u32 *word = event->words, *end = word + event->nr_words;
	size_t type = 0, texts = 0, numbers = 0;

	if (event->type != BS_EVENT_MESSAGE || !event->named)
		return false;
	while (strcmp(layouts[type][0], event->origin + bs_is_quiet(event)) !=
	       0)
		if (++type == ARRAY_SIZE(layouts))
			return false;
	into->type = type;
	for (const char *field = layouts[type][1]; *field; field++) {
		size_t size = *field == 'n' ? 2 :
					      strnlen((const char *)word,
						      4 * (end - word)) /
							      4 +
						      1;

		if (size > (size_t)(end - word))
			return false;
		if (*field == 'n')
			into->numbers[numbers++] = bs_get64(word);
		else
			into->texts[texts++] = (const char *)word;
		word += size;
	}
	return true;
}

static int by_pid(const void *a, const void *b)
{
	return ORDER(((const struct life *)a)->pid,
		     ((const struct life *)b)->pid);
}

const struct life *life_of(const struct schedule *schedule, u32 pid)
{
	struct life **found = tfind(&(struct life){ pid }, &schedule->by_pid,
				    by_pid);

	return found ? *found : NULL;
}

static struct life *meet(struct schedule *schedule, u32 pid, const char *name)
{
	struct life *life = (struct life *)life_of(schedule, pid);

	if (!life) {
		life = *APPEND(schedule->lives) = calloc(1, sizeof(*life));
		life->pid = pid;
		tsearch(life, &schedule->by_pid, by_pid);
	}
	bs_copy_text(life->name, sizeof(life->name), name);
	bs_make_printable(life->name);
	return life;
}

static const char *keep_text(struct schedule *schedule, const char *text)
{
	char *copy = strdup(text), **found;

	bs_make_printable(copy);
	found = tsearch(copy, &schedule->texts, (__compar_fn_t)strcmp);
	if (*found != copy)
		free(copy);
	return *found;
}

static struct absence *last_of(const struct life *life)
{
	return life->absences.count ?
		       &life->absences.at[life->absences.count - 1] :
		       NULL;
}

static struct absence *open_absence(const struct life *life)
{
	return last_of(life) && last_of(life)->end == NOT_YET ? last_of(life) :
								NULL;
}

static struct absence *begin_absence(struct life *life, u64 time)
{
	struct absence new = life->next;
	const struct absence *last;

	/* Its end was lost, so nothing is known of it. */
	life->absences.count -= !!open_absence(life);
	last = last_of(life);
	new.start = max(time, last ? last->end : 0);
	new.woken = new.end = NOT_YET;

	life->next = (struct absence){ 0 };
	*APPEND(life->absences) = new;
	return last_of(life);
}

static void end_absence(struct absence *absence, u64 time)
{
	if (absence) {
		absence->end = max(time, absence->start);
		absence->woken = min(absence->woken, absence->end);
	}
}

static void keep_open_calls(struct schedule *schedule, const struct call *call,
			    struct absence *absence)
{
	absence->first_ip = schedule->ips.count;
	absence->nr_ips = call ? call->callers + 1 : 0;
	for (size_t i = 0; i < absence->nr_ips; i++)
		*APPEND(schedule->ips) = (call - i)->recorded_ip;
}

static void note_wait(struct schedule *schedule, const struct walk *walk,
		      struct life *life, u64 time,
		      const struct sched_event *wait)
{
	bool is_ours = is_our_kernel(walk->program);

	schedule->tells_of_waits = true;
	life->next = (struct absence){
		.start = time,
		.kind = keep_text(schedule, wait->texts[0]),
		.name = keep_text(schedule, wait->texts[1]),
		.owner = wait->numbers[0],
		/* Our kernel has no thread 0. */
		.has_owner = wait->numbers[0] != (is_ours ? 0 : ~0ULL),
		.needs_no_switch = !is_ours,
	};
	if (!is_ours)
		keep_open_calls(schedule, walk->innermost, &life->next);
	life->next.depth = life->next.nr_ips;
}

/* A scheduler with no idle thread spins in the one that waits. */
static struct absence *wait_in_place(struct life *life)
{
	return life->next.needs_no_switch && !life->has_ended ?
		       begin_absence(life, life->next.start) :
		       NULL;
}

static void leave_cpu(struct schedule *schedule, const struct walk *walk,
		      struct life *life, u64 time, char state)
{
	struct absence *absence;

	life->has_ended = state == 'X';
	if (life->has_ended)
		return;
	absence = begin_absence(life, time);
	absence->may_be_ready = state == 'R';
	schedule->tells_of_waits |= state != 'R' ||
				    is_our_kernel(walk->program);
	if (absence->may_be_ready || !absence->kind) {
		absence->kind = absence->name = "";
		absence->has_owner = false;
		absence->depth = 0;
	}

	keep_open_calls(schedule, walk->innermost, absence);
}

/* A lock that is handed to one waiter is that thread's, for the others. */
static void hand_over(const struct schedule *schedule,
		      const struct absence *ended, u32 heir)
{
	EACH(life, schedule->lives) {
		struct absence *wait = open_absence(*life);

		if (wait && wait != ended && wait->has_owner &&
		    wait->owner == ended->owner && wait->kind == ended->kind &&
		    wait->name == ended->name)
			wait->owner = heir;
	}
}

static void wake(struct schedule *schedule, const struct walk *walk,
		 const struct bs_event *event, const struct sched_event *woken)
{
	u32 pid = woken->numbers[0];
	const struct life *known = life_of(schedule, pid);
	bool by_thread = woken->type == SCHED_WAKEUP &&
			 !bs_in_irq(&event->context) &&
			 (!walk->thread->idle || is_our_kernel(walk->program));
	bool is_birth = by_thread && (!known || known->has_ended) &&
			pid != walk->thread->pid;
	struct life *life = meet(schedule, pid, woken->texts[0]);
	struct absence *in_place = wait_in_place(life);
	struct absence *absence = is_birth ? begin_absence(life, event->time) :
					     open_absence(life);

	schedule->tells_of_wakings = true;
	life->has_ended &= !is_birth;
	if (!absence || absence->woken != NOT_YET)
		return;
	absence->is_birth = is_birth;
	absence->woken = max(event->time, absence->start);
	absence->wakening = by_thread && pid != walk->thread->pid ?
				    BY_THREAD :
				    BY_INTERRUPT;
	absence->waker = walk->thread->pid;
	if (by_thread && absence->has_owner)
		hand_over(schedule, absence, pid);
	end_absence(in_place, event->time);
}

void note_sched_event(struct schedule *schedule, const struct walk *walk,
		      const struct bs_event *event)
{
	struct sched_event e = { 0 };
	struct life *own;

	if (!strcmp(event->origin, BS_STAGE_ORIGIN) && !walk->thread->idle)
		schedule->last_in_stage = life_of(schedule, walk->thread->pid);
	if (!read_sched_event(event, &e))
		return;

	own = walk->thread->idle ?
		      NULL :
		      meet(schedule, walk->thread->pid, event->context.name);
	if (e.type == SCHED_WAKEUP || e.type == SCHED_READY)

		wake(schedule, walk, event, &e);
	if (e.type == SCHED_SWITCH && own)
		leave_cpu(schedule, walk, own, event->time, (char)e.numbers[1]);
	if (e.type == SCHED_SWITCH && strcmp(e.texts[1], "<idle>") != 0) {
		schedule->last = meet(schedule, e.numbers[2], e.texts[1]);
		end_absence(open_absence(schedule->last), event->time);
	}
	if (e.type == SCHED_WAIT && own)
		note_wait(schedule, walk, own, event->time, &e);
	if (e.type == SCHED_WAITED && own && last_of(own) &&
	    !strcmp(e.texts[2], "timeout"))
		last_of(own)->wakening = BY_TIMEOUT;
}

static void add_up(const struct schedule *schedule, struct life *life)
{
	struct off_time sum = { 0 };

	EACH(absence, life->absences) {
		if (absence->may_be_ready && schedule->tells_of_waits) {
			absence->woken = absence->start;
			absence->wakening = NOT_WOKEN;
			absence->kind = NULL;
		}
		absence->asleep_before = sum.asleep;
		absence->ready_before = sum.ready;
		sum.asleep += absence->woken - absence->start;
		sum.ready += absence->end - absence->woken;
	}
}

void end_schedule(struct schedule *schedule, u64 time)
{
	EACH(life, schedule->lives) {
		wait_in_place(*life);
		end_absence(open_absence(*life), time);
		add_up(schedule, *life);
	}
}

static void keep(void *unused)
{
}

void free_schedule(struct schedule *schedule)
{
	EACH(life, schedule->lives) {
		free((*life)->absences.at);
		free(*life);
	}
	tdestroy(schedule->by_pid, keep);
	tdestroy(schedule->texts, free);
	free(schedule->lives.at);
	free(schedule->ips.at);
}

const struct absence *absence_before(const struct life *life, u64 time)
{
	size_t low = 0, high = life ? life->absences.count : 0;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (life->absences.at[middle].start < time)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &life->absences.at[low - 1] : NULL;
}

static struct off_time off_until(const struct life *life, u64 time)
{
	const struct absence *last = absence_before(life, time);

	if (!last)
		return (struct off_time){ 0 };
	return (struct off_time){
		last->asleep_before + min(time, last->woken) - last->start,
		last->ready_before + min(max(time, last->woken), last->end) -
			last->woken
	};
}

struct off_time off_between(const struct life *life, u64 start, u64 end)
{
	struct off_time from = off_until(life, start),
			to = off_until(life, max(start, end));

	return (struct off_time){ to.asleep - from.asleep,
				  to.ready - from.ready };
}

size_t waiter_of(const struct boot *boot, const struct boot *program,
		 const struct absence *absence)
{
	size_t function = boot->symbols.count;

	for (u32 i = absence->nr_ips -
		     min(absence->nr_ips, absence->depth ?: ~0U);
	     i < absence->nr_ips; i++) {
		function = function_at(
			boot, program->schedule.ips.at[absence->first_ip + i] +
				      program->ip_shift);
		if (!is_our_kernel(program) ||
		    !is_named(boot, function, WAITING_ITSELF))
			break;
	}
	return function;
}

const char *awaited_text(const struct absence *absence)
{
	static char text[256];

	if (!absence->kind)
		return "a CPU";
	if (!*absence->kind)
		return "something that the trace does not name";
	if (!strcmp(absence->kind, "sleep"))
		return "a sleep to end";
	snprintf(text, sizeof(text), *absence->name ? "the %s %s" : "a %s",
		 absence->kind, absence->name);
	return text;
}
