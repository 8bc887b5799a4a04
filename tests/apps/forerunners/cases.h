/* SPDX-License-Identifier: MIT */
/* In each initcall's name, "by_" or "maybe_" comes before the function to blame. */
#ifndef CASES_H
#define CASES_H

#include <bootscope.h>

extern volatile int hardware;

#define CASE(name)             \
	static int name(void); \
	device_initcall(name); \
	static int name(void)

#endif
