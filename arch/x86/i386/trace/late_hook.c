// SPDX-License-Identifier: MIT
/* Finds the return address for mcount. */
#include <trace/hook/mcount.h>
#include <trace/late.h>

#define MAX_ALIGNMENT (1UL << 20)

/* pusha's, and then the call's. */
struct late_call {
	unsigned long edi, esi, ebp, esp, ebx, edx, ecx, eax, ip;
};

void bs_late_hook(const struct late_call *call)
{
	unsigned long fp = call->ebp, end = fp + 2 * sizeof(long);
	struct bs_prologue prologue;

	/* The registers only spare most calls the reading. */
	if ((call->ecx - end <= MAX_ALIGNMENT ||
	     call->edi - end <= MAX_ALIGNMENT) &&
	    bs_read_prologue(call->ip, NULL, &prologue) &&
	    prologue.above_fp == BS_REALIGNED) {
		end = *(const u8 *)prologue.entry == OPCODE_PUSH_EDI ?
			      call->edi :
			      call->ecx;
		fp = end - BS_REALIGNED;
	}
	bs_mcount(call->ip, (unsigned long *)end - 1, fp,
		  (unsigned long)(call + 1), &call->edi);
}
