// SPDX-License-Identifier: MIT
/*
 * Where the arguments are at -pg's call. GCC has not touched them by then; clang
 * moves some, and may use their registers. Any that an instruction might write is lost.
 */
#include <trace/arch.h>
#include <trace/frame.h>
#include <trace/hook/prologue.h>

#define ALL 0xffff
#define FIELD(insn, low) BIT((insn) >> (low)&15)

static u32 narrow_writes(u32 insn)
{
	u32 opcode = insn >> 11;

	if (insn >> 12 == 0xb && insn >> 8 != 0xb2) /* a push, or sp's sub */
		return 0;
	if (opcode == 0x12 || opcode == 0x0c) /* str */
		return 0;
	if (opcode == 0x19) /* ldm */
		return ALL;
	if (insn >> 8 == 0x44) /* add, to any register */
		return BIT((insn & 7) | (insn >> 4 & 8));
	return opcode >> 2 == 1 || opcode == 9 || opcode >= 0x13 ?
		       BIT(insn >> 8 & 7) :
		       BIT(insn & 7);
}

static u32 wide_writes(u32 first, u32 second)
{
	bool memory = first >> 9 == 0x74 || first >> 9 == 0x7c;

	if (first >> 11 == 0x1e || first >> 9 == 0x75) /* arithmetic */
		return FIELD(second, 8);
	if (memory && !(first & BIT(4))) /* a store, which may move its base */
		return FIELD(first, 0);
	if ((first & 0xfe40) == 0xe800) /* ldm */
		return ALL;
	return FIELD(first, 0) | FIELD(second, 8) | FIELD(second, 12);
}

static u32 arm_writes(u32 insn)
{
	u32 kind = insn >> 25 & 7;
	bool is_special = (insn & 0x90) == 0x90 ||
			  (insn & 0x01900000) == 0x01000000;

	if (kind == 1 || (kind == 0 && !is_special)) /* arithmetic */
		return FIELD(insn, 12);
	if ((insn & 0x0fc000f0) == 0x90) /* mul, or mla */
		return FIELD(insn, 16);
	if (kind == 3 ||
	    (insn & 0x0f0000f0) == 0x90) /* media, or a long product */
		return FIELD(insn, 12) | FIELD(insn, 16);
	if (kind == 4) /* ldm, or stm */
		return insn & BIT(20) ? ALL : FIELD(insn, 16);
	if (kind == 2 && !(insn & BIT(20))) /* str */
		return FIELD(insn, 16);
	/* A load of two or a move from VFP writes a second. */
	return 3 * FIELD(insn, 12) | FIELD(insn, 16);
}

static void forget(struct bs_arg_map *map, u32 regs)
{
	for (unsigned int reg = 0; reg <= PC; reg++)
		if (regs >> reg & 1)
			map->holds[reg] = 0;
}

static void follow_thumb(const u16 *at, const u16 *end, struct bs_arg_map *map)
{
	for (; at < end; at += 1 + (*at >= 0xe800)) {
		if (*at >> 8 == 0x46) /* mov */
			map->holds[(*at & 7) | (*at >> 4 & 8)] =
				map->holds[*at >> 3 & 15];
		else
			forget(map, *at < 0xe800 ? narrow_writes(*at) :
						   wide_writes(at[0], at[1]));
	}
}

static void follow_arm(const u32 *at, const u32 *end, struct bs_arg_map *map)
{
	for (; at < end; at++) {
		if ((*at & 0xffff0ff0) == 0xe1a00000) /* mov */
			map->holds[*at >> 12 & 15] = map->holds[*at & 15];
		else
			forget(map, arm_writes(*at));
	}
}

void bs_follow_args(unsigned long entry, unsigned long ip,
		    const unsigned long *saved, struct bs_arg_map *map)
{
	const void *call = (const void *)((ip & ~BS_MODE_BIT) - 4);

	for (unsigned int i = 0; i < BS_NR_ARGS; i++)
		map->holds[i] = i + 1;
	if (ip & BS_MODE_BIT)
		follow_thumb((const u16 *)entry, call, map);
	else
		follow_arm((const u32 *)entry, call, map);
	/* The hook has saved only those below. */
	forget(map, ALL << IP);
}
