# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

# Interrupts run on the interrupted stack, so nothing may live below %rsp.
x86.patched_cflags := -mno-red-zone
x86.cflags := -mgeneral-regs-only $(x86.patched_cflags) -fcf-protection=none
# Room for a call. Not -pg -mfentry, with which every leaf sets up a frame: three instructions.
x86.site_nops := 5
x86.clang_mcount_cflags := -mfentry

x86-64.triple := x86_64-linux-gnu
x86-64.sources := arch/common/radix.c
