// SPDX-License-Identifier: MIT
/* Folded stacks: each path of calls, with its self time in nanoseconds. */
#include <search.h>

#include <tools/bootscope/export/export.h>

struct path {
	struct path *parent;
	char *name;
	u64 ns;
};

struct folding {
	struct walk walk;
	void *tree;
	ARRAY(struct path *) paths;
};

static int by_place(const void *left, const void *right)
{
	const struct path *a = left, *b = right;

	return ORDER(a->parent, b->parent) ?: strcmp(a->name, b->name);
}

static struct path *path_to(struct folding *f, struct path *parent,
			    const char *name)
{
	struct path key = { parent, (char *)name, 0 },
		    **found = tsearch(&key, &f->tree, by_place);

	if (*found == &key) {
		key.name = strdup(name);
		*found = *APPEND(f->paths) = memcpy(malloc(sizeof(key)), &key,
						    sizeof(key));
	}
	return *found;
}

static void on_enter(struct walk *walk, struct call *call, struct call *parent)
{
	struct folding *f = container_of(walk, struct folding, walk);
	const struct boot *boot = walk->boot;
	struct path *above = parent ? (void *)parent->mark[0] :
				      path_to(f, NULL, call->thread->name);

	if (lacks(walk->program, LACKS_CALLS) && !is_direct(call, parent))
		above = path_to(f, above, "(lost)");
	call->mark[0] = (uintptr_t)path_to(
		f, above, function_label(boot, call->function));
}

static void on_leave(struct walk *walk, struct call *call, struct call *parent)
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

void export_folded(const struct boot *boot, FILE *file)
{
	struct folding folding = { { boot, on_enter, on_leave } },
		       *f = &folding;

	if (!boot->layout.graph)
		warnx("there are no stacks to fold: boot with ftrace=function_graph");
	/* What no call covers is part of the whole boot too. */
	if (boot->parts.count)
		path_to(f, NULL, earlier_name(boot))->ns =
			ticks_to_ns(boot, boot->entry_time);
	walk_calls(&f->walk);
	EACH(path, f->paths) {
		if (!(*path)->ns)
			continue;
		put_path(file, *path);
		fprintf(file, " %llu\n", (*path)->ns);
	}
	/* The format has no comments, but a line of no weight is harmless. */
	EACH_LACK(kind, boot, LACKS_TO_TELL) {
		fputs("warning: ", file);
		put_path(file,
			 &(struct path){ NULL, (char *)lack_text(boot, kind) });
		fputs(" 0\n", file);
	}
	EACH(path, f->paths)
		free((*path)->name);
	tdestroy(f->tree, free);
	free(f->paths.at);
}
