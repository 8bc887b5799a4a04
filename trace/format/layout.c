// SPDX-License-Identifier: MIT
/* The header, and the layout with one flat line for each event. */
#include <trace/format/layout.h>

/* Keeps a message on its line, and its control codes from the terminal. */
struct one_line {
	struct bs_out out;
	struct bs_out *to;
	unsigned int newlines; /* held back, as trailing ones are dropped */
};

static void one_line_write(struct bs_out *out, const char *text, size_t size)
{
	struct one_line *line = container_of(out, struct one_line, out);

	for (; size; size--, text++) {
		u8 c = *text;

		if (c == '\n') {
			line->newlines++;
			continue;
		}
		for (; line->newlines; line->newlines--)
			bs_printf(line->to, "\\n");
		if ((c < ' ' && c != '\t') || c == 0x7f)
			bs_printf(line->to, "\\x%02x", c);
		else
			line->to->write(line->to, text, 1);
	}
}

static void print_failure(struct bs_out *out, const struct bs_failure *failure)
{
	struct one_line line = { { one_line_write, false }, out, 0 };

	bs_printf(out, failure->flags & BS_FAILURE_PREVIOUS_BOOT ?
			       "# previous boot, ended by: " :
			       "# stopped by: ");
	bs_printf(&line.out, "%s", failure->cause);
	bs_printf(out, "\n");
}

static void print_cost(struct bs_layout *layout)
{
	u64 ps = layout->costs[BS_COST_RECORD];
	const char *use = "included in the durations";

	if (layout->options & BIT(BS_OPT_NET_TIME))
		use = layout->skips_calls ?
			      "taken out of the durations; that of skipped calls is NOT" :
			      "taken out of the durations whose entries are shown";
	bs_printf(layout->out, "# cost: %llu.%03llu ns a record, %s\n",
		  ps / 1000, ps % 1000, use);
}

void bs_print_header(struct bs_layout *layout, const struct bs_totals *totals)
{
	struct bs_out *out = layout->out;
	u64 lost = totals->overwritten + totals->dropped;

	bs_printf(out, "# tracer: %s\n#\n", layout->tracer);
	if (layout->failure)
		print_failure(out, layout->failure);
	bs_printf(out,
		  "# entries-in-buffer/entries-written: %llu/%llu   #P:%u\n",
		  totals->kept, totals->kept + lost, layout->nr_cpus);
	bs_printf(out, "# lost: %llu records", lost);
	if (lost)
		bs_printf(out, " (%llu overwritten, %llu dropped)",
			  totals->overwritten, totals->dropped);
	if (totals->too_deep)
		bs_printf(out, ", and %llu calls nested deeper than %u",
			  totals->too_deep, layout->depth ?: BS_MAX_DEPTH);
	bs_printf(out, "\n");
	if (layout->graph && layout->costs[BS_COST_RECORD])
		print_cost(layout);
	bs_printf(out, "#\n");

	if (layout->graph) {
		bs_print_graph_columns(layout);
		return;
	}
	if (layout->options & BIT(BS_OPT_IRQ_INFO)) {
		bs_printf(
			out, "%s",
			"#                                _-----=> irqs-off\n"
			"#                               / _----=> need-resched\n"
			"#                              | / _---=> hardirq/softirq\n"
			"#                              || / _--=> preempt-depth\n"
			"#                              ||| / _-=> migrate-disable\n"
			"#                              |||| /     delay\n"
			"#           TASK-PID     CPU#  |||||  TIMESTAMP  FUNCTION\n"
			"#              | |         |   |||||     |         |\n");
		return;
	}
	bs_printf(out,
		  "#           TASK-PID     CPU#     TIMESTAMP  FUNCTION\n");
	bs_printf(out, "#              | |         |         |         |\n");
}

void bs_print_lost(struct bs_layout *layout, unsigned int cpu, u64 count)
{
	bs_forget_open_calls(layout, cpu);
	bs_printf(layout->out, "CPU:%u [LOST %llu EVENTS]\n", cpu, count);
}

void bs_print_timestamp(struct bs_layout *layout, u64 time)
{
	u64 us = bs_to_ns(time - layout->epoch, layout->hz) / NSEC_PER_USEC;

	if (layout->count_events || !layout->hz)
		bs_printf(layout->out, "%12llu",
			  layout->count_events ? layout->ordinal :
						 time - layout->epoch);
	else
		bs_printf(layout->out, "%5llu.%06llu", us / 1000000,
			  us % 1000000);
}

struct recorded {
	struct bs_arguments args;
	const u32 *words, *end;
	const struct bs_symtab *images;
	u64 time;
};

static u64 recorded_number(struct bs_arguments *args, unsigned int size)
{
	struct recorded *from = container_of(args, struct recorded, args);

	if (from->end - from->words < 2)
		return 0;
	from->words += 2;
	return bs_get64(from->words - 2);
}

