# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

x86.cflags := -mgeneral-regs-only -fcf-protection=none
# Room for a call. Not -pg -mfentry, with which every leaf sets up a frame: three instructions.
x86.site_nops := 5
x86.clang_mcount_cflags := -mfentry
x86.sources := arch/common/radix.c

x86-64.triple := x86_64-linux-gnu
# Interrupts run on the interrupted stack, so nothing may live below %rsp.
x86-64.patched_cflags := -mno-red-zone
x86-64.cflags := $(x86-64.patched_cflags)

i386.triple := i686-linux-gnu
# No macro tells assembly how C passes arguments.
i386.library_cflags = $(if $(filter -mregparm=%,$(KCFLAGS)),-DBS_REGPARM)
