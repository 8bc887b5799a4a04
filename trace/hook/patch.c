// SPDX-License-Identifier: MIT
/* The way in for sites that are patched: it makes the code follow the settings. */
#include <trace/hook/trampolines.h>

static unsigned int choose_hook(unsigned int sets)
{
	unsigned int tracers = bs_site_tracers(sets);

	if (!tracers && !(sets & BS_SITE_TRIGGER))
		return BS_HOOK_NONE;
	if (!bs_state.masked_sites)
		return bs_has_port_ready() ? BS_HOOK_SLOW : BS_HOOK_PORTABLE;
	if (sets & BS_SITE_TRIGGER || bs_state.active_sets & BS_BY_THREAD ||
	    tracers & (tracers - 1) || tracers & BIT(BS_HOOK_PROFILE))
		return BS_HOOK_GENERAL;
	if (tracers == BIT(BS_HOOK_GRAPH) &&
	    sets & (BIT(BS_SET_GRAPH_FILTER) | BIT(BS_SET_GRAPH_NOTRACE)))
		return BS_HOOK_GENERAL;
	return tracers == BIT(BS_HOOK_STACK) ? BS_HOOK_STACK : bs_state.tracer;
}

/* Sites come in order, so *@next walks along the symbols. */
static bool returns_pair(const struct bs_image *image, u32 offset, u32 *next)
{
	const struct bs_symtab *symtab = &image->symtab;

	while (*next < symtab->nr_symbols &&
	       symtab->symbols[*next].start <= offset)
		++*next;
	return *next &&
	       BS_TYPE_SIZE(
		       symtab->types[symtab->symbols[*next - 1].signature]) >
		       sizeof(long);
}

static void patch_sites(const struct bs_image *image)
{
	unsigned int sets = ~0U, for_sets = BS_HOOK_NONE;
	u32 symbol = 0;

	for (u32 i = 0; i < image->nr_sites; i++) {
		struct bs_site_state *state = &image->site_states[i];
		unsigned long site = image->start + image->sites[i];
		unsigned int hook;

		/* Most sites are in the same sets as the one before. */
		if (state->sets != sets)
			for_sets = choose_hook(sets = state->sets);
		hook = for_sets;

		/* The stack trampoline sees only where a frame begins. */
		if (hook == BS_HOOK_STACK && bs_large_frame(image, site))
			hook = BS_HOOK_GENERAL;
		/* A site that has this hook returns no pair: spare it the search. */
		if (BS_HAS_PAIRS && hook == state->hook)
			continue;
		if (BS_HAS_PAIRS && hook == BS_HOOK_GRAPH &&
		    returns_pair(image, image->sites[i], &symbol))
			hook = BS_HOOK_GENERAL;
		if (BS_HAS_PAIRS && hook == BS_HOOK_PORTABLE &&
		    returns_pair(image, image->sites[i], &symbol))
			hook = BS_HOOK_SLOW;
		if (hook == state->hook || state->sets & BS_SITE_GONE)
			continue;
		bs_patch_site(image, i, site, hook);
		state->hook = hook;
	}
}

/* A module's veneer changes nothing that its trampoline needs. */
static void leave_trampoline(struct bs_context *at)
{
	const struct bs_image *image = bs_image_at(bs_images(), at->pc);

	for (unsigned int hook = BS_HOOK_FUNCTION;
	     bs_tables_of(image) && hook <= BS_HOOK_GENERAL; hook++)
		if (at->pc - bs_near_trampoline(image, hook) <
		    BS_MODULE_VENEER_SIZE)
			at->pc = bs_instruction_at(bs_trampoline(hook));
	bs_leave_trampoline(at);
}

static void follow_settings(void)
{
	static bool any_patched;
	bool any_wanted = ((bs_state.tracer || bs_state.profiling) &&
			   !bs_state.paused) ||
			  bs_state.stack_tracer || bs_state.has_triggers;

	bs_state.masked_sites = bs_plug_of(this_cpu) &&
				bs_state.cpus != &bs_state.first_cpu &&
				bs_shortcuts_tell_time();
	if (bs_state.masked_sites) {
		bs_state.return_hook = (unsigned long)bs_return_hook -
				       (unsigned long)bs_image_start;
		bs_plug(leave_trampoline, leave_trampoline);
	}
	if (!bs_state.started || !(any_wanted || any_patched))
		return;
	any_patched = any_wanted;
	bs_publish_settings();
	bs_for_each_image(image)
		patch_sites(image);
}

static void patch_jumps(const struct bs_image *image)
{
	const struct bs_jump *jump = image->jumps;

	for (const u32 *key = image->keys; key < image->keys_end; key++) {
		do {
			unsigned long nop = image->start + jump->nop;

			if (jump->nop && !bs_is_gone(image, nop))
				bs_patch_jump(nop,
					      image->start +
						      (jump->target_last >> 1),
					      *key & BS_KEY_ON);
		} while (!(jump++->target_last & 1));
	}
}

static void follow_keys(void)
{
	bs_for_each_image(image)
		patch_jumps(image);
}

static bs_probe *choose_probe(bool traced)
{
	unsigned int hook = traced ? choose_hook(0) : BS_HOOK_NONE;

	return hook == BS_HOOK_GRAPH	? bs_graph_probe :
	       hook == BS_HOOK_GENERAL	? bs_general_probe :
	       hook >= BS_HOOK_PORTABLE ? bs_portable_probe :
					  bs_bare_probe;
}

void bs_use_patched_sites(void)
{
	bs_plug(follow_settings, follow_settings);
	bs_plug(follow_keys, follow_keys);
	bs_plug(unwind, bs_walk_stack);
	bs_plug(probe, choose_probe);
	if (BS_HAS_PAIRS)
		bs_plug(returns_pair, bs_returns_pair);
}
