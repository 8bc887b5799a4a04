// SPDX-License-Identifier: MIT
#include <tools/bootscope/model/text.h>

#define EPROBE_DEFER 517

static char *scratch(void)
{
	static char texts[8][64];
	static unsigned int next;

	return texts[next++ % ARRAY_SIZE(texts)];
}

const char *time_text(const struct boot *boot, u64 ns)
{
	char *text = scratch();

	if (!boot->layout.hz)
		sprintf(text, "%llu ticks", ns);
	else if (ns >= NSEC_PER_SEC)
		sprintf(text, "%.3f s", ns / 1e9);
	else if (ns >= NSEC_PER_MSEC)
		sprintf(text, "%.3f ms", ns / 1e6);
	else
		sprintf(text, "%.3f us", ns / 1e3);
	return text;
}

const char *errno_text(int error)
{
	const char *name = error == -EPROBE_DEFER ? "EPROBE_DEFER" :
			   error < 0 && error > -EPROBE_DEFER ?
						    strerrorname_np(-error) :
						    NULL;
	char *text = scratch();

	sprintf(text, name ? "%d (%s)" : "%d", error, name);
	return text;
}

const char *event_text(const struct boot *boot, const struct bs_event *event)
{
	static char text[2048];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));

	if (event->type == BS_EVENT_STACK) {
		bs_printf(out, "<stack trace>");
		for (u32 i = 0; i < event->nr_words; i++)
			bs_printf(out, " => %s",
				  function_label(
					  boot,
					  function_at(boot,
						      event->words[i] - 1)));
	} else {
		bs_printf(out, "%s: ", event->origin);
		bs_print_message(out, &boot->image, event);
	}
	return text;
}

const char *value_text(const struct boot *boot, u32 ip, u64 value)
{
	u32 type = return_type(boot, ip);
	static char text[128];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));

	if (BS_TYPE_KIND(type) != BS_KIND_NONE)
		bs_print_value(out, &boot->image, type, value, false);
	return text;
}
