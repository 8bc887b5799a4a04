// SPDX-License-Identifier: MIT
/* Chrome's trace events. Levels, initcalls and each thread get their own tracks. */
#include <tools/bootscope/model/boot.h>

enum { BOOT_PROCESS = 1, CALLS_PROCESS };
enum { LEVELS_TRACK = 1, INITCALLS_TRACK };
#define FIRST_IDLE_TRACK 1000000

static FILE *out;
static ARRAY(bool) named;

static void begin_event(const char *phase, int process, u64 track,
			const char *name)
{
	fprintf(out,
		",\n{\"ph\":\"%s\",\"cat\":\"boot\",\"pid\":%d,\"tid\":%llu,\"name\":",
		phase, process, track);
	put_json(out, name);
}

static void put_time(const char *key, u64 ns)
{
	fprintf(out, ",\"%s\":%llu.%03llu", key, ns / 1000, ns % 1000);
}

static void begin_span(int process, u64 track, const char *name, u64 start,
		       u64 end)
{
	u64 from = ticks_to_ns(start), to = ticks_to_ns(end ?: dump->end_time);

	begin_event("X", process, track, name);
	put_time("ts", from);
	put_time("dur", max(to, from) - from);
	fputs(",\"args\":{", out);
}

static void put_name(const char *what, int process, u64 track, const char *name)
{
	begin_event("M", process, track, what);
	fputs(",\"args\":{\"name\":", out);
	put_json(out, name);
	fputs("}}", out);
}

static u64 track_of(u32 pid, u32 cpu)
{
	return pid ?: FIRST_IDLE_TRACK + cpu;
}

static void on_leave(struct call *call, struct call *parent)
{
	const struct thread *thread = call->thread;
	u64 track = track_of(thread->pid, thread->cpu);
	const char *value = call_value(call);

	RESIZE(named, max(named.count, thread->index + 1UL));
	if (!named.at[thread->index])
		put_name("thread_name", CALLS_PROCESS, track, thread->name);
	named.at[thread->index] = true;

	begin_span(CALLS_PROCESS, track, function_label(call->function),
		   call->start, call->end);
	fprintf(out, "\"cpu\":%u%s%s", call->cpu,
		call->returned ? "" : ",\"unfinished\":true",
		*value ? ",\"retval\":" : "");
	if (*value)
		put_json(out, value);
	fputs("}}", out);
}

static void on_event(const struct bs_event *event, const struct bs_event *exit)
{
	if (event->type == BS_EVENT_ENTRY || event->type == BS_EVENT_EXIT)
		return;
	begin_event("i", CALLS_PROCESS,
		    track_of(event->context.pid, event->cpu),
		    event->type == BS_EVENT_CALL ?
			    function_label(function_at(event->ip)) :
			    event_text(event));
	put_time("ts", ticks_to_ns(event->time));
	fputs(",\"s\":\"t\"}", out);
}

void export_json(FILE *file)
{
	out = file;
	named.count = 0;
	fprintf(out,
		"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
		"{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"boot\"}}",
		BOOT_PROCESS);
	put_name("process_name", CALLS_PROCESS, 0, "calls");
	put_name("thread_name", BOOT_PROCESS, LEVELS_TRACK, "levels");
	put_name("thread_name", BOOT_PROCESS, INITCALLS_TRACK, "initcalls");
	begin_span(BOOT_PROCESS, LEVELS_TRACK, earlier_name(), 0,
		   dump->entry_time ?: 1);
	fputs("}}", out);
	EACH(stage, dump->stages) {
		begin_span(BOOT_PROCESS, LEVELS_TRACK, stage->name,
			   stage->start, stage->end);
		fputs("}}", out);
	}
	EACH(step, dump->steps) {
		if (!step->known)
			continue;
		begin_span(BOOT_PROCESS, INITCALLS_TRACK,
			   function_label(function_at(step->ip)), step->start,
			   step->end);
		fprintf(out,
			step->end ? "\"result\":%d}}" : "\"unfinished\":true}}",
			step->result);
	}
	if (dump->layout.failure) {
		begin_event("i", BOOT_PROCESS, LEVELS_TRACK,
			    dump->failure.cause);
		put_time("ts", ticks_to_ns(dump->failure.time));
		fputs(",\"s\":\"g\"}", out);
	}
	walk(&(struct walker){ .leave = on_leave, .event = on_event });
	fprintf(out, "\n],\"otherData\":{\"lost_records\":%llu}}\n",
		dump->totals.overwritten + dump->totals.dropped +
			dump->missing);
}
