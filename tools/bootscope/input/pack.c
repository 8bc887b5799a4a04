// SPDX-License-Identifier: MIT
/* Writes the dump that a guest could not, from what its anchor says of its memory. */
#include <tools/bootscope/input/guest.h>
#include <tools/bootscope/input/log.h>
#include <tools/bootscope/input/pack.h>
#include <tools/bootscope/input/swap.h>
#include <trace/format/layout.h>
#include <trace/format/lines.h>

/* A ring, less the pages that cannot be believed. */
struct ring {
	u64 cpu, consumed, written, oldest;
	struct spool *pages;
};

static struct bs_coded_lines coded;
static struct bs_decoder decoder;
static struct bs_page page_copy;
static ARRAY(struct ring) rings;
static u64 last_time;

static u64 site_at(u32 recorded)
{
	return bs_truncate(guest.anchor->places[BS_AT_IMAGE] +
				   (s32)(recorded - GET(guest.state, BASE)),
			   guest.anchor->fields[BS_FIELD_BASE].size);
}

static const char *format_at(const void *unused, u32 site)
{
	return string_at(GET(site_at(site), SITE_FORMAT));
}

static void find_text(const u32 *payload, size_t words, bool *is_text)
{
	bs_find_strings(format_at(NULL, *payload), payload, words, is_text);
}

static void read_ring(struct ring *ring)
{
	u64 cpu = ring->cpu, nr_pages = GET(cpu, CPU_NR_PAGES);
	u32 seq = GET(cpu, CPU_FIRST_SEQ), end = GET(cpu, CPU_NEXT_SEQ);
	u64 size = min(GET(cpu, CPU_PAGE_SIZE) - 1, BS_PAGE_SIZE - 1ULL) + 1;
	u32 count = min(min((u64)(end - seq), nr_pages),
			guest.memory.size / size);
	size_t damaged = 0;
	bool first = true;

	ring->pages = new_spool();
	ring->oldest = ring->consumed = GET(cpu, CPU_CONSUMED);
	ring->written = GET(cpu, CPU_WRITTEN);
	for (; count--; seq++, first = false) {
		u64 address = GET(cpu, CPU_PAGES) + seq % nr_pages * size;
		u64 data = address + offsetof(struct bs_page, data);
		u32 words = min((GET(cpu, CPU_HEAD) - data) / 4,
				(u64)BS_PAGE_SIZE);
		bool open = address == GET(cpu, CPU_OPEN);
		struct bs_page *page = memset(&page_copy, 0, sizeof(page_copy));
		long records;

		memory_read(&guest.memory, address, page, size);
		if (guest.is_swapped)
			swap_words(page, size);
		records = bs_check_page(&decoder, page, seq,
					open ? &words : NULL,
					GET(guest.state, PERSISTS));
		damaged += records < 0;
		if (records <= 0)
			continue;
		if (guest.is_swapped) {
			mend_u64(&page->records_before);
			mend_text(page, format_at, NULL);
		}
		spool_append(ring->pages, page, sizeof(*page));
		if (first)
			ring->oldest = max(ring->oldest, page->records_before);
		ring->written = max(ring->written,
				    page->records_before + records);
	}
	if (damaged)
		log_warn(
			NULL,
			"%zu of CPU %zu's pages are damaged, or not in the image",
			damaged, (size_t)(ring - rings.at));
}

static void put_sites(const struct bs_page *page, void **seen)
{
	struct bs_event event;

	bs_decode_start(&decoder, page->data, page->words);
	while (bs_decode_next(&decoder, &event) > 0) {
		u64 site;

		last_time = max(last_time, event.time);
		if ((event.type != BS_EVENT_MESSAGE &&
		     event.type != BS_EVENT_TEXT) ||
		    !is_new(seen, event.ip))
			continue;
		site = site_at(event.ip);
		if (*string_at(GET(site, SITE_ORIGIN)))
			BS_PUT(&coded.lines, BS_ITEM_SITE,
			       BS_STRINGS(string_at(GET(site, SITE_ORIGIN)),
					  string_at(GET(site, SITE_FORMAT))),
			       event.ip, GET(site, SITE_NAMED));
	}
}

