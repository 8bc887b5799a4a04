/* SPDX-License-Identifier: MIT */
/* One tree of files in memory. Only the init thread uses it, so it has no lock. */
#ifndef KERNEL_FS_FS_H
#define KERNEL_FS_FS_H

#include <kernel/kernel.h>

#define PATH_MAX 4096

/* A file whose content is made when it is read. Either call may be absent. */
struct file {
	const char *directory, *name;
	void (*show)(const struct file *file, struct bs_out *out);
	/* Gets a whole write, less white space at its end. Returns 0 or -1. */
	int (*write)(const struct file *file, const char *text, bool append,
		     struct bs_error *error);
	unsigned long arg;
};

#define DEFINE_FILE(name_, directory_, ...)                          \
	TABLE_ENTRY(const struct file, files, file_##name_) = {      \
		.directory = directory_, .name = #name_, __VA_ARGS__ \
	}

/* A file that shows the expression @get, and runs @set with what was written in value. */
#define NUMBER_FILE(name, directory, limit, get, set)                        \
	static void show_##name(const struct file *file, struct bs_out *out) \
	{                                                                    \
		bs_printf(out, "%llu\n", (u64)(get));                        \
	}                                                                    \
	static int write_##name(const struct file *file, const char *text,   \
				bool append, struct bs_error *error)         \
	{                                                                    \
		u64 value;                                                   \
                                                                             \
		if (fs_parse_number(text, limit, &value, error))             \
			return -1;                                           \
		(set);                                                       \
		return 0;                                                    \
	}                                                                    \
	DEFINE_FILE(name, directory, .show = show_##name, .write = write_##name)

/* A stored file's bytes, which its hard links share. */
struct content {
	unsigned int users;
	char *data;
	size_t size;
};

struct node {
	struct node *parent, *children, *next; /* children are in name order */
	struct node *target; /* of a link */
	bool is_directory;
	bool sealed; /* holds generated files, so a new name is a typing error */
	struct file file; /* or, if that has neither call: */
	struct content *content; /* NULL until the first store */
	char name[];
};

extern struct node *fs_root;

enum fs_want { FS_EXISTING, FS_FILE, FS_DIRECTORY };

/* These return error pointers. FS_DIRECTORY also makes missing parents. */
struct node *fs_lookup(struct node *from, struct bs_span path,
		       enum fs_want want);
int fs_add(const struct file *file);
/* Another name for a directory, which is never removed. */
int fs_add_link(const char *path, const char *target);
int fs_store(struct node *node, const void *data, size_t size, bool append);
/* Makes @node, which is new, one more name for @content. */
void fs_link(struct node *node, struct content *content);
void fs_put_content(struct content *content);
/* A stored file or an empty directory, which nothing else may be using. */
int fs_remove(struct node *node);
/* Removes all that is in it, which nothing may be using. */
void fs_empty(struct node *directory);
struct bs_span fs_stored(const struct node *node);
const char *fs_error(long error);

int fs_read(const struct node *node, struct bs_out *out,
	    struct bs_error *error);
int fs_write(struct node *node, char *text, size_t size, bool append,
	     struct bs_error *error);

/* For error_log. Before it fails, a write() can say where in its text the @fault is. */
void log_refusal(const struct file *file, const char *command,
		 const char *cause);
void point_error_at(const char *source, const char *fault);

/* For write(): a number up to @limit. */
int fs_parse_number(const char *text, u64 limit, u64 *value,
		    struct bs_error *error);

#endif
