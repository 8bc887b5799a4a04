// SPDX-License-Identifier: MIT
/* The last writes that were refused, each with a caret at the fault. */
#include <kernel/tracing/tracing.h>

#define NR_KEPT 8
#define MAX_SHOWN 1024 /* of a command */

static char *entries[NR_KEPT];
static unsigned int nr_logged;
static const char *next_source, *next_fault;

void point_error_at(const char *source, const char *fault)
{
	next_source = source;
	next_fault = fault;
}

/* Most causes quote the word that is at fault. */
static const char *find_fault(const char *command, const char *cause)
{
	struct bs_span rest = bs_span(cause), word;

	bs_split(&rest, '"');
	word = bs_split(&rest, '"');
	for (const char *at = command; *at; at++)
		if (!strncmp(at, word.text, word.size))
			return at;
	return command;
}

void log_refusal(const struct file *file, const char *command,
		 const char *cause)
{
	size_t size = 2 * MAX_SHOWN + 512,
	       caret = (next_fault ?: find_fault(command, cause)) - command;
	char **entry = &entries[nr_logged++ % NR_KEPT];
	u64 us = ktime_get_ns() / NSEC_PER_USEC;

	*entry = *entry ?: kmalloc(size, GFP_KERNEL);
	if (*entry)
		snprintf(
			*entry, size,
			"[%5llu.%06llu] %s: error: %s\n  Command: %.*s\n           %*s^\n",
			us / 1000000, us % 1000000, next_source ?: file->name,
			cause, MAX_SHOWN, command,
			(int)min(caret, (size_t)MAX_SHOWN), "");
	point_error_at(NULL, NULL);
}

static void show_log(const struct file *file, struct bs_out *out)
{
	for (unsigned int i = nr_logged - min(nr_logged, (unsigned int)NR_KEPT);
	     i < nr_logged; i++)
		bs_printf(out, "%s", entries[i % NR_KEPT] ?: "");
}

static int write_log(const struct file *file, const char *text, bool append,
		     struct bs_error *error)
{
	nr_logged = append ? nr_logged : 0;
	return 0;
}
DEFINE_FILE(error_log, TRACING, .show = show_log, .write = write_log);
