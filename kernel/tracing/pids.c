// SPDX-License-Identifier: MIT
/* The threads whose calls and events are recorded. */
#include <kernel/sched.h>
#include <kernel/tracing/events.h>

#define MAX_PIDS 256

enum { FUNCTIONS = 0, EVENTS = 2, NOTRACE = 1, NR_LISTS = 4 };

/* These are read with no lock, so a pid keeps its slot. */
static struct list {
	u32 slots[MAX_PIDS]; /* a pid plus 1, or 0 */
	bool is_set; /* even once all its threads have ended */
} lists[NR_LISTS];
static struct spinlock lock;

static notrace u32 *slot_with(struct list *list, u32 value)
{
	for (u32 *slot = list->slots; slot < list->slots + MAX_PIDS; slot++)
		if (READ_ONCE(*slot) == value)
			return slot;
	return NULL;
}

static notrace bool passes(struct list *pair, u32 pid)
{
	return (!pair->is_set || slot_with(pair, pid + 1)) &&
	       !(pair[NOTRACE].is_set && slot_with(&pair[NOTRACE], pid + 1));
}

static notrace bool traces_this_thread(void)
{
	return passes(&lists[FUNCTIONS], current_task()->pid);
}

notrace bool records_events_of(u32 pid)
{
	return passes(&lists[EVENTS], pid);
}

notrace bool events_go_by_pid(void)
{
	return lists[EVENTS].is_set || lists[EVENTS + NOTRACE].is_set;
}

static notrace bool add_pid(struct list *list, u32 pid)
{
	u32 *slot = slot_with(list, pid + 1) ?: slot_with(list, 0);

	if (slot)
		WRITE_ONCE(*slot, pid + 1);
	list->is_set = true;
	return slot;
}

static notrace bool follows_forks(unsigned int list)
{
	return lists[list].is_set &&
	       bs_option(list < EVENTS ? BS_OPT_FUNCTION_FORK :
					 BS_OPT_EVENT_FORK);
}

notrace void forget_thread(u32 pid)
{
	for (unsigned int i = 0; i < NR_LISTS; i++) {
		u32 *slot = follows_forks(i) ? slot_with(&lists[i], pid + 1) :
					       NULL;

		if (slot)
			WRITE_ONCE(*slot, 0);
	}
}

notrace void follow_thread(u32 pid)
{
	for (unsigned int i = 0; i < NR_LISTS; i++) {
		unsigned long flags;
		bool has_room;

		if (!follows_forks(i) ||
		    !slot_with(&lists[i], current_task()->pid + 1))
			continue;
		flags = lock_irqsave(&lock);
		has_room = add_pid(&lists[i], pid);
		unlock_irqrestore(&lock, flags);
		if (!has_room)
			pr_warn("warning: thread %u is not followed, as a list has at most %d pids\n",
				pid, MAX_PIDS);
	}
}

static void show_pids(const struct file *file, struct bs_out *out)
{
	const struct list *list = &lists[file->arg];

	if (!list->is_set && file->arg < EVENTS)
		bs_printf(out, "no pid\n");
	for (u32 last = 0, next;; last = next) {
		next = ~0U;
		for (size_t i = 0; i < MAX_PIDS; i++)
			if (list->slots[i] > last)
				next = min(next, list->slots[i]);
		if (next == ~0U)
			return;
		bs_printf(out, "%u\n", next - 1);
	}
}

static int write_pids(const struct file *file, const char *text, bool append,
		      struct bs_error *error)
{
	struct list list = { .is_set = false };
	unsigned long flags;
	struct bs_span word;
	u64 pid;

	if (append)
		list = lists[file->arg];
	bs_for_each_word(word, text) {
		if (!bs_parse_number(word, &pid) || pid > INT32_MAX)
			return bs_fail(error, "\"%.*s\" is not a pid",
				       BS_SPAN(word));
		if (!add_pid(&list, pid))
			return bs_fail(error, "a list has at most %d pids",
				       MAX_PIDS);
	}
	flags = lock_irqsave(&lock);
	lists[file->arg] = list;
	unlock_irqrestore(&lock, flags);
	bs_choose_threads(lists[FUNCTIONS].is_set ||
					  lists[FUNCTIONS + NOTRACE].is_set ?
				  traces_this_thread :
				  NULL);
	follow_gates();
	return 0;
}

#define PID_FILE(name, list)                                               \
	DEFINE_FILE(name, TRACING, .show = show_pids, .write = write_pids, \
		    .arg = (list))

PID_FILE(set_ftrace_pid, FUNCTIONS);
PID_FILE(set_ftrace_notrace_pid, FUNCTIONS + NOTRACE);
PID_FILE(set_event_pid, EVENTS);
PID_FILE(set_event_notrace_pid, EVENTS + NOTRACE);
