// SPDX-License-Identifier: MIT
#include <boot/params.h>
#include <kernel/sched.h>
#include <kernel/time.h>
#include <kernel/watchdog.h>

/* A healthy initcall can wait minutes for disks to spin up, or for a network. */
#define DEFAULT_MS 300000
#define MAX_MS 1000000000

static u64 limit_ms = DEFAULT_MS;
static initcall_t watched;
static u64 deadline; /* less the ticks that dumps had taken when it was set */

static int __init set_timeout(char *text)
{
	u64 ms;

	if (!bs_parse_number(bs_span(text), &ms) || ms > MAX_MS)
		return param_warn(
			"it takes milliseconds, up to %d; or 0 for no limit",
			MAX_MS);
	limit_ms = ms;
	return 1;
}
early_setup("initcall_timeout=", set_timeout);

notrace void watchdog_watch(initcall_t fn)
{
	if (fn)
		deadline = bs_counter() - bs_dump_ticks() +
			   ns_to_ticks(limit_ms * NSEC_PER_MSEC);
	barrier();
	WRITE_ONCE(watched, limit_ms ? fn : NULL);
}

notrace u64 watchdog_deadline(void)
{
	if (!watched || this_cpu()->running->pid != INIT_PID)
		return FOREVER;
	return deadline + bs_dump_ticks();
}

notrace void watchdog_check(const struct bs_context *where)
{
	struct bs_context here = { 0 };

	if (bs_counter() < watchdog_deadline())
		return;
	bs_context_here(&here);
	panic_at(
		where ?: &here,
		"initcall %ps is stuck: it has not returned after %llu ms (initcall_timeout)",
		watched, limit_ms);
}
