// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include <tools/bootscope/commands/printer.h>
#include <tools/lib/jobs.h>

#define BATCH_ORDERS 2048
#define BATCH_WORDS 16384

struct order {
	enum { PRINT, PRINT_LEAF, CHARGE, LOST } action;
	struct bs_event event; /* a leaf's exit is in the next order */
};

struct batch {
	size_t count, nr_words;
	struct order orders[BATCH_ORDERS];
	u32 words[BATCH_WORDS];
};

/* The two threads' parts are far apart, so that they share no line of a cache. */
struct printer {
	struct batch *filling;
	struct batch batches[2];

	struct job job;
	struct batch *printing;
	struct bs_layout layout, *given;
	FILE *file;
	struct bs_out out;
	size_t used;
	char text[65536];
};

static void flush(struct printer *p)
{
	fwrite(p->text, 1, p->used, p->file);
	p->used = 0;
}

static void write_text(struct bs_out *out, const char *text, size_t size)
{
	struct printer *p = container_of(out, struct printer, out);

	if (size > sizeof(p->text) - p->used) {
		flush(p);
		fwrite(text, 1, size, p->file);
		return;
	}
	memcpy(p->text + p->used, text, size);
	p->used += size;
}

static void print_batch(struct job *job)
{
	struct printer *p = container_of(job, struct printer, job);
	const struct order *order = p->printing->orders,
			   *end = order + p->printing->count;

	for (; order < end; order += order->action == PRINT_LEAF ? 2 : 1) {
		const struct bs_event *event = &order->event;

		if (order->action == CHARGE)
			bs_charge_event(&p->layout, event);
		else if (order->action == LOST)
			bs_print_lost(&p->layout, event->cpu, event->value);
		else
			bs_print_event(&p->layout, event,
				       order->action == PRINT_LEAF ?
					       &order[1].event :
					       NULL);
	}
}

static void hand_over(struct printer *p)
{
	await_job(&p->job);
	p->printing = p->filling;
	p->filling = &p->batches[p->filling == p->batches];
	p->filling->count = p->filling->nr_words = 0;
	start_job(&p->job);
}

static void add_order(struct printer *p, int action,
		      const struct bs_event *event, const struct bs_event *exit)
{
	struct batch *batch;
	struct order *order;

	if (p->filling->count + 2 > BATCH_ORDERS ||
	    p->filling->nr_words + event->nr_words > BATCH_WORDS)
		hand_over(p);
	batch = p->filling;
	order = &batch->orders[batch->count++];
	order->action = action;
	order->event = *event;
	if (exit)
		batch->orders[batch->count++].event = *exit;
	if (!event->nr_words)
		return;
	order->event.words = memcpy(batch->words + batch->nr_words,
				    event->words, 4UL * event->nr_words);
	batch->nr_words += event->nr_words;
}

void print_event(struct printer *p, const struct bs_event *event,
		 const struct bs_event *exit)
{
	add_order(p, exit ? PRINT_LEAF : PRINT, event, exit);
}

void charge_event(struct printer *p, const struct bs_event *event)
{
	add_order(p, CHARGE, event, NULL);
}

void print_lost(struct printer *p, unsigned int cpu, u64 count)
{
	add_order(p, LOST, &(struct bs_event){ .cpu = cpu, .value = count },
		  NULL);
}

struct printer *open_printer(struct bs_layout *layout, FILE *file)
{
	struct printer *p = calloc(1, sizeof(*p));

	p->filling = p->batches;
	p->job.run = print_batch;
	p->layout = *layout;
	p->layout.out = &p->out;
	p->given = layout;
	p->file = file;
	p->out.write = write_text;
	return p;
}

void close_printer(struct printer *p)
{
	hand_over(p);
	await_job(&p->job);
	flush(p);
	p->given->ordinal = p->layout.ordinal;
	free(p);
}
