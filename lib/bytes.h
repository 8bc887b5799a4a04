/* SPDX-License-Identifier: MIT */
#ifndef LIB_BYTES_H
#define LIB_BYTES_H

#include <lib/base.h>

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

/* Spelled out, which compilers turn into a single load where they can. */
static __always_inline u32 get_be32(const u8 *bytes)
{
	return (u32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

#endif
