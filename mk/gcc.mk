# SPDX-License-Identifier: MIT
# GCC, for the target $(this). Its flags for one instruction set are in arch/<a>/gcc.mk.

gcc.prefix = $(if $(call native,$(this)),,$($(this)_triple)-)
gcc.driver = $($(this)_CROSS)gcc
gcc.binutils = $($(this)_CROSS)
gcc.linker = $($(this)_CROSS)ld
gcc.programs = $($(this)_driver)
gcc.runtime := -lgcc
gcc.compiler_package = gcc$(if $(call native,$(this)),,-$(subst _,-,$($(this)_triple)))
gcc.cxx_package = $($(this)_compiler_package:gcc%=g++%)
gcc.tidy := clang-tidy
gcc.tidy_package := clang-tidy

gcc.trace_cflags = -fpatchable-function-entry=$($(this)_site_nops)
gcc.mcount_cflags := -pg
# The trampolines use registers that the ABI lets any callee use.
gcc.site_cflags := -fno-ipa-ra
gcc.keep_calls_cflags := -fno-ipa-sra -fno-ipa-cp -fno-ipa-icf -fno-partial-inlining
gcc.small_cflags := -fno-thread-jumps -fno-move-loop-invariants -fno-tree-loop-optimize \
	-fno-ssa-phiopt -fno-tree-dominator-opts

# The kernel's trace should show the calls that the source shows: inline only on
# request, make no clones, and keep calls whose result is known in advance. A switch's
# errors stay in its instructions, where "why" finds them.
gcc.kernel_cflags := $(gcc.site_cflags) $(gcc.keep_calls_cflags) -fno-inline-functions \
	-fno-inline-small-functions -fno-inline-functions-called-once -fno-ipa-pure-const -fno-ipa-vrp \
	-fno-ipa-modref -fno-tree-switch-conversion -fno-reorder-blocks-and-partition \
	-mstack-protector-guard=global
# GCC 12 has no such probes for riscv's fixed frames.
gcc.kernel_cflags += -fstack-clash-protection \
	--param stack-clash-protection-guard-size=16 --param stack-clash-protection-probe-interval=16
# Code that gets patched is writable by design. Older linkers lack the warning and its switch.
gcc.kernel_ldflags = $(shell $($(this)_linker) --no-warn-rwx-segments -v >/dev/null 2>&1 && \
	echo -Wl,--no-warn-rwx-segments)
