// SPDX-License-Identifier: MIT
/* Chrome's trace events. Levels, initcalls and each thread get their own tracks. */
#include <tools/bootscope/export/export.h>

enum { BOOT_PROCESS = 1, CALLS_PROCESS };
enum { LEVELS_TRACK = 1, INITCALLS_TRACK };

struct span {
	u64 start, end, value;
	u32 ip, track;
	u8 cpu, ending;
	bool entered;
};

/* Of two equal spans a viewer puts the first on top, so they go out as they began. */
struct json {
	struct walk walk;
	FILE *out;
	struct spool *spans;
};

static void begin_event(struct json *j, const char *phase, int process,
			u64 track, const char *name)
{
	fprintf(j->out,
		",\n{\"ph\":\"%s\",\"cat\":\"boot\",\"pid\":%d,\"tid\":%llu,\"name\":",
		phase, process, track);
	put_json(j->out, name);
}

static void put_time(struct json *j, const char *key, u64 ns)
{
	fprintf(j->out, ",\"%s\":%llu.%03llu", key, ns / 1000, ns % 1000);
}

static void begin_span(struct json *j, int process, u64 track, const char *name,
		       u64 start, u64 end)
{
	const struct boot *boot = j->walk.boot;
	u64 from = ticks_to_ns(boot, start), to = ticks_to_ns(boot, end);

	begin_event(j, "X", process, track, name);
	put_time(j, "ts", from);
	put_time(j, "dur", max(to, from) - from);
	fputs(",\"args\":{", j->out);
}

static void put_name(struct json *j, const char *what, int process, u64 track,
		     const char *name)
{
	begin_event(j, "M", process, track, what);
	fputs(",\"args\":{\"name\":", j->out);
	put_json(j->out, name);
	fputs("}}", j->out);
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
{
	struct json *j = container_of(walk, struct json, walk);
	struct span span = { call->start,  call->end,	     call->value,
			     call->ip,	   call->thread->id, call->cpu,
			     call->ending, call->entered };

	PUT_ROW(j->spans, call->ordinal, &span);
}

static void put_call(struct json *j, const struct span *span)
{
	const struct boot *boot = j->walk.boot;
	const char *value = span->ending == RETURNED ?
				    value_text(boot, span->ip, span->value) :
				    "";

	begin_span(j, CALLS_PROCESS, span->track, label_at(boot, span->ip),
		   span->start, span->end);
	fprintf(j->out, "\"cpu\":%u%s%s%s%s", span->cpu,
		span->ending == RETURNED ? "" : ",\"unfinished\":true",
		span->ending == CUT_OFF ? ",\"cut_off\":true" : "",
		span->entered ? "" : ",\"no_entry\":true",
		*value ? ",\"retval\":" : "");
	if (*value)
		put_json(j->out, value);
	fputs("}}", j->out);
}

static void put_mark(struct json *j, const char *text, u64 time)
{
	begin_event(j, "i", BOOT_PROCESS, LEVELS_TRACK, text);
	put_time(j, "ts", ticks_to_ns(j->walk.boot, time));
	fputs(",\"s\":\"g\"}", j->out);
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct json *j = container_of(walk, struct json, walk);
	const struct boot *boot = walk->boot;

	if (event->type == BS_EVENT_ENTRY || event->type == BS_EVENT_EXIT)
		return;
	begin_event(j, "i", CALLS_PROCESS, walk->thread->id,
		    event->type == BS_EVENT_CALL ? label_at(boot, event->ip) :
						   event_text(boot, event));
	put_time(j, "ts", ticks_to_ns(boot, event->time));
	fputs(",\"s\":\"t\"}", j->out);
}

void export_json(const struct boot *boot, FILE *file)
{
	struct json json = { { boot, .leave = on_leave, .event = on_event },
			     file,
			     new_spool() },
		    *j = &json;
	struct span span;

	fprintf(j->out,
		"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
		"{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"boot\"}}",
		BOOT_PROCESS);
	put_name(j, "process_name", CALLS_PROCESS, 0, "calls");
	put_name(j, "thread_name", BOOT_PROCESS, LEVELS_TRACK, "levels");
	put_name(j, "thread_name", BOOT_PROCESS, INITCALLS_TRACK, "initcalls");
	begin_span(j, BOOT_PROCESS, LEVELS_TRACK, earlier_name(boot), 0,
		   boot->entry_time);
	fputs("}}", j->out);
	EACH(stage, boot->stages) {
		begin_span(j, BOOT_PROCESS, LEVELS_TRACK, stage->name,
			   stage->start, stage->end);
		fputs("}}", j->out);
	}
	EACH(step, boot->steps) {
		if (!step->known)
			continue;
		begin_span(j, BOOT_PROCESS, INITCALLS_TRACK,
			   label_at(boot, step->ip), step->start, step->end);
		fprintf(j->out,
			step->finished ? "\"result\":%d}}" :
					 "\"unfinished\":true}}",
			step->result);
	}
	if (boot->layout.failure)
		put_mark(j, boot->failure.cause, boot->failure.time);
	EACH_LACK(kind, boot, LACKS_TO_TELL)
		put_mark(j, lack_text(boot, kind), boot->entry_time);
	EACH_THREAD(thread, boot)
		put_name(j, "thread_name", CALLS_PROCESS, thread->id,
			 thread->name);
	walk_calls(&j->walk);
	for (u64 i = 0; GET_ROW(j->spans, i, &span); i++)
		put_call(j, &span);
	free_spool(j->spans);
	fprintf(file, "\n],\"otherData\":{\"lost_records\":%llu,\"lacks\":",
		lost_records(boot));
	put_lacks(file, boot, LACKS_ANY);
	fputs("}}\n", file);
}
