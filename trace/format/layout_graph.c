// SPDX-License-Identifier: MIT
/* The layout that nests calls. */
#include <trace/format/layout.h>

#define PROC_WIDTH 14
#define DURATION_WIDTH 14UL

static bool shows(const struct bs_layout *layout, enum bs_option option)
{
	return layout->options & BIT(option);
}

void bs_print_graph_columns(struct bs_layout *layout)
{
	static const struct {
		enum bs_option option;
		const char *rows[2];
	} columns[] = {
		{ BS_OPT_ABSTIME, { "     TIME       ", "      |         " } },
		{ BS_OPT_CPU, { " CPU", " |  " } },
		{ BS_OPT_PROC, { "  TASK/PID       ", "   |    |        " } },
		{ BS_OPT_DURATION, { "  DURATION   ", "   |   |     " } },
	};

	memset(layout->shown, 0, sizeof(*layout->shown));
	for (int row = 0; row < 2; row++) {
		bs_printf(layout->out, "#");
		for (size_t i = 0; i < ARRAY_SIZE(columns); i++)
			if (shows(layout, columns[i].option))
				bs_printf(layout->out, "%s",
					  columns[i].rows[row]);
		bs_printf(layout->out, "               %s\n",
			  row ? "|   |   |   |" : "FUNCTION CALLS");
	}
}

static inline void print_cpu(struct bs_layout *layout, unsigned int cpu)
{
	struct bs_line *line = &layout->shown->line;

	bs_add_short(line, "  ", 2, layout->nr_cpus > 10 && cpu < 10 ? 2 : 1);
	bs_add_decimal(line, cpu);
	BS_ADD(line, ") ");
}

static noinline void print_thread(struct bs_out *out,
				  const struct bs_context_record *context)
{
	struct bs_buffer buffer;
	char text[BS_NAME_SIZE + 12];
	int padding;

	bs_printf(bs_buffer(&buffer, text, sizeof(text)), "%s-%u",
		  context->name, context->pid);
	padding = max(PROC_WIDTH - (int)buffer.length, 0);
	bs_printf(out, "%*s%s%*s", padding / 2, "", text, padding - padding / 2,
		  "");
}

/* The columns before the duration. */
static inline void print_origin(struct bs_layout *layout,
				const struct bs_event *event)
{
	if (shows(layout, BS_OPT_ABSTIME)) {
		bs_print_timestamp(layout, event->time);
		bs_printf(layout->out, " |  ");
	}
	if (shows(layout, BS_OPT_CPU))
		print_cpu(layout, event->cpu);
	if (shows(layout, BS_OPT_PROC)) {
		print_thread(layout->out, &event->context);
		bs_printf(layout->out, " | ");
	}
}

/* Returns how many columns it took. */
static size_t print_duration(struct bs_layout *layout, u64 ns)
{
	struct bs_line *line = &layout->shown->line;
	const char *mark = " +!#*@$";
	u32 part = ns % 1000;
	size_t width, decimals;

	/* Without a rate, it is in ticks. */
	if (!layout->hz) {
		BS_ADD(line, "  ");
		width = bs_add_decimal(line, ns);
		BS_ADD(line, " ticks ");
		return width + 9;
	}
	if (shows(layout, BS_OPT_OVERHEAD))
		for (u64 step = 10 * NSEC_PER_USEC; mark[1] && ns > step;
		     step *= 10)
			mark++;
	bs_add_short(line, (char[]){ *mark, ' ' }, 2, 2);
	width = bs_add_decimal(line, ns / 1000);
	/* The number gets eight columns, so a long one loses decimals. */
	decimals = width < 7 ? min(8 - width, 4UL) : 0;
	bs_add_short(line,
		     (char[]){ '.', '0' + part / 100, '0' + part / 10 % 10,
			       '0' + part % 10 },
		     4, decimals);
	BS_ADD(line, " us ");
	return width + decimals + 6;
}

/* Everything up to a line's own text. It has a duration unless @ns is NULL. */
static void begin_line(struct bs_layout *layout, const struct bs_event *event,
		       const u64 *ns)
{
	struct bs_line *line = &layout->shown->line;

	print_origin(layout, event);
	if (shows(layout, BS_OPT_DURATION)) {
		size_t width = ns ? print_duration(layout, *ns) : 0;

		bs_add_spaces(line,
			      DURATION_WIDTH - min(width, DURATION_WIDTH));
		BS_ADD(line, "|  ");
	}
	bs_add_spaces(line, 2UL * event->context.depth);
}

