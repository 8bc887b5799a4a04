// SPDX-License-Identifier: MIT
#include <kernel/fs/fs.h>

struct node *fs_root;

static struct node *new_node(struct node *parent, struct bs_span name,
			     bool is_directory)
{
	struct node *node = kzalloc(sizeof(*node) + name.size + 1, GFP_KERNEL);

	if (!node)
		return ERR_PTR(-ENOMEM);
	node->parent = parent ?: node;
	node->is_directory = is_directory;
	memcpy(node->name, name.text, name.size);
	return node;
}

static int __init ramfs_init(void)
{
	struct node *root = new_node(NULL, bs_span(""), true);

	if (IS_ERR(root))
		return (int)PTR_ERR(root);
	fs_root = root;
	return 0;
}
core_initcall(ramfs_init);

static __always_inline int compare(const char *name, struct bs_span wanted)
{
	for (size_t i = 0; i < wanted.size; i++)
		if (name[i] != wanted.text[i])
			return (u8)name[i] - (u8)wanted.text[i];
	return (u8)name[wanted.size];
}

static struct node *find_child(struct node *parent, struct bs_span name,
			       enum fs_want want)
{
	struct node **link = &parent->children, *node;

	if (!parent->is_directory)
		return ERR_PTR(-ENOTDIR);
	if (!name.size || bs_span_is(name, "."))
		return parent;
	if (bs_span_is(name, ".."))
		return parent->parent;

	while (*link && compare((*link)->name, name) < 0)
		link = &(*link)->next;
	if (*link && !compare((*link)->name, name))
		return (*link)->target ?: *link;
	if (want == FS_EXISTING)
		return ERR_PTR(-ENOENT);
	if (want == FS_FILE && parent->sealed)
		return ERR_PTR(-EACCES);

	node = new_node(parent, name, want == FS_DIRECTORY);
	if (!IS_ERR(node)) {
		node->next = *link;
		*link = node;
	}
	return node;
}

struct node *fs_lookup(struct node *node, struct bs_span path,
		       enum fs_want want)
{
	if (!node || (path.size && path.text[0] == '/'))
		node = fs_root ?: ERR_PTR(-ENODEV);
	while (path.size && !IS_ERR(node)) {
		struct bs_span name = bs_split(&path, '/');

		node = find_child(node, name,
				  path.size && want == FS_FILE ? FS_EXISTING :
								 want);
	}
	if (IS_ERR(node) || want == FS_EXISTING ||
	    node->is_directory == (want == FS_DIRECTORY))
		return node;
	return ERR_PTR(node->is_directory ? -EISDIR : -ENOTDIR);
}

int fs_add(const struct file *file)
{
	struct node *directory = fs_lookup(NULL, bs_span(file->directory),
					   FS_DIRECTORY),
		    *node;

	if (IS_ERR(directory))
		return (int)PTR_ERR(directory);
	directory->sealed = false;
	node = find_child(directory, bs_span(file->name), FS_FILE);
	directory->sealed = true;
	if (IS_ERR(node))
		return (int)PTR_ERR(node);
	node->file = *file;
	return 0;
}

int fs_add_link(const char *path, const char *target)
{
	struct node *to = fs_lookup(NULL, bs_span(target), FS_DIRECTORY);
	struct node *link =
		IS_ERR(to) ? to : fs_lookup(NULL, bs_span(path), FS_DIRECTORY);

	if (IS_ERR(link))
		return (int)PTR_ERR(link);
	link->target = to;
	return 0;
}

static int __init files_init(void)
{
	int error = 0;

	for_each_entry(const struct file, file, files)
		error = error ?: fs_add(file);
	return error;
}
fs_initcall(files_init);

static __always_inline bool is_generated(const struct node *node)
{
	return node->file.show || node->file.write;
}

struct bs_span fs_stored(const struct node *node)
{
	const struct content *content = node->content;

	return content ? (struct bs_span){ content->data, content->size } :
			 bs_span("");
}

int fs_store(struct node *node, const void *data, size_t size, bool append)
{
	struct content *content = node->content;
	size_t kept;
	char *bytes;

	if (is_generated(node))
		return -EACCES;
	if (!content) {
		content = kzalloc(sizeof(*content), GFP_KERNEL);
		if (!content)
			return -ENOMEM;
		fs_link(node, content);
	}
	kept = append ? content->size : 0;
	bytes = kmalloc(kept + size, GFP_KERNEL);
	if (!bytes)
		return -ENOMEM;
	memcpy(bytes, content->data, kept);
	memcpy(bytes + kept, data, size);
	kfree(content->data);
	content->data = bytes;
	content->size = kept + size;
	return 0;
}

void fs_link(struct node *node, struct content *content)
{
	node->content = content;
	content->users++;
}

void fs_put_content(struct content *content)
{
	if (!content || --content->users)
		return;
	kfree(content->data);
	kfree(content);
}

int fs_remove(struct node *node)
{
	struct node **link = &node->parent->children;

	if (is_generated(node))
		return -EACCES;
	if (node->children || node == fs_root)
		return -EISDIR;
	while (*link != node)
		link = &(*link)->next;
	*link = node->next;
	fs_put_content(node->content);
	kfree(node);
	return 0;
}

void fs_empty(struct node *directory)
{
	for (struct node *node; (node = directory->children); kfree(node)) {
		directory->children = node->next;
		fs_empty(node);
		fs_put_content(node->content);
	}
}

const char *fs_error(long error)
{
	switch (-error) {
	case ENOENT:
		return "No such file or directory";
	case ENOTDIR:
		return "Not a directory";
	case EISDIR:
		return "Is a directory";
	case EACCES:
		return "Permission denied";
	case ENOMEM:
		return "Out of memory";
	default:
		return "No file system is mounted";
	}
}

int fs_read(const struct node *node, struct bs_out *out, struct bs_error *error)
{
	struct bs_span stored = fs_stored(node);

	if (node->is_directory)
		return bs_fail(error, "%s", fs_error(-EISDIR));
	if (node->file.show)
		node->file.show(&node->file, out);
	else if (node->file.write)
		return bs_fail(error, "it can only be written");
	for (size_t at = 0; at < stored.size && !out->closed; at += 256)
		out->write(out, stored.text + at, min(stored.size - at, 256UL));
	return 0;
}

int fs_write(struct node *node, char *text, size_t size, bool append,
	     struct bs_error *error)
{
	if (!is_generated(node)) {
		int result = fs_store(node, text, size, append);

		return result ? bs_fail(error, "%s", fs_error(result)) : 0;
	}
	if (!node->file.write)
		return bs_fail(error, "it can only be read");
	while (size && (u8)text[size - 1] <= ' ')
		text[--size] = '\0';
	if (!node->file.write(&node->file, text, append, error))
		return 0;
	log_refusal(&node->file, text, error->text);
	return -1;
}

int fs_parse_number(const char *text, u64 limit, u64 *value,
		    struct bs_error *error)
{
	while (*text == ' ')
		text++;
	if (!bs_parse_number(bs_span(text), value) || *value > limit)
		return bs_fail(error, "\"%s\" is not a number from 0 to %llu",
			       text, limit);
	return 0;
}
