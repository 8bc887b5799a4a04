// SPDX-License-Identifier: MIT
/* ARM's and Thumb's part of mktables. It runs on the host. */
#include <arch/arm/trace/insns.h>
#include <lib/bytes.h>
#include <tools/mktables/mktables.h>

static const u8 arm_nops[] = { 0,    0xf0, 0x20, 0xe3, 0,    0xf0,
			       0x20, 0xe3, 0,	 0xf0, 0x20, 0xe3 };
static const u8 thumb_nops[] = { 0, 0xbf, 0, 0xbf, 0, 0xbf };

static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	bool thumb = site->function->other_mode;
	u32 reach = thumb ? THUMB_REACH : ARM_REACH, move_size = thumb ? 2 : 4;

	if (!reaches_trampolines(image, site, reach))
		errx(1,
		     "%s is more than %u MiB from the trampolines, beyond a branch: mark it notrace or shrink the image",
		     site->function->name, reach >> 20);
	put_le(code, move_size, thumb ? THUMB_MOV_IP_LR : ARM_MOV_IP_LR);
	put_word(image, code + move_size,
		 site_call(thumb, site->address + move_size,
			   for_rom ? rom_trampoline(image, site) : 0));
}

/* Without CFI there is no chain to follow: each function lays its frame out its own way. */
const struct arch arch = {
	.nops = arm_nops,
	.nops_size = sizeof(arm_nops),
	.other_nops = thumb_nops,
	.other_nops_size = sizeof(thumb_nops),
	.always_has_frame = true, /* with -fno-omit-frame-pointer */
	.sp_reg = 13,
	.fp_reg = 7,
	.second_fp_reg = 11,
	.chain = { .link_offset = BS_LINK_END },
	.finish_site = finish_site,
};
