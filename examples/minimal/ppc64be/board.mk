# SPDX-License-Identifier: MIT
CROSS ?= powerpc64-linux-gnu-
BOARD_CFLAGS := -msoft-float -mno-altivec -mno-vsx
QEMU := qemu-system-ppc64 -M pseries \
	-M cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off
# lld does not link ELFv1.
GNU_LD := yes
