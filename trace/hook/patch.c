// SPDX-License-Identifier: MIT
/* Brings the patched code into line with the settings. Called while frozen. */
#include <trace/core/state.h>

static bool passes(unsigned int sets, enum bs_set filter)
{
	return !(bs_state.active_sets & ~sets & BIT(filter));
}

unsigned int bs_site_tracers(unsigned int sets)
{
	unsigned int tracers = 0;

	if (bs_state.tracer && !bs_state.paused &&
	    passes(sets, BS_SET_FILTER) && !(sets & BIT(BS_SET_NOTRACE)))
		tracers |= BIT(bs_state.tracer);
	if (bs_state.stack_tracer && passes(sets, BS_SET_STACK_FILTER))
		tracers |= BIT(BS_HOOK_STACK);
	return tracers;
}

unsigned int bs_choose_hook(unsigned int sets)
{
	unsigned int tracers = bs_site_tracers(sets);

	if (sets & BS_SITE_TRIGGER || tracers & (tracers - 1))
		return BS_HOOK_GENERAL;
	if (tracers == BIT(BS_HOOK_GRAPH) &&
	    (sets & (BIT(BS_SET_GRAPH_FILTER) | BIT(BS_SET_GRAPH_NOTRACE)) ||
	     bs_state.threshold_ns || bs_has_option(BS_OPT_ARGS)))
		return BS_HOOK_GENERAL;
	if (tracers == BIT(BS_HOOK_STACK))
		return BS_HOOK_STACK;
	return tracers ? bs_state.tracer : BS_HOOK_NONE;
}

void bs_patch_sites(void)
{
	static bool any_patched;
	bool any_wanted = (bs_state.tracer && !bs_state.paused) ||
			  bs_state.stack_tracer || bs_has_triggers();

	if (!bs_state.started || !(any_wanted || any_patched))
		return;
	any_patched = any_wanted;
	bs_publish_settings();

	for (u32 i = 0; i < bs_nr_sites; i++) {
		struct bs_site_state *state = &bs_site_states[i];
		unsigned int hook = bs_choose_hook(state->sets);

		if (hook == state->hook || state->sets & BS_SITE_GONE)
			continue;
		bs_patch_site(i, bs_image_address(bs_sites[i]), hook);
		state->hook = hook;
	}
}

static bool is_gone(unsigned long address)
{
	return address >= bs_state.gone_start && address < bs_state.gone_end;
}

void bs_patch_jumps(void)
{
	const struct bs_jump *jump = bs_jumps;

	for (const u32 *key = bs_keys_start; key < bs_keys_end; key++) {
		do {
			unsigned long nop = bs_image_address(jump->nop);

			if (jump->nop && !is_gone(nop))
				bs_patch_jump(nop,
					      bs_image_address(
						      jump->target_last >> 1),
					      *key & BS_KEY_ON);
		} while (!(jump++->target_last & 1));
	}
}

void bs_forget_code(const void *start, const void *end)
{
	unsigned long flags = bs_freeze();
	u32 first = bs_image_offset((unsigned long)start);

	bs_state.gone_start = (unsigned long)start;
	bs_state.gone_end = (unsigned long)end;
	for (u32 i = bs_search(bs_sites, bs_nr_sites, sizeof(u32), first - 1) +
		     1;
	     i < bs_nr_sites && is_gone(bs_image_address(bs_sites[i])); i++) {
		if (bs_site_states[i].sets & BS_SITE_TRIGGER)
			bs_remove_triggers(i);
		bs_site_states[i].sets = BS_SITE_GONE;
	}
	bs_thaw(flags);
}
