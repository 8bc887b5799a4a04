# SPDX-License-Identifier: MIT
LLVM ?= /usr/lib/llvm-19/bin/
CROSS ?= loongarch64-linux-
BOARD_CFLAGS := -mabi=lp64s -mfpu=none -mno-lsx -mstrict-align
QEMU := qemu-system-loongarch64 -M virt
