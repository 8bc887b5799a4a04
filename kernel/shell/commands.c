// SPDX-License-Identifier: MIT
#include <initcalls/initcalls.h>
#include <kernel/console.h>
#include <kernel/cpu.h>
#include <kernel/shell/shell.h>

#define MAX_SLEEP_SECONDS 1000000

static struct node *find(const char *path, struct bs_error *error)
{
	struct node *node = fs_lookup(shell_directory, bs_span(path),
				      FS_EXISTING);

	if (!IS_ERR(node))
		return node;
	bs_fail(error, "%s: %s", path, fs_error(PTR_ERR(node)));
	return NULL;
}

int read_files(char **args, struct bs_out *out, struct bs_error *error)
{
	if (!*args)
		return bs_fail(error, "which file?");
	for (; *args; args++) {
		struct node *node = find(*args, error);
		struct bs_error cause;

		if (!node)
			return -1;
		if (fs_read(node, out, &cause))
			return bs_fail(error, "%s: %s", *args, cause.text);
	}
	return 0;
}
#define do_cat read_files
DEFINE_COMMAND(cat, "FILE...", "show files");

static int do_echo(char **args, struct bs_out *out, struct bs_error *error)
{
	bool newline = !*args || strcmp(*args, "-n") != 0;

	for (args += !newline; *args; args++)
		bs_printf(out, args[1] ? "%s " : "%s", *args);
	if (newline)
		bs_printf(out, "\n");
	return 0;
}
DEFINE_COMMAND(echo, "[-n] TEXT",
	       "show text; with > FILE or >> FILE, write it");

static int do_ls(char **args, struct bs_out *out, struct bs_error *error)
{
	do {
		struct node *node = find(*args ?: ".", error);

		if (!node)
			return -1;
		if (!node->is_directory)
			bs_printf(out, "%s\n", *args);
		for (node = node->children; node; node = node->next)
			bs_printf(out, "%s\n", node->name);
	} while (*args && *++args);
	return 0;
}
DEFINE_COMMAND(ls, "[PATH...]", "list directories");

static int do_cd(char **args, struct bs_out *out, struct bs_error *error)
{
	struct node *node = find(*args ?: "/", error);

	if (!node)
		return -1;
	if (!node->is_directory)
		return bs_fail(error, "%s: %s", *args, fs_error(-ENOTDIR));
	shell_directory = node;
	return 0;
}
DEFINE_COMMAND(cd, "[PATH]", "change directory");

static int do_dmesg(char **args, struct bs_out *out, struct bs_error *error)
{
	log_show(out);
	return 0;
}
DEFINE_COMMAND(dmesg, "", "show the kernel's log");

static bool parse_seconds(const char *text, u64 *ns)
{
	struct bs_span fraction = bs_span(text),
		       whole = bs_split(&fraction, '.');
	u64 seconds = 0, unit = NSEC_PER_SEC;

	if (whole.size ? !bs_parse_number(whole, &seconds) : !fraction.size)
		return false;
	*ns = seconds * unit;
	for (size_t i = 0; i < fraction.size; i++) {
		unsigned int digit = fraction.text[i] - '0';

		if (digit > 9)
			return false;
		unit /= 10;
		*ns += digit * unit;
	}
	return seconds <= MAX_SLEEP_SECONDS;
}

static int do_sleep(char **args, struct bs_out *out, struct bs_error *error)
{
	u64 ns;

	if (!*args || !parse_seconds(*args, &ns))
		return bs_fail(
			error,
			"\"%s\" is not a number of seconds up to %d, such as 2 or 0.05",
			*args ?: "", MAX_SLEEP_SECONDS);
	shell_sleep(ns);
	return 0;
}
DEFINE_COMMAND(sleep, "SECONDS", "wait");

static int do_dump(char **args, struct bs_out *out, struct bs_error *error)
{
	bool packs = *args && !strcmp(*args, "packed"), is_snapshot;

	args += packs || (*args && !strcmp(*args, "text"));
	is_snapshot = *args && !strcmp(*args, "snapshot");
	if (args[is_snapshot])
		return bs_fail(
			error,
			"\"%s\" is not a form of dump; there are text and packed",
			args[is_snapshot]);
	if (is_snapshot && !bs_has_snapshot())
		return bs_fail(error, "the snapshot is empty");
	if (packs)
		(is_snapshot ? bs_dump_snapshot : bs_dump_packed)(out,
								  &boot_record);
	else
		(is_snapshot ? bs_show_snapshot : bs_dump_text)(out);
	return 0;
}
DEFINE_COMMAND(
	dump, "[text|packed]",
	"show the trace buffer; or with snapshot after that, the snapshot");

static int do_reboot(char **args, struct bs_out *out, struct bs_error *error)
{
	reboot();
}
DEFINE_COMMAND(reboot, "", "reset the machine");

static int do_poweroff(char **args, struct bs_out *out, struct bs_error *error)
{
	power_off();
}
DEFINE_COMMAND(poweroff, "", "end the run; so does Ctrl-D");

static int do_help(char **args, struct bs_out *out, struct bs_error *error)
{
	for_each_entry(const struct command, command, commands)
		bs_printf(out, "%-8s %-13s %s\n", command->name, command->usage,
			  command->summary);
	bs_printf(out, "For tracing, cat /sys/kernel/tracing/README\n");
	return 0;
}
DEFINE_COMMAND(help, "", "show this list");
