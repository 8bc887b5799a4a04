// SPDX-License-Identifier: MIT
/*
 * Rings that outlast a warm reset. A reset loses what is only in the caches, so
 * whatever gets a checksum is also written back.
 */
#include <trace/core/state.h>

static void write_back(const void *start, const void *end)
{
	for (unsigned long at = ALIGN_DOWN((unsigned long)start, BS_CACHE_LINE);
	     at < (unsigned long)end; at += BS_CACHE_LINE)
		bs_write_back(at);
	bs_finish_write_back();
}

u32 bs_settings_sum(void)
{
	return bs_sum(&bs_state.started, &bs_state.sum);
}

u32 bs_cpu_sum(const struct bs_cpu *cpu)
{
	u32 words[6] = { cpu->id, cpu->ring.nr_pages };

	bs_put64(words + 2, (unsigned long)cpu->next);
	bs_put64(words + 4, (unsigned long)cpu->ring.pages);
	return bs_sum(words, words + ARRAY_SIZE(words));
}

void bs_persist_page(struct bs_cpu *cpu, struct bs_page *page)
{
	BS_PAGE_SUM(page) = bs_page_sum(page);
	write_back(page, page + 1);
	write_back(cpu, &cpu->ring + 1);
}

void bs_persist_settings(void)
{
	bs_for_each_cpu(cpu) {
		cpu->sum = bs_cpu_sum(cpu);
		write_back(cpu, &cpu->ring + 1);
	}
	bs_state.sum = bs_settings_sum();
	write_back(&bs_state, &bs_state + 1);
}

void bs_persist(void)
{
	unsigned long flags = bs_freeze();

	bs_for_each_cpu(cpu)
		for (u32 seq = cpu->ring.first_seq; seq != cpu->ring.next_seq;
		     seq++)
			if (bs_page(&cpu->ring, seq) != cpu->ring.open)
				bs_persist_page(cpu, bs_page(&cpu->ring, seq));
	bs_state.persists = true;
	bs_thaw(flags);
}

void bs_prepare_reset(void)
{
	unsigned long flags = bs_freeze();
	const struct bs_boot *boot = bs_state.boot;

	bs_set_recording(false);
	bs_state.reset_was_asked = true;
	bs_for_each_cpu(cpu)
		bs_close_page(cpu);
	if (bs_state.persists && boot) {
		write_back(boot, boot + 1);
		write_back(boot->stages, boot->stages + boot->nr_stages);
		write_back(boot->steps, boot->steps + boot->nr_steps);
	}
	bs_thaw(flags);
}
