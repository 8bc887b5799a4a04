// SPDX-License-Identifier: MIT
/* What a port may leave out. */
#include <trace/core/state.h>

#define optional __attribute__((__weak__))
#define unless_ported(fallback) __attribute__((__weak__, __alias__(#fallback)))

static unsigned int only_cpu(void)
{
	return 0;
}

static u64 read_counter(void)
{
	return bs_counter();
}

unsigned int bs_port_cpu(void) unless_ported(only_cpu);
u64 bs_port_clock(void) unless_ported(read_counter);

#define tells_time() (BS_SHORTCUTS_CALL_CLOCK || bs_port_clock == read_counter)

bool bs_shortcuts_tell_time(void)
{
	return tells_time();
}

bool bs_shortcuts_suit_port(void)
{
	return tells_time() && bs_port_cpu == only_cpu && !bs_has_port_ready();
}

/* Enough for settings, but not for patching code that the others may be running. */
optional void bs_port_stop_others(void)
{
	bs_wait_for_others();
}

optional void bs_port_resume_others(void)
{
}

void bs_sync_core(void)
{
	bs_refetch();
}
