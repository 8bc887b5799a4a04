// SPDX-License-Identifier: MIT
/* Two more images, each with tables of its own, which take turns at one address. */
#include <trace/core/state.h>

#include "../firmware.h"

#define SIZE 256

unsigned long scene(void);

/* Its section is the memory that both are loaded into. */
opaque __attribute__((__section__(".high"))) int loaded(int x)
{
	return x - 2;
}

static struct module {
	struct bs_image image;
	struct bs_symbol symbol;
	struct bs_site_state state;
	u32 type, site;
	u8 marks;
} modules[2];

static BS_NOTRACE void load(struct module *m, const char *name, u32 type)
{
	unsigned long start = bs_code_address(loaded);
	struct bs_image *last = bs_images();

	*m = (struct module){ .symbol = { .size = SIZE }, .type = type };
	m->image = (struct bs_image){ .symtab = { .base = start,
						  .size = SIZE,
						  .born = bs_port_clock(),
						  .word_size = sizeof(long),
						  .nr_symbols = 1,
						  .symbols = &m->symbol,
						  .names = name,
						  .types = &m->type },
				      .start = start,
				      .symbol_marks = &m->marks,
				      .sites = &m->site,
				      .site_states = &m->state,
				      .nr_sites = 1 };
	while (bs_next_image(last))
		last = bs_next_image(last);
	last->symtab.next = &m->image.symtab;
}

/* Calls differ in time, and so does a call from a load. */
static BS_NOTRACE void tick(void)
{
	for (u64 then = bs_port_clock(); bs_port_clock() == then;)
		;
}

static BS_NOTRACE void use(const char *filter)
{
	struct bs_error error;

	say(bs_function_name(loaded) ?: "nothing");
	say(bs_write_set(BS_SET_FILTER, filter, false, &error) ? " refuses\n" :
								 " accepts\n");
	tick();
	loaded(1);
	tick();
}

BS_NOTRACE unsigned long scene(void)
{
	static int runs;

	if (++runs != 3)
		return 0;
	load(&modules[0], "first", BS_TYPE(BS_KIND_SIGNED, 4, 0, 0));
	use("first");
	bs_forget_code(loaded, (const char *)loaded + SIZE);
	load(&modules[1], "second", BS_TYPE(BS_KIND_UNSIGNED, 1, 0, 0));
	use("first");
	use("second");
	bs_dump_text(&bs_console);
	bs_forget_code(loaded, (const char *)loaded + SIZE);
	use("second");
	return 0;
}