static void begin_timed_line(struct bs_layout *layout,
			     const struct bs_event *event, u64 ns)
{
	begin_line(layout, event, &ns);
}

static void print_irq_mark(struct bs_layout *layout,
			   const struct bs_event *event, bool in_irq)
{
	struct bs_shown_cpu *cpu = &layout->shown->cpus[event->cpu];

	cpu->in_irq = in_irq;
	cpu->irq_depth = event->context.depth;
	print_origin(layout, event);
	bs_printf(layout->out, "  %s%s\n",
		  in_irq ? "==========>" : "<==========",
		  shows(layout, BS_OPT_DURATION) ? " |" : "");
}

static __always_inline void mark_irq(struct bs_layout *layout,
				     const struct bs_event *event, bool in_irq)
{
	if (layout->shown->cpus[event->cpu].in_irq != in_irq)
		print_irq_mark(layout, event, in_irq);
}

static bool is_same_thread(const struct bs_context_record *a,
			   const struct bs_context_record *b)
{
	return a->pid == b->pid && bs_is_idle(a) == bs_is_idle(b);
}

static noinline void print_switch(struct bs_layout *layout,
				  const struct bs_event *event)
{
	static const char rule[] =
		" ------------------------------------------";

	bs_printf(layout->out, "%s\n", rule);
	print_cpu(layout, event->cpu);
	print_thread(layout->out, &layout->shown->cpus[event->cpu].context);
	bs_printf(layout->out, " => ");
	print_thread(layout->out, &event->context);
	bs_printf(layout->out, "\n%s\n\n", rule);
}

static inline void mark_switch(struct bs_layout *layout,
			       const struct bs_event *event)
{
	struct bs_shown_cpu *cpu = &layout->shown->cpus[event->cpu];

	if (cpu->seen && !is_same_thread(&cpu->context, &event->context))
		print_switch(layout, event);
	cpu->seen = true;
	cpu->context = event->context;
}

/* The function that a line is about. */
struct callee {
	const struct bs_symtab *image;
	const struct bs_symbol *symbol; /* or NULL */
	const u32 *signature;
	u64 address;
};

static struct callee find_callee(struct bs_layout *layout, u32 ip, u64 time)
{
	const struct bs_symtab *image = bs_symtab_at(layout->images, ip, time);
	u32 *hint = &layout->shown->symbol_hints[ip * 0x9e3779b1U >> 24];
	u64 address = bs_address(image, ip);
	const struct bs_symbol *symbol = bs_find_symbol_near(image, address,
							     hint);

	return (struct callee){ image, symbol,
				symbol ? image->types + symbol->signature :
					 bs_signature(image, address),
				address };
}

static void print_callee(struct bs_layout *layout, const struct callee *callee)
{
	if (callee->symbol && !callee->image->module)
		bs_add_text(&layout->shown->line,
			    callee->image->names + callee->symbol->name);
	else
		bs_print_name(layout->out, callee->image, callee->address);
}

void bs_print_arguments(struct bs_out *out, const struct bs_symtab *image,
			const u32 *signature, const struct bs_event *entry)
{
	u32 unknown = entry->nr_words % 2 ? entry->words[entry->nr_words - 1] :
					    0;
	const char *separator = "";

	for (size_t i = 0; i < BS_TYPE_SLOT(signature[0]); i++) {
		u32 type = signature[1 + 2 * i], name = signature[2 + 2 * i];
		size_t at = 2UL * BS_TYPE_SLOT(type);
		/* Each register has two words, so a pair's second is two on. */
		size_t high = at + 1 + (BS_TYPE_SIZE(type) > image->word_size);

		if (high >= entry->nr_words)
			continue;
		bs_printf(out, "%s%s=", separator, image->names + name);
		if (unknown & (BIT(at / 2) | BIT(high / 2)))
			bs_printf(out, "?");
		else
			bs_print_value(out, image, type,
				       (u64)entry->words[high] << 32 |
					       entry->words[at],
				       false);
		separator = ", ";
	}
}

