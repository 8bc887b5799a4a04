// SPDX-License-Identifier: MIT
/* What every command asks of the current dump. */
#include <tools/bootscope/model/boot.h>

size_t function_at(u32 ip)
{
	const struct bs_symbol *symbol =
		bs_find_symbol(&dump->image, bs_address(&dump->image, ip));

	return symbol ? (size_t)(symbol - dump->symbols.at) :
			dump->symbols.count;
}

const char *function_label(size_t function)
{
	return dump->labels.at[function];
}

const struct stage *stage_at(u64 time)
{
	EACH(stage, dump->stages)
		if (time >= stage->start &&
		    time <= (stage->end ?: dump->end_time))
			return stage;
	return NULL;
}

u64 span_ns(u64 start, u64 end, u64 cost)
{
	u64 ns = ticks_to_ns(max(end ?: dump->end_time, start) - start);

	return ns - min(ns, cost / 1000);
}

u64 dumps_ns(u64 time)
{
	u64 ns = 0;

	EACH(stage, dump->stages)
		if (stage->is_dump && stage->end <= time)
			ns += span_ns(stage->start, stage->end, 0);
	return ns;
}

u64 kernel_ns(void)
{
	u64 end = 0, cost = 0;

	EACH(stage, dump->stages) {
		end = stage->end;
		cost += stage->cost;
	}
	return span_ns(dump->entry_time, end,
		       dump->setup_cost + cost + 1000 * dumps_ns(~0ULL));
}

const char *earlier_name(void)
{
	return *dump->earlier ? dump->earlier : "firmware";
}
