# SPDX-License-Identifier: MIT
CROSS ?= arm-none-eabi-
BOARD_CFLAGS := -mthumb -mcpu=cortex-m3
# QEMU warns of a network card without a network, so it gets one that leads nowhere.
QEMU := qemu-system-arm -M mps2-an385 -no-reboot -nic user,restrict=on
LOAD := -kernel
