/* SPDX-License-Identifier: MIT */
/* Bit fields, rounding and byte order. */
#ifndef BOOTSCOPE_LINUX_NUMBERS_H
#define BOOTSCOPE_LINUX_NUMBERS_H

#include <lib/base.h>

#define U8_MAX UINT8_MAX
#define U16_MAX UINT16_MAX
#define U32_MAX UINT32_MAX
#define U64_MAX UINT64_MAX

#define BIT_ULL(n) (1ULL << (n))
#define GENMASK(high, low) ((2UL << (high)) - BIT(low))
#define GENMASK_ULL(high, low) ((2ULL << (high)) - BIT_ULL(low))
#define FIELD_GET(mask, word) \
	((__typeof__(mask))(((word) & (mask)) >> __builtin_ctzll(mask)))
#define FIELD_PREP(mask, value) \
	((__typeof__(mask))(value) << __builtin_ctzll(mask) & (mask))
#define lower_32_bits(n) ((u32)(n))
#define upper_32_bits(n) ((u32)((u64)(n) >> 32))

#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp(value, low, high) min(max(value, low), high)
#define roundup(n, step) (DIV_ROUND_UP(n, step) * (step))
#define rounddown(n, step) ((n) / (step) * (step))
#define swap(a, b)                      \
	do {                            \
		__auto_type was_ = (a); \
                                        \
		(a) = (b);              \
		(b) = was_;             \
	} while (0)

typedef u16 __le16, __be16;
typedef u32 __le32, __be32;
typedef u64 __le64, __be64;

#define __IN_ORDER(order, bits, n)                                \
	((u##bits)(__BYTE_ORDER__ == __ORDER_##order##_ENDIAN__ ? \
			   (u##bits)(n) :                         \
			   __builtin_bswap##bits(n)))
#define cpu_to_le16(n) __IN_ORDER(LITTLE, 16, n)
#define cpu_to_le32(n) __IN_ORDER(LITTLE, 32, n)
#define cpu_to_le64(n) __IN_ORDER(LITTLE, 64, n)
#define cpu_to_be16(n) __IN_ORDER(BIG, 16, n)
#define cpu_to_be32(n) __IN_ORDER(BIG, 32, n)
#define cpu_to_be64(n) __IN_ORDER(BIG, 64, n)
#define le16_to_cpu cpu_to_le16
#define le32_to_cpu cpu_to_le32
#define le64_to_cpu cpu_to_le64
#define be16_to_cpu cpu_to_be16
#define be32_to_cpu cpu_to_be32
#define be64_to_cpu cpu_to_be64

#endif
