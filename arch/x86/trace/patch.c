// SPDX-License-Identifier: MIT
/*
 * A site is one instruction of five bytes, so no thread is ever stopped inside
 * it, and no other CPU runs while it is half written. Instruction caches follow
 * stores by themselves.
 */
#include <trace/arch.h>
#include <trace/trampolines.h>

#define OPCODE_CALL 0xe8
#define OPCODE_JMP 0xe9

struct insn {
	u8 opcode;
	u32 operand;
} __packed;

static const struct insn nop_insn = { 0x0f, 0x441f }; /* nopl 0(%rax,%rax) */

static struct insn branch(u8 opcode, unsigned long from, unsigned long to)
{
	return (struct insn){ opcode, to - from - sizeof(struct insn) };
}

static void write_insn(unsigned long address, struct insn insn)
{
	volatile struct insn *code = (struct insn *)address;

	if (code->opcode != insn.opcode)
		code->opcode = insn.opcode;
	if (code->operand != insn.operand)
		code->operand = insn.operand;
}

void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	unsigned long to = bs_trampoline(hook);

	write_insn(site, to ? branch(OPCODE_CALL, site, to) : nop_insn);
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	write_insn(nop, taken ? branch(OPCODE_JMP, nop, target) : nop_insn);
}
