# SPDX-License-Identifier: MIT
CROSS ?= arm-linux-gnueabihf-
BOARD_CFLAGS := -marm -mcpu=cortex-a15 -mfloat-abi=soft -mno-unaligned-access
QEMU := qemu-system-arm -M virt -cpu cortex-a15
