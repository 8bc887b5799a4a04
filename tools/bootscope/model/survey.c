// SPDX-License-Identifier: MIT
/* What only a reading of all the records can tell. */
#include <tools/bootscope/model/build.h>
#include <tools/bootscope/model/calls.h>

/* Where ids begin: an earlier program's, at a multiple of the first. */
#define PROGRAM_IDS 10000000U
#define IDLE_IDS 1000000U
#define SPARE_IDS 1000000000U

struct survey {
	struct walk walk;
	struct boot *program;
	u64 lost;
	bool lacks_start;
};

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct boot *program = container_of(walk, struct survey, walk)->program;
	struct thread *thread;

	if (walk->thread->index == program->threads.count)
		*APPEND(program->threads) = *walk->thread;
	thread = &program->threads.at[walk->thread->index];
	if (!*thread->name)
		memcpy(thread->name, event->context.name, sizeof(thread->name));
}

static void on_loss(struct walk *walk, unsigned int cpu, u64 count)
{
	struct survey *s = container_of(walk, struct survey, walk);

	s->lacks_start |= !cpu && !s->program->threads.count;
	s->lost += count;
}

/* Our kernel's is thread 1. Any other program's is the first that ran. */
static void find_boot_thread(struct boot *program, bool lacks_start)
{
	struct thread *first = NULL, *one = NULL, *found;

	EACH(thread, program->threads) {
		first = first ?: thread->idle ? NULL : thread;
		one = thread->pid == 1 ? thread : one;
	}
	found = !*program->name || (lacks_start && one) ? one : first;
	if (found)
		found->boots = true;
}

void survey(struct boot *program)
{
	struct survey s = { { program, .event = on_event, .lost = on_loss },
			    program };

	walk_calls(&s.walk);
	find_boot_thread(program, s.lacks_start);
	program->missing = s.lost - min(s.lost, program->totals.overwritten);
}

void number_threads(struct boot *boot)
{
	u32 index = 0, spare = SPARE_IDS;
	void *taken = NULL;

	for (size_t i = 0; i < nr_programs(boot); i++) {
		const struct boot *program = program_at(boot, i);
		u64 shift = program == last_program(boot) ?
				    0 :
				    (i + 1) * PROGRAM_IDS;

		EACH(thread, program->threads) {
			u64 id = shift + (thread->idle ?
						  IDLE_IDS + thread->cpu :
						  thread->pid);

			while (!id || id > INT32_MAX || !is_new(&taken, id))
				id = spare++;
			thread->id = id;
			thread->index = index++;
		}
	}
	free_set(taken);
}
