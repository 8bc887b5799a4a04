// SPDX-License-Identifier: MIT
/* arm64's part of mktables. It runs on the host. */
#include <arch/arm64/lib/bti.h>
#include <tools/mktables/mktables.h>

#define INSN_MOV_X9_X30 0xaa1e03e9
#define INSN_BL 0x94000000
#define BL_REACH (128U << 20)

static const u8 nops[] = { 0x1f, 0x20, 0x03, 0xd5, 0x1f, 0x20, 0x03, 0xd5 };

/*
 * The move is put in here and never changes, so a thread that is preempted
 * between a site's two instructions is right whatever the second becomes.
 */
static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	if (!reaches_trampolines(image, site, BL_REACH))
		errx(1,
		     "%s is more than 128 MiB from the trampolines, beyond a branch: mark it notrace or shrink the image",
		     site->function->name);
	put_word(image, code, INSN_MOV_X9_X30);
	if (for_rom)
		put_word(image, code + 4,
			 INSN_BL |
				 ((rom_trampoline(image, site) - site->address -
				   4) >> 2 &
				  0x3ffffff));
}

#define TEXT(...) #__VA_ARGS__
#define TEXT_OF(...) TEXT(__VA_ARGS__)

static void emit(const struct image *image)
{
	puts(TEXT_OF(BS_BTI_NOTE));
}

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.max_site_offset = 4, /* after a bti */
	.sp_reg = 31,
	.fp_reg = 29,
	.chain = { .link_offset = 16 << 2 | BS_LINK_FP,
		   .ret_at = -8,
		   .fp_at = -16 },
	.emit = emit,
	.finish_site = finish_site,
};
