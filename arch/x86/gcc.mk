# SPDX-License-Identifier: MIT
# GCC's own flags for this instruction set.

# Stack arguments are stored, not pushed, so that a frame has one size.
x86-gcc.cflags := -maccumulate-outgoing-args

# Variadic calls leave %rax alone, which lets a pr_debug's frame be made lazily.
x86-64-gcc.cflags := -mskip-rax-setup
# Not for i386, where GCC refuses it in position-independent code.
x86-64-gcc.mcount_cflags := -mfentry

# Arguments are pushed in code that is built for size, and each push would be an unwind rule.
i386-gcc.small_cflags := -fno-omit-frame-pointer
# The engine calls nothing that uses a vector register, and so needs no more alignment.
i386-gcc.engine_cflags := -mpreferred-stack-boundary=2
