// SPDX-License-Identifier: MIT
#include <arch/common/powerpc/branch.h>
#include <trace/trampolines.h>

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	unsigned long call = site + 4;

	bs_write_insn(call,
		      hook == BS_HOOK_NONE ?
			      BS_INSN_NOP :
			      bs_branch(call, bs_near_trampoline(image, hook)) |
				      BS_BRANCH_LINKS);
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	bs_write_insn(nop, taken ? bs_branch(nop, target) : BS_INSN_NOP);
}