static void print_call(struct bs_layout *layout, const struct callee *callee,
		       const struct bs_event *entry)
{
	print_callee(layout, callee);
	BS_ADD(&layout->shown->line, "(");
	if (entry->nr_words && shows(layout, BS_OPT_ARGS))
		bs_print_arguments(layout->out, callee->image,
				   callee->signature, entry);
	BS_ADD(&layout->shown->line, ")");
}

/* The comment that ends a call, if there is anything to say in it. */
static void print_result(struct bs_layout *layout, const struct callee *callee,
			 const struct bs_event *exit, bool leaf, bool must_name)
{
	struct bs_line *line = &layout->shown->line;
	u32 type = *callee->signature;
	bool has_value = shows(layout, BS_OPT_RETVAL) &&
			 BS_TYPE_KIND(type) != BS_KIND_NONE;

	if (has_value || must_name || exit->abandoned) {
		BS_ADD(line, " /* ");
		if (!leaf) {
			print_callee(layout, callee);
			BS_ADD(line, " ");
		}
		if (exit->abandoned) {
			BS_ADD(line, "(abandoned) ");
		} else if (has_value) {
			BS_ADD(line, "= ");
			bs_print_value(layout->out, callee->image, type,
				       exit->value,
				       shows(layout, BS_OPT_RETVAL_HEX));
			BS_ADD(line, " ");
		}
		BS_ADD(line, "*/");
	}
	BS_ADD(line, "\n");
}

u64 bs_event_cost(const struct bs_layout *layout, const struct bs_event *event)
{
	u64 ps = 0;

	for (enum bs_cost kind = 0; kind < BS_NR_COSTS; kind++)
		if (event->costs & BIT(kind))
			ps += layout->costs[kind];
	return ps;
}

static u64 net_cost(const struct bs_layout *layout,
		    const struct bs_event *event)
{
	return shows(layout, BS_OPT_NET_TIME) ? bs_event_cost(layout, event) :
						0;
}

static u64 duration(const struct bs_layout *layout, const struct bs_event *exit,
		    u64 cost)
{
	/* A counter may have gone back. */
	u64 ticks = exit->time - min(exit->time, exit->entry_time);
	/* Divisions are slow, and for most calls one is enough. */
	u64 ns = !layout->hz || layout->hz == NSEC_PER_SEC ? ticks :
		 ticks >> 32 ? bs_to_ns(ticks, layout->hz) :
			       ticks * NSEC_PER_SEC / layout->hz;

	return ns - min(ns, cost / 1000);
}

static void forget_open_calls(struct bs_shown_thread *thread)
{
	while (thread->context.depth)
		thread->open[--thread->context.depth].ip = 0;
}

void bs_forget_open_calls(struct bs_layout *layout, unsigned int cpu)
{
	for (size_t i = 0; i < BS_SHOWN_THREADS; i++)
		if (layout->shown->threads[i].cpu == cpu)
			forget_open_calls(&layout->shown->threads[i]);
}

/* Its own entry; or else one with no open calls; or else another thread's. */
static struct bs_shown_thread *thread_of(struct bs_layout *layout,
					 const struct bs_event *event)
{
	bool idle = bs_is_idle(&event->context);
	u32 key = idle ? ~event->cpu : event->context.pid;
	struct bs_shown_thread *threads = layout->shown->threads, *spare = NULL;

	for (u32 i = 0; i < BS_SHOWN_THREADS; i++) {
		struct bs_shown_thread *thread =
			&threads[(key + i) % BS_SHOWN_THREADS];

		if (is_same_thread(&thread->context, &event->context) &&
		    (!idle || thread->cpu == event->cpu))
			return thread;
		if (!spare && !thread->context.depth)
			spare = thread;
	}
	return spare ?: &threads[key % BS_SHOWN_THREADS];
}

void bs_charge_event(struct bs_layout *layout, const struct bs_event *event)
{
	thread_of(layout, event)->spent += net_cost(layout, event);
}

