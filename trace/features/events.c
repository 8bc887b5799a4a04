// SPDX-License-Identifier: MIT
/* Turning static events on and off. */
#include <trace/core/state.h>

#define for_each_event(event)                               \
	for (const struct bs_event_type_info *event = NULL; \
	     (event = bs_next_event(event));)

const struct bs_event_type_info *bs_next_event(
	const struct bs_event_type_info *event)
{
	const struct bs_event_type_info *first = bs_events_start,
					*end = bs_events_end;

	for (const struct bs_image *image = bs_images();;) {
		if (event >= first && event < end) {
			first = event + 1;
			event = NULL;
		}
		if (!event && first < end)
			return first;
		image = bs_next_image(image);
		if (!image || !bs_tables_of(image))
			return NULL;
		first = bs_tables_of(image)->events;
		end = bs_tables_of(image)->events_end;
	}
}

static bool matches(struct bs_span word, const struct bs_event_type_info *event)
{
	struct bs_span system = bs_span(event->system);
	struct bs_span name = bs_span(event->site->origin);
	struct bs_span second = word, first = bs_split(&second, ':');

	if (first.size == word.size)
		return bs_glob(word, system) || bs_glob(word, name);
	return (!first.size || bs_glob(first, system)) &&
	       (!second.size || bs_glob(second, name));
}

bool bs_event_is_on(const struct bs_event_type_info *event)
{
	return *event->key && !(event->site->gate & BS_GATE_SHUT);
}

static void turn(const struct bs_event_type_info *event, bool on)
{
	u8 *gate = &event->site->gate;

	*event->key = on || *gate & BS_GATE_SOFT ? BS_KEY_TRACE : 0;
	/* Without a gate, the site may be in ROM. */
	if (*gate)
		*gate = (*gate & ~BS_GATE_SHUT) |
			(!on && *event->key ? BS_GATE_SHUT : 0);
}

void bs_soften_event(const struct bs_event_type_info *event, bool soft)
{
	bool on = bs_event_is_on(event);

	if (soft != !!(event->site->gate & BS_GATE_SOFT))
		BS_CHANGE(event->site->gate ^= BS_GATE_SOFT;
			  event->site->plain = false; turn(event, on);
			  bs_follow_keys());
}

static bool write_word(struct bs_span word, bool apply)
{
	bool off = bs_skip_prefix(&word, "!"), found = false;

	for_each_event(event) {
		if (!matches(word, event))
			continue;
		found = true;
		if (apply)
			turn(event, !off);
	}
	return found;
}

int bs_write_events(const char *list, bool append, struct bs_error *error)
{
	struct bs_span word;

	bs_for_each_word(word, list)
		if (!write_word(word, false))
			return bs_fail(error, "no event matches \"%.*s\"",
				       BS_SPAN(word));

	BS_FREEZE(held);
	if (!append)
		write_word(bs_span("!*"), true);
	bs_for_each_word(word, list)
		write_word(word, true);
	bs_follow_keys();
	return 0;
}

void bs_write_some_events(const char *list,
			  const struct bs_event_type_info *first,
			  unsigned int count)
{
	BS_FREEZE(held);
	struct bs_span word;

	bs_for_each_word(word, list) {
		bool off = bs_skip_prefix(&word, "!");

		for (unsigned int i = 0; i < count; i++)
			if (matches(word, &first[i]))
				turn(&first[i], !off);
	}
	bs_follow_keys();
}

void bs_show_events(struct bs_out *out, bool only_enabled)
{
	for_each_event(event)
		if (bs_event_is_on(event) || !only_enabled)
			bs_printf(out, "%s:%s\n", event->system,
				  event->site->origin);
}
