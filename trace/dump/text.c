// SPDX-License-Identifier: MIT
/* The text dump. */
#include <trace/core/state.h>

static struct bs_layout layout;
static struct bs_shown shown;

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
	bs_print_event(&layout, event, exit);
	return !layout.out->closed;
}

static void print_lost(struct bs_merge *merge, unsigned int cpu, u64 count)
{
	bs_print_lost(&layout, cpu, count);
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
	struct bs_totals totals;
	/* Clearing can call the firmware's memset(), which may be traced. */
	bool was_muted = bs_mute(true);

	layout = (struct bs_layout){ .out = out, .shown = &shown };
	bs_begin_reading(&layout, &totals);
	bs_print_header(&layout, &totals);
	print_records();
	bs_print_open_calls(&layout);
	bs_end_reading(was_muted);
}

/* The layout carries over, so that successive calls read as one stream. */
void bs_drain_text(struct bs_out *out)
{
	struct bs_totals totals;
	bool was_muted = bs_begin_reading(&layout, &totals);
	unsigned long flags;

	layout.out = out;
	layout.shown = &shown;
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
	bs_end_reading(was_muted);
}
