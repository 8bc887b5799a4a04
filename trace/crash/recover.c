// SPDX-License-Identifier: MIT
/*
 * Takes over the state that the previous boot left, where it left it. No pointer
 * is followed before the checksum that covers it has been tested.
 */
#include <trace/crash/persist.h>
#include <trace/dump/reader.h>

BS_NEEDS_NAMES;

extern const char bs_image_end[];

static enum bs_recovery check_settings(void)
{
	const struct bs_anchor *anchor = &bs_state.anchor;
	char build_id[BS_BUILD_ID_SIZE];

	if (memcmp(anchor->magic, BS_ANCHOR_MAGIC, sizeof(anchor->magic)) != 0)
		return BS_COLD;
	if (anchor->sum != bs_sum(anchor, &anchor->sum))
		return BS_DAMAGED;
	bs_read_build_id(build_id);
	if (anchor->places[BS_AT_STATE] != (unsigned long)&bs_state ||
	    anchor->places[BS_AT_IMAGE] != (unsigned long)bs_image_start ||
	    memcmp(bs_state.build_id, build_id, sizeof(build_id)) != 0)
		return BS_FOREIGN;
	if (!bs_state.persists)
		return BS_COLD;
	if (bs_state.sum != bs_settings_sum())
		return BS_DAMAGED;
	bs_for_each_cpu(cpu)
		if (cpu->sum != bs_cpu_sum(cpu) ||
		    cpu->ring.next_seq - cpu->ring.first_seq >
			    cpu->ring.nr_pages)
			return BS_DAMAGED;
	return BS_RECOVERED;
}

static bool is_in_image(const void *address)
{
	unsigned long at = (unsigned long)address;

	return at >= (unsigned long)bs_image_start &&
	       at < (unsigned long)bs_image_end -
			       sizeof(struct bs_message_site);
}

static bool is_patch_site(u32 ip)
{
	u32 offset = bs_instruction_at(ip - BS_IP_OFFSET) - bs_state.base;
	long site = bs_search(bs_sites, bs_nr_sites, sizeof(u32), offset);

	return site >= 0 && bs_sites[site] == offset;
}

/* A page that was still open has no checksum to vouch for its addresses. */
static bool is_possible(const struct bs_event *event)
{
	const struct bs_message_site *site = bs_message_site(event->ip);

	if (event->type == BS_EVENT_STACK)
		return true;
	if (event->type != BS_EVENT_MESSAGE && event->type != BS_EVENT_TEXT)
		return !bs_plug_of(unwind) || is_patch_site(event->ip);
	return is_in_image(site) && !((unsigned long)site % sizeof(long)) &&
	       is_in_image(site->origin) &&
	       (is_in_image(site->format) ||
		(event->type == BS_EVENT_TEXT && !site->format));
}

/* Returns the time of its last record, or 0 if any cannot be true. */
static u64 check_events(struct bs_cursor *cursor, const struct bs_page *page)
{
	u64 time = 0;

	bs_decode_start(&cursor->decoder, page->data, page->words);
	while (bs_decode_next(&cursor->decoder, &cursor->next) > 0) {
		if (!is_possible(&cursor->next))
			return 0;
		time = cursor->next.time;
	}
	return time;
}

/* Closes the ring, and empties each page that fails. Returns how many did. */
static unsigned int check_ring(struct bs_cpu *cpu, u64 *last_time)
{
	static struct bs_cursor cursor;
	struct bs_decoder *decoder = &cursor.decoder;
	struct bs_ring *ring = &cpu->ring;
	unsigned int damaged = 0;
	u64 ordinal = 0;

	for (u32 seq = ring->first_seq; seq != ring->next_seq; seq++) {
		struct bs_page *page = bs_page(ring, seq);
		unsigned long used = cpu->head - page->data;
		u32 words = used < ARRAY_SIZE(page->data) ? used : 0;
		long records = bs_check_page(decoder, page, seq,
					     page == ring->open ? &words : NULL,
					     true);
		u64 time = records > 0 ? check_events(&cursor, page) : 0;

		if (records > 0 && !time)
			records = -1;
		if (page == ring->open && records > 0 &&
		    page->records_before != ring->written &&
		    page->records_before + records != ring->written)
			records = -1;
		if (records <= 0) {
			damaged += records < 0;
			page->words = 0;
			page->records_before = ordinal;
			page->seq = seq;
			ring->first_seq += seq == ring->first_seq;
			continue;
		}
		ordinal = page->records_before + records;
		*last_time = max(*last_time, time);
	}
	/* Beyond a whole ring's worth, the count is itself damaged. */
	if (ring->written - ordinal > ring->nr_pages * (BS_PAGE_SIZE / 8ULL))
		ring->written = ordinal;
	ring->consumed = min(ring->consumed, ring->written);
	ring->open = NULL;
	return damaged;
}

static u64 last_step_time(const struct bs_boot *boot)
{
	const struct bs_step *step;

	if (!boot || !boot->nr_steps)
		return bs_state.init_time;
	step = &boot->steps[boot->nr_steps - 1];
	return max(max(step->start, step->end),
		   boot->nr_stages ? boot->stages[boot->nr_stages - 1].end : 0);
}

enum bs_recovery bs_recover(struct bs_thread *thread)
{
	enum bs_recovery found = check_settings();
	struct bs_failure *failure;
	unsigned int damaged = 0;
	struct bs_buffer cause;
	u64 time;

	if (found != BS_RECOVERED)
		return found;
	/* Should the dump go wrong, the boot after this one does not try again. */
	bs_state.persists = false;
	bs_state.recording = false;
	bs_state.distrusts_messages = false;
	bs_write_latch(&bs_state.dump_start, 0);
	bs_state.magic = BS_MAGIC;
	bs_state.freezer = NULL;
	bs_state.nr_parked = 0;
	bs_state.probing = false;
	bs_state.stack_tracer = false;
	/* Nothing vouches for these. */
	bs_state.deepest = NULL;
	bs_plug_of(deepest_stack) = 0;
	bs_plug_of(put_profile) = 0;
	bs_state.profiling = false;
	bs_state.annex_is_set = true;
	bs_annex()->program = (struct bs_image){ 0 };
	bs_state.failure = failure = &bs_annex()->failure;
	time = last_step_time(bs_state.boot);
	bs_for_each_cpu(cpu) {
		damaged += check_ring(cpu, &time);
		cpu->wants_shared = false;
		bs_init_cpu(cpu, thread);
	}
	if (bs_plug_of(set_cpu))
		bs_plugged(set_cpu)(bs_state.cpus);

	if (failure->sum != bs_failure_sum(failure) || !*failure->cause) {
		*failure = (struct bs_failure){ .time = time,
						.log_end = ~0ULL,
						.pid = 1,
						.cpu = BS_NO_CPU };
		bs_buffer(&cause, failure->cause, sizeof(failure->cause));
		bs_printf(&cause.out, bs_state.reset_was_asked ?
					      "a reboot" :
					      "an unexpected reset");
		if (damaged)
			bs_printf(&cause.out, "; %u damaged pages are left out",
				  damaged);
	}
	failure->flags |= BS_FAILURE_PREVIOUS_BOOT;
	return BS_RECOVERED;
}
