/* SPDX-License-Identifier: MIT */
/* What nearly every kernel file needs, beyond what a user's code gets. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include <bootscope.h>

#define PAGE_SIZE 4096UL
#define KiB 1024UL
#define MiB (1024 * KiB)
#define GiB (1024 * MiB)

/* From the linker script. */
extern char bs_image_end[], text_end[], rodata_end[];
extern char init_start[], init_end[];
extern char boot_stack_start[], boot_stack_end[];

/* An object in a table that linker/sections.h gathers, and a loop over one. */
#define TABLE_ENTRY(type, table, name)                                   \
	static type name __used __attribute__((__no_reorder__))          \
	__aligned(__alignof__(type)) __section(".table." #table)
#define for_each_entry(type, entry, table)                               \
	extern type table##_start[], table##_end[];                      \
	for (type *entry = table##_start; entry < table##_end; entry++)

/* Bytewise, so they take any alignment and any CPU's byte order. */
static __always_inline u64 get_be(const void *bytes, size_t size)
{
	u64 value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | ((const u8 *)bytes)[i];
	return value;
}

static __always_inline u64 get_le(const void *bytes, size_t size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | ((const u8 *)bytes)[size];
	return value;
}

static __always_inline void put_be(void *bytes, size_t size, u64 value)
{
	for (; size--; value >>= 8)
		((u8 *)bytes)[size] = (u8)value;
}

static __always_inline void put_le(void *bytes, size_t size, u64 value)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		((u8 *)bytes)[i] = (u8)value;
}

#endif
