// SPDX-License-Identifier: MIT
/* What each thread was waiting for when the boot stopped. */
#include <tools/bootscope/commands/stop.h>

/* The wait that it never came back from, or NULL. The watchdog wakes the thread that it reports. */
static const struct absence *last_wait(const struct boot *program,
				       const struct life *life)
{
	const struct absence *last = absence_before(life, ~0ULL);
	bool is_reported = life->pid == program->failure.pid &&
			   strstr(program->failure.cause, " is stuck");

	if (!last || life->has_ended)
		return NULL;
	return last->end >= program->end_time ||
			       (is_reported && last->wakening == BY_TIMEOUT &&
				program->end_time - last->end <
					program->layout.hz / 10) ?
		       last :
		       NULL;
}

static const struct life *holder_for(const struct boot *program,
				     const struct life *life)
{
	const struct absence *wait = last_wait(program, life);

	return wait && wait->kind && wait->has_owner &&
			       (wait->wakening == NOT_WOKEN ||
				wait->wakening == BY_TIMEOUT) ?
		       life_of(&program->schedule, wait->owner) :
		       NULL;
}

/* Each cycle begins at its lowest pid. */
static bool begins_cycle(const struct boot *program, const struct life *first)
{
	const struct life *life = holder_for(program, first);

	for (size_t left = program->schedule.lives.count;
	     left && life && life->pid > first->pid; left--)
		life = holder_for(program, life);
	return life == first;
}

bool has_deadlock(const struct boot *boot)
{
	const struct boot *program = last_program(boot);

	EACH(life, program->schedule.lives)
		if (begins_cycle(program, *life))
			return true;
	return false;
}

/* It lasts until the next call. */
static const char *wait_text(const struct boot *program,
			     const struct life *life)
{
	static char text[400];
	const struct life *holder = holder_for(program, life);
	int length = sprintf(text, "%s-%u waits for %s", life->name, life->pid,
			     awaited_text(last_wait(program, life)));

	if (holder)
		sprintf(text + length, ", which %s-%u %s", holder->name,
			holder->pid,
			holder->has_ended ? "held when it ended" : "holds");
	return text;
}

static const char *open_label(const struct boot *program,
			      const struct absence *wait, u32 index)
{
	return label_at(program,
			program->schedule.ips.at[wait->first_ip + index]);
}

void show_threads(const struct boot *boot)
{
	const struct boot *program = last_program(boot);

	EACH(first, program->schedule.lives) {
		const struct life *life = *first;

		if (!begins_cycle(program, life))
			continue;
		printf("\n%sDeadlock%s\n", style(RED), style(PLAIN));
		do
			printf("  %s\n", wait_text(program, life));
		while ((life = holder_for(program, life)) != *first);
	}
	EACH(life, program->schedule.lives) {
		const struct absence *wait = last_wait(program, *life);

		if (wait)
			printf("\nThread %s\n", wait_text(program, *life));
		for (u32 i = 0; wait && i < wait->nr_ips; i++)
			printf("  in %s()\n", open_label(program, wait, i));
	}
}

static void put_cycles(const struct boot *program)
{
	const char *separator = "";

	printf(", \"deadlocks\": [");
	EACH(first, program->schedule.lives) {
		const struct life *life = *first;

		if (!begins_cycle(program, life))
			continue;
		do {
			printf("%s%s", life == *first ? separator : ", ",
			       life == *first ? "[" : "");
			put_json(stdout, wait_text(program, life));
		} while ((life = holder_for(program, life)) != *first);
		printf("]");
		separator = ", ";
	}
	printf("]");
}

void put_threads(const struct boot *boot)
{
	const struct boot *program = last_program(boot);
	const char *separator = "";

	printf(",\n  \"threads\": [");
	EACH(life, program->schedule.lives) {
		const struct absence *wait = last_wait(program, *life);

		if (!wait)
			continue;
		printf("%s{\"pid\": %u", separator, (*life)->pid);
		put_member("name", (*life)->name);
		put_member("waits", wait_text(program, *life));
		printf(", \"calls\": [");
		for (u32 i = 0; i < wait->nr_ips; i++) {
			printf(i ? ", " : "");
			put_json(stdout, open_label(program, wait, i));
		}
		printf("]}");
		separator = ",\n   ";
	}
	printf("]");
	put_cycles(program);
}
