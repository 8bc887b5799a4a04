/* SPDX-License-Identifier: MIT */
/* __builtin_setjmp() and __builtin_longjmp(), where the compiler has none. */
#ifndef TESTS_JUMP_H
#define TESTS_JUMP_H

#if defined(__loongarch__) && defined(__clang__)
#include <bootscope/trace.h>

/* A call of this keeps the caller's stack slots from being used twice over. */
static __attribute__((__returns_twice__, __noinline__, __unused__))
BS_NOTRACE void
comes_back(void)
{
	__asm__ volatile("");
}

/* As with GCC's, only sp, the frame pointer and the pc are kept. */
#define __builtin_setjmp(buffer)                                               \
	({                                                                     \
		void *buffer_ = (comes_back(), buffer);                        \
		register long result_ __asm__("$a0") = (long)buffer_;          \
                                                                               \
		__asm__ volatile(                                              \
			"pcaddi $t0, 5; st.d $t0, $a0, 0; "                    \
			"st.d $sp, $a0, 8; st.d $fp, $a0, 16; move $a0, $zero" \
			: "+r"(result_)                                        \
			:                                                      \
			: "memory", "$ra", "$a1", "$a2", "$a3", "$a4", "$a5",  \
			  "$a6", "$a7", "$t0", "$t1", "$t2", "$t3", "$t4",     \
			  "$t5", "$t6", "$t7", "$t8", "$s0", "$s1", "$s2",     \
			  "$s3", "$s4", "$s5", "$s6", "$s7", "$s8");           \
		result_ != 0;                                                  \
	})

#define __builtin_longjmp(buffer, one)                                         \
	({                                                                     \
		__asm__ volatile("move $a0, %0; ld.d $t0, $a0, 0; "            \
				 "ld.d $sp, $a0, 8; ld.d $fp, $a0, 16; jr $t0" \
				 :                                             \
				 : "r"(buffer)                                 \
				 : "memory");                                  \
		__builtin_unreachable();                                       \
	})
#endif

#endif
