// SPDX-License-Identifier: MIT
/* The first call at which two boot threads' paths part. */
#include <tools/bootscope/commands/diff.h>

/*
 * What happens inside these depends on the moment, or on the image's size, and
 * not on which way the code went: a time stamp has more digits, a loop polls once more.
 */
#define LOGGING \
	"*printk *printf *puts *putc *putchar log_write *console_put register_console "
#define WAITING \
	"*delay *sleep schedule *schedule_timeout *spin_lock *lock_irqsave "
#define OWN_SETUP \
	OWN_WORK  \
	" mm_init stacks_init tracing_allocate_buffer smp_init free_init_memory"

struct path_call {
	u32 function, depth;
	size_t before; /* calls, whether compared or not */
};

struct path {
	struct walk walk;
	ARRAY(struct path_call) calls;
	size_t seen;
	bool ends_early;
	bool *is_opaque; /* for each function */
	size_t *called_inside; /* for each: the count of calls when an opaque one last called it */
};

static bool is_compared(const struct path *path, const struct bs_event *event)
{
	/* Interrupts and the threads that they switch to fall elsewhere with any change. */
	return !path->ends_early && path->walk.thread->boots &&
	       !bs_in_irq(&event->context);
}

static void add_call(struct path *path, size_t function, u32 depth)
{
	const struct path_call *last =
		path->calls.count ? &path->calls.at[path->calls.count - 1] :
				    NULL;

	if (!path->is_opaque[function] || !last || last->function != function ||
	    last->depth != depth)
		*APPEND(path->calls) = (struct path_call){ function, depth,
							   path->seen };
}

/* The function tracer records no nesting, only each call's caller. */
static void add_flat_call(struct path *path, size_t function, size_t caller)
{
	if (path->is_opaque[caller] ||
	    (path->calls.count &&
	     path->called_inside[caller] == path->calls.count))
		path->called_inside[function] = path->calls.count;
	else
		add_call(path, function, 0);
}

static void on_event(struct walk *walk, const struct bs_event *event,
		     const struct bs_event *exit)
{
	struct path *path = container_of(walk, struct path, walk);
	const struct boot *boot = walk->boot;

	if (!is_compared(path, event))
		return;
	if (event->type == BS_EVENT_CALL)
		add_flat_call(path, function_at(boot, event->ip),
			      function_at(boot, event->caller - 1));
	else if (event->type == BS_EVENT_ENTRY &&
		 !(walk->innermost && *walk->innermost->mark))
		add_call(path, function_at(boot, event->ip),
			 event->context.depth);
	path->seen += event->type == BS_EVENT_CALL ||
		      event->type == BS_EVENT_ENTRY;
}

/* A call is marked if it is opaque, or inside one that is. */
static void on_enter(struct walk *walk, struct call *call, struct call *parent)
{
	struct path *path = container_of(walk, struct path, walk);

	*call->mark = path->is_opaque[call->function] ||
		      (parent && *parent->mark);
}

static void on_loss(struct walk *walk, unsigned int cpu, u64 count)
{
	container_of(walk, struct path, walk)->ends_early |= !cpu;
}

static void read_path(struct path *path, const struct boot *boot)
{
	size_t count = boot->labels.count;

	*path = (struct path){
		{ boot, on_enter, NULL, on_event, on_loss },
		/* Without their names, calls cannot be compared. */
		.ends_early = lacks(boot, BIT(LACK_DESCRIPTION)),
		.is_opaque = calloc(count, sizeof(bool)),
		.called_inside = calloc(count, sizeof(size_t))
	};
	for (size_t i = 0; i < count; i++)
		path->is_opaque[i] = is_named(boot, i, LOGGING WAITING) ||
				     (is_our_kernel(program_of(boot, i)) &&
				      is_named(boot, i, OWN_SETUP));
	walk_calls(&path->walk);
	path->ends_early |= !!lacks(boot,
				    BIT(LACK_DROPPED) | BIT(LACK_STOPPED));
	free(path->is_opaque);
	free(path->called_inside);
}

static const char *name_at(const struct path *path, size_t at)
{
	return at < path->calls.count ?
		       function_label(path->walk.boot,
				      path->calls.at[at].function) :
		       NULL;
}

static const char *caller_at(const struct path *path, size_t at)
{
	for (size_t caller = at; at < path->calls.count && caller--;)
		if (path->calls.at[caller].depth < path->calls.at[at].depth)
			return name_at(path, caller);
	return NULL;
}

struct parting find_parting(const struct boot *old, const struct boot *new)
{
	struct parting parting = { 0 };
	struct path paths[2];
	size_t at = 0;

	read_path(&paths[0], old);
	read_path(&paths[1], new);
	while (at < min(paths[0].calls.count, paths[1].calls.count) &&
	       paths[0].calls.at[at].depth == paths[1].calls.at[at].depth &&
	       !strcmp(name_at(&paths[0], at), name_at(&paths[1], at)))
		at++;
	parting.same_calls = at < paths[0].calls.count ?
				     paths[0].calls.at[at].before :
				     paths[0].seen;
	parting.same_count = paths[0].seen == paths[1].seen;
	for (int side = 0; side < 2; side++)
		parting.at_gap |= paths[side].ends_early &&
				  at == paths[side].calls.count;
	for (int side = 0; side < 2; side++) {
		if (!parting.at_gap) {
			parting.next[side].name = name_at(&paths[side], at);
			parting.next[side].caller = caller_at(&paths[side], at);
			parting.parted |= at < paths[side].calls.count;
		}
		free(paths[side].calls.at);
	}
	return parting;
}
