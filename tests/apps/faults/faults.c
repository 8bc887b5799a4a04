// SPDX-License-Identifier: MIT
/* Ends the run in the way that fault= names. */
#include <bootscope.h>

static const char *fault = "";
static int *volatile wild = (int *)0x7ff0000000000;
static int *volatile null;
static volatile size_t too_many = 40;

static int __init set_fault(char *name)
{
	fault = name;
	if (!strcmp(name, "early"))
		panic("before the console");
	return 1;
}
__setup("fault=", set_fault);

static void smash_stack(void)
{
	char small[16];

	memset(small, 'x', too_many);
	pr_info("%.4s\n", small);
}

static int go_wrong(void)
{
	if (!strcmp(fault, "panic"))
		panic("as asked: %d", 42);
	if (!strcmp(fault, "trap"))
		__builtin_trap();
	if (!strcmp(fault, "address"))
		return *wild;
	if (!strcmp(fault, "null"))
		return *null;
	if (!strcmp(fault, "canary"))
		smash_stack();
	while (!strcmp(fault, "hang"))
		barrier();
	return 0;
}

static int __init faults_init(void)
{
	return go_wrong();
}
device_initcall(faults_init);
