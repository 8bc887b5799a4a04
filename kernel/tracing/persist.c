// SPDX-License-Identifier: MIT
/*
 * trace_persist. The previous boot's trace goes out before this boot has done
 * anything, so nothing overwrites it, and a boot loop cannot keep it in.
 */
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <kernel/console.h>
#include <kernel/tracing/tracing.h>

static u64 state[BS_STATE_SIZE / sizeof(u64)] __persistent;
void *const bs_port_buffer = state;

bool trace_persists;
static enum bs_recovery found __initdata;

notrace void __init dump_previous_boot(struct bs_thread *thread)
{
	struct bs_out *out = &emergency_out;

	check_old_boot_record();
	found = bs_recover(thread);
	if (found != BS_RECOVERED)
		return;
	bs_printf(out,
		  "\n---- The previous boot's trace (trace_persist) ----\n");
	show_boot_progress(out);
	if (trace_dump == DUMP_PACKED)
		bs_dump_packed(out, NULL);
	else
		bs_dump_text(out);
	bs_show_stages(out, NULL, 0);
	bs_printf(out, "---- End of the previous boot's trace ----\n");
}

static int __init set_persist(char *value)
{
	static const char *const reasons[] = {
		[BS_COLD] = "none was kept, or the power was off",
		[BS_FOREIGN] = "warning: what is in memory is another build's",
		[BS_DAMAGED] = "warning: what is in memory is damaged",
	};

	param_flag(value, &trace_persists);
	if (!trace_persists)
		return 1;
	bs_persist();
	if (found != BS_RECOVERED)
		pr_info("trace_persist: no trace of a previous boot: %s\n",
			reasons[found]);
	return 1;
}
early_setup("trace_persist", set_persist);
