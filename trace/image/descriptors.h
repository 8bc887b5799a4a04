/* SPDX-License-Identifier: MIT */
/*
 * In some ABIs a pointer to a function leads to its descriptor, whose first word is
 * the code's address. In others it has a low bit for the instruction set, as return
 * addresses do too. Calls through one need no care; naming one does.
 */
#ifndef TRACE_DESCRIPTORS_H
#define TRACE_DESCRIPTORS_H

#include <lib/cpu.h>

/* An architecture that has them says so. */
#ifndef BS_HAS_DESCRIPTORS
#define BS_HAS_DESCRIPTORS 0
#endif
#ifndef BS_MODE_BIT
#define BS_MODE_BIT 0
#endif
#define BS_POINTERS_DIFFER (BS_HAS_DESCRIPTORS || BS_MODE_BIT)

#define bs_instruction_at(address) \
	((address) & ~(__typeof__(address))BS_MODE_BIT)

/* From the linker's script. Weak, so that "bootscope check" gets to say what one lacks. */
extern const char bs_descriptors_start[] __attribute__((__weak__)),
	bs_descriptors_end[] __attribute__((__weak__));

unsigned long bs_code_in_module(unsigned long address);

/* Any address but a descriptor's stays as it is, and is not read. */
static __always_inline unsigned long bs_find_code(const void *pointer,
						  bool in_modules)
{
	unsigned long at = (unsigned long)pointer;

	if (BS_HAS_DESCRIPTORS && at >= (unsigned long)bs_descriptors_start &&
	    at < (unsigned long)bs_descriptors_end && !(at % sizeof(long)))
		return *(const unsigned long *)pointer;
	return BS_HAS_DESCRIPTORS && in_modules ? bs_code_in_module(at) :
						  bs_instruction_at(at);
}

#define bs_code_address(pointer) bs_find_code(pointer, true)

#endif
