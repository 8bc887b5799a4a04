/* SPDX-License-Identifier: MIT */
/*
 * Tells the linker that the library fits any firmware. It passes no floating-point
 * value and no wchar_t, and reads only the first byte of an enumeration in memory.
 */
/* clang-format off */
#define BS_ABI_TAGS \
	.eabi_attribute Tag_ABI_VFP_args, 3; \
	.eabi_attribute Tag_ABI_PCS_wchar_t, 0; \
	.eabi_attribute Tag_ABI_enum_size, 0

#ifdef __ASSEMBLER__
BS_ABI_TAGS
#else
#define BS_TEXT(...) #__VA_ARGS__
#define BS_TEXT_OF(...) BS_TEXT(__VA_ARGS__)
__asm__(BS_TEXT_OF(BS_ABI_TAGS));
#endif
/* clang-format on */
