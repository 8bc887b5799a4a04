# SPDX-License-Identifier: MIT
# GCC, for the target $(this). Its flags for one instruction set are in arch/<a>/gcc.mk.

gcc.driver = $($(this)_CROSS)gcc
gcc.binutils = $($(this)_CROSS)
gcc.runtime := -lgcc
gcc.compiler_package = gcc$(if $(call native,$(this)),,-$(subst _,-,$($(this)_triple)))
gcc.trace_cflags = -fpatchable-function-entry=$($(this)_site_nops)
gcc.mcount_cflags := -pg
