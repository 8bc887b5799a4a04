// SPDX-License-Identifier: MIT
/* Boils the compiler's call frame information down to struct bs_unwind_rule. */
#include <dwarf.h>

#include <tools/lib/array.h>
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
	bool by_second_fp;
	Dwarf_Op *cfa;
	size_t count;

	if (rule.ret_at == UNDEFINED)
		return (struct bs_unwind_rule){ .link_offset = BS_LINK_END };
	if (rule.fp_at == UNDEFINED)
		rule.fp_at = 0;
	if (arch.second_fp_reg) {
		s32 at = saved_at(frame, (int)arch.second_fp_reg);

		rule.fp_at = (s32)((u32)(at == UNDEFINED ? 0 : at) << 16 |
				   (u16)rule.fp_at);
	}
	/* A realigned stack has expressions here, but it keeps its chain. */
	if (dwarf_frame_cfa(frame, &cfa, &count) || count != 1 ||
	    cfa->atom != DW_OP_bregx)
		return arch.chain;
	by_second_fp = arch.second_fp_reg && cfa->number == arch.second_fp_reg;
	if (cfa->number != arch.sp_reg && cfa->number != arch.fp_reg &&
	    !by_second_fp && !has_back_chain)
		return arch.chain;

	if (has_back_chain && (cfa->number != arch.sp_reg || cfa->number2))
		rule.link_offset = BS_LINK_BACK_CHAIN;
	else
		rule.link_offset =
			(cfa->number2 + by_second_fp * (u64)BS_BY_SECOND_FP)
				<< 2 |
			(cfa->number == arch.sp_reg ? BS_LINK_SP : BS_LINK_FP);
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

/* A rule for each instruction, of @step bytes. They last until the next call. */
static const struct bs_unwind_rule *mended_rules(
	const struct image *image, Dwarf_CFI *cfi,
	const struct function *function, size_t step)
{
	static ARRAY(struct bs_unwind_rule) rules;
	Dwarf_Addr end = 0;

	RESIZE(rules, DIV_ROUND_UP(function->size, step));
	for (size_t i = 0; i < rules.count; i++) {
		u64 pc = function->start + i * step;

		rules.at[i] = pc < end ? rules.at[i - 1] :
					 rule_at(cfi, function, pc, &end);
	}
	arch.mend_rules(image_bytes(image, function->start, function->size),
			function->size / step, rules.at);
	return rules.at;
}

void emit_unwind_rules(const struct image *image)
{
	Dwarf_CFI *cfi = image->dwarf ? dwarf_getcfi(image->dwarf) : NULL;
	struct bs_unwind_rule last = { 0 };
	size_t count = 0;

	emit_label("bs_unwind_rules");
	for (size_t i = 0; i < image->nr_functions; i++) {
		const struct function *function = &image->functions[i];
		size_t step = arch.mend_rules ? isa_of(image)->alignment : 0;
		const struct bs_unwind_rule *mended =
			step ? mended_rules(image, cfi, function, step) : NULL;
		Dwarf_Addr end;

		for (u64 pc = function->start;
		     pc < function->start + function->size; pc = end) {
			struct bs_unwind_rule rule;

			end = pc + step;
			rule = mended ? *mended++ :
					rule_at(cfi, function, pc, &end);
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
