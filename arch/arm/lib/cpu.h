/* SPDX-License-Identifier: MIT */
/* The instructions that C has no words for. */
#ifndef ARCH_LIB_CPU_H
#define ARCH_LIB_CPU_H

#define BS_CACHE_LINE 16 /* the smallest that there can be */
#define BS_MODE_BIT 1 /* set for Thumb */
#define BS_HAS_SECOND_FP 1 /* Thumb's is r7, and ARM's r11 */

#if __ARM_ARCH_PROFILE == 'M'
#define BS_HAS_HANDLER_MODE 1
#include <arch/arm/lib/m_profile.h>
#else
#include <arch/arm/lib/a_profile.h>
#endif

#ifndef __ASSEMBLER__
static __always_inline void bs_refetch(void)
{
	__asm__ volatile("isb" ::: "memory");
}

static __always_inline void bs_finish_write_back(void)
{
	__asm__ volatile("dsb sy" ::: "memory");
}

static __always_inline void bs_context_here(struct bs_context *context)
{
	__asm__ volatile("1: adr ip, 1b; str ip, %0; mov ip, sp; str ip, %1\n"
			 "str r7, %2; str lr, %3; str r11, %4"
			 : "=m"(context->pc), "=m"(context->sp),
			   "=m"(context->fp), "=m"(context->lr),
			   "=m"(context->scratch[1])
			 :
			 : "ip");
}
#endif

#endif
