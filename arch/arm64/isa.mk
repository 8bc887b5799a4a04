# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

arm64.cflags := -mgeneral-regs-only -mno-outline-atomics -mbranch-protection=none \
	-mno-omit-leaf-frame-pointer
# Firmware may keep x18 for itself, and run with the MMU off.
arm64.library_cflags := -ffixed-x18 -mstrict-align -include arch/arm64/lib/bti.h
arm64.site_nops := 2
arm64.sources := arch/common/radix.c $(sort $(wildcard arch/common/arm/*.c))

aarch64.triple := aarch64-linux-gnu
