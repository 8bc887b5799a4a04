# SPDX-License-Identifier: MIT
CROSS ?= riscv64-linux-gnu-
BOARD_CFLAGS := -march=rv64imac_zicsr -mabi=lp64 -mcmodel=medany
QEMU := qemu-system-riscv64 -M virt
