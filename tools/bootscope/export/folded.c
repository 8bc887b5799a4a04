// SPDX-License-Identifier: MIT
/* Folded stacks: each path of calls, with its self time in nanoseconds. */
#include <search.h>

#include <tools/bootscope/model/boot.h>

struct path {
	struct path *parent;
	char *name;
	u64 ns;
};

static void *tree;
static ARRAY(struct path *) paths;

static int by_place(const void *left, const void *right)
{
	const struct path *a = left, *b = right;

	return ORDER(a->parent, b->parent) ?: strcmp(a->name, b->name);
}

static struct path *path_to(struct path *parent, const char *name)
{
	struct path key = { parent, (char *)name, 0 },
		    **found = tsearch(&key, &tree, by_place);

	if (*found == &key) {
		key.name = strdup(name);
		*found = *APPEND(paths) = memcpy(malloc(sizeof(key)), &key,
						 sizeof(key));
	}
	return *found;
}

static void on_enter(struct call *call, struct call *parent)
{
	struct path *above = parent ? (void *)parent->mark[0] :
				      path_to(NULL, call->thread->name);

	call->mark[0] = (uintptr_t)path_to(above,
					   function_label(call->function));
}

static void on_leave(struct call *call, struct call *parent)
{
	((struct path *)call->mark[0])->ns += call->self_ns;
}

static void put_path(FILE *file, const struct path *path)
{
	if (path->parent) {
		put_path(file, path->parent);
		fputc(';', file);
	}
	/* The format has no way to quote its separator. */
	for (const char *c = path->name; *c; c++)
		fputc(*c == ';' ? ':' : *c, file);
}

void export_folded(FILE *file)
{
	if (!dump->layout.graph)
		warnx("there are no stacks to fold: boot with ftrace=function_graph");
	/* What no call covers is part of the whole boot too. */
	if (dump->parts.count)
		path_to(NULL, earlier_name())->ns =
			ticks_to_ns(dump->entry_time);
	walk(&(struct walker){ .enter = on_enter, .leave = on_leave });
	EACH(path, paths) {
		if (!(*path)->ns)
			continue;
		put_path(file, *path);
		fprintf(file, " %llu\n", (*path)->ns);
	}
	EACH(path, paths)
		free((*path)->name);
	tdestroy(tree, free);
	tree = NULL;
	paths.count = 0;
}
