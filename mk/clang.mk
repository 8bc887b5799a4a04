# SPDX-License-Identifier: MIT
# clang, lld and LLVM's binutils, for the target $(this), which has no GCC.

clang.prefix := /usr/lib/llvm-19/bin/
clang.driver = $($(this)_CROSS)clang --target=$($(this)_triple)
clang.binutils = $($(this)_CROSS)llvm-
clang.linker = $($(this)_CROSS)ld.lld
clang.programs = $($(this)_CROSS)clang $($(this)_linker) $($(this)_binutils)ar
clang.compiler_package := clang-19 lld-19 llvm-19
clang.tidy = $($(this)_CROSS)clang-tidy
clang.tidy_package := clang-tidy-19

# GCC's noipa, noclone and no_reorder ask for what is so here anyway, as do some of its flags.
clang.cflags := -Wno-unknown-attributes -Qunused-arguments
clang.ldflags := -fuse-ld=lld

clang.trace_cflags = -fpatchable-function-entry=$($(this)_site_nops)
# The record of the flags lets the tools tell a naked function.
clang.mcount_cflags := -pg -grecord-gcc-switches
clang.site_cflags := -grecord-gcc-switches
# LLVM draws no conclusions from the body of a function that is marked nobuiltin.
clang.keep_calls_cflags := -mllvm -force-attribute=nobuiltin -mllvm -funcspec-max-clones=0
clang.clang_mcount_cflags := $(clang.keep_calls_cflags)

# The kernel's trace should show the calls that the source shows. The flags inline only on
# request, and keep calls whose result is known in advance. The wrapper does the rest.
# As with GCC, no switch becomes a table.
clang.kernel_cflags := -finline-hint-functions -fno-jump-tables $(clang.keep_calls_cflags)
clang.kernel_wrapper := tools/keep-calls
