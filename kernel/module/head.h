/* SPDX-License-Identifier: MIT */
/* What tools/link-module adds to each module: its list of imports includes this. */
#ifndef KERNEL_MODULE_HEAD_H
#define KERNEL_MODULE_HEAD_H

#include <bootscope.h>

/* A module's entry point is its head. */
struct module_head {
	const struct bs_module_tables *tables;
	const initcall_t *inits, *inits_end;
	const exitcall_t *exit, *exit_end;
	const struct module_param *params, *params_end;
	const struct kernel_symbol *exports, *exports_end;
};

#ifdef MODULE
#include <asm/module.h>

#ifndef VENEER_TO_CODE
#define VENEER_TO_CODE VENEER
#endif

#ifndef VENEER_MODE
#define VENEER_MODE ""
#endif

#define SLOT(name, veneer)                                                     \
	__asm__(".pushsection .imports, \"ax\"\n\t.balign 32\n\t.globl " #name \
		"\n" VENEER_MODE #name                                         \
		":\n" veneer(#name) "\n\t.long 0\n\t.popsection")
#define IMPORT(name) SLOT(name, VENEER)
#define IMPORT_CODE(name) SLOT(name, VENEER_TO_CODE)

/* In the hooks' order. */
IMPORT_CODE(bs_function_trampoline);
IMPORT_CODE(bs_graph_trampoline);
IMPORT_CODE(bs_stack_trampoline);
IMPORT_CODE(bs_general_trampoline);
IMPORT_CODE(bs_portable_trampoline);
IMPORT_CODE(bs_slow_trampoline);

#define MODULE_INFO(name, build_id)                             \
	__asm__(".pushsection .modinfo, \"\"\n\t.asciz \"" name \
		"\", \"" build_id "\"\n\t.popsection")

extern const struct bs_module_tables bs_module_tables;
extern const initcall_t initcalls_start[], initcalls_end[];
extern const exitcall_t exitcalls_start[], exitcalls_end[];
extern const struct module_param module_params_start[], module_params_end[];
extern const struct kernel_symbol exports_start[], exports_end[];

const struct module_head __module_head = {
	&bs_module_tables, initcalls_start, initcalls_end,
	exitcalls_start,   exitcalls_end,   module_params_start,
	module_params_end, exports_start,   exports_end,
};
#endif

#endif
