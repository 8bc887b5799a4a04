# SPDX-License-Identifier: MIT
# GCC's own flags for this instruction set.

# Stack arguments are stored, not pushed, so that a frame has one size.
# Variadic calls leave %rax alone, which lets a pr_debug's frame be made lazily.
x86-gcc.cflags := -maccumulate-outgoing-args -mskip-rax-setup
x86-gcc.mcount_cflags := -mfentry
