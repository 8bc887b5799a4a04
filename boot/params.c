// SPDX-License-Identifier: MIT
/* Hands each boot parameter to its __setup() handler. */
#include <boot/boot_info.h>
#include <boot/cmdline.h>
#include <boot/params.h>
#include <kernel/module/module.h>

static char current_text[COMMAND_LINE_SIZE] __initdata;

const char *__init param_text(void)
{
	return current_text;
}

int __init param_warn(const char *fmt, ...)
{
	char cause[320];
	va_list args;

	va_start(args, fmt);
	vsnprintf(cause, sizeof(cause), fmt, args);
	va_end(args);
	pr_warn("warning: \"%.600s\": %s\n", current_text, cause);
	return 1;
}

/* A module's name and a warning, in turn. */
static char put_off[2 * COMMAND_LINE_SIZE] __initdata;
static size_t put_off_size __initdata;

int __init param_warn_unless_for(const char *module, const char *cause)
{
	size_t room = sizeof(put_off) - put_off_size;
	size_t size = snprintf(put_off + put_off_size, room,
			       "%s%c\"%.600s\": %s", module ?: "", '\0',
			       current_text, cause);

	if (size >= room)
		return param_warn("%s", cause);
	put_off_size += size + 1;
	return 1;
}

void __init warn_of_params_for_no_module(void)
{
	for (const char *module = put_off; module < put_off + put_off_size;) {
		const char *warning = module + strlen(module) + 1;

		if (!is_module_offered(*module ? module : NULL))
			pr_warn("warning: %s\n", warning);
		module = warning + strlen(warning) + 1;
	}
}

int __init param_flag(const char *value, bool *flag)
{
	if (*value && (strlen(value) != 2 || !strchr("01nyNY", value[1])))
		return param_warn("it takes no value, or 0 or 1");
	*flag = !*value || strchr("1yY", value[1]);
	return 1;
}

bool parse_size(const char *text, u64 *size)
{
	static const char units[] = "kmg";
	struct bs_span number = bs_span(text);
	const char *unit = number.size ?
				   strchr(units, text[number.size - 1] | 0x20) :
				   NULL;

	number.size -= !!unit;
	return bs_parse_number(number, size) &&
	       !(unit && __builtin_mul_overflow(
				 *size, 1ULL << 10 * (unit - units + 1), size));
}

static void __init handle(char *word, bool early)
{
	bool known = false, lacks_value = false;

	for_each_entry(const struct kernel_param, param, params) {
		char *value = cmdline_match(word, param->name);

		if (value && (param->early != early || param->set(value)))
			return;
		known |= !!value;
	}
	if (known) {
		param_warn("bad value");
	} else if (!early && !take_module_param(word)) {
		strcpy(word + strlen(word), "=");
		for_each_entry(const struct kernel_param, param, params)
			lacks_value |= !!cmdline_match(word, param->name);
		param_warn(lacks_value ? "it needs a value" :
					 "unknown parameter");
	}
}

void __init parse_params(bool early)
{
	/* As in Linux, a handler may keep a pointer to its value. */
	static char words[2][COMMAND_LINE_SIZE + 1];
	const char *line = boot_info.cmdline;
	char *word = words[early];
	bool unclosed;

	while (cmdline_next(&line, word, &unclosed)) {
		size_t length = strlen(word);

		strcpy(current_text, word);
		if (unclosed && early)
			param_warn("its quote is not closed");
		handle(word, early);
		word += length + 1;
	}
}
