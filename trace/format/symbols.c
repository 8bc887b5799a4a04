// SPDX-License-Identifier: MIT
#include <trace/format/record.h>
#include <trace/format/symbols.h>

const struct bs_symtab *bs_symtab_at(const struct bs_symtab *images,
				     u32 recorded, u64 time)
{
	if (!images->next || recorded - (u32)images->base < images->size)
		return images;
	for (const struct bs_symtab *image = images->next; image;
	     image = image->next)
		if (recorded - (u32)image->base < image->size &&
		    time >= image->born &&
		    (!image->died || time < image->died || time == BS_NOW))
			return image;
	return images;
}

const struct bs_symbol *bs_find_symbol(const struct bs_symtab *image,
				       u64 address)
{
	const struct bs_symbol *symbols = image->symbols;
	u64 offset = address - image->base;
	long i = bs_search(symbols, image->nr_symbols, sizeof(*symbols),
			   (u32)offset);

	if (i < 0 || offset - symbols[i].start >= symbols[i].size)
		return NULL;
	return &symbols[i];
}

const struct bs_symbol *bs_find_symbol_near(const struct bs_symtab *image,
					    u64 address, u32 *hint)
{
	const struct bs_symbol *symbol;
	u64 offset = address - image->base;

	if (*hint < image->nr_symbols) {
		symbol = &image->symbols[*hint];
		if (offset - symbol->start < symbol->size &&
		    (*hint + 1 == image->nr_symbols ||
		     offset < symbol[1].start))
			return symbol;
	}
	symbol = bs_find_symbol(image, address);
	*hint = symbol ? symbol - image->symbols : 0;
	return symbol;
}

/* One that lay below the image has come out 4 GiB too high. */
static void print_address(struct bs_out *out, const struct bs_symtab *image,
			  u64 address)
{
	bs_printf(out, "%#llx", image->word_size == 4 ? (u32)address : address);
}

void bs_print_module(struct bs_out *out, const struct bs_symtab *image)
{
	if (image->module)
		bs_printf(out, " [%s]", image->module);
}

void bs_print_name(struct bs_out *out, const struct bs_symtab *image,
		   u64 address)
{
	const struct bs_symbol *symbol = bs_find_symbol(image, address);

	if (symbol)
		bs_printf(out, "%s", image->names + symbol->name);
	else
		print_address(out, image, address);
	bs_print_module(out, image);
}

void bs_print_location(struct bs_out *out, const struct bs_symtab *image,
		       u64 address, bool exact)
{
	const struct bs_symbol *symbol = bs_find_symbol(image,
							address - !exact);

	if (symbol)
		bs_printf(out, "%s+%#llx/%#x", image->names + symbol->name,
			  address - image->base - symbol->start, symbol->size);
	else
		print_address(out, image, address);
	bs_print_module(out, image);
}

const u32 *bs_signature(const struct bs_symtab *image, u64 address)
{
	static const u32 unknown = BS_TYPE(BS_KIND_RAW, 0, 0, 0);
	const struct bs_symbol *symbol = bs_find_symbol(image, address);

	return symbol ? image->types + symbol->signature : &unknown;
}

const char *bs_enumerator(const struct bs_symtab *image, u32 type, u64 value)
{
	const u32 *table = image->types + BS_TYPE_ENUM(type);

	if (!BS_TYPE_ENUM(type))
		return NULL;
	for (const u32 *row = table + 1; row < table + 1 + 3UL * *table;
	     row += 3)
		if (bs_truncate(bs_get64(row), BS_TYPE_SIZE(type)) == value)
			return image->names + row[2];
	return NULL;
}

void bs_print_value(struct bs_out *out, const struct bs_symtab *image, u32 type,
		    u64 value, bool hex)
{
	unsigned int size = BS_TYPE_SIZE(type) ?: image->word_size;
	enum bs_kind kind = BS_TYPE_KIND(type);
	char text[BS_MAX_DIGITS + 1], *end = text + sizeof(text), *start;
	const char *name;
	bool decimal;
	s64 number;

	/* With no type to go by, an int's errno is worth recognising too. */
	if (kind == BS_KIND_RAW && !(value >> 32))
		size = 4;
	value = bs_truncate(bs_join(type, value), size);
	number = bs_sign_extend(value, size);

	if (kind == BS_KIND_BOOL)
		name = value ? "true" : "false";
	else
		name = bs_enumerator(image, type, value);
	if (kind == BS_KIND_POINTER || kind == BS_KIND_RAW)
		decimal = number < 0 && number >= -BS_MAX_ERRNO;
	else
		decimal = kind == BS_KIND_SIGNED;

	if (name && !hex) {
		bs_printf(out, "%s", name);
		return;
	}
	if (decimal && !hex) {
		start = bs_digits(end, number < 0 ? -(u64)number : (u64)number,
				  10);
		if (number < 0)
			*--start = '-';
	} else {
		start = bs_digits(end, value, 16);
		*--start = 'x';
		*--start = '0';
	}
	out->write(out, start, end - start);
}

void bs_print_extended(struct bs_out *out, const struct bs_symtab *image,
		       char extension, u64 value)
{
	if (extension == 's')
		bs_print_name(out, image, value);
	else if (extension == 'S')
		bs_print_location(out, image, value, true);
	else if (extension == 'e')
		bs_print_value(out, image, BS_KIND_POINTER, value, false);
	else
		bs_printf(out, "(no %%p%c here)", extension);
}
