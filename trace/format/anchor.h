/* SPDX-License-Identifier: MIT */
/*
 * How the rings describe themselves in memory, and what makes a page that is
 * found there believable. Guest and host share it. docs/failures.md has more.
 */
#ifndef TRACE_ANCHOR_H
#define TRACE_ANCHOR_H

#include <trace/format/decode.h>
#include <trace/format/backtrace.h>

#define BS_ANCHOR_MAGIC "bootscope rings"
#define BS_ANCHOR_VERSION 1

/* Memory images depend on the order of both lists, so they only ever grow. */
enum bs_place {
	BS_AT_ANCHOR,
	BS_AT_STATE,
	BS_AT_IMAGE,
	BS_AT_SYMBOLS,
	BS_AT_NR_SYMBOLS,
	BS_AT_NAMES,
	BS_AT_TYPES,
	BS_AT_MODULES, /* the first note, or 0 */
	BS_AT_DESCRIPTORS, /* of functions; both are 0 where there are none */
	BS_AT_DESCRIPTORS_END,
	BS_AT_INJECTIONS, /* or 0 */
	BS_NR_PLACES = 12
};

/* clang-format off */
#define BS_FIELDS(field)						\
	field(BASE, bs_globals, base)				\
	field(HZ, bs_globals, hz)				\
	field(INIT_TIME, bs_globals, init_time)				\
	field(EPOCH, bs_globals, epoch)				\
	field(OPTIONS, bs_globals, options)				\
	field(COUNTS_EVENTS, bs_globals, counts_events)				\
	field(SKIPS_CALLS, bs_globals, skips_calls)				\
	field(PERSISTS, bs_globals, persists)				\
	field(TRACER, bs_globals, tracer_name)				\
	field(NAME, bs_globals, name)				\
	field(EARLIER, bs_globals, earlier)				\
	field(BUILD_ID, bs_globals, build_id)				\
	field(FAILURE, bs_globals, failure)				\
	field(CPUS, bs_globals, cpus)				\
	field(BOOT, bs_globals, boot)				\
	field(CPU_NEXT, bs_cpu, next)					\
	field(CPU_HEAD, bs_cpu, head)					\
	field(CPU_TOP, bs_cpu, top)					\
	field(CPU_THREAD, bs_cpu, thread)				\
	field(CPU_PAGES, bs_cpu, ring.pages)				\
	field(CPU_NR_PAGES, bs_cpu, ring.nr_pages)			\
	field(CPU_FIRST_SEQ, bs_cpu, ring.first_seq)			\
	field(CPU_NEXT_SEQ, bs_cpu, ring.next_seq)			\
	field(CPU_OPEN, bs_cpu, ring.open)				\
	field(CPU_WRITTEN, bs_cpu, ring.written)			\
	field(CPU_CONSUMED, bs_cpu, ring.consumed)			\
	field(CPU_DROPPED, bs_cpu, ring.dropped)			\
	field(CPU_TOO_DEEP, bs_cpu, ring.too_deep)			\
	field(STACK_COUNT, bs_backtrace, count)			\
	field(STACK_DEPTH, bs_backtrace, depth)			\
	field(STACK_ROWS, bs_backtrace, rows)			\
	field(THREAD_STACK_START, bs_thread, stack_start)		\
	field(THREAD_STACK_END, bs_thread, stack_end)			\
	field(THREAD_FRAME, bs_thread, frames[0])			\
	field(FRAME_SP, bs_frame, sp)					\
	field(FRAME_RECORD, bs_frame, record)				\
	field(FRAME_IP, bs_frame, ip)					\
	field(BOOT_STAGE, bs_boot, stages)				\
	field(BOOT_NR_STAGES, bs_boot, nr_stages)			\
	field(BOOT_STEP, bs_boot, steps)				\
	field(BOOT_NR_STEPS, bs_boot, nr_steps)				\
	field(BOOT_LOG, bs_boot, log)					\
	field(STAGE_NAME, bs_stage, name)				\
	field(STAGE_START, bs_stage, start)				\
	field(STAGE_END, bs_stage, end)					\
	field(STAGE_STEPS, bs_stage, steps)				\
	field(STEP_FUNCTION, bs_step, function)				\
	field(STEP_START, bs_step, start)				\
	field(STEP_END, bs_step, end)					\
	field(STEP_RESULT, bs_step, result)				\
	field(LOG_TEXT, bs_log, text)					\
	field(LOG_SIZE, bs_log, size)					\
	field(LOG_END, bs_log, end)					\
	field(SITE_ORIGIN, bs_message_site, origin)			\
	field(SITE_FORMAT, bs_message_site, format)			\
	field(SITE_NAMED, bs_message_site, named)			\
	field(DEEPEST, bs_globals, deepest)				\
	field(DEPTH, bs_globals, depth)					\
	field(CPU_PAGE_SIZE, bs_cpu, ring.page_size)			\
	field(STOP_TIME, bs_globals, stop_time.value)			\
	field(UNLISTED_STAGES, bs_globals, unlisted_stages)		\
	field(PROFILING, bs_globals, profiling)				\
	field(PAUSED, bs_globals, stream.paused)
/* clang-format on */

#define BS_FIELD_NAME(name, type, member) BS_FIELD_##name,
enum bs_field { BS_FIELDS(BS_FIELD_NAME) BS_NR_FIELDS = 72 };

#define BS_BUILD_ID_SIZE 44 /* up to 20 bytes, in hex */

struct bs_anchor {
	char magic[16];
	u32 version; /* which also shows the byte order */
	u16 stage_size, step_size;
	u64 places[BS_NR_PLACES];
	struct bs_field_place {
		u16 offset, size;
	} __aligned(4) fields[BS_NR_FIELDS];
	u32 unused, sum;
};

/* One time that a module was loaded. Each is a u64, and the first five are its item. */
enum bs_module_note {
	BS_M_BASE,
	BS_M_SIZE,
	BS_M_BORN,
	BS_M_DIED, /* or 0 */
	BS_M_COPY, /* from bs_image_start; a dump's symbols count from there */
	BS_M_NAME,
	BS_M_SYMBOLS,
	BS_M_NR_SYMBOLS,
	BS_M_NAMES,
	BS_M_TYPES,
	BS_M_NEXT,
	BS_MODULE_NOTE_WORDS
};

/*
 * A function that bs_fail_function() has kept from running. Each is a u64, as in
 * its item. The last row takes in all that come after it, and then has BS_ANY_IP.
 */
enum bs_injection {
	BS_I_NUMBER, /* from 1; 0 in a free row */
	BS_I_FIRST,
	BS_I_LAST,
	BS_I_IP, /* as a record has it */
	BS_INJECTION_WORDS
};

#define BS_NR_INJECTIONS 8
#define BS_ANY_IP (~0U)

/* Of all but its own sum. */
u32 bs_failure_sum(const struct bs_failure *failure);

/* A closed page of a persistent ring ends in this, where no record can reach. */
#define BS_PAGE_SUM(page) ((page)->data[ARRAY_SIZE((page)->data) - 1])
u32 bs_page_sum(const struct bs_page *page);

/*
 * How many records @page holds, or -1 unless it is page @seq, whole, and in time
 * order. With @open_words it was still open: then this sets its size, less any
 * record that was half written.
 */
long bs_check_page(struct bs_decoder *decoder, struct bs_page *page, u32 seq,
		   const u32 *open_words, bool summed);

#endif
