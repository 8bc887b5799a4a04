# SPDX-License-Identifier: MIT
# GCC's own flags for this instruction set.

# Distributions build libgcc for lp64d only. Its integer routines, which are all
# that soft-float code can ask it for, are called the same way under lp64.
riscv-gcc.ldflags := -Wl,--no-warn-mismatch

# The one toolchain makes 64-bit code unless it is told otherwise.
riscv-gcc.linker = $(if $(filter rv32,$($(this)_variant)),-melf32lriscv)
