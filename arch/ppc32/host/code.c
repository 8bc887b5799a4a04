// SPDX-License-Identifier: MIT
/* Reads ppc32's instructions, for the host's tools. */
#include <arch/common/powerpc/code.h>

ISA(ppc32) = {
	.machine = EM_PPC,
	.word_size = 4,
	.big_endian = true,
	POWERPC_REGISTERS,
	.aligns_pairs = true,
	.wide_status_size = 328,
	.call = call_be,
	.follows = follows_be,
};
