// SPDX-License-Identifier: MIT
/* Writing assembly. */
#include <lib/bytes.h>
#include <tools/mktables/mktables.h>

void emit_label(const char *name)
{
	printf("\t.balign 4\n\t.globl %s\n%s:\n", name, name);
}

void emit_words(const u32 *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		printf("%s%#x", i ? ", " : "\t.long ", words[i]);
	putchar('\n');
}

void emit_count(const char *name, size_t count)
{
	emit_label(name);
	emit_words(&(u32){ count }, 1);
}

/*
 * An address can look like an error's constant, and so decide which signatures are alike.
 * So that the links come to rest, the types never take less room than in the last.
 */
static size_t room_for_types(const struct image *image, size_t size)
{
	GElf_Sym types, names;
	size_t last =
		image->elf && image_find_symbol(image, "bs_types", &types) &&
				image_find_symbol(image, "bs_names", &names) ?
			names.st_value - types.st_value :
			0;

	return size <= last ? last : ALIGN(size + size / 64, 4);
}

void emit_pools(const struct image *image)
{
	size_t names_size, types_size;
	const char *names = pooled_names(&names_size);
	const u32 *types = pooled_types(&types_size);

	emit_label("bs_types");
	for (size_t i = 0; i < types_size / 4; i += 8)
		emit_words(types + i, min(types_size / 4 - i, 8UL));
	printf("\t.fill %zu\n", room_for_types(image, types_size) - types_size);

	emit_label("bs_names");
	for (size_t i = 0; i < names_size; i++) {
		printf("\t.asciz \"");
		for (u8 c; (c = names[i]); i++)
			printf(c < ' ' || c == '"' || c == '\\' ? "\\%03o" :
								  "%c",
			       c);
		printf("\"\n");
	}
}

void put_word(const struct image *image, u8 *code, u32 word)
{
	(image->big_endian ? put_be : put_le)(code, sizeof(word), word);
}
