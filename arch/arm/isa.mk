# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

arm.cflags := -mthumb -mgeneral-regs-only
# Firmware may run with the MMU off, and have enumerations of either size: see lib/abi.h.
arm.library_cflags := -mno-unaligned-access -fshort-enums -fomit-frame-pointer -include arch/arm/lib/abi.h
# In Thumb, three are a move and a call. Either kind of function can be in any file.
arm.site_nops := 3
# Only the prologue says where the return address is: see trace/mcount_call.c.
arm.replaces := trace/hook/mcount.c
# Otherwise clang has no hook at all for a target without an operating system.
arm.clang_mcount_cflags := -meabi gnu
# A relocation has no addend here, and a whole word keeps its own.
arm.module_cflags := -mword-relocations
arm.module_ldflags := -Wl,--pic-veneer

armv7-a.triple := arm-linux-gnueabihf
armv7-a.cflags := -march=armv7-a+fp -mfloat-abi=hard
# The kernel needs long descriptors, which come with division and hvc.
armv7-a.kernel_cflags := -march=armv7ve+fp
armv7-a.sources := arch/common/radix.c $(sort $(wildcard arch/common/arm/*.c))

armv7-m.triple := arm-none-eabi
armv7-m.cflags := -march=armv7-m
# Code in flash stays where it is. A table of addresses would need a place in the script.
armv7-m.library_cflags := -fno-pie -mword-relocations
