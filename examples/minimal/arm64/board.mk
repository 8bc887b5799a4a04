# SPDX-License-Identifier: MIT
CROSS ?= aarch64-linux-gnu-
BOARD_CFLAGS := -mgeneral-regs-only -mstrict-align -mbranch-protection=none
QEMU := qemu-system-aarch64 -M virt -cpu cortex-a57
