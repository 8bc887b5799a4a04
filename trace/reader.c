// SPDX-License-Identifier: MIT
/*
 * Reads the rings, merged by time, while their CPUs go on writing. It stops at
 * where they stood when it began, and counts what they overtake as lost.
 */
#include <trace/tracer.h>

static struct bs_layout layout;

static bool load_page(struct bs_cpu *cpu)
{
	struct bs_cursor *cursor = &cpu->cursor;

	for (; cursor->seq != cursor->end_seq; cursor->seq++) {
		const struct bs_page *page = bs_page(&cpu->ring, cursor->seq);
		struct bs_page *copy = &cursor->copy;

		memcpy(copy, page, sizeof(*copy));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		if (READ_ONCE(page->seq) != cursor->seq)
			continue;
		if (++cursor->seq == cursor->end_seq && cursor->end_words)
			copy->words = cursor->end_words;
		cursor->ordinal = copy->records_before;
		bs_decode_start(
			&cursor->decoder, copy->data,
			min((size_t)copy->words, ARRAY_SIZE(copy->data)));
		return true;
	}
	return false;
}

static void advance(struct bs_cpu *cpu)
{
	struct bs_cursor *cursor = &cpu->cursor;
	struct bs_event *event = &cursor->next;

	cursor->valid = false;
	while (!cursor->valid) {
		if (bs_decode_next(&cursor->decoder, event) > 0) {
			cursor->valid = cursor->ordinal++ >= cursor->wanted;
		} else if (!load_page(cpu)) {
			cursor->lost = cursor->end_ordinal - cursor->wanted;
			return;
		}
	}
	cursor->lost = cursor->ordinal - 1 - cursor->wanted;
	cursor->wanted = cursor->ordinal;

	event->cpu = cpu->id;
	if (event->type == BS_EVENT_MESSAGE || event->type == BS_EVENT_TEXT) {
		const struct bs_message_site *site =
			(const void *)(unsigned long)bs_address(event->ip);

		event->origin = site->origin;
		event->format = site->format;
		event->named = site->named;
	}
}

static void begin(struct bs_out *out, struct bs_totals *totals)
{
	unsigned long flags = bs_freeze();

	bs_for_each_cpu(cpu) {
		struct bs_cursor *cursor = &cpu->cursor;
		const struct bs_ring *ring = &cpu->ring;
		u64 oldest = max(bs_oldest_record(cpu), ring->consumed);

		cursor->seq = ring->first_seq;
		cursor->end_seq = ring->next_seq;
		cursor->end_words = ring->open ? cpu->head - ring->open->data :
						 0;
		cursor->wanted = ring->consumed;
		cursor->end_ordinal = bs_records_written(cpu);
		bs_decode_start(&cursor->decoder, cursor->copy.data, 0);

		totals->kept += cursor->end_ordinal - oldest;
		totals->overwritten += oldest - ring->consumed;
		totals->dropped += ring->dropped;
		totals->too_deep += ring->too_deep;
	}
	bs_thaw(flags);

	layout.out = out;
	layout.tracer = bs_tracer_name();
	layout.graph = bs_state.tracer == BS_HOOK_GRAPH;
	layout.options = bs_state.options;
	layout.nr_cpus = bs_state.nr_cpus;
	layout.skips_calls = bs_state.threshold_ns || bs_state.max_depth ||
			     bs_state.active_sets & BIT(BS_SET_GRAPH_NOTRACE);
	if (layout.graph && !layout.costs[BS_COST_RECORD])
		bs_measure_costs(layout.costs);
	layout.epoch = bs_state.clock == BS_CLOCK_UPTIME ? bs_state.init_time :
							   0;
	layout.count_events = bs_state.clock == BS_CLOCK_COUNTER;
}

static struct bs_cpu *earliest(void)
{
	struct bs_cpu *first = NULL;

	bs_for_each_cpu(cpu)
		if (cpu->cursor.valid &&
		    (!first || cpu->cursor.next.time < first->cursor.next.time))
			first = cpu;
	return first;
}

static bool is_exit_of(const struct bs_cursor *cursor,
		       const struct bs_event *entry)
{
	const struct bs_event *next = &cursor->next;

	return cursor->valid && !cursor->lost && next->type == BS_EVENT_EXIT &&
	       next->context.pid == entry->context.pid &&
	       next->context.depth == entry->context.depth &&
	       next->ip == entry->ip && next->entry_time == entry->time;
}

static void print_next(struct bs_cpu *cpu)
{
	struct bs_cursor *cursor = &cpu->cursor;
	struct bs_event event = cursor->next;
	u32 args[2 * BS_MAX_ARGS];

	if (cursor->lost)
		bs_print_lost(&layout, cpu->id, cursor->lost);
	if (event.type != BS_EVENT_ENTRY) {
		bs_print_event(&layout, &event, NULL);
		advance(cpu);
		return;
	}

	/* Looking ahead for its exit may replace the page that it is on. */
	event.nr_words = min(event.nr_words, (u32)ARRAY_SIZE(args));
	if (event.nr_words)
		event.words = memcpy(args, event.words, event.nr_words * 4UL);
	advance(cpu);
	if (is_exit_of(cursor, &event)) {
		bs_print_event(&layout, &event, &cursor->next);
		advance(cpu);
	} else {
		bs_print_event(&layout, &event, NULL);
	}
}

static void print_records(void)
{
	struct bs_cpu *next;

	bs_for_each_cpu(cpu)
		advance(cpu);
	while (!layout.out->closed && (next = earliest()))
		print_next(next);
	bs_for_each_cpu(cpu)
		if (!cpu->cursor.valid && cpu->cursor.lost)
			bs_print_lost(&layout, cpu->id, cpu->cursor.lost);
}

void bs_dump_text(struct bs_out *out)
{
	bool was_muted = bs_mute(true);
	struct bs_totals totals = { 0 };

	memset(&layout, 0, sizeof(layout));
	begin(out, &totals);
	bs_print_header(&layout, &totals);
	print_records();
	bs_mute(was_muted);
}

/* The layout carries over, so that successive calls read as one stream. */
void bs_drain_text(struct bs_out *out)
{
	bool was_muted = bs_mute(true);
	struct bs_totals totals = { 0 };
	unsigned long flags;

	begin(out, &totals);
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
			bs_print_lost(&layout, cpu->id, cpu->cursor.lost);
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
