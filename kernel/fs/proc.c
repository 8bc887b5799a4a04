// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>
#include <kernel/fs/fs.h>
#include <trace/format/tables.h>

static void show_cmdline(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "%s\n", boot_info.cmdline);
}
DEFINE_FILE(cmdline, "/proc", .show = show_cmdline);

static void show_kallsyms(const struct file *file, struct bs_out *out)
{
	for (u32 i = 0; i < bs_nr_symbols && !out->closed; i++)
		bs_printf(out, "%0*lx T %s\n", 2 * (int)sizeof(long),
			  (unsigned long)bs_image_start + bs_symbols[i].start,
			  bs_names + bs_symbols[i].name);
}
DEFINE_FILE(kallsyms, "/proc", .show = show_kallsyms);
