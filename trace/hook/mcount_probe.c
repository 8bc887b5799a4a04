// SPDX-License-Identifier: MIT
/* The way in for the calls that -pg compiles in. This file is built with it. */
#include <trace/hook/hook.h>

/* What -pg adds to the probe only because the library is position-independent. */
#ifndef bs_match_mcount_frame
#define bs_match_mcount_frame()
#endif

static __attribute__((__noipa__)) u64 traced_probe(enum bs_cost provoke)
{
	return bs_cost_probe(provoke);
}

static __attribute__((__noipa__)) BS_NOTRACE u64
bare_probe(enum bs_cost provoke)
{
	bs_match_mcount_frame();
	return bs_cost_probe(provoke);
}

static BS_NOTRACE bs_probe *choose_probe(bool traced)
{
	return traced ? traced_probe : bare_probe;
}

BS_NOTRACE void bs_use_mcount(void)
{
	bs_plug(probe, choose_probe);
}
