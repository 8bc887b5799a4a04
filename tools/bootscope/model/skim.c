// SPDX-License-Identifier: MIT
/*
 * A shortcut for totals. While one thread's short records come in order, a call
 * needs neither events nor a struct call. At anything else, this hands what is
 * open back to the walk, which is then where it would have been by itself.
 */
#include <tools/bootscope/model/pairing.h>

struct frame {
	const u32 *record;
	struct profile *row;
	u64 start, children_ns;
};

/* In this CPU's own time, from when another's events come first. */
static u64 others_time(const struct bs_merge *merge,
		       const struct bs_cursor *own)
{
	u64 time = ~0ULL;

	for (unsigned int i = 0; i < merge->nr_cpus; i++)
		if (merge->cursors[i] != own && merge->cursors[i]->valid)
			time = min(time, merge->cursors[i]->next.time);
	return time;
}

static bool can_skim(const struct pairing *p, struct stack *stack,
		     const struct bs_decoder *decoder)
{
	const struct clock *clock = &p->clocks[stack->last_cpu];
	const struct call *caller = top(stack);

	return decoder->end - decoder->pos >= 2 &&
	       (*decoder->pos & BS_TAG_MASK) == BS_TAG_ENTRY &&
	       !p->walk->boot->net &&
	       (!stack->thread.idle || bs_in_irq(&decoder->context)) &&
	       clock->last + clock->offset == stack->last_time &&
	       (!stack->thread.lone_exits ||
		decoder->depth == (caller ? caller->depth + 1 : 0));
}

static void count_open(const struct pairing *p, const struct stack *stack,
		       int change)
{
	EACH(call, stack->open)
		p->walk->totals[call->function].open += change;
}

static void hand_back(struct pairing *p, struct stack *stack,
		      struct bs_decoder *decoder, const struct frame *frame)
{
	decoder->open[decoder->depth].first_word = frame->record[0];
	decoder->open[decoder->depth].ip = frame->record[1];
	stack->last_time = frame->start + p->clocks[stack->last_cpu].offset;
	begin_entered(
		p, stack,
		&(struct lone_exit){ frame->start, .ip = frame->record[1],
				     .depth = decoder->depth++,
				     .in_irq = bs_in_irq(&decoder->context) });
	top(stack)->children_ns = frame->children_ns;
	frame->row->open--;
}

void skim(struct pairing *p, struct stack *stack)
{
	struct bs_cursor *cursor = p->merge.cursors[stack->last_cpu];
	struct clock *clock = &p->clocks[stack->last_cpu];
	struct bs_decoder *decoder = &cursor->decoder;
	const struct boot *boot = p->walk->boot;
	const u32 *record = decoder->pos, *end = decoder->end;
	u64 base = bs_get64(decoder->context.time), last = clock->last;
	struct frame frames[BS_MAX_DEPTH + 1], *frame = frames, *deepest;
	u64 limit, records = 0;

	if (!can_skim(p, stack, decoder))
		return;
	limit = others_time(&p->merge, cursor);
	deepest = frames + BS_MAX_DEPTH - decoder->depth;
	frames->children_ns = 0;
	count_open(p, stack, 1);
	for (; end - record >= 3; records++) {
		u64 time = bs_record_time(base, *record), ns;
		u32 tag = *record & BS_TAG_MASK;
		struct profile *row;

		if (time < last || time >= limit)
			break;
		if (tag == BS_TAG_ENTRY && frame < deepest) {
			row = &p->walk->totals[function_at(
				boot, record[1] + p->ip_shift)];
			row->open++;
			*++frame = (struct frame){ record, row, time };
		} else if (tag <= BS_TAG_EXIT_WIDE && frame > frames) {
			ns = ticks_to_ns(boot, time - frame->start);
			row = frame->row;
			row->calls++;
			row->self_ns += ns - min(ns, frame->children_ns);
			row->total_ns += --row->open ? 0 : ns;
			(--frame)->children_ns += ns;
			record += tag == BS_TAG_EXIT_WIDE;
		} else {
			break;
		}
		record += 2;
		last = time;
	}
	count_open(p, stack, -1);

	if (top(stack))
		top(stack)->children_ns += frames->children_ns;
	for (const struct frame *open = frames + 1; open <= frame; open++)
		hand_back(p, stack, decoder, open);
	decoder->pos = record;
	cursor->wanted = cursor->ordinal += records;
	clock->last = last;
	stack->last_time = last + clock->offset;
}
