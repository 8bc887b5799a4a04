// SPDX-License-Identifier: MIT
/* Reads ppc32's instructions, for the host's tools. */
#include <arch/common/powerpc/code.h>

/* GNU ld's is lis r12; addi r12, r12; mtctr r12; bctr. */
static u64 veneer(const u8 *at)
{
	u32 high = get_be32(at), low = get_be32(at + 4);

	if (high >> 16 != 0x3d80 || low >> 16 != 0x398c ||
	    get_be32(at + 8) != 0x7d8903a6 || get_be32(at + 12) != 0x4e800420)
		return 0;
	return (u32)((high << 16) + (s16)low);
}

ISA(ppc32) = {
	.machine = EM_PPC,
	.word_size = 4,
	.big_endian = true,
	POWERPC_REGISTERS,
	.aligns_pairs = true,
	.wide_status_size = 328,
	.call = call_be,
	.veneer = veneer,
	.constant = constant_be,
	.address_parts = address_parts_be,
	.data_flow = &powerpc_be_data_flow,
	.follows = follows_be,
};
