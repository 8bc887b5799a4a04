// SPDX-License-Identifier: MIT
#include <trace/arch.h>
#include <trace/stubs.h>
#include <trace/trampolines.h>

static bool between(unsigned long pc, const char *start, const char *end)
{
	return pc >= (unsigned long)start && pc < (unsigned long)end;
}

static bool among(unsigned long pc, const void *start, unsigned long nr_insns)
{
	return pc - (unsigned long)start < nr_insns * 4;
}

static const struct bs_stub *find_stub(unsigned long pc)
{
	static const char *const areas[][2] = {
		{ bs_reserve_stubs, bs_reserve_stubs_end },
		{ bs_text_stubs, bs_text_stubs_end },
		{ bs_init_stubs, bs_init_stubs_end },
	};
	const struct bs_image *image = bs_image_at(bs_images(), pc);
	const struct bs_module_tables *module = bs_tables_of(image);

	if (module && image->nr_sites) {
		const struct bs_stub *first =
			(const void *)(image->start + *module->stubs);
		size_t index = (pc - (unsigned long)first) / sizeof(*first);

		return index < image->nr_sites ? first + index : NULL;
	}
	for (size_t i = 0; i < ARRAY_SIZE(areas); i++) {
		const struct bs_stub *first = (const void *)areas[i][0];

		if (between(pc, areas[i][0], areas[i][1]))
			return first +
			       (pc - (unsigned long)first) / sizeof(*first);
	}
	return NULL;
}

/* What the stub leaves in r11, once it has run. */
static unsigned long stub_ip(const struct bs_stub *stub)
{
	return bs_toc() + (s16)stub->addis * 0x10000L + (s16)stub->addi;
}

/* From the end of a stub up to the instruction that masks. */
static bool ip_is_in_r11(unsigned long pc)
{
	return between(pc, bs_text_veneers, bs_text_stubs) ||
	       between(pc, bs_init_veneers, bs_init_stubs) ||
	       among(pc, bs_function_trampoline, 5) ||
	       among(pc, bs_graph_trampoline, 5) ||
	       among(pc, bs_general_trampoline, 5) ||
	       among(pc, bs_stack_trampoline, 8);
}

/* scratch[] is r11 and CTR. */
void bs_leave_trampoline(struct bs_context *context)
{
	unsigned long pc = context->pc;
	const struct bs_stub *stub = find_stub(pc);

	if (stub) {
		context->pc = stub_ip(stub);
	} else if (ip_is_in_r11(pc)) {
		context->pc = context->scratch[0];
	} else if (among(pc, bs_function_resume, 1) ||
		   among(pc, bs_resume, 1)) {
		context->pc = context->scratch[1];
	} else if (among(pc, bs_hooked_resume, 1)) {
		context->pc = context->scratch[1];
		context->lr = (unsigned long)bs_return_hook;
	} else if (among(pc, bs_return_hook, 3)) {
		context->pc = (unsigned long)bs_return_hook;
	} else if (among(pc, bs_return, 1)) {
		context->pc = context->lr;
	}
}
