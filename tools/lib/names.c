// SPDX-License-Identifier: MIT
#include <libiberty/demangle.h>
#undef ARRAY_SIZE /* lib/base.h has one too */

#include <tools/lib/names.h>

static char *joined(const char *first, const char *between, const char *second)
{
	char *text;

	if (asprintf(&text, "%s%s%s", first, between, second) < 0)
		err(1, NULL);
	return text;
}

/* Takes each @part out of @text, with any digits that follow. */
static void cut(char *text, const char *part)
{
	for (char *at; (at = strstr(text, part));) {
		const char *rest = at + strlen(part);

		rest += strspn(rest, "0123456789");
		memmove(at, rest, strlen(rest) + 1);
	}
}

/* Less any suffix that the compiler added. NULL unless it is C++. */
static char *demangled(const char *symbol, int options)
{
	char *stem = strndup(symbol, strcspn(symbol, "."));
	char *name = cplus_demangle_v3(stem, options | DMGL_ANSI);

	free(stem);
	if (name)
		cut(name, "(anonymous namespace)::");
	return name;
}

const char *source_name(const char *symbol)
{
	char *stem = demangled(symbol, 0);
	char *name = joined(stem ?: symbol, "",
			    stem ? strchrnul(symbol, '.') : "");

	/* LTO numbers the static functions that it has brought together. */
	cut(name, ".lto_priv.");
	cut(name, ".llvm.");
	cut(name, ".app"); /* see tools/keep-apart */
	free(stem);
	return name;
}

/* An overloaded function is known by its parameters. */
static void add_parameters(struct function *function)
{
	char *stem = demangled(function->symbol, 0);
	char *whole = demangled(function->symbol, DMGL_PARAMS | DMGL_RET_DROP);

	if (stem && whole && !strncmp(whole, stem, strlen(stem)))
		function->file = joined(function->file,
					*function->file ? " " : "",
					whole + strlen(stem));
	free(stem);
	free(whole);
}

static int by_name(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return strcmp(a->name, b->name);
}

void name_functions(struct function *functions, size_t count)
{
	for (size_t i = 0; i < count; i++)
		functions[i].name = source_name(functions[i].symbol);
	qsort(functions, count, sizeof(*functions), by_name);
	for (struct function *f = functions; f < functions + count; f++) {
		f->shares_name = (f > functions && !by_name(f, f - 1)) ||
				 (f + 1 < functions + count &&
				  !by_name(f, f + 1));
		if (f->shares_name)
			add_parameters(f);
		else
			f->file = "";
	}
}
