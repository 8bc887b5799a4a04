// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>
#include <kernel/fs/fs.h>

static void show_cmdline(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "%s\n", boot_info.cmdline);
}
DEFINE_FILE(cmdline, "/proc", .show = show_cmdline);

static void show_kallsyms(const struct file *file, struct bs_out *out)
{
	bs_show_symbols(out);
}
DEFINE_FILE(kallsyms, "/proc", .show = show_kallsyms);
