// SPDX-License-Identifier: MIT
/* Running lines, from the prompt or from the init script. */
#include <kernel/console.h>
#include <kernel/sched.h>
#include <kernel/shell/filters.h>
#include <kernel/shell/words.h>

#define CTRL_C_POLL_NS (20 * NSEC_PER_MSEC)

struct node *shell_directory;
static bool at_prompt, interrupted;

static bool check_interrupt(void)
{
	return interrupted = interrupted || console_interrupted();
}

bool shell_sleep(u64 ns)
{
	u64 end = ktime_get_ns() + ns, now;

	while (!check_interrupt() && (now = ktime_get_ns()) < end)
		wait_for(NULL, 0, min(end - now, CTRL_C_POLL_NS));
	return !interrupted;
}

bool shell_wait_for_more(unsigned int ms)
{
	return at_prompt && shell_sleep(ms * NSEC_PER_MSEC);
}

static void terminal_write(struct bs_out *out, const char *text, size_t size)
{
	console_out.write(&console_out, text, size);
	if (size && text[size - 1] == '\n')
		out->closed = check_interrupt();
}

/* Output on its way to a file, which gets it as one write. */
struct capture {
	struct bs_out out;
	char *text;
	size_t size, room;
};

static void capture_write(struct bs_out *out, const char *text, size_t size)
{
	struct capture *capture = container_of(out, struct capture, out);

	if (!out->closed && capture->size + size >= capture->room) {
		size_t room = 2 * (capture->size + size) + 1;
		char *larger = kmalloc(room, GFP_KERNEL);

		out->closed = !larger;
		if (larger) {
			memcpy(larger, capture->text, capture->size);
			kfree(capture->text);
			capture->text = larger;
			capture->room = room;
		}
	}
	if (out->closed)
		return;
	memcpy(capture->text + capture->size, text, size);
	capture->size += size;
	capture->text[capture->size] = '\0';
}

static int run_command(char **args, struct bs_out *out, struct bs_error *error)
{
	struct bs_error cause;

	if (!args[0])
		return 0;
	for_each_entry(const struct command, command, commands) {
		if (strcmp(command->name, args[0]) != 0)
			continue;
		if (command->run(args + 1, out, &cause))
			return bs_fail(error, "%s: %s", args[0], cause.text);
		return 0;
	}
	return bs_fail(error, "%s: command not found; try help", args[0]);
}

/* The first command, through the first @nr_pipes of the others. */
static int run_pipeline(struct words *words, unsigned int nr_pipes,
			struct bs_out *out, struct bs_error *error)
{
	struct filter *filter;
	struct bs_error cause;
	char **args;
	int result;

	if (!nr_pipes)
		return run_command(words->list, out, error);
	args = words->piped_to[nr_pipes - 1];
	filter = open_filter(args, out, &cause);
	if (!filter)
		return bs_fail(error, "%s: %s", *args, cause.text);
	result = *filter->files ?
			 bs_fail(error, "%s: it reads the pipe, and so not %s",
				 *args, *filter->files) :
			 run_pipeline(words, nr_pipes - 1, &filter->in, error);
	close_filter(filter, !result);
	return result;
}

static int run_redirected(struct words *words, struct bs_error *error)
{
	struct node *node = fs_lookup(shell_directory, bs_span(words->target),
				      FS_FILE);
	struct capture capture = { .out.write = capture_write };
	struct bs_error cause;
	int result;

	if (IS_ERR(node))
		return bs_fail(error, "%s: %s", words->target,
			       fs_error(PTR_ERR(node) == -EACCES ?
						-ENOENT :
						PTR_ERR(node)));
	capture_write(&capture.out, "", 0);
	result = run_pipeline(words, words->nr_pipes, &capture.out, error);
	if (!result && capture.out.closed)
		result = bs_fail(error, "%s: %s", words->target,
				 fs_error(-ENOMEM));
	if (!result &&
	    fs_write(node, capture.text, capture.size, words->append, &cause))
		result = bs_fail(error, "%s: write error: %s", words->target,
				 cause.text);
	kfree(capture.text);
	return result;
}

/* @number is the line's in the init script, or 0. */
static void run_line(const char *line, unsigned int number)
{
	static char storage[LINE_MAX + 1];
	static struct words words;

	interrupted = false;
	while (*line && !interrupted) {
		struct bs_out terminal = { .write = terminal_write };
		struct bs_error error;

		if (split_words(&line, storage, &words, &error))
			line = "";
		else if (!(words.target ? run_redirected(&words, &error) :
					  run_pipeline(&words, words.nr_pipes,
						       &terminal, &error)))
			continue;
		if (number)
			bs_printf(&console_out, "init:%u: %s\n", number,
				  error.text);
		else
			bs_printf(&console_out, "sh: %s\n", error.text);
	}
	if (interrupted)
		bs_printf(&console_out, "^C\n");
}

notrace struct node *init_script(void)
{
	struct node *node = fs_lookup(NULL, bs_span("/init"), FS_EXISTING);

	return IS_ERR(node) || node->is_directory ? NULL : node;
}

void run_init_script(void)
{
	struct node *node = init_script();
	static char line[LINE_MAX];
	struct bs_span rest;
	char *script;

	if (!node)
		return;
	rest = fs_stored(node);
	if (memchr(rest.text, '\0', rest.size)) {
		pr_warn("warning: /init is not run: it is a program or UTF-16, not a plain text script\n");
		return;
	}
	/* The script may overwrite itself. */
	script = kmalloc(rest.size, GFP_KERNEL);
	if (!script)
		panic("too little memory to run /init");
	rest.text = memcpy(script, rest.text, rest.size);
	bs_skip_prefix(&rest, "\xef\xbb\xbf");

	for (unsigned int number = 1; rest.size && !interrupted; number++) {
		char newline = memchr(rest.text, '\n', rest.size) ? '\n' : '\r';
		struct bs_span text = bs_split(&rest, newline);

		if (snprintf(line, sizeof(line), "%.*s", BS_SPAN(text)) <
		    LINE_MAX)
			run_line(line, number);
		else
			bs_printf(&console_out,
				  "init:%u: a line is at most %d bytes\n",
				  number, LINE_MAX - 1);
	}
	kfree(script);
}

void run_shell(void)
{
	static char line[LINE_MAX];

	at_prompt = true;
	log_end_line();
	if (!console)
		panic("there is no console for the shell");
	bs_printf(&console_out, "Type help for the commands.\n");
	while (edit_line(line, "bootscope# "))
		run_line(line, 0);
	power_off();
}
