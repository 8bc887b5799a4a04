# SPDX-License-Identifier: MIT
CROSS ?= i686-linux-gnu-
BOARD_CFLAGS := -mgeneral-regs-only -fcf-protection=none
QEMU := qemu-system-i386 -M q35 -no-reboot
