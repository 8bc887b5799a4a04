// SPDX-License-Identifier: MIT
/* LoongArch's part of mktables. It runs on the host. */
#include <arch/loongarch/trace/insn.h>
#include <tools/mktables/mktables.h>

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

/* A return or a tail call. */
static bool leaves(u32 insn)
{
	return IS(insn, INSN_B, 6) || IS(insn, INSN_PCADDU18I, 7) ||
	       (IS(insn, INSN_JIRL, 6) && RD(insn) == ZERO);
}

static bool restores_other_than_fp(u32 insn)
{
	return RJ(insn) == SP && (IS(insn, INSN_FLD_D, 10) ||
				  (IS(insn, INSN_LD_D, 10) && RD(insn) != FP));
}

/* An epilogue loads the saved registers, adds to sp, and leaves. */
static long left_to_pop(const u8 *start, const u8 *at, const u8 *end)
{
	if (at > start && leaves(word_at(at)) && sp_change(word_at(at - 4)) > 0)
		return 0;
	while (at + 8 < end && restores_other_than_fp(word_at(at)))
		at += 4;
	return at + 8 <= end && sp_change(word_at(at)) > 0 &&
			       leaves(word_at(at + 4)) ?
		       sp_change(word_at(at)) :
		       -1;
}

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.always_has_frame = true, /* with -fno-omit-frame-pointer */
	.sp_reg = SP,
	.fp_reg = FP,
	.chain = { .link_offset = 0 << 2 | BS_LINK_FP,
		   .ret_at = -8,
		   .fp_at = -16 },
	.left_to_pop = left_to_pop,
	.finish_site = finish_site,
};
