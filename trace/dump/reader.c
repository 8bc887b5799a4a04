// SPDX-License-Identifier: MIT
/*
 * Reads the rings while their CPUs go on writing. It stops at where they stood
 * when it began, and counts what they overtake as lost.
 */
#include <trace/dump/reader.h>

void bs_rewind(struct bs_cursor *cursor, const struct bs_extent *extent)
{
	cursor->cpu = extent->cpu->id;
	cursor->seq = extent->seq;
	cursor->end_seq = extent->end_seq;
	cursor->end_words = extent->end_words;
	cursor->wanted = extent->wanted;
	cursor->end_ordinal = extent->end_ordinal;
}

bool bs_copy_page(struct bs_cursor *cursor, const struct bs_cpu *cpu)
{
	for (; cursor->seq != cursor->end_seq; cursor->seq++) {
		const struct bs_page *page = bs_page(&cpu->ring, cursor->seq);

		memcpy(&cursor->copy, page, cpu->ring.page_size);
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

static __always_inline void note_extents(struct bs_reader *reader,
					 bool in_snapshot)
{
	BS_FREEZE(held);
	struct bs_extent *extent = reader->extents;

	reader->nr_cpus = bs_state.nr_cpus;
	(in_snapshot ? bs_count_snapshot : bs_count_records)(&reader->totals);
	bs_for_each_cpu(live) {
		struct bs_cpu *cpu = in_snapshot ? bs_snapshots[live->id] :
						   live;
		const struct bs_ring *ring = &cpu->ring;

		extent->cpu = cpu;
		extent->seq = ring->first_seq;
		extent->end_seq = ring->next_seq;
		extent->end_words = ring->open ? cpu->head - ring->open->data :
						 0;
		extent->wanted = ring->consumed;
		extent++->end_ordinal = bs_records_written(cpu);
	}
}

void bs_begin_reading(struct bs_reader *reader)
{
	reader->was_muted = bs_mute(true);
	note_extents(reader, false);
	bs_write_latch(&bs_state.dump_start, bs_port_clock());
	if (bs_state.tracer == BS_HOOK_GRAPH &&
	    !reader->costs[BS_COST_RECORD] && !bs_state.distrusts_messages)
		bs_measure_costs(reader->costs);
}

void bs_turn_to_snapshot(struct bs_reader *reader)
{
	note_extents(reader, true);
}

void bs_end_reading(const struct bs_reader *reader)
{
	BS_HOLD(held);

	bs_write_latch(&bs_state.dump_ticks, bs_dump_ticks());
	bs_write_latch(&bs_state.dump_start, 0);
	bs_mute(reader->was_muted);
}

bool bs_is_being_read(void)
{
	return bs_read_latch(&bs_state.dump_start);
}

u64 bs_dump_ticks(void)
{
	u64 start = bs_read_latch(&bs_state.dump_start);

	return bs_read_latch(&bs_state.dump_ticks) +
	       (start ? bs_port_clock() - start : 0);
}

bool bs_has_records(void)
{
	BS_FREEZE(held);
	bool found = false;

	bs_for_each_cpu(cpu)
		found |= bs_records_written(cpu) > cpu->ring.consumed ||
			 cpu->ring.dropped;
	return found;
}
