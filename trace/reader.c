// SPDX-License-Identifier: MIT
/*
 * Reads the rings while their CPUs go on writing. It stops at where they stood
 * when it began, and counts what they overtake as lost.
 */
#include <trace/tracer.h>

struct bs_layout bs_layout;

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
		return true;
	}
	return false;
}

void bs_begin_reading(struct bs_out *out, struct bs_totals *totals)
{
	unsigned long flags = bs_freeze();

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

	bs_layout.out = out;
	bs_layout.tracer = bs_tracer_name();
	bs_layout.graph = bs_state.tracer == BS_HOOK_GRAPH;
	bs_layout.options = bs_state.options;
	bs_layout.nr_cpus = bs_state.nr_cpus;
	bs_layout.epoch = bs_state.clock == BS_CLOCK_UPTIME ?
				  bs_state.init_time :
				  0;
	bs_layout.count_events = bs_state.clock == BS_CLOCK_COUNTER;
	bs_layout.skips_calls = bs_state.threshold_ns || bs_state.max_depth ||
				bs_state.active_sets &
					BIT(BS_SET_GRAPH_NOTRACE);
	if (bs_layout.graph && !bs_layout.costs[BS_COST_RECORD])
		bs_measure_costs(bs_layout.costs);
}

static bool load(struct bs_merge *merge, struct bs_cursor *cursor)
{
	return bs_copy_page(container_of(cursor, struct bs_cpu, cursor));
}

static void describe(struct bs_merge *merge, struct bs_event *event)
{
	const struct bs_message_site *site = bs_message_site(event->ip);

	event->origin = site->origin;
	event->format = site->format;
	event->named = site->named;
}

static bool print_event(struct bs_merge *merge, const struct bs_event *event,
			const struct bs_event *exit)
{
	bs_print_event(&bs_layout, event, exit);
	return !bs_layout.out->closed;
}

static void print_lost(struct bs_merge *merge, unsigned int cpu, u64 count)
{
	bs_print_lost(&bs_layout, cpu, count);
}

static void print_records(void)
{
	static struct bs_merge merge = { .load = load,
					 .describe = describe,
					 .event = print_event,
					 .lost = print_lost };

	merge.nr_cpus = 0;
	bs_for_each_cpu(cpu)
		merge.cursors[merge.nr_cpus++] = &cpu->cursor;
	bs_merge(&merge);
}

void bs_dump_text(struct bs_out *out)
{
	bool was_muted = bs_mute(true);
	struct bs_totals totals = { 0 };

	memset(&bs_layout, 0, sizeof(bs_layout));
	bs_begin_reading(out, &totals);
	bs_print_header(&bs_layout, &totals);
	print_records();
	bs_mute(was_muted);
}

/* The layout carries over, so that successive calls read as one stream. */
void bs_drain_text(struct bs_out *out)
{
	bool was_muted = bs_mute(true);
	struct bs_totals totals = { 0 };
	unsigned long flags;

	bs_begin_reading(out, &totals);
	print_records();

	flags = bs_freeze();
	bs_for_each_cpu(cpu) {
		const struct bs_cursor *cursor = &cpu->cursor;

		/* A record that was fetched but not printed stays. */
		bs_consume(cpu, cursor->valid ?
					cursor->wanted - 1 - cursor->lost :
					cursor->end_ordinal);
		cpu->cursor.lost = cpu->ring.dropped;
		cpu->ring.dropped = 0;
	}
	bs_thaw(flags);
	bs_for_each_cpu(cpu)
		if (cpu->cursor.lost)
			bs_print_lost(&bs_layout, cpu->id, cpu->cursor.lost);
	bs_mute(was_muted);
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
