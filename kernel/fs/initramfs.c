// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>
#include <kernel/fs/cpio.h>
#include <kernel/fs/fs.h>
#include <kernel/mm.h>

#define LINK_BUCKETS 256

/* The files seen so far that have several names. */
static struct linked {
	struct cpio_inode inode;
	struct content *content;
	struct linked *next;
} * linked[LINK_BUCKETS] __initdata;

/* The content that all of @inode's names share, or NULL if there is no room. */
static struct content *__init shared_content(const struct cpio_inode *inode)
{
	struct linked **bucket = &linked[inode->number % LINK_BUCKETS], *file;
	struct content *content;

	for (file = *bucket; file; file = file->next)
		if (!memcmp(&file->inode, inode, sizeof(*inode)))
			return file->content;

	file = kmalloc(sizeof(*file), GFP_KERNEL);
	content = kzalloc(sizeof(*content), GFP_KERNEL);
	if (!file || !content) {
		kfree(file);
		kfree(content);
		return NULL;
	}
	content->users = 1;
	*file = (struct linked){ *inode, content, *bucket };
	*bucket = file;
	return content;
}

static void __init forget_links(void)
{
	for (size_t i = 0; i < LINK_BUCKETS; i++) {
		for (struct linked *file; (file = linked[i]); kfree(file)) {
			linked[i] = file->next;
			fs_put_content(file->content);
		}
	}
}

static int __init unpack_file(const struct cpio_entry *entry)
{
	struct bs_span parent = entry->name;
	struct node *node;

	/* An archive need not list the directories that its files are in. */
	while (parent.size && parent.text[parent.size - 1] != '/')
		parent.size--;
	node = fs_lookup(NULL, parent, FS_DIRECTORY);
	if (!IS_ERR(node))
		node = fs_lookup(NULL, entry->name, FS_FILE);
	if (IS_ERR(node))
		return (int)PTR_ERR(node);

	if (entry->links > 1) {
		struct content *content = shared_content(&entry->inode);

		if (!content)
			return -ENOMEM;
		fs_link(node, content);
	}
	/* Any of a file's names may bring the data; the others have none. */
	if (!entry->content.size)
		return 0;
	return fs_store(node, entry->content.text, entry->content.size, false);
}

static int __init unpack_entry(const struct cpio_entry *entry)
{
	u32 type = entry->mode & CPIO_TYPE;
	struct node *node = fs_lookup(NULL, entry->name, FS_EXISTING);

	/* A later entry takes a name over, but two directories merge. */
	if (!IS_ERR(node) && !(node->is_directory && type == CPIO_DIRECTORY)) {
		int error = fs_remove(node);

		if (error)
			return error;
	}
	if (type == CPIO_REGULAR)
		return unpack_file(entry);
	if (type != CPIO_DIRECTORY)
		return -EOPNOTSUPP;
	node = fs_lookup(NULL, entry->name, FS_DIRECTORY);
	return IS_ERR(node) ? (int)PTR_ERR(node) : 0;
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
	forget_links();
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
