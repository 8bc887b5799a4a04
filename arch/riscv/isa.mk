# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

riscv.cflags := -mcmodel=medany
riscv.site_nops := 2

rv64.triple := riscv64-linux-gnu
# Without the C extension, every instruction is patched by one aligned store.
rv64.patched_cflags := -march=rv64ima_zicsr_zifencei -mabi=lp64
rv64.cflags := $(rv64.patched_cflags)
rv64.other_abis := lp64f lp64d
rv64.sources := arch/common/radix.c
# Each call and address keeps the form that the loader knows.
rv64.module_cflags := -mno-relax
rv64.module_ldflags := -Wl,--no-relax,--defsym=bs_vectors=bs_veneers

# No more than rv32im, which the parts with more run too. One toolchain has both word sizes.
rv32.triple := riscv64-linux-gnu
rv32.patched_cflags := -march=rv32im_zicsr_zifencei -mabi=ilp32
rv32.cflags := $(rv32.patched_cflags)
rv32.other_abis := ilp32f ilp32d