/* It was cut to its precision when it was copied. */
static struct bs_span recorded_string(struct bs_arguments *args, int precision)
{
	struct recorded *from = container_of(args, struct recorded, args);
	const char *text = (const char *)from->words;
	size_t left = from->end - from->words,
	       size = bs_strnlen(text, left * 4);

	from->words += min(left, size / 4 + 1);
	return (struct bs_span){ text, size };
}

static void recorded_pointer(struct bs_arguments *args, struct bs_out *out,
			     char extension, u64 value)
{
	struct recorded *from = container_of(args, struct recorded, args);

	bs_print_extended(out, bs_symtab_at(from->images, value, from->time),
			  extension, value);
}

void bs_print_message(struct bs_out *out, const struct bs_symtab *images,
		      const struct bs_event *event)
{
	struct one_line line = { { one_line_write, false }, out, 0 };
	struct recorded from = {
		.args = { images->word_size, recorded_number, recorded_string,
			  recorded_pointer },
		.words = event->words,
		.end = event->words + event->nr_words,
		.images = images,
		.time = event->time,
	};

	bs_format(&line.out,
		  event->type == BS_EVENT_TEXT ? "%s" : event->format,
		  &from.args);
}

void bs_print_function(struct bs_layout *layout, u32 ip, u64 time)
{
	const struct bs_symtab *image = bs_symtab_at(layout->images, ip, time);

	bs_print_name(layout->out, image, bs_address(image, ip));
}

void bs_print_stack_event(struct bs_layout *layout,
			  const struct bs_event *event, const char *separator)
{
	bs_printf(layout->out, "<stack trace>");
	for (u32 i = 0; i < event->nr_words; i++) {
		bs_printf(layout->out, "%s => ", separator);
		bs_print_function(layout, event->words[i] - 1, event->time);
	}
}

static void print_flat_event(struct bs_layout *layout,
			     const struct bs_event *event)
{
	struct bs_out *out = layout->out;

	bs_printf(out, "%16s-%-7u [%03u] ", event->context.name,
		  event->context.pid, event->cpu);
	/* No record says whether interrupts were masked, and X is how Linux shows that. */
	if (layout->options & BIT(BS_OPT_IRQ_INFO))
		bs_printf(out,
			  bs_in_irq(&event->context) ? "d.h.. " : "X.... ");
	bs_print_timestamp(layout, event->time);
	bs_printf(out, ": ");

	if (event->type == BS_EVENT_STACK) {
		bs_print_stack_event(layout, event, "\n");
	} else if (event->type == BS_EVENT_CALL) {
		bs_print_function(layout, event->ip, event->time);
		bs_printf(out, " <-");
		bs_print_function(layout, event->caller - 1, event->time);
	} else {
		bs_printf(out, "%s: ", event->origin);
		bs_print_message(out, layout->images, event);
	}
	bs_printf(out, "\n");
}

void bs_print_event(struct bs_layout *layout, const struct bs_event *event,
		    const struct bs_event *exit)
{
	bool nests = event->type == BS_EVENT_ENTRY ||
		     event->type == BS_EVENT_EXIT;

	if (bs_is_quiet(event))
		return;
	layout->ordinal++;
	if (nests || (layout->graph && event->type != BS_EVENT_CALL))
		bs_print_graph_event(layout, event, exit);
	else
		print_flat_event(layout, event);
}

static void print_row(struct bs_out *out, const struct bs_symtab *images,
		      const struct bs_stack_row *row)
{
	const struct bs_symtab *image = bs_symtab_at(images, row->ip, BS_NOW);

	bs_print_location(out, image, bs_address(image, row->ip), row->exact);
}

void bs_print_backtrace(struct bs_out *out, const struct bs_symtab *images,
			const char *indent, const struct bs_stack_row *rows,
			unsigned int count)
{
	for (const struct bs_stack_row *row = rows; row < rows + count; row++) {
		bs_printf(out, "%s", indent);
		print_row(out, images, row);
		bs_printf(out, "\n");
		if (row->size)
			bs_printf(out, "%s... %u more frames ...\n", indent,
				  (u32)row->size);
	}
}

void bs_print_stack(struct bs_out *out, const struct bs_symtab *images,
		    const struct bs_backtrace *trace)
{
	unsigned long depth = trace->depth;

	bs_printf(out, "        Depth    Size   Location    (%u entries)\n",
		  trace->count);
	bs_printf(out, "        -----    ----   --------\n");
	for (unsigned int i = 0; i < trace->count;
	     depth -= trace->rows[i++].size) {
		bs_printf(out, "%3u) %8lu   %5u   ", i, depth,
			  (u32)trace->rows[i].size);
		print_row(out, images, &trace->rows[i]);
		bs_printf(out, trace->truncated && i + 1 == trace->count ?
				       " and its callers\n" :
				       "\n");
	}
}
