// SPDX-License-Identifier: MIT
/* Boils the compiler's call frame information down to struct bs_unwind_rule. */
#include <dwarf.h>

#include <tools/mktables/mktables.h>

enum { UNDEFINED = 1 };

/* Where @reg is saved, from the caller's sp: 0 if it is not, or UNDEFINED. */
static s32 saved_at(Dwarf_Frame *frame, int reg)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, room, &ops, &count))
		return 0;
	if (!count)
		return ops ? UNDEFINED : 0;
	if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
	    ops[1].atom == DW_OP_plus_uconst)
		return (s32)ops[1].number;
	return 0;
}

static struct bs_unwind_rule to_rule(Dwarf_Frame *frame, int return_reg)
{
	struct bs_unwind_rule rule = { .ret_at = saved_at(frame, return_reg),
				       .fp_at = saved_at(frame,
							 (int)arch.fp_reg) };
	bool has_back_chain = (arch.chain.link_offset & 3) ==
			      BS_LINK_BACK_CHAIN;
	Dwarf_Op *cfa;
	size_t count;

	if (rule.ret_at == UNDEFINED)
		return (struct bs_unwind_rule){ .link_offset = BS_LINK_END };
	if (rule.fp_at == UNDEFINED)
		rule.fp_at = 0;
	/* A realigned stack has expressions here, but it keeps its chain. */
	if (dwarf_frame_cfa(frame, &cfa, &count) || count != 1 ||
	    cfa->atom != DW_OP_bregx ||
	    (cfa->number != arch.sp_reg && cfa->number != arch.fp_reg &&
	     !has_back_chain))
		return arch.chain;

	if (has_back_chain && (cfa->number != arch.sp_reg || cfa->number2))
		rule.link_offset = BS_LINK_BACK_CHAIN;
	else
		rule.link_offset = cfa->number2 << 2 |
				   (cfa->number == arch.sp_reg ? BS_LINK_SP :
								 BS_LINK_FP);
	return rule;
}

/* Sets *@end to where the rule stops holding. */
static struct bs_unwind_rule rule_at(Dwarf_CFI *cfi,
				     const struct function *function, u64 pc,
				     Dwarf_Addr *end)
{
	/* Some compilers start a function's CFI only after its patch site. */
	u64 after_site = function->start + arch.max_site_offset +
			 arch.nops_size;
	u64 function_end = function->start + function->size;
	struct bs_unwind_rule rule = arch.chain;
	Dwarf_Frame *frame = NULL;

	while (dwarf_cfi_addrframe(cfi, pc, &frame) &&
	       pc < min(after_site, function_end - 1))
		pc++;
	*end = function_end;
	if (frame)
		rule = to_rule(frame, dwarf_frame_info(frame, NULL, end, NULL));
	free(frame);
	return rule;
}

/* Replaces @rule if @pc is in an epilogue, or else ends it where one begins. */
static void mend_epilogue(const struct image *image,
			  const struct function *function, u64 pc,
			  struct bs_unwind_rule *rule, Dwarf_Addr *end)
{
	const u8 *start = image_bytes(image, function->start, function->size);
	unsigned int step = isa_of(image)->alignment;

	for (u64 at = pc; at < *end; at += step) {
		long left = arch.left_to_pop(start,
					     start + (at - function->start),
					     start + function->size);

		if (left < 0)
			continue;
		*end = at == pc ? at + step : at;
		if (at == pc)
			*rule = (struct bs_unwind_rule){
				.link_offset = left << 2 | BS_LINK_SP,
				.ret_at = left ? rule->ret_at : 0,
			};
	}
}

void emit_unwind_rules(const struct image *image)
{
	Dwarf_CFI *cfi = image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
	struct bs_unwind_rule last = { 0 };
	size_t count = 0;

	emit_label("bs_unwind_rules");
	for (size_t i = 0; i < image->nr_functions; i++) {
		const struct function *function = &image->functions[i];
		Dwarf_Addr end;

		for (u64 pc = function->start;
		     pc < function->start + function->size; pc = end) {
			struct bs_unwind_rule rule = rule_at(cfi, function, pc,
							     &end);

			if (arch.left_to_pop && rule.link_offset != BS_LINK_END)
				mend_epilogue(image, function, pc, &rule, &end);
			if (count && !memcmp(&rule, &last, sizeof(rule)))
				continue;
			last = rule;
			rule.start = pc - image->base;
			emit_words(&rule.start, sizeof(rule) / 4);
			count++;
		}
	}
	emit_count("bs_nr_unwind_rules", count);
}
