// SPDX-License-Identifier: MIT
/* LoongArch's part of mktables. It runs on the host. */
#include <arch/loongarch/trace/frames.h>

static const u8 nops[] = { 0, 0, 0x40, 0x03, 0, 0, 0x40, 0x03 };

/* Puts in the pcaddu12i that insn.h describes. */
static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	s64 distance = (s64)(rom_trampoline(image, site) - site->address);
	u32 first = INSN_PCADDU12I | (distance >> 12 & 0xfffff) << 5 | T0;

	if (distance != (s32)distance)
		errx(1,
		     "%s is more than 2 GiB from the trampolines, beyond a pcaddu12i: mark it notrace or shrink the image",
		     site->function->name);
	put_word(image, code, first);
	if (for_rom)
		put_word(image, code + 4, site_call(first, distance));
}

/* With -fno-omit-frame-pointer, clang sets $fp in any function but a naked one. */
static bool lacks_frame(const u8 *code, size_t size)
{
	for (const u8 *at = code; at + 4 <= code + size; at += 4)
		if (sets_fp(word_at(at)))
			return false;
	return true;
}

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.lacks_frame = lacks_frame,
	.sp_reg = SP,
	.fp_reg = FP,
	.chain = { .link_offset = 0 << 2 | BS_LINK_FP,
		   .ret_at = -8,
		   .fp_at = -16 },
	.mend_rules = mend_rules,
	.finish_site = finish_site,
};
