/* SPDX-License-Identifier: MIT */
/* riscv's part of mktables, for the includer's WORD_SIZE. It runs on the host. */
#include <arch/riscv/trace/trampolines.h>
#include <tools/mktables/mktables.h>

static const u8 nops[] = { 0x13, 0, 0, 0, 0x13, 0, 0, 0 };

/* Puts in the auipc that trampolines.h describes. */
static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	static u64 target;
	s64 distance;

	if (for_rom)
		target = rom_trampoline(image, site);
	else if (!target)
		target = image_symbol(image, "bs_vectors") + BS_VECTOR_SIZE;
	/* Rounded to the nearest 4 KiB, as the jalr's offset is signed. */
	distance = (s64)ALIGN_DOWN(target - site->address + 2048, 4096);
	if (WORD_SIZE == 8 && distance != (s32)distance)
		errx(1,
		     "%s is more than 2 GiB from the trampolines, beyond an auipc: mark it notrace or shrink the image",
		     site->function->name);
	if (site->address % 4 && !for_rom)
		errx(1,
		     "%s is not aligned to 4 bytes, so it cannot be patched: build it without the C extension",
		     site->function->name);

	put_word(image, code, BS_INSN_AUIPC_T0 | (u32)distance);
	if (for_rom)
		put_word(image, code + 4,
			 BS_INSN_JALR_T0_T0 | (u32)(target - site->address)
						      << 20);
}

const struct arch arch = {
	.nops = nops,
	.nops_size = sizeof(nops),
	.always_has_frame = true, /* with -fno-omit-frame-pointer */
	.sp_reg = 2,
	.fp_reg = 8,
	.chain = { .link_offset = 0 << 2 | BS_LINK_FP,
		   .ret_at = -WORD_SIZE,
		   .fp_at = -2 * WORD_SIZE },
	.finish_site = finish_site,
};
