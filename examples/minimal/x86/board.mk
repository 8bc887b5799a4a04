# SPDX-License-Identifier: MIT
CROSS ?= x86_64-linux-gnu-
BOARD_CFLAGS := -mgeneral-regs-only -mno-red-zone -fcf-protection=none
QEMU := qemu-system-x86_64 -M q35 -no-reboot
