// SPDX-License-Identifier: MIT
/* fail_function=NAME:ERRNO[:N],... */
#include <boot/boot_info.h>
#include <boot/cmdline.h>
#include <boot/params.h>
#include <kernel/errors.h>
#include <kernel/tracing/tracing.h>

struct failure {
	char name[128];
	int result;
	u64 nth;
};

/* 5, -5, EIO and -EIO are all the same. */
static bool parse(struct bs_span word, struct failure *failure)
{
	struct bs_span name = bs_split(&word, ':'),
		       error = bs_split(&word, ':');
	u64 number;

	bs_skip_prefix(&error, "-");
	if (!bs_parse_number(error, &number))
		number = errno_named(error) ?: INT32_MAX;
	*failure = (struct failure){ .result = -(int)number };
	snprintf(failure->name, sizeof(failure->name), "%.*s", BS_SPAN(name));
	return name.size && number <= MAX_ERRNO &&
	       (!word.size || (bs_parse_number(word, &failure->nth) &&
			       failure->nth - 1 < INT32_MAX));
}

static int __init set_failures(char *list)
{
	struct failure failure;
	struct bs_error error;
	struct bs_span word;

	bs_for_each_word(word, list) {
		if (!parse(word, &failure))
			param_warn(
				"\"%.*s\" is not NAME:ERRNO or NAME:ERRNO:N, such as probe:-5 or probe:EIO:2",
				BS_SPAN(word));
		else if (bs_fail_function(failure.name, NULL, failure.result,
					  failure.nth, &error))
			param_warn_unless_for(NULL, error.text);
	}
	return *list;
}
early_setup("fail_function=", set_failures);

void fail_functions_of(const char *module)
{
	static char parameter[COMMAND_LINE_SIZE];
	const char *line = boot_info.cmdline;
	struct failure failure;
	struct bs_error unused;
	struct bs_span word;
	bool unclosed;

	while (cmdline_next(&line, parameter, &unclosed))
		bs_for_each_word(
			word, cmdline_match(parameter, "fail_function=") ?: "")
			if (parse(word, &failure))
				bs_fail_function(failure.name, module,
						 failure.result, failure.nth,
						 &unused);
}
