// SPDX-License-Identifier: MIT
/*
 * Reads the rings while their CPUs go on writing. It stops at where they stood
 * when it began, and counts what they overtake as lost.
 */
#include <trace/core/state.h>

bool bs_copy_page(struct bs_cpu *cpu)
{
	struct bs_cursor *cursor = &cpu->cursor;

	for (; cursor->seq != cursor->end_seq; cursor->seq++) {
		const struct bs_page *page = bs_page(&cpu->ring, cursor->seq);

		memcpy(&cursor->copy, page, sizeof(*page));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		if (READ_ONCE(page->seq) != cursor->seq)
			continue;
		if (++cursor->seq == cursor->end_seq && cursor->end_words)
			cursor->copy.words = cursor->end_words;
		cursor->copy.words = min(cursor->copy.words,
					 (u32)ARRAY_SIZE(page->data));
		return true;
	}
	return false;
}

bool bs_begin_reading(struct bs_layout *layout, struct bs_totals *totals)
{
	bool was_muted = bs_mute(true);
	unsigned long flags = bs_freeze();

	*totals = (struct bs_totals){ 0 };
	bs_for_each_cpu(cpu) {
		struct bs_cursor *cursor = &cpu->cursor;
		const struct bs_ring *ring = &cpu->ring;
		u64 oldest = max(bs_oldest_record(cpu), ring->consumed);

		cursor->cpu = cpu->id;
		cursor->seq = ring->first_seq;
		cursor->end_seq = ring->next_seq;
		cursor->end_words = ring->open ? cpu->head - ring->open->data :
						 0;
		cursor->wanted = ring->consumed;
		cursor->end_ordinal = bs_records_written(cpu);

		totals->kept += cursor->end_ordinal - oldest;
		totals->overwritten += oldest - ring->consumed;
		totals->dropped += ring->dropped;
		totals->too_deep += ring->too_deep;
	}
	bs_thaw(flags);

	WRITE_ONCE(bs_state.dump_start, bs_counter());
	bs_load_image();
	layout->images = &bs_image;
	layout->hz = bs_state.hz;
	layout->tracer = bs_state.tracer_name;
	layout->graph = bs_state.tracer == BS_HOOK_GRAPH;
	layout->options = bs_state.options;
	layout->nr_cpus = bs_state.nr_cpus;
	layout->epoch = bs_state.epoch;
	layout->count_events = bs_state.counts_events;
	layout->skips_calls = bs_state.skips_calls;
	layout->failure = *bs_state.failure.cause ? &bs_state.failure : NULL;
	if (layout->graph && !layout->costs[BS_COST_RECORD] &&
	    !bs_state.distrusts_messages)
		bs_mode()->measure_costs(layout->costs);
	return was_muted;
}

void bs_end_reading(bool was_muted)
{
	unsigned long held = bs_hold();

	bs_state.dump_ticks = bs_dump_ticks();
	WRITE_ONCE(bs_state.dump_start, 0);
	bs_release(held);
	bs_mute(was_muted);
}

u64 bs_dump_ticks(void)
{
	u64 start = READ_ONCE(bs_state.dump_start);

	return bs_state.dump_ticks + (start ? bs_counter() - start : 0);
}

/* A firmware's data can lie on either side of its code. */
const struct bs_message_site *bs_message_site(u32 recorded)
{
	static const struct bs_message_site unread = {
		.origin = "(unknown)",
		.format = "(a message that is not safe to read)",
	};

	if (bs_state.distrusts_messages)
		return &unread;
	return (const void *)((unsigned long)bs_image_start +
			      (s32)(recorded - bs_state.base));
}

bool bs_has_records(void)
{
	unsigned long flags = bs_freeze();
	bool found = false;

	bs_for_each_cpu(cpu)
		found |= bs_records_written(cpu) > cpu->ring.consumed ||
			 cpu->ring.dropped;
	bs_thaw(flags);
	return found;
}
