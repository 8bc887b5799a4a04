/* SPDX-License-Identifier: MIT */
/* One source builds in with APP, and as a module with MODULES, which defines MODULE. */
#ifndef BOOTSCOPE_MODULE_H
#define BOOTSCOPE_MODULE_H

#include <lib/base.h>

#define __exit
#define THIS_MODULE NULL

#define module_init(fn) device_initcall(fn)
#define module_exit(fn) \
	TABLE_ENTRY(const exitcall_t, exitcalls, __exitcall) = fn

typedef void (*exitcall_t)(void);

#define module_driver(driver, add, remove) \
	static int driver##_init(void)     \
	{                                  \
		return add(&(driver));     \
	}                                  \
	static void driver##_exit(void)    \
	{                                  \
		remove(&(driver));         \
	}                                  \
	module_init(driver##_init);        \
	module_exit(driver##_exit)

struct kernel_symbol {
	const char *name;
	const void *address;
};

#define EXPORT_SYMBOL(symbol)                            \
	TABLE_ENTRY(const struct kernel_symbol, exports, \
		    __export_##symbol) = { #symbol, (const void *)&(symbol) }
#define EXPORT_SYMBOL_GPL EXPORT_SYMBOL

struct module_param {
	const char *module, *name;
	void *variable;
	enum {
		__PARAM_SIGNED,
		__PARAM_UNSIGNED,
		__PARAM_BOOL,
		__PARAM_POINTER,
		__PARAM_TEXT
	} kind;
	size_t size;
};

/* clang-format off */
#define __PARAM_byte	unsigned char, __PARAM_UNSIGNED
#define __PARAM_short	short, __PARAM_SIGNED
#define __PARAM_ushort	unsigned short, __PARAM_UNSIGNED
#define __PARAM_int	int, __PARAM_SIGNED
#define __PARAM_uint	unsigned int, __PARAM_UNSIGNED
#define __PARAM_long	long, __PARAM_SIGNED
#define __PARAM_ulong	unsigned long, __PARAM_UNSIGNED
#define __PARAM_ullong	unsigned long long, __PARAM_UNSIGNED
#define __PARAM__Bool	bool, __PARAM_BOOL
#define __PARAM_bool	bool, __PARAM_BOOL
#define __PARAM_charp	char *, __PARAM_POINTER

#define __module_param(name, variable, type, kind)			\
	_Static_assert(sizeof(variable) == sizeof(type),		\
		       #name " is not of the type that module_param() is told"); \
	TABLE_ENTRY(const struct module_param, module_params, __param_##name) = \
		{ KBUILD_MODNAME, #name, (void *)&(variable), kind, sizeof(variable) }
#define __module_param_as(...) __module_param(__VA_ARGS__)
/* clang-format on */

#define module_param_named(name, variable, type, permissions) \
	__module_param_as(name, variable, __PARAM_##type)
#define module_param(name, type, permissions) \
	module_param_named(name, name, type, permissions)
#define module_param_string(name, text, size, permissions) \
	__module_param(name, text, text, __PARAM_TEXT)

/* Nothing reads these. */
#define __MODULE_NOTE(...) struct module
#define MODULE_LICENSE __MODULE_NOTE
#define MODULE_AUTHOR __MODULE_NOTE
#define MODULE_DESCRIPTION __MODULE_NOTE
#define MODULE_VERSION __MODULE_NOTE
#define MODULE_ALIAS __MODULE_NOTE
#define MODULE_PARM_DESC __MODULE_NOTE
#define MODULE_DEVICE_TABLE __MODULE_NOTE

#endif
