// SPDX-License-Identifier: MIT
/*
 * The packed dump: the pages, and all that a host needs to read them. That part
 * goes out twice, before and after, so that no one lost line takes it along.
 */
#include <trace/dump/packed.h>
#include <trace/features/stage.h>

/* Without names.c there is no table or failure, and no message but the stages' marks. */
__attribute__((__weak__)) void bs_put_names(struct bs_packer *packer,
					    const struct bs_boot *boot,
					    const struct bs_backtrace *stack)
{
	for (size_t i = 0; i < ARRAY_SIZE(bs_stage_marks); i++)
		bs_put_site(packer,
			    bs_recorded((unsigned long)&bs_stage_marks[i]));
}

__attribute__((__weak__)) void bs_find_text(const u32 *payload, size_t words,
					    bool *is_text)
{
	while (--words)
		is_text[words] = true;
}

static struct bs_packer packer;

static void put_stages(const struct bs_boot *boot)
{
	for (unsigned int i = 0; i < boot->nr_stages; i++) {
		const struct bs_stage *stage = &boot->stages[i];

		BS_PUT(&packer.lines, BS_ITEM_STAGE, stage->name, i,
		       stage->start, stage->end, stage->steps);
	}
	for (unsigned int i = 0; i < boot->nr_steps; i++) {
		const struct bs_step *step = &boot->steps[i];

		BS_PUT(&packer.lines, BS_ITEM_STEP, "", i, step->start,
		       step->end,
		       (u32)((unsigned long)step->function -
			     bs_images()->start),
		       (u32)step->result);
	}
}

static void put_stack(const struct bs_backtrace *stack)
{
	for (unsigned int i = 0; i < stack->count; i++)
		BS_PUT(&packer.lines, BS_ITEM_FRAME, "", i, stack->rows[i].ip,
		       stack->rows[i].size, stack->rows[i].exact);
}

static void put_description(const struct bs_boot *boot,
			    const struct bs_backtrace *stack, u64 now)
{
	const struct bs_layout *l = &packer.reader.layout;
	const struct bs_totals *totals = &packer.reader.totals;

	BS_PUT(&packer.lines, BS_ITEM_HEADER, l->tracer, l->images->word_size,
	       l->images->base, l->hz, bs_state.init_time, now, l->nr_cpus,
	       l->options, l->epoch, l->count_events, l->skips_calls,
	       totals->kept, totals->overwritten, totals->dropped,
	       totals->too_deep, l->costs[0], l->costs[1], l->costs[2],
	       l->costs[3], l->depth, bs_state.stop_time,
	       bs_state.unlisted_stages, BS_ELF_MACHINE);
	for_each_extent(&packer, extent)
		bs_put_cpu(&packer, extent);
	BS_PUT(&packer.lines, BS_ITEM_PROGRAM,
	       BS_STRINGS(bs_state.name, bs_state.earlier, bs_state.build_id),
	       !!l->images->nr_symbols);
	if (boot)
		put_stages(boot);
	if (stack)
		put_stack(stack);
	bs_put_names(&packer, boot, stack);
	bs_end_items(&packer.lines);
}

static void put_pages(const struct bs_extent *extent)
{
	u32 id = extent->cpu->id;

	bs_rewind(&packer.cursor, extent);
	while (!packer.lines.out->closed &&
	       bs_copy_page(&packer.cursor, extent->cpu)) {
		bs_begin_block(&packer.lines, BS_BLOCK_PAGE);
		bs_code_page(&packer.lines.coder, &id, &packer.cursor.copy);
		bs_end_block(&packer.lines);
	}
}

void bs_dump_packed(struct bs_out *out, const struct bs_boot *boot)
{
	const struct bs_backtrace *stack = NULL;
	u64 now = bs_end_time();

	packer.reader.layout.costs[BS_COST_RECORD] = 0;
	bs_begin_reading(&packer.reader);
	if (bs_state.plugs.deepest_stack)
		stack = bs_plugged(deepest_stack)();
	boot = boot ?: bs_state.boot;
	packer.lines.nr_items = 0;
	packer.lines.out = out;
	packer.lines.number = 0;
	packer.lines.coder.find_text = bs_find_text;

	put_description(boot, stack, now);
	for_each_extent(&packer, extent)
		put_pages(extent);
	put_description(boot, stack, now);
	bs_begin_block(&packer.lines, BS_BLOCK_END);
	bs_end_block(&packer.lines);
	bs_end_reading(&packer.reader);
}
