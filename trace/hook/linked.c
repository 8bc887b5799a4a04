// SPDX-License-Identifier: MIT
/* The way in for sites that the link step has pointed at the portable trampoline. */
#include <trace/hook/hook.h>

static bs_probe *choose_probe(bool traced)
{
	return traced ? bs_portable_probe : bs_bare_probe;
}

void bs_use_linked_sites(void)
{
	bs_plug(unwind, bs_walk_stack);
	bs_plug(probe, choose_probe);
	if (BS_HAS_PAIRS)
		bs_plug(returns_pair, bs_returns_pair);
}
