// SPDX-License-Identifier: MIT
/* ppc32's part of mktables. It runs on the host. */
#include <arch/common/powerpc/branch.h>
#include <tools/mktables/mktables.h>

#define INSN_MFLR_R0 0x7c0802a6

static const u8 nops[] = { 0x60, 0, 0, 0, 0x60, 0, 0, 0 };

static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	if (!reaches_trampolines(image, site, BS_BRANCH_REACH))
		errx(1,
		     "%s is more than 32 MiB from the trampolines, beyond a branch: mark it notrace or shrink the image",
		     site->function->name);
	put_word(image, code, INSN_MFLR_R0);
	if (for_rom)
		put_word(image, code + 4,
			 bs_branch(site->address + 4,
				   rom_trampoline(image, site)) |
				 BS_BRANCH_LINKS);
}

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.sp_reg = 1,
	.fp_reg = 31,
	.chain = { .link_offset = BS_LINK_BACK_CHAIN, .ret_at = 4 },
	.finish_site = finish_site,
};
