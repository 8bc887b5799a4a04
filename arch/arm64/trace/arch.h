/* SPDX-License-Identifier: MIT */
/* <trace/core/cpu.h> says what these mean. */
#ifndef ARCH_TRACE_ARCH_H
#define ARCH_TRACE_ARCH_H

#include <lib/cpu.h>
#include <trace/core/cpu.h>

#define BS_ELF_MACHINE 183 /* EM_AARCH64 */
#define BS_NR_ARGS 8
#define BS_IP_OFFSET 8
#define BS_SP_BIAS 0
#define BS_CALL_PUSH 0
#define BS_ENTRY_SLACK 16 /* a bti, signing, and loading a large frame's size */
#define BS_SHARES_SP 1 /* a frame can have a local at its very top */
#define BS_NR_PROLOGUES 512

#ifndef __ASSEMBLER__
/* These are hints, which a CPU without pointer authentication passes over. */
#define bs_signed(ret, sp, key)                                        \
	({                                                             \
		register unsigned long x17_ __asm__("x17") = (ret);    \
		register unsigned long x16_ __asm__("x16") = (sp);     \
                                                                       \
		if ((key) == BS_KEY_A)                                 \
			__asm__("pacia1716" : "+r"(x17_) : "r"(x16_)); \
		if ((key) == BS_KEY_B)                                 \
			__asm__("pacib1716" : "+r"(x17_) : "r"(x16_)); \
		x17_;                                                  \
	})
/* How many of the two keys would change @ret: a signature can be all zeros, or a key be off. */
#define bs_keys_that_show(ret, sp)                                               \
	({                                                                       \
		register unsigned long x16_ __asm__("x16") = (sp);               \
		unsigned int changed_;                                           \
                                                                                 \
		__asm__("mov x17, %1; pacia1716; cmp x17, %1; cset %w0, ne\n"    \
			"mov x17, %1; pacib1716; cmp x17, %1; cinc %w0, %w0, ne" \
			: "=&r"(changed_)                                        \
			: "r"(ret), "r"(x16_)                                    \
			: "x17", "cc");                                          \
		changed_;                                                        \
	})
#define bs_unsigned(ret)                                            \
	({                                                          \
		register unsigned long x30_ __asm__("x30") = (ret); \
                                                                    \
		__asm__("xpaclri" : "+r"(x30_));                    \
		x30_;                                               \
	})
#endif

#endif
