// SPDX-License-Identifier: MIT
/* Compiled to assembly only, from which the build makes <offsets.h>. */
#include <trace/core/cpu.h>
#include <lib/offsets.h>

void bs_offsets(void)
{
	OFFSET(BS_CPU_HEAD, bs_cpu, head);
	OFFSET(BS_CPU_TOP, bs_cpu, top);
	OFFSET(BS_CPU_DEADLINE, bs_cpu, deadline);
	OFFSET(BS_CPU_GRAPH_BOUND, bs_cpu, graph_bound);
	OFFSET(BS_CPU_CALL_END, bs_cpu, call_end);
	OFFSET(BS_CPU_SKIP_FROM, bs_cpu, skip_from);
	OFFSET(BS_CPU_STACK_MARK, bs_cpu, stack_mark);
	OFFSET(BS_CPU_TALLY, bs_cpu, tally);
	OFFSET(BS_CPU_SELF, bs_cpu, self);

	OFFSET(BS_FRAME_RET, bs_frame, ret);
	OFFSET(BS_FRAME_SP, bs_frame, sp);
	OFFSET(BS_FRAME_RECORD, bs_frame, record);
	DEFINE(BS_FRAME_SIZE, sizeof(struct bs_frame));

	OFFSET(BS_REGS_ARGS, bs_regs, args);
	OFFSET(BS_REGS_IP, bs_regs, ip);
	OFFSET(BS_REGS_RET, bs_regs, ret);
	OFFSET(BS_REGS_SP, bs_regs, sp);
	OFFSET(BS_REGS_FP, bs_regs, fp);
	DEFINE(BS_REGS_SIZE, sizeof(struct bs_regs));
}
