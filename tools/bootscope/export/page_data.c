// SPDX-License-Identifier: MIT
/* What the page's chart is drawn from. page/decode.js reads it. */
#include <zlib.h>

#include <lib/bytes.h>
#include <tools/bootscope/export/export.h>
#include <tools/bootscope/model/results.h>

/* The low bits of each item's first number. */
enum item { ENTER, LEAVE, THREAD, MESSAGE };
enum { FAILED = 1, IN_IRQ = 2, UNFINISHED = 4, WAS_CUT_OFF = 8, OPEN = 16 };

#define CHUNK (3 << 14)

struct page {
	struct walk walk;
	FILE *out;
	z_stream packer;
	u8 plain[CHUNK], packed[CHUNK];
	size_t size; /* of what is in @plain */
	u64 last_ns;
	size_t thread; /* its index, from 1 */
	u32 cpu;
	const char *arguments; /* of the call that is about to be entered */
};

static void put_base64(FILE *out, const u8 *bytes, size_t size)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < size; at += 3) {
		size_t count = min(size - at, (size_t)3);
		u32 group = get_be(bytes + at, count) << 8 * (3 - count);

		for (size_t i = 0; i <= count; i++)
			putc_unlocked(digits[group >> (18 - 6 * i) & 63], out);
	}
}

/* Each chunk is a string of its own, so that the browser needs no huge one. */
static void pack(struct page *page, int flush)
{
	z_stream *packer = &page->packer;

	packer->next_in = page->plain;
	packer->avail_in = page->size;
	page->size = 0;
	while (deflate(packer, flush) == Z_OK && !packer->avail_out) {
		put_base64(page->out, page->packed, CHUNK);
		fputs("\",\n\"", page->out);
		packer->next_out = page->packed;
		packer->avail_out = CHUNK;
	}
	if (flush == Z_FINISH)
		put_base64(page->out, page->packed, CHUNK - packer->avail_out);
}

static void put_byte(struct page *page, u8 byte)
{
	page->plain[page->size++] = byte;
	if (page->size == CHUNK)
		pack(page, Z_NO_FLUSH);
}

static void put_number(struct page *page, u64 number)
{
	for (; number >= 0x80; number >>= 7)
		put_byte(page, number | 0x80);
	put_byte(page, number);
}

static void put_text(struct page *page, const char *text)
{
	do
		put_byte(page, *text);
	while (*text++);
}

/* An item begins with its number and its time, as a signed step from the last. */
static void put_item(struct page *page, enum item item, u64 number, u64 time)
{
	u64 ns = ticks_to_ns(page->walk.boot, time);

	put_number(page, number << 2 | item);
	put_number(page, ns >= page->last_ns ? 2 * (ns - page->last_ns) :
					       2 * (page->last_ns - ns) - 1);
	page->last_ns = ns;
}

/* @cpu counts from 1, and is 0 for a thread that need not be running. */
static void follow(struct page *page, const struct thread *thread, u32 cpu,
		   u64 time)
{
	if (thread->index + 1 == page->thread && (!cpu || cpu == page->cpu))
		return;
	put_item(page, THREAD, thread->index, time);
	put_number(page, cpu);
	page->thread = thread->index + 1;
	page->cpu = cpu;
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct page *page = container_of(walk, struct page, walk);

	follow(page, walk->thread, event->cpu + 1, event->time);
	if (event->type == BS_EVENT_ENTRY) {
		page->arguments = arguments_text(walk->boot, event);
	} else if (event->type > BS_EVENT_EXIT && !bs_is_quiet(event)) {
		put_item(page, MESSAGE, 0, event->time);
		put_text(page, event_text(walk->boot, event));
	}
}

static void on_enter(struct walk *walk, struct call *call, struct call *parent)
{
	struct page *page = container_of(walk, struct page, walk);

	follow(page, call->thread, 0, call->start);
	put_item(page, ENTER, call->function, call->start);
	put_text(page, page->arguments);
	page->arguments = "";
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct page *page = container_of(walk, struct page, walk);
	int error = call_error(walk->boot, call);

	follow(page, call->thread, 0, call->end);
	put_item(page, LEAVE,
		 !!error * FAILED | call->in_irq * IN_IRQ |
			 (call->ending != RETURNED) * UNFINISHED |
			 (call->ending == CUT_OFF) * WAS_CUT_OFF |
			 (call->ending == STILL_OPEN) * OPEN,
		 call->end);
	put_text(page, error ? error_text(walk->boot, call->function, error) :
		       call->ending == RETURNED ?
			       value_text(walk->boot, call->ip, call->value) :
			       "");
}

static void put_calls(const struct boot *boot, FILE *out)
{
	struct page *page = calloc(1, sizeof(*page));

	page->walk = (struct walk){ boot, on_enter, on_leave, on_event,
				    .wants_quiet = true };
	page->out = out;
	page->arguments = "";
	page->packer = (z_stream){ .next_out = page->packed,
				   .avail_out = CHUNK };
	deflateInit(&page->packer, 5);
	fputs("\"calls\": [\"", out);
	walk_calls(&page->walk);
	pack(page, Z_FINISH);
	fputs("\"]", out);
	deflateEnd(&page->packer);
	free(page);
}

static void put_absences(const struct boot *boot, const struct boot *program,
			 const struct thread *thread, FILE *out)
{
	const struct life *life =
		thread->idle ? NULL : life_of(&program->schedule, thread->pid);

	for (size_t i = 0; life && i < life->absences.count; i++) {
		const struct absence *absence = &life->absences.at[i];
		u64 end = min(absence->end, program->end_time);

		fprintf(out, "%s[%llu,%llu,%llu,", i ? "," : "",
			ticks_to_ns(boot, min(absence->start, end)),
			ticks_to_ns(boot, min(absence->woken, end)),
			ticks_to_ns(boot, end));
		put_json(out, awaited_text(absence));
		fputc(']', out);
	}
}

static void put_threads(const struct boot *boot, FILE *out)
{
	fputs(",\n\"threads\": [", out);
	for (size_t i = 0; i < nr_programs(boot); i++) {
		const struct boot *program = program_at(boot, i);

		EACH(thread, program->threads) {
			fputs(thread->index ? ",\n{\"name\": " : "{\"name\": ",
			      out);
			put_json(out, thread->name);
			fprintf(out,
				", \"pid\": %u, \"program\": %zu, \"idle\": %d, \"cpu\": %u, \"absences\": [",
				thread->pid, i, thread->idle, thread->cpu);
			put_absences(boot, program, thread, out);
			fputs("]}", out);
		}
	}
	fputc(']', out);
}

void export_page_data(const struct boot *boot, FILE *out)
{
	const char *separator = "";

	put_calls(boot, out);
	put_threads(boot, out);
	fputs(",\n\"functions\": [", out);
	EACH(label, boot->labels) {
		fputs(label == boot->labels.at ? "" : ",", out);
		put_json(out, *label);
	}
	fputs("],\n\"dumps\": [", out);
	EACH(stage, boot->stages) {
		if (!stage->is_dump)
			continue;
		fprintf(out, "%s[%llu,%llu]", separator,
			ticks_to_ns(boot, stage->start),
			ticks_to_ns(boot, stage->end));
		separator = ",";
	}
	fputc(']', out);
}
