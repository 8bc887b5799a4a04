// SPDX-License-Identifier: MIT
/* With a small buffer the annex is in .bss, which only its users link. */
#include <trace/core/state.h>

struct bs_annex *bs_annex(void)
{
	static struct bs_annex spare;
	struct bs_annex *annex = bs_state.annex ?: &spare;

	if (!bs_state.annex_is_set) {
		bs_zero(annex, sizeof(*annex));
		bs_state.annex_is_set = true;
	}
	return annex;
}

struct bs_image *bs_images(void)
{
	struct bs_image *program = &bs_annex()->program;

	if (!program->symtab.word_size ||
	    program->start != (unsigned long)bs_image_start) {
		program->symtab.base = bs_state.base;
		bs_describe_program(program);
	}
	return program;
}
