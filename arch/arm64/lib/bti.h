/* SPDX-License-Identifier: MIT */
/* The linker marks an image as fit for BTI only if every object says that it is. */
/* clang-format off */
#define BS_BTI_NOTE \
	.pushsection .note.gnu.property, "a"; \
	.balign 8; \
	.long 4, 16, 5; \
	.asciz "GNU"; \
	.long 0xc0000000, 4, 1, 0; \
	.popsection

#ifdef __ASSEMBLER__
BS_BTI_NOTE
#endif
/* clang-format on */
