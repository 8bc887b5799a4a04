// SPDX-License-Identifier: MIT
/* Reads ppc64's instructions, for the host's tools. */
#include <arch/common/powerpc/code.h>

static size_t call_le(const u8 *at, s64 *distance)
{
	return call_in(word_at(at), distance);
}

static bool follows_le(const struct code *code, const u8 *ip, const char *hook)
{
	return reads_prologue(ip);
}

static s64 constant_le(const u8 *at)
{
	return constant_in(word_at(at));
}

static struct address_parts address_parts_le(const u8 *at, u32 pc)
{
	return address_parts_in(word_at(at));
}

#define EITHER_ORDER .machine = EM_PPC64, .word_size = 8, POWERPC_REGISTERS

ISA(ppc64) = { EITHER_ORDER,
	       .call = call_le,
	       .constant = constant_le,
	       .address_parts = address_parts_le,
	       .data_flow = &powerpc_le_data_flow,
	       .follows = follows_le };
ISA(ppc64be) = { EITHER_ORDER,
		 .big_endian = true,
		 .call = call_be,
		 .constant = constant_be,
		 .address_parts = address_parts_be,
		 .data_flow = &powerpc_be_data_flow,
		 .follows = follows_be };
