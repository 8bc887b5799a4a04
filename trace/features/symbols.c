// SPDX-License-Identifier: MIT
/* The images' symbols, for the firmware's own use. */
#include <trace/core/state.h>

const char *bs_function_name(const void *address)
{
	unsigned long code = bs_code_address(address);
	const struct bs_image *image = bs_image_at(bs_images(), code);
	const struct bs_symbol *symbol = bs_symbol_at(image, code);

	return symbol ? image->symtab.names + symbol->name : NULL;
}

const void *bs_function_code(const void *function)
{
	return (const void *)bs_code_address(function);
}

void bs_show_symbols(struct bs_out *out)
{
	bs_for_each_image(image) {
		const struct bs_symtab *symtab = &image->symtab;

		for (u32 i = 0;
		     i < symtab->nr_symbols && !out->closed && !symtab->died;
		     i++)
			bs_printf(out,
				  symtab->module ? "%0*lx T %s\t[%s]\n" :
						   "%0*lx T %s\n%.0s",
				  2 * (int)sizeof(long),
				  image->start + symtab->symbols[i].start,
				  symtab->names + symtab->symbols[i].name,
				  symtab->module ?: "");
	}
}
