# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

# Not every CPU takes an unaligned access, and none does to uncached memory.
loongarch.library_cflags := -mstrict-align
loongarch.site_nops := 2
# The loader fills no table of addresses.
loongarch.module_cflags := -fdirect-access-external-data

# With no environment in the triple, -mabi alone picks the ABI.
la64.triple := loongarch64-linux
la64.cflags := -march=loongarch64 -mabi=lp64s -mfpu=none -mno-lsx
la64.other_abis := lp64f lp64d
la64.sources := arch/common/radix.c
