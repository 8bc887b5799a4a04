// SPDX-License-Identifier: MIT
#include <trace/format/record.h>
#include <trace/format/symbols.h>

#define MAX_ERRNO 4095

struct bs_image bs_image = { .word_size = sizeof(long) };

long bs_search(const void *rows, size_t count, size_t stride, u32 key)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (*(const u32 *)((const char *)rows + middle * stride) <= key)
			low = middle + 1;
		else
			count = middle;
	}
	return (long)low - 1;
}

const struct bs_symbol *bs_find_symbol(u64 address)
{
	const struct bs_symbol *symbols = bs_image.symbols;
	u64 offset = address - bs_image.base;
	long i = bs_search(symbols, bs_image.nr_symbols, sizeof(*symbols),
			   (u32)offset);

	if (i < 0 || offset - symbols[i].start >= symbols[i].size)
		return NULL;
	return &symbols[i];
}

void bs_print_name(struct bs_out *out, u64 address)
{
	const struct bs_symbol *symbol = bs_find_symbol(address);

	if (symbol)
		bs_printf(out, "%s", bs_image.names + symbol->name);
	else
		bs_printf(out, "%#llx", address);
}

void bs_print_location(struct bs_out *out, u64 address, bool exact)
{
	const struct bs_symbol *symbol = bs_find_symbol(address - !exact);

	if (symbol)
		bs_printf(out, "%s+%#llx/%#x", bs_image.names + symbol->name,
			  address - bs_image.base - symbol->start,
			  symbol->size);
	else
		bs_printf(out, "%#llx", address);
}

const u32 *bs_signature(u64 address)
{
	static const u32 unknown = BS_TYPE(BS_KIND_RAW, 0, 0, 0);
	const struct bs_symbol *symbol = bs_find_symbol(address);

	return symbol ? bs_image.types + symbol->signature : &unknown;
}

static const char *enumerator(u32 type, u64 value)
{
	const u32 *table = bs_image.types + BS_TYPE_ENUM(type);

	if (!BS_TYPE_ENUM(type))
		return NULL;
	for (const u32 *row = table + 1; row < table + 1 + 3UL * *table;
	     row += 3)
		if (bs_truncate(bs_get64(row), BS_TYPE_SIZE(type)) == value)
			return bs_image.names + row[2];
	return NULL;
}

void bs_print_value(struct bs_out *out, u32 type, u64 value, bool hex)
{
	unsigned int size = BS_TYPE_SIZE(type) ?: bs_image.word_size;
	enum bs_kind kind = BS_TYPE_KIND(type);
	const char *name;
	bool decimal;
	s64 number;

	/* With no type to go by, an int's errno is worth recognising too. */
	if (kind == BS_KIND_RAW && !(value >> 32))
		size = 4;
	value = bs_truncate(value, size);
	number = bs_sign_extend(value, size);

	if (kind == BS_KIND_BOOL)
		name = value ? "true" : "false";
	else
		name = enumerator(type, value);
	if (kind == BS_KIND_POINTER || kind == BS_KIND_RAW)
		decimal = number < 0 && number >= -MAX_ERRNO;
	else
		decimal = kind == BS_KIND_SIGNED;

	if (name && !hex)
		bs_printf(out, "%s", name);
	else if (decimal && !hex)
		bs_printf(out, "%lld", number);
	else
		bs_printf(out, "%#llx", value);
}
