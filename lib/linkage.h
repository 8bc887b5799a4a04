/* SPDX-License-Identifier: MIT */
/* For assembly: a function with a size and CFI, so it is named and unwound. */
#ifndef LIB_LINKAGE_H
#define LIB_LINKAGE_H

/* clang-format off */
#define LABEL(name) .globl name; name:
#define FUNC(name) .balign 4; .type name, %function; LABEL(name) .cfi_startproc
#define END(name) .cfi_endproc; .size name, . - name

	.cfi_sections .debug_frame
/* clang-format on */

#endif
