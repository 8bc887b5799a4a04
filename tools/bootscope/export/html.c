// SPDX-License-Identifier: MIT
/* page.html, with the boot as JSON at its end. */
#include <tools/bootscope/export/export.h>

enum { FAILED = 1, IN_IRQ = 2, UNFINISHED = 4, WAS_CUT_OFF = 8 };

__asm__(".section .rodata\n"
	"page_html: .incbin \"tools/bootscope/export/page.html\"\n"
	".byte 0\n"
	".previous");
extern const char page_html[];

struct page {
	struct walk walk;
	FILE *out;
	u64 last_start;
};

/* A dump takes far longer than the boot, so the page's axis leaves it out. */
static u64 page_ns(const struct boot *boot, u64 time)
{
	return ticks_to_ns(boot, time) - dumps_ns(boot, time);
}

/* Eight values a call, in one flat list, which browsers parse fastest. */
static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct page *page = container_of(walk, struct page, walk);
	const struct boot *boot = walk->boot;
	u64 start = page_ns(boot, call->start);
	FILE *out = page->out;

	fprintf(out, "%u,%u,%u,%zu,%lld,%llu,%d,", call->cpu,
		call->thread->index, call->depth, call->function,
		(s64)(start - page->last_start),
		page_ns(boot, call->end) - start,
		!!call_error(boot, call) * FAILED | call->in_irq * IN_IRQ |
			(call->ending != RETURNED) * UNFINISHED |
			(call->ending == CUT_OFF) * WAS_CUT_OFF);
	put_json(out, call->ending == RETURNED ?
			      value_text(boot, call->ip, call->value) :
			      "");
	fputc(',', out);
	page->last_start = start;
}

static void begin_row(FILE *out, bool first, const char *name)
{
	fputs(first ? "[" : ",[", out);
	put_json(out, name);
}

void export_html(const struct boot *boot, FILE *out)
{
	struct page page = { { boot, .leave = on_leave }, out };
	const char *tail = strstr(page_html, "@DATA@");

	fwrite(page_html, tail - page_html, 1, out);
	fputs("{\"calls\":[", out);
	walk_calls(&page.walk);
	fputs("0],\n\"functions\":[", out);
	EACH(label, boot->labels) {
		fputs(label == boot->labels.at ? "" : ",", out);
		put_json(out, *label);
	}
	fputs("],\n\"threads\":[", out);
	EACH_THREAD(thread, boot) {
		begin_row(out, !thread->index, thread->name);
		fprintf(out, ",%u]", thread->pid);
	}
	fputs("],\n\"idle\":[-1", out);
	EACH_THREAD(thread, boot)
		if (thread->idle)
			fprintf(out, ",%u", thread->index);
	fputs("],\n\"levels\":[", out);
	EACH(stage, boot->stages) {
		if (stage->is_dump)
			continue;
		begin_row(out, stage == boot->stages.at, stage->name);
		fprintf(out, ",%llu,%llu,%llu]", page_ns(boot, stage->start),
			page_ns(boot, stage->end), stage->steps);
	}
	fputs("],\n\"initcalls\":[", out);
	EACH(step, boot->steps) {
		begin_row(out, step == boot->steps.at,
			  label_at(boot, step->ip));
		fprintf(out, ",%llu,%llu,\"%s\"]", page_ns(boot, step->start),
			step->known ? page_ns(boot, step->end) : 0,
			!step->known	? "" :
			!step->finished ? "did not return" :
			step->result	? errno_text(step->result) :
					  "");
	}
	fputs("],\n\"stack\":[", out);
	for (u32 i = 0; i < boot->stack.count; i++) {
		begin_row(out, !i, row_label(boot, &boot->stack.rows[i]));
		fprintf(out, ",%u]", (u32)boot->stack.rows[i].size);
	}
	fputs("],\n\"earlier\":", out);
	put_json(out, earlier_name(boot));
	fputs(",\"traced\":", out);
	put_json(out, boot->parts.count ? "traced, without dumps" :
		      *boot->name	? boot->name :
					  "kernel");
	fputs(",\"lacks\":", out);
	put_lacks(out, boot, LACKS_ANY);
	fputs(",\"stopped\":", out);
	put_json(out, boot->failure.cause);
	fprintf(out,
		",\"entry\":%llu,\"kernel\":%llu,\"cpus\":%u,\"lost\":%llu}",
		ticks_to_ns(boot, boot->entry_time), boot_ns(boot),
		boot->layout.nr_cpus, lost_records(boot));
	fputs(tail + strlen("@DATA@"), out);
}
