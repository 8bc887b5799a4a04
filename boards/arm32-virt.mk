# SPDX-License-Identifier: MIT
# QEMU's virt machine for 32-bit ARM.

arm32-virt.sources := boot/fdt.c boot/devicetree.c
# QEMU passes a device tree to a raw image, and none to an ELF.
arm32-virt.image := Image

arm32-virt.qemu := qemu-system-arm
arm32-virt.packages := qemu-system-arm
arm32-virt.max_cpus := 16
# Only so is PCI's configuration space below 4 GiB; but then RAM has to be as well.
arm32-virt.highmem = $(shell [ $(mem_mib) -le 3072 ] && echo off || echo on)
arm32-virt.machine = -M virt,gic-version=$(arm-virt.gic),highmem=$(arm32-virt.highmem) -cpu cortex-a15 \
	-semihosting-config enable=on,target=native

arm32-virt.boot_default = $(direct_boot)
arm32-virt.prepare_u-boot = $(arm-virt.prepare_u-boot)
arm32-virt.boot_u-boot = $(arm-virt.boot_u-boot)
arm32-virt.firmware_u-boot := /usr/lib/u-boot/qemu_arm/u-boot.bin
arm32-virt.packages_u-boot := u-boot-qemu
