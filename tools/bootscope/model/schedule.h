/* SPDX-License-Identifier: MIT */
/* When each of a program's threads was off its CPU, and why. */
#ifndef TOOLS_BOOTSCOPE_MODEL_SCHEDULE_H
#define TOOLS_BOOTSCOPE_MODEL_SCHEDULE_H

#include <tools/lib/array.h>
#include <trace/format/decode.h>

struct boot;
struct walk;

enum wakening { NOT_WOKEN, BY_THREAD, BY_INTERRUPT, BY_TIMEOUT };

/* It slept from @start to @woken, and was ready from then to @end. Those are ~0 until they come. */
struct absence {
	u64 start, woken, end;
	u64 asleep_before, ready_before; /* the ticks of all earlier ones */
	const char *kind,
		*name; /* of what it waited for; NULL if it did not wait */
	u32 owner, waker; /* pids */
	enum wakening wakening;
	bool has_owner, is_birth, needs_no_switch;
	bool may_be_ready; /* firmware that does not tell of waits says so of every thread */
	u32 depth; /* of its open calls, when it said that it would wait */
	u32 first_ip, nr_ips; /* its open calls, the innermost first */
};

struct life {
	u32 pid;
	char name[BS_NAME_SIZE];
	bool has_ended;
	struct absence next; /* what its wait has said so far */
	ARRAY(struct absence) absences;
};

struct schedule {
	ARRAY(struct life *) lives;
	ARRAY(u32) ips;
	void *by_pid, *texts;
	bool tells_of_waits, tells_of_wakings;
	/* The threads that ran last, and that last began or ended a stage; or NULL. */
	const struct life *last, *last_in_stage;
};

/* One of the scheduler's events. Only the members that it has are set. */
struct sched_event {
	enum {
		SCHED_SWITCH,
		SCHED_WAKEUP,
		SCHED_READY,
		SCHED_WAIT,
		SCHED_WAITED
	} type;
	const char *texts[3];
	u64 numbers[3];
};

/* False for any other event. Its texts last as long as @event. */
bool read_sched_event(const struct bs_event *event, struct sched_event *into);

/* For the survey. */
void note_sched_event(struct schedule *schedule, const struct walk *walk,
		      const struct bs_event *event);
void end_schedule(struct schedule *schedule, u64 time);
void free_schedule(struct schedule *schedule);

/* Or NULL. */
const struct life *life_of(const struct schedule *schedule, u32 pid);
/* The last that began before @time, or NULL. */
const struct absence *absence_before(const struct life *life, u64 time);

struct off_time {
	u64 asleep, ready; /* in ticks */
};

struct off_time off_between(const struct life *life, u64 start, u64 end);
/* The function that waited: its innermost open call that is not the scheduler's own. */
size_t waiter_of(const struct boot *boot, const struct boot *program,
		 const struct absence *absence);
/* Such as "the mutex bus_lock". It lasts until the next call. */
const char *awaited_text(const struct absence *absence);

#endif
