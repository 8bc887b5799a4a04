# SPDX-License-Identifier: MIT
# GCC's own flags for this instruction set.

# On this target -O2 unrolls loops; that is turned off, as on the others.
ppc32-gcc.cflags := -fno-unroll-loops
# The wrapper needs all before it; r12 would otherwise serve to save cr2-cr4. The library passes
# no floating point, so it fits either ABI.
ppc32-gcc.library_cflags := -fpie -msingle-pic-base -mregnames -ffixed-r12 -ffixed-cr2 -ffixed-cr3 -ffixed-cr4 \
	-wrapper arch/ppc32/without-got -mno-gnu-attribute
# So that a change to it rebuilds the library.
ppc32-gcc.library_cflags += -DWITHOUT_GOT=$(firstword $(shell cksum arch/ppc32/without-got.awk))
# Scheduling parts a load from its address, which the wrapper would have made one instruction.
ppc32-gcc.library_cflags += -fno-schedule-insns -fno-schedule-insns2
# Here these make the code both smaller and faster.
ppc32-gcc.small_cflags := -fthread-jumps -ftree-dominator-opts -fssa-phiopt
