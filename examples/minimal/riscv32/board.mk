# SPDX-License-Identifier: MIT
# A microcontroller's instruction set, with no atomics, on the 64-bit board's devices.
CROSS ?= riscv64-linux-gnu-
BOARD_CFLAGS := -march=rv32imc_zicsr -mabi=ilp32 -mcmodel=medany
QEMU := qemu-system-riscv32 -M virt -cpu rv32,a=false,f=false,d=false,h=false
