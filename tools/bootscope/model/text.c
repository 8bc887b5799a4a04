// SPDX-License-Identifier: MIT
#include <tools/bootscope/input/errors.h>
#include <tools/bootscope/model/results.h>
#include <tools/bootscope/model/text.h>

static char *scratch(void)
{
	static char texts[8][160];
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

const char *errno_name(int error)
{
	return error == -EPROBE_DEFER		  ? "EPROBE_DEFER" :
	       error < 0 && error > -EPROBE_DEFER ? strerrorname_np(-error) :
						    NULL;
}

static const char *with_name(int error, const char *name)
{
	char *text = scratch();

	sprintf(text, name ? "%d (%.128s)" : "%d", error, name);
	return text;
}

const char *errno_text(int error)
{
	return with_name(error, errno_name(error));
}

/* Libraries that much firmware has, and whose errors are no errnos. Each list is from -1 down. */
static const struct {
	const char *functions, *prefix, *names;
} numberings[] = {
	{ "fdt_*", "FDT_ERR_",
	  "NOTFOUND EXISTS NOSPACE BADOFFSET BADPATH BADPHANDLE BADSTATE TRUNCATED BADMAGIC BADVERSION BADSTRUCTURE BADLAYOUT INTERNAL BADNCELLS BADVALUE BADOVERLAY NOPHANDLES BADFLAGS ALIGNMENT" },
	{ "sbi_*", "SBI_ERR_",
	  "FAILED NOT_SUPPORTED INVALID_PARAM DENIED INVALID_ADDRESS ALREADY_AVAILABLE ALREADY_STARTED ALREADY_STOPPED" },
};

static const char *users_name(const struct boot *boot, size_t function,
			      int error, bool general)
{
	if (boot->error_names)
		EACH(row, *boot->error_names)
			if (row->error == error &&
			    (row->functions ?
				     is_named(boot, function, row->functions) :
				     general))
				return row->name;
	return NULL;
}

const char *users_error_name(const struct boot *boot, size_t function,
			     int error)
{
	return users_name(boot, function, error, false) ?:
		       users_name(boot, function, error, true);
}

const char *error_name(const struct boot *boot, size_t function, int error)
{
	const struct boot *program = program_of(boot, function);
	u32 type = result_type_of(boot, function);
	const char *name =
		bs_enumerator(&boot->image, type, bs_truncate(error, BS_TYPE_SIZE(type))) ?:
			users_name(boot, function, error, false);
	struct bs_span word;

	for (size_t i = 0;
	     !name && !is_our_kernel(program) && i < ARRAY_SIZE(numberings);
	     i++) {
		char *text = scratch();
		int number = 0;

		if (!is_named(boot, function, numberings[i].functions))
			continue;
		bs_for_each_word(word, numberings[i].names)
			if (--number == error &&
			    sprintf(text, "%s%.*s", numberings[i].prefix,
				    BS_SPAN(word)))
				return text;
	}
	name = name ?: users_name(boot, function, error, true);
	/* In other firmware, -1 is far more often a plain "no" than EPERM. */
	if (name || BS_TYPE_ENUM(type) ||
	    (error == -1 && !is_our_kernel(program)))
		return name;
	return errno_name(error);
}

const char *error_text(const struct boot *boot, size_t function, int error)
{
	const char *name = error_name(boot, function, error);
	char *text;

	if (!name ||
	    BS_TYPE_KIND(result_type_of(boot, function)) != BS_KIND_UNSIGNED)
		return with_name(error, name);
	text = scratch();
	sprintf(text, "%#x (%.128s)", error, name);
	return text;
}

const char *event_text(const struct boot *boot, const struct bs_event *event)
{
	static char text[4 * BS_PAGE_SIZE];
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

const char *arguments_text(const struct boot *boot,
			   const struct bs_event *entry)
{
	size_t function = function_at(boot, entry->ip);
	static char text[1024];
	struct bs_buffer buffer;
	struct bs_out *out = bs_buffer(&buffer, text, sizeof(text));

	if (entry->nr_words && function < boot->symbols.count)
		bs_print_arguments(out, &boot->image,
				   boot->types.at +
					   boot->symbols.at[function].signature,
				   entry);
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
