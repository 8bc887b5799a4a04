# SPDX-License-Identifier: MIT
# GCC's own flags for this instruction set.

# With one TOC for the whole image, a function has one entry point, and its nop is the first instruction.
ppc64-gcc.patched_cflags := -msingle-pic-base
ppc64-gcc.ldflags := -Wl,--no-multi-toc
# On this target alone -O2 unrolls loops; that is turned off, as on the others.
ppc64-gcc.cflags := $(ppc64-gcc.patched_cflags) -fno-unroll-loops
# The engine calls no nested function, so its calls through ELFv1's descriptors load no static chain.
ppc64-gcc.library_cflags = -mtraceback=no $(if $(filter trace/core/%,$<),-mno-pointers-to-nested-functions)
# -Os saves registers out of line, and no backtrace can start from a stack overflow there.
ppc64-gcc.engine_cflags := -O2 -fno-reorder-blocks -fno-inline-small-functions -fno-inline-functions \
	-fno-partial-inlining -fno-tree-ch -falign-functions=4 -falign-jumps=1 -falign-loops=1
ppc64-gcc.mcount_cflags := -mprofile-kernel