static void put_stages(u64 boot)
{
	for (u64 i = 0; i < min(GET(boot, BOOT_NR_STAGES), (u64)MAX_STAGES);
	     i++) {
		u64 stage = GET(boot, BOOT_STAGE) +
			    i * guest.anchor->stage_size;
		u64 start = GET(stage, STAGE_START),
		    end = GET(stage, STAGE_END);

		BS_PUT(&coded.lines, BS_ITEM_STAGE,
		       string_at(GET(stage, STAGE_NAME)), i, start, end,
		       GET(stage, STAGE_STEPS));
		last_time = max(last_time, max(start, end));
	}
	for (u64 i = 0; i < min(GET(boot, BOOT_NR_STEPS), (u64)MAX_STEPS);
	     i++) {
		u64 step = GET(boot, BOOT_STEP) + i * guest.anchor->step_size;
		u64 start = GET(step, STEP_START), end = GET(step, STEP_END);
		u64 code = GET(step, STEP_FUNCTION);

		if (code >= guest.anchor->places[BS_AT_DESCRIPTORS] &&
		    code < guest.anchor->places[BS_AT_DESCRIPTORS_END])
			code = number_at(
				code, guest.anchor->fields[BS_FIELD_BASE].size);
		BS_PUT(&coded.lines, BS_ITEM_STEP, "", i, start, end,
		       (u32)(code - guest.anchor->places[BS_AT_IMAGE]),
		       GET(step, STEP_RESULT));
		last_time = max(last_time, max(start, end));
	}
}

static void put_deepest_stack(void)
{
	u64 stack = GET(guest.state, DEEPEST);

	/* Without that field, each CPU has a deepest stack of its own. */
	if (!guest.anchor->fields[BS_FIELD_DEEPEST].size) {
		stack = rings.at->cpu;
		EACH(ring, rings)
			if (GET(ring->cpu, STACK_DEPTH) >
			    GET(stack, STACK_DEPTH))
				stack = ring->cpu;
	}
	for (u64 i = 0;
	     stack && i < min(GET(stack, STACK_COUNT), (u64)BS_MAX_BACKTRACE);
	     i++) {
		struct bs_stack_row row;

		read_words(address_of(stack, BS_FIELD_STACK_ROWS) +
				   i * sizeof(row),
			   &row, sizeof(row));
		if (guest.is_swapped)
			mend_row(&row);
		BS_PUT(&coded.lines, BS_ITEM_FRAME, "", i, row.ip, row.size,
		       row.exact);
	}
}

static void put_injections(void)
{
	u64 at = guest.anchor->places[BS_AT_INJECTIONS],
	    row[BS_INJECTION_WORDS];

	for (size_t i = 0; at && i < BS_NR_INJECTIONS; i++) {
		for (size_t word = 0; word < ARRAY_SIZE(row); word++, at += 8)
			row[word] = number_at(at, 8);
		if (row[BS_I_NUMBER])
			bs_put_values(&coded.lines, BS_ITEM_INJECTION, row,
				      ARRAY_SIZE(row), NULL, 0);
	}
}

/* Of the entry record whose address ends in @low. */
static u32 entry_ip(u64 cpu, u32 low)
{
	u64 head = GET(cpu, CPU_HEAD), record = head - (u32)(head - low);
	bool is_long = (number_at(record, 4) & BS_TAG_MASK) == BS_TAG_LONG;

	return number_at(record + (is_long ? 8 : 4), 4);
}

