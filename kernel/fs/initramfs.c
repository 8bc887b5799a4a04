// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>
#include <kernel/fs/cpio.h>
#include <kernel/fs/fs.h>
#include <kernel/mm.h>

static int __init unpack_entry(const struct cpio_entry *entry)
{
	struct bs_span parent = entry->name;
	struct node *node;

	if ((entry->mode & CPIO_TYPE) == CPIO_REGULAR) {
		/* An archive need not list the directories that its files are in. */
		while (parent.size && parent.text[parent.size - 1] != '/')
			parent.size--;
	} else if ((entry->mode & CPIO_TYPE) != CPIO_DIRECTORY) {
		return -EOPNOTSUPP;
	}
	node = fs_lookup(NULL, parent, FS_DIRECTORY);
	if (IS_ERR(node) || parent.size == entry->name.size)
		return IS_ERR(node) ? (int)PTR_ERR(node) : 0;

	node = fs_lookup(NULL, entry->name, FS_FILE);
	if (IS_ERR(node))
		return (int)PTR_ERR(node);
	return fs_store(node, entry->content.text, entry->content.size, false);
}

static int __init populate_rootfs(void)
{
	const struct range *initrd = &boot_info.initrd;
	struct cpio cpio = { .data = (void *)(uintptr_t)initrd->start,
			     .size = initrd->end - initrd->start };
	unsigned int unpacked = 0, skipped = 0;
	struct cpio_entry entry;
	struct bs_error problem;
	int more;

	while ((more = cpio_next(&cpio, &entry, &problem)) > 0) {
		int error = unpack_entry(&entry);

		pr_debug("%.*s: mode %o, %zu bytes\n", BS_SPAN(entry.name),
			 entry.mode, entry.content.size);
		if (error && error != -EOPNOTSUPP)
			pr_warn("initramfs: warning: \"%.*s\": %s\n",
				BS_SPAN(entry.name), fs_error(error));
		unpacked += !error;
		skipped += error == -EOPNOTSUPP;
	}
	if (more)
		pr_warn("initramfs: warning: %s\n", problem.text);
	if (skipped)
		pr_info("initramfs: %u links and special files left out\n",
			skipped);
	if (unpacked)
		pr_info("initramfs: %u files and directories\n", unpacked);
	return more ? -EINVAL : 0;
}
rootfs_initcall(populate_rootfs);

static int __init release_initrd(void)
{
	size_t size = release_memory(boot_info.initrd.start,
				     boot_info.initrd.end);

	if (size)
		pr_info("Freeing initrd memory: %zuK\n", size / KiB);
	return 0;
}
late_initcall(release_initrd);
