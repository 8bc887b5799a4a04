// SPDX-License-Identifier: MIT
/* page.html, with the boot as JSON at its end. */
#include <tools/bootscope/model/boot.h>

enum { FAILED = 1, IN_IRQ = 2, UNFINISHED = 4 };

__asm__(".section .rodata\n"
	"page_html: .incbin \"tools/bootscope/export/page.html\"\n"
	".byte 0\n"
	".previous");
extern const char page_html[];

static FILE *out;
static ARRAY(struct thread) threads;
static u64 last_start;

/* A dump takes far longer than the boot, so the page's axis leaves it out. */
static u64 page_ns(u64 time)
{
	return ticks_to_ns(time) - dumps_ns(time);
}

static u64 end_ns(u64 end)
{
	return page_ns(end ?: dump->end_time);
}

/* Eight values a call, in one flat list, which browsers parse fastest. */
static void on_leave(struct call *call, struct call *parent)
{
	u64 start = page_ns(call->start);

	RESIZE(threads, max(threads.count, call->thread->index + 1UL));
	threads.at[call->thread->index] = *call->thread;
	fprintf(out, "%u,%u,%u,%zu,%lld,%llu,%d,", call->cpu,
		call->thread->index, call->depth, call->function,
		(s64)(start - last_start), page_ns(call->end) - start,
		!!call_error(call) * FAILED | call->in_irq * IN_IRQ |
			!call->returned * UNFINISHED);
	put_json(out, call_value(call));
	fputc(',', out);
	last_start = start;
}

static void begin_row(bool first, const char *name)
{
	fputs(first ? "[" : ",[", out);
	put_json(out, name);
}

void export_html(FILE *file)
{
	const char *tail = strstr(page_html, "@DATA@");

	out = file;
	threads.count = last_start = 0;
	fwrite(page_html, tail - page_html, 1, out);
	fputs("{\"calls\":[", out);
	walk(&(struct walker){ .leave = on_leave });
	fputs("0],\n\"functions\":[", out);
	EACH(label, dump->labels) {
		fputs(label == dump->labels.at ? "" : ",", out);
		put_json(out, *label);
	}
	fputs("],\n\"threads\":[", out);
	EACH(thread, threads) {
		begin_row(thread == threads.at, thread->name);
		fprintf(out, ",%u]", thread->pid % PROGRAM_PIDS);
	}
	fputs("],\n\"levels\":[", out);
	EACH(stage, dump->stages) {
		if (stage->is_dump)
			continue;
		begin_row(stage == dump->stages.at, stage->name);
		fprintf(out, ",%llu,%llu,%llu]", page_ns(stage->start),
			end_ns(stage->end), stage->steps);
	}
	fputs("],\n\"initcalls\":[", out);
	EACH(step, dump->steps) {
		begin_row(step == dump->steps.at,
			  function_label(function_at(step->ip)));
		fprintf(out, ",%llu,%llu,\"%s\"]", page_ns(step->start),
			step->known ? end_ns(step->end) : 0,
			!step->end   ? "did not return" :
			step->result ? errno_text(step->result) :
				       "");
	}
	fputs("],\n\"stack\":[", out);
	for (u32 i = 0; i < dump->stack.count; i++) {
		begin_row(!i, function_label(
				      function_at(dump->stack.rows[i].ip -
						  !dump->stack.rows[i].exact)));
		fprintf(out, ",%u]", (u32)dump->stack.rows[i].size);
	}
	fputs("],\n\"earlier\":", out);
	put_json(out, earlier_name());
	fputs(",\"traced\":", out);
	put_json(out, dump->parts.count ? "traced, without dumps" :
		      *dump->name	? dump->name :
					  "kernel");
	fputs(",\"stopped\":", out);
	put_json(out, dump->failure.cause);
	fprintf(out,
		",\"entry\":%llu,\"kernel\":%llu,\"cpus\":%u,\"lost\":%llu}",
		ticks_to_ns(dump->entry_time), kernel_ns(),
		dump->layout.nr_cpus,
		dump->totals.overwritten + dump->totals.dropped +
			dump->missing);
	fputs(tail + strlen("@DATA@"), out);
}