/* A record's cost is taken to follow its time stamp. */
static void print_entry_or_exit(struct bs_layout *layout,
				const struct bs_event *event,
				const struct bs_event *exit)
{
	struct bs_shown_thread *thread = thread_of(layout, event);
	__auto_type call = &thread->open[event->context.depth];
	struct bs_line *line = &layout->shown->line;
	struct callee callee = find_callee(
		layout, event->ip,
		event->type == BS_EVENT_EXIT ? event->entry_time : event->time);
	u64 cost = net_cost(layout, event);

	if (!is_same_thread(&thread->context, &event->context))
		forget_open_calls(thread);
	thread->cpu = event->cpu;
	thread->context = event->context;
	call->ip = 0;
	if (exit) {
		begin_timed_line(layout, event, duration(layout, exit, cost));
		print_call(layout, &callee, event);
		BS_ADD(line, ";");
		print_result(layout, &callee, exit, true, false);
		thread->spent += net_cost(layout, exit);
	} else if (event->type == BS_EVENT_ENTRY) {
		call->stamp = (u32)event->time ^ event->ip;
		call->ip = event->ip;
		call->spent = thread->spent;
		thread->context.depth++;
		begin_line(layout, event, NULL);
		print_call(layout, &callee, event);
		BS_ADD(line, " {\n");
	} else {
		bool shown = call->stamp ==
			     ((u32)event->entry_time ^ event->ip);

		begin_timed_line(
			layout, event,
			duration(layout, event,
				 shown ? thread->spent - call->spent : 0));
		BS_ADD(line, "}");
		print_result(layout, &callee, event, false,
			     !shown || shows(layout, BS_OPT_TAIL));
	}
	thread->spent += cost;
}

static void print_comment(struct bs_layout *layout,
			  const struct bs_event *event)
{
	struct bs_out *out = layout->out;

	begin_line(layout, event, NULL);
	bs_printf(out, "/* ");
	if (event->type == BS_EVENT_STACK) {
		bs_print_stack_event(layout, event, "");
	} else {
		if (event->named)
			bs_printf(out, "%s: ", event->origin);
		bs_print_message(out, layout->images, event);
	}
	bs_printf(out, " */\n");
}

static void print_event(struct bs_layout *layout, const struct bs_event *event,
			const struct bs_event *exit)
{
	struct bs_shown_cpu *cpu = &layout->shown->cpus[event->cpu];
	bool returns = exit || event->type == BS_EVENT_EXIT;
	bool is_call = returns || event->type == BS_EVENT_ENTRY;
	bool in_irq = bs_in_irq(&event->context);

	if (is_call && in_irq && !shows(layout, BS_OPT_IRQS))
		return;
	if (!in_irq)
		mark_irq(layout, event, false);
	mark_switch(layout, event);
	if (!is_call) {
		print_comment(layout, event);
		return;
	}
	mark_irq(layout, event, in_irq);
	print_entry_or_exit(layout, event, exit);
	if (returns && event->context.depth <= cpu->irq_depth)
		mark_irq(layout, exit ?: event, false);
}

void bs_print_graph_event(struct bs_layout *layout,
			  const struct bs_event *event,
			  const struct bs_event *exit)
{
	bs_open_line(&layout->shown->line, &layout->out);
	print_event(layout, event, exit);
	bs_close_line(&layout->shown->line, &layout->out);
}

static void print_open_calls(struct bs_layout *layout,
			     const struct bs_shown_thread *thread)
{
	struct bs_event event = { .cpu = thread->cpu,
				  .context = thread->context,
				  .time = layout->failure->time };

	while (event.context.depth) {
		u32 ip = thread->open[--event.context.depth].ip;

		if (!ip)
			continue;
		mark_switch(layout, &event);
		begin_line(layout, &event, NULL);
		bs_printf(layout->out, "/* still open: ");
		bs_print_function(layout, ip, event.time);
		bs_printf(layout->out, "() */\n");
	}
}

/* The thread that failed comes last, where a reader looks first. */
void bs_print_open_calls(struct bs_layout *layout)
{
	bs_open_line(&layout->shown->line, &layout->out);
	for (int last = 0; layout->graph && layout->failure && last < 2; last++)
		for (size_t i = 0; i < BS_SHOWN_THREADS; i++)
			if ((layout->shown->threads[i].context.pid ==
			     layout->failure->pid) == last)
				print_open_calls(layout,
						 &layout->shown->threads[i]);
	bs_close_line(&layout->shown->line, &layout->out);
}
