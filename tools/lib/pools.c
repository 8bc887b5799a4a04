// SPDX-License-Identifier: MIT
#include <search.h>

#include <tools/lib/pools.h>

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

static void *contents(struct pool *pool, size_t *size)
{
	if (pool->stream)
		fflush(pool->stream);
	if (size)
		*size = pool->size;
	return pool->bytes;
}

const char *pooled_names(size_t *size)
{
	return contents(&names, size);
}

const u32 *pooled_types(size_t *size)
{
	return contents(&types, size);
}

struct bs_symbol function_symbol(const struct image *image,
				 const struct function *function)
{
	u32 name = intern_name(function->name);

	return (struct bs_symbol){ function->start - image->base,
				   function->size, name, function->signature,
				   intern_name(function->file) };
}
