// SPDX-License-Identifier: MIT
/* What is particular to a dump that was written while its program ran. */
#include <tools/bootscope/model/build.h>

static void move_time(const struct boot *program, u64 *time)
{
	*time = without_pauses(&program->packed.pages.pauses, *time);
}

/* The description that went first cannot say where the records end. */
static void find_end(struct boot *program)
{
	static struct bs_decoder decoder;
	const struct bs_page *page;
	struct bs_event event;
	u64 kept = 0;

	for (size_t id = 0; id < program->layout.nr_cpus; id++) {
		struct page_reader *pages = open_pages(&program->packed.pages,
						       id);
		struct boot_cpu *cpu = &program->cpus[id];

		while ((page = next_page(pages))) {
			u64 ordinal = page->records_before;

			bs_decode_start(&decoder, page->data, page->words);
			for (; bs_decode_next(&decoder, &event) > 0;
			     ordinal += event.counts)
				program->end_time = max(program->end_time,
							event.time);
			cpu->end = max(cpu->end, ordinal);
		}
		close_pages(pages);
		kept += cpu->end - min(cpu->first, cpu->end);
	}
	program->totals.kept = kept;
}

void settle_stream(struct boot *program)
{
	const struct pauses *pauses = &program->packed.pages.pauses;

	if (!pauses->count)
		return;
	program->writing_ticks = pauses->at[pauses->count - 1].total;
	program->lacks[LACK_SHARED_PAUSES] = program->layout.nr_cpus > 1;
	/* Only the last header has the counts of what was lost. */
	program->lacks[LACK_DESCRIPTION] =
		program->packed.ended &&
		program->end_time < pauses->at[pauses->count - 1].end;
	move_time(program, &program->end_time);
	move_time(program, &program->stop_time);
	move_time(program, &program->failure.time);
	EACH(stage, program->stages) {
		move_time(program, &stage->start);
		move_time(program, &stage->end);
	}
	EACH(step, program->steps) {
		move_time(program, &step->start);
		move_time(program, &step->end);
	}
	EACH(injection, program->injections) {
		move_time(program, &injection->first);
		move_time(program, &injection->last);
	}
	program->lacks[LACK_CUT_SHORT] = !program->packed.ended;
	if (program->lacks[LACK_CUT_SHORT] || program->packed.gaps.count)
		find_end(program);
}