/* Where a core's registers have the CPU, and then the calls that it has hooked. */
static void put_place(u32 id)
{
	u64 cpu = rings.at[id].cpu, thread = GET(cpu, CPU_THREAD);
	u64 first = address_of(thread, BS_FIELD_THREAD_FRAME),
	    frame = GET(cpu, CPU_TOP);
	u64 size = guest.anchor->fields[BS_FIELD_THREAD_FRAME].size;
	struct bs_stack_row rows[1 + BS_MAX_DEPTH];
	u32 count = 0;

	EACH(registers, guest.memory.cpus) {
		u64 offset = registers->pc - guest.anchor->places[BS_AT_IMAGE];

		if (!count && offset <= INT32_MAX &&
		    registers->sp >= GET(thread, THREAD_STACK_START) &&
		    registers->sp <= GET(thread, THREAD_STACK_END))
			rows[count++] = (struct bs_stack_row){
				GET(guest.state, BASE) + offset, 0, true
			};
	}
	for (; frame - first - 1 < size * BS_MAX_DEPTH; frame -= size)
		rows[count++] = (struct bs_stack_row){
			GET(frame, FRAME_SP) & 1 ?
				GET(frame, FRAME_IP) :
				entry_ip(cpu, GET(frame, FRAME_RECORD))
		};
	bs_put_backtrace(&coded.lines, id, rows, count);
}

/* Returns when the trace ends. */
static u64 put_failure(u64 boot)
{
	u64 log = boot ? GET(boot, BOOT_LOG) : 0, size = GET(log, LOG_SIZE);
	char tail[BS_LOG_TAIL];
	struct bs_log copy = { tail, sizeof(tail), GET(log, LOG_END) };
	struct bs_failure failure;
	bool is_whole;

	/* The state has either the failure or its address. */
	read_words(guest.anchor->fields[BS_FIELD_FAILURE].size ==
				   sizeof(failure) ?
			   address_of(guest.state, BS_FIELD_FAILURE) :
			   GET(guest.state, FAILURE),
		   &failure, sizeof(failure));
	is_whole = failure.sum == bs_failure_sum(&failure);
	if (guest.is_swapped)
		mend_failure(&failure);
	if (!is_whole || !*failure.cause || failure.nr_rows > BS_FAILURE_ROWS)
		failure = (struct bs_failure){
			.time = last_time,
			.log_end = copy.end,
			.pid = 1,
			.cpu = BS_NO_CPU,
			.cause =
				"no panic; it was stuck or still running when its memory was saved"
		};
	failure.flags |= BS_FAILURE_FROM_MEMORY;
	failure.cause[sizeof(failure.cause) - 1] =
		failure.thread[BS_NAME_SIZE - 1] = '\0';

	copy.end = min(copy.end, failure.log_end);
	for (u64 back = 1; size && back <= min(copy.end, (u64)sizeof(tail));
	     back++)
		tail[(copy.end - back) % sizeof(tail)] = (char)number_at(
			GET(log, LOG_TEXT) + (copy.end - back) % size, 1);
	bs_put_failure(&coded.lines, &failure, log && size ? &copy : NULL);
	for (u32 id = 0; id < rings.count; id++)
		if (id != failure.cpu)
			put_place(id);
	return failure.time;
}

static void put_header(u64 end_time, bool has_names)
{
	struct bs_totals totals = { 0 };

	/* A block that began with the header would be taken for a second copy's start. */
	bs_end_items(&coded.lines);

	EACH(ring, rings) {
		totals.kept += ring->written - min(ring->oldest, ring->written);
		totals.overwritten += ring->oldest - ring->consumed;
		totals.dropped += GET(ring->cpu, CPU_DROPPED);
		totals.too_deep += GET(ring->cpu, CPU_TOO_DEEP);
		BS_PUT(&coded.lines, BS_ITEM_CPU, "", ring - rings.at,
		       ring->consumed, ring->written);
	}
	BS_PUT(&coded.lines, BS_ITEM_HEADER, TEXT(guest.state, TRACER),
	       guest.anchor->fields[BS_FIELD_BASE].size, GET(guest.state, BASE),
	       GET(guest.state, HZ), GET(guest.state, INIT_TIME), end_time,
	       rings.count, GET(guest.state, OPTIONS), GET(guest.state, EPOCH),
	       GET(guest.state, COUNTS_EVENTS), GET(guest.state, SKIPS_CALLS),
	       totals.kept, totals.overwritten, totals.dropped, totals.too_deep,
	       0, 0, 0, 0, GET(guest.state, DEPTH), GET(guest.state, STOP_TIME),
	       GET(guest.state, UNLISTED_STAGES));
	BS_PUT(&coded.lines, BS_ITEM_PROGRAM,
	       BS_STRINGS(TEXT(guest.state, NAME), TEXT(guest.state, EARLIER),
			  TEXT(guest.state, BUILD_ID)),
	       has_names);
	bs_end_items(&coded.lines);
}

