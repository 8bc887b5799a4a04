// SPDX-License-Identifier: MIT
/* module_param(), from the command line and from insmod, for modules and for what is built in. */
#include <errno.h>
#include <stdlib.h>

#include <boot/boot_info.h>
#include <boot/cmdline.h>
#include <boot/params.h>
#include <kernel/fs/fs.h>
#include <kernel/module/module.h>

void spell_module_name(char name[MODULE_NAME_SIZE], struct bs_span text)
{
	snprintf(name, MODULE_NAME_SIZE, "%.*s", BS_SPAN(text));
	for (; *name; name++)
		*name = *name == '-' ? '_' : *name;
}

bool is_module_offered(const char *name)
{
	struct node *directory = fs_lookup(NULL, bs_span(MODULES_DIRECTORY),
					   FS_EXISTING);

	for (struct node *node = IS_ERR(directory) ? NULL : directory->children;
	     node; node = node->next) {
		struct bs_span file = bs_span(node->name);
		char own[MODULE_NAME_SIZE];

		spell_module_name(own, bs_split(&file, '.'));
		if (!name || !strcmp(own, name))
			return true;
	}
	return false;
}

static bool set_number(const struct module_param *param, const char *text)
{
	bool is_signed = param->kind == __PARAM_SIGNED;
	char *end;
	u64 value;

	errno = 0;
	value = is_signed ? (u64)strtoll(text, &end, 0) :
			    strtoull(text, &end, 0);
	if (errno || end == text || *end || (!is_signed && *text == '-') ||
	    value != (is_signed ? (u64)bs_sign_extend(value, param->size) :
				  bs_truncate(value, param->size)))
		return false;
	(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? put_be : put_le)(
		param->variable, param->size, value);
	return true;
}

/* @rest follows the name: it is empty, or begins with "=". */
static int set_param(const struct module_param *param, char *rest,
		     struct bs_error *error)
{
	char *value = rest + !!*rest;

	if (param->kind == __PARAM_BOOL) {
		bool on = !*rest || (*value && strchr("1yY", *value)) ||
			  !strcmp(value, "on");

		if (!on && !(*value && strchr("0nN", *value)) &&
		    strcmp(value, "off") != 0)
			return bs_fail(
				error,
				"the parameter %s takes 0 or 1, not \"%s\"",
				param->name, value);
		*(bool *)param->variable = on;
	} else if (!*rest) {
		return bs_fail(error, "the parameter %s needs a value",
			       param->name);
	} else if (param->kind == __PARAM_POINTER) {
		*(char **)param->variable = value;
	} else if (param->kind == __PARAM_TEXT) {
		if (strscpy(param->variable, value, param->size) < 0)
			return bs_fail(
				error,
				"the parameter %s takes at most %zu bytes",
				param->name, param->size - 1);
	} else if (!set_number(param, value)) {
		return bs_fail(
			error,
			"the parameter %s takes %s number of %zu bits, not \"%s\"",
			param->name,
			param->kind == __PARAM_SIGNED ? "a signed" :
							"an unsigned",
			8 * param->size, value);
	}
	return 0;
}

/* What follows "NAME." in @word, or NULL. */
static char *split_module_name(char *word, char name[MODULE_NAME_SIZE])
{
	size_t length = strcspn(word, ".=");

	spell_module_name(name, (struct bs_span){ word, length });
	return length && word[length] == '.' ? word + length + 1 : NULL;
}

bool __init take_module_param(char *word)
{
	char name[MODULE_NAME_SIZE], *own = split_module_name(word, name);
	struct bs_error error;

	if (!own)
		return false;
	for_each_entry(const struct module_param, param, module_params) {
		char *rest = cmdline_match(own, param->name);

		if (rest && !strcmp(param->module, name))
			return !set_param(param, rest, &error) ||
			       param_warn("%s", error.text);
	}
	return param_warn_unless_for(name, "unknown parameter");
}

char *gather_module_args(const char *name, char **args)
{
	const char *line = boot_info.cmdline;
	size_t size = strlen(line) + 2;
	char own[MODULE_NAME_SIZE], *all, *end;
	bool unclosed;

	for (char **arg = args; *arg; arg++)
		size += strlen(*arg) + 1;
	all = end = kmalloc(size, GFP_KERNEL);
	if (!all)
		return NULL;
	while (cmdline_next(&line, end, &unclosed)) {
		char *rest = split_module_name(end, own);

		if (rest && *rest && !strcmp(own, name))
			end += strlen(memmove(end, rest, strlen(rest) + 1)) + 1;
	}
	for (; *args; args++)
		end += strlen(strcpy(end, *args)) + !!**args;
	*end = '\0';
	return all;
}

int apply_module_args(const char *name, const struct module_head *head,
		      char *args, struct bs_error *error)
{
	for (; *args; args += strlen(args) + 1) {
		const struct module_param *param = head->params;
		char *rest = cmdline_match(args, "dyndbg");

		/* As in Linux, neither a bad query nor an unknown name keeps it out. */
		if (rest) {
			if (bs_debug_query(*rest ? rest + 1 : "+p", name,
					   error))
				pr_warn("%s: warning: dyndbg: %s\n", name,
					error->text);
			continue;
		}
		while (param < head->params_end &&
		       !(rest = cmdline_match(args, param->name)))
			param++;
		if (!rest)
			pr_warn("%s: warning: unknown parameter '%.*s' ignored\n",
				name, (int)strcspn(args, "="), args);
		else if (set_param(param, rest, error))
			return -1;
	}
	return 0;
}
