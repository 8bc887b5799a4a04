# SPDX-License-Identifier: MIT
CROSS ?= powerpc-linux-gnu-
BOARD_CFLAGS := -msoft-float
QEMU := qemu-system-ppc -M ppce500
IMAGE := firmware.elf
