// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/stubs.h>
#include <trace/format/tables.h>
#include <trace/trampolines.h>

/* Where a stub's branch at @from has to go to get to @hook's trampoline. */
static unsigned long stub_target(unsigned long from, unsigned int hook)
{
	unsigned long veneers = (unsigned long)bs_init_veneers;
	unsigned long target = bs_trampoline(hook);

	if (bs_branch_reaches(from, target))
		return target;
	if (from < veneers)
		veneers = (unsigned long)bs_text_veneers;
	return veneers + (hook - BS_HOOK_FUNCTION) * (long)BS_VENEER_SIZE;
}

/* A module's were made before it had a place. */
static void aim_stub(const struct bs_stub *stub, unsigned long ip)
{
	u32 offset = ip - bs_toc();

	bs_write_insn((unsigned long)&stub->addis,
		      (stub->addis & ~0xffff) | (offset + 0x8000) >> 16);
	bs_write_insn((unsigned long)&stub->addi,
		      (stub->addi & ~0xffff) | (u16)offset);
}

/* A stub stays whole when its site goes off: a thread may be preempted in it. */
void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook)
{
	const struct bs_module_tables *module = bs_tables_of(image);
	unsigned long stub = image->start +
			     (module ? module->stubs : bs_site_stubs)[index];
	unsigned long last = stub + offsetof(struct bs_stub, branch);

	if (hook == BS_HOOK_NONE) {
		bs_write_insn(site, BS_INSN_NOP);
		return;
	}
	if (module)
		aim_stub((const void *)stub, site + BS_IP_OFFSET);
	bs_write_insn(last,
		      bs_branch(last, module ? bs_near_trampoline(image, hook) :
					       stub_target(last, hook)));
	bs_write_insn(site, bs_branch(site, stub));
}

void bs_patch_jump(unsigned long nop, unsigned long target, bool taken)
{
	bs_write_insn(nop, taken ? bs_branch(nop, target) : BS_INSN_NOP);
}
