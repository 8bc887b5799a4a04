// SPDX-License-Identifier: MIT
/* Writing assembly, and the two pools in which equal entries are kept once. */
#include <search.h>

#include <tools/mktables/mktables.h>

#define MAX_TYPE_WORDS (1 << 20) /* what BS_TYPE() has room to index */

struct pool {
	void *tree;
	FILE *stream;
	char *bytes;
	size_t size;
};

struct pooled {
	size_t offset, size;
	char bytes[];
};

static struct pool names, types;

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

static int by_content(const void *left, const void *right)
{
	const struct pooled *a = left, *b = right;

	if (a->size != b->size)
		return a->size < b->size ? -1 : 1;
	return memcmp(a->bytes, b->bytes, a->size);
}

static size_t intern(struct pool *pool, const void *bytes, size_t size)
{
	struct pooled *entry = malloc(sizeof(*entry) + size), **found;

	if (!pool->stream)
		pool->stream = open_memstream(&pool->bytes, &pool->size);
	if (!entry || !pool->stream)
		err(1, NULL);
	entry->offset = ftell(pool->stream);
	entry->size = size;
	memcpy(entry->bytes, bytes, size);

	found = tsearch(entry, &pool->tree, by_content);
	if (!found)
		err(1, NULL);
	if (*found == entry)
		fwrite(bytes, size, 1, pool->stream);
	else
		free(entry);
	return (*found)->offset;
}

u32 intern_name(const char *name)
{
	return intern(&names, name, strlen(name) + 1);
}

u32 intern_types(const u32 *words, size_t count)
{
	size_t index = intern(&types, words, count * 4) / 4;

	if (index >= MAX_TYPE_WORDS)
		errx(1, "the type table passes its limit of 4 MiB");
	return index;
}

void emit_pools(void)
{
	if (names.stream)
		fclose(names.stream);
	if (types.stream)
		fclose(types.stream);

	emit_label("bs_types");
	for (size_t i = 0; i < types.size / 4; i += 8)
		emit_words((u32 *)types.bytes + i,
			   min(types.size / 4 - i, 8UL));

	emit_label("bs_names");
	for (size_t i = 0; i < names.size; i++) {
		printf("\t.asciz \"");
		for (u8 c; (c = names.bytes[i]); i++)
			printf(c < ' ' || c == '"' || c == '\\' ? "\\%03o" :
								  "%c",
			       c);
		printf("\"\n");
	}
}
