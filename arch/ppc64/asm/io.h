/* SPDX-License-Identifier: MIT */
/* The hypervisor makes each access for us: uncached, and big-endian. */
#ifndef ASM_IO_H
#define ASM_IO_H

#include <asm/hcall.h>

/* A refused load reads as all ones, as an absent PCI device does. */
static __always_inline u64 io_load(unsigned long address, size_t size)
{
	struct hcall_result load = hcall(H_LOGICAL_CI_LOAD, size, address, 0,
					 0);

	smp_mb();
	return load.status == H_SUCCESS ? load.out[0] : ~0ULL;
}

static __always_inline void io_store(unsigned long address, size_t size,
				     u64 value)
{
	smp_mb();
	hcall(H_LOGICAL_CI_STORE, size, address, value, 0);
}

#define DEFINE_IO(bits, swap)                                              \
	static __always_inline u##bits ioread##bits(unsigned long address) \
	{                                                                  \
		return swap((u##bits)io_load(address, sizeof(u##bits)));   \
	}                                                                  \
	static __always_inline void iowrite##bits(u##bits value,           \
						  unsigned long address)   \
	{                                                                  \
		io_store(address, sizeof(value), swap(value));             \
	}

DEFINE_IO(8, )
DEFINE_IO(16, __builtin_bswap16)
DEFINE_IO(32, __builtin_bswap32)

#endif
