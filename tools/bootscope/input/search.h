/* SPDX-License-Identifier: MIT */
/* Finding an ELF file by its build ID. */
#ifndef TOOLS_BOOTSCOPE_INPUT_SEARCH_H
#define TOOLS_BOOTSCOPE_INPUT_SEARCH_H

/* A path to be freed, or NULL. docs/tool.md says where it looks; @log may be no file. */
char *search_for_elf(const char *build_id, const char *log);
/* Of a module that was built with @kernel, the ELF of that ID. */
char *search_for_module(const char *kernel, const char *build_id,
			const char *name);
/* Keeps the kernel in @folder, and its modules, where later searches find them. */
void keep_elf(const char *folder);

#endif
