# SPDX-License-Identifier: MIT
# How to build for arm64, and the machine that runs it.

arm64_triple := aarch64-linux-gnu
arm64_cflags := -mgeneral-regs-only -mno-outline-atomics -mbranch-protection=none \
	-mno-omit-leaf-frame-pointer
arm64_trace_cflags := -fpatchable-function-entry=2
arm64_mcount_cflags := -pg
# Firmware may keep x18 for itself, and run with the MMU off.
arm64_library_cflags := -ffixed-x18 -mstrict-align
arm64_ldflags :=
arm64_sources := arch/common/radix.c boot/fdt.c boot/devicetree.c
# QEMU passes a device tree to a raw image, and none to an ELF.
arm64_image := Image

arm64_qemu := qemu-system-aarch64
arm64_packages := qemu-system-arm
# The limit of a GICv2.
arm64_max_cpus := 8
# PSCI cannot report a failure, so that goes through semihosting.
arm64_machine := -M virt,gic-version=2 -cpu cortex-a57 \
	-semihosting-config enable=on,target=native

# $(arm64_boot_<firmware>) is what loads $(1), the image. $(2) is a scratch folder.
arm64_boot_default = $(direct_boot)
# Given no initrd, U-Boot passes on some stray memory as one. Zeros are an empty archive.
arm64_prepare_u-boot = head -c 4 /dev/zero >$(2)/no-initrd; [ $(mem_mib) -ge 96 ] || \
	$(call refuse,"MEM=$(MEM): U-Boot's load addresses on arm64 need 96M or more")
arm64_through = -bios $(3) $(direct_boot) $(if $(BOOT_INITRD),,-initrd $(2)/no-initrd)
arm64_boot_u-boot = $(call arm64_through,$(1),$(2),$(arm64_firmware_u-boot))
arm64_firmware_u-boot := /usr/lib/u-boot/qemu_arm64/u-boot.bin
arm64_packages_u-boot := u-boot-qemu

# The U-Boot that mk/u-boot.mk builds. Its trace goes between the load addresses of the kernel and the initrd.
arm64_u_boot_defconfig := qemu_arm64_defconfig
arm64_u_boot_script := arch/arm/cpu/armv8/u-boot.lds
arm64_u_boot_kernel := 0x40400000
arm64_u_boot_buffer := 0x41000000
arm64_prepare_u-boot-traced = $(call u_boot_fits,arm64,$(1)); $(arm64_prepare_u-boot)
arm64_boot_u-boot-traced = $(call arm64_through,$(1),$(2),$(2)/u-boot.bin)
arm64_packages_u-boot-traced = $(u_boot_packages)
