// SPDX-License-Identifier: MIT
#include <trace/hook/hook.h>
#include <trace/trampolines.h>

#define INSN_NOP 0x00000013
#define INSN_J 0x0000006f
#define JALR_MAX_OFFSET 2047

static u32 jump(u32 offset)
{
	return INSN_J | (offset >> 20 & 1) << 31 | (offset >> 1 & 0x3ff) << 21 |
	       (offset >> 11 & 1) << 20 | (offset & 0xff000);
}

/* The jalr that completes a site's auipc: see trampolines.h. */
static u32 call(u32 distance, unsigned int hook)
{
	int offset = (s32)(distance << 20) >> 20;

	offset += 4 * ((int)hook - BS_HOOK_FUNCTION);
	if (offset > JALR_MAX_OFFSET)
		offset -= BS_VECTOR_SIZE;
	return BS_INSN_JALR_T0_T0 | (u32)offset << 20;
}

static void write_insn(unsigned long address, u32 insn)
{
	if (*(u32 *)address == insn)
		return;
	WRITE_ONCE(*(u32 *)address, insn);
	/* Another hart's fence.i covers only the stores that it can see. */
	smp_mb();
	bs_refetch();
}

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	u32 distance = (unsigned long)bs_vectors + BS_VECTOR_SIZE - site;

	/* A module's was aimed before it had a place. Until now its result was unused. */
	if (bs_tables_of(image))
		write_insn(site, BS_INSN_AUIPC_T0 |
					 ALIGN_DOWN(distance + 2048, 4096));
	write_insn(site + 4,
		   hook == BS_HOOK_NONE ? INSN_NOP : call(distance, hook));
}

/* @target is in the same function, so the 1 MiB of a jal reaches it. */
void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	write_insn(nop, taken ? jump(target - nop) : INSN_NOP);
}
