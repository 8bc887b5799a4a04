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
