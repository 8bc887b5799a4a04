/* SPDX-License-Identifier: MIT */
/* For offsets.c files: leaves "->NAME VALUE" in the compiler's assembly. */
#ifndef LIB_OFFSETS_H
#define LIB_OFFSETS_H

#define DEFINE(name, value) \
	__asm__ volatile("\n.ascii \"->" #name " %0\"" : : "i"(value))
#define OFFSET(name, type, member) DEFINE(name, offsetof(struct type, member))

#endif
