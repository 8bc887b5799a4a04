// SPDX-License-Identifier: MIT
/* Finds a function's start from its call of mcount. */
#include <trace/hook/prologue.h>

#include "late.h"

#define MAX_BYTES 512
#define OPCODE_LEA 0x8d
#define OPCODE_PUSH_ESI 0x56
#define MODRM_ECX 0x71
#define MODRM_EDI 0x77

/* [push %edi;] lea N(%esp), REG; and $-ALIGNMENT, %esp; push -4(REG) */
static const u8 *realignment_before(const u8 *at)
{
	bool in_edi = at[-2] == MODRM_EDI;

	at -= at[-6] == 0x83 && at[-5] == 0xe4 ? 10 : 13;
	return *at == OPCODE_LEA ? at - in_edi : NULL;
}

/* push %ebp; mov %esp, %ebp */
bool bs_read_prologue(unsigned long ip, const unsigned long *slot,
		      struct bs_prologue *prologue)
{
	const u8 *at = (const u8 *)ip - 8;

	while (at[0] != 0x55 || at[1] != 0x89 || at[2] != 0xe5)
		if (--at == (const u8 *)ip - MAX_BYTES)
			return false;
	prologue->above_fp = 8;
	/* What lies before a page's first function may not be there. */
	if ((unsigned long)at % BS_PAGE_SIZE && at[-1] == 0xfc &&
	    at[-3] == 0xff && (at[-2] == MODRM_ECX || at[-2] == MODRM_EDI)) {
		prologue->above_fp = BS_REALIGNED;
		at = realignment_before(at);
	} else if ((unsigned long)at % BS_PAGE_SIZE &&
		   at[-1] == OPCODE_PUSH_ESI) {
		/* A static chain lies where the return address should. */
		return false;
	}
	prologue->entry = (unsigned long)at;
	return at;
}

/* Arguments in registers take -mfentry. */
void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
}