/* Returns false if the image lacks the CPUs that the anchor points to. */
static bool put_dump(const struct found *found, struct elf_list *elves,
		     bool is_last)
{
	void *seen = NULL;
	bool has_names;
	u64 boot;

	use_anchor(found);
	if (elves)
		guest.elf = match_elf(elves, TEXT(guest.state, BUILD_ID));
	boot = GET(guest.state, BOOT);
	last_time = found->init_time;
	rings.count = coded.lines.number = 0;
	for (u64 cpu = GET(guest.state, CPUS);
	     cpu && GET(cpu, CPU_HEAD) && rings.count < BS_MAX_CPUS;
	     cpu = GET(cpu, CPU_NEXT))
		APPEND(rings)->cpu = cpu;
	if (!rings.count)
		return false;
	if (GET(guest.state, PROFILING) || GET(guest.state, PAUSED))
		log_warn(
			NULL,
			"an image has no profile, and its times include writing a stream");

	EACH(ring, rings) {
		read_ring(ring);
		for (u64 i = 0; GET_ROW(ring->pages, i, &page_copy); i++)
			put_sites(&page_copy, &seen);
	}
	free_set(seen);
	has_names = put_tables(&coded.lines);
	put_deepest_stack();
	put_injections();
	if (boot)
		put_stages(boot);
	put_header(is_last ? put_failure(boot) : last_time, has_names);
	EACH(ring, rings) {
		for (u64 i = 0; GET_ROW(ring->pages, i, &page_copy); i++)
			bs_put_coded_page(&coded, ring - rings.at, &page_copy);
		free_spool(ring->pages);
	}
	bs_end_lines(&coded.lines);
	return true;
}

static int by_init_time(const void *a, const void *b)
{
	return ORDER(((const struct found *)a)->init_time,
		     ((const struct found *)b)->init_time);
}

const char *pack_image(const u8 *bytes, size_t size, bool is_mapped,
		       struct elf_list *elves, FILE *log, bool *is_image)
{
	static struct found found[MAX_ANCHORS];
	const char *problem = NULL;
	bool any = false;
	size_t count;

	memory_open(&guest.memory, bytes, size, is_mapped);
	guest.lost_description = false;
	count = find_anchors(&guest.memory, found, &problem);
	for (size_t i = 0; i < count; i++) {
		use_anchor(&found[i]);
		found[i].init_time = GET(guest.state, INIT_TIME);
	}
	qsort(found, count, sizeof(*found), by_init_time);
	bs_start_coded(&coded, file_out(log), find_text);
	for (size_t i = 0; i < count; i++)
		any |= put_dump(&found[i], elves, i + 1 == count);
	if (count)
		problem =
			any ? NULL :
			      "it is a memory image, but too small a part of memory to hold the rings";
	else if (guest.memory.is_core && !problem)
		problem =
			"it is a core file, but no tracer had started in that memory";
	if (guest.memory.is_cut_short && (!any || guest.lost_description))
		problem =
			"it is a truncated core file, and what describes the trace is not all in it; save or copy it again";
	else if (guest.memory.is_cut_short)
		log_warn(NULL, "the core file is truncated");
	else if (guest.memory.is_program && !count && !problem)
		problem =
			"it is an ELF program, not a log or a core file; give its console's log, and the ELF after --elf";
	*is_image = count;
	memory_close(&guest.memory);
	return problem;
}
