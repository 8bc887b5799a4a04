# SPDX-License-Identifier: MIT
# QEMU's virt machine for arm64, and the firmware that it can start through.

arm-virt.sources := boot/fdt.c boot/devicetree.c
# QEMU passes a device tree to a raw image, and none to an ELF.
arm-virt.image := Image

arm-virt.qemu := qemu-system-aarch64
arm-virt.packages := qemu-system-arm
arm-virt.max_cpus := 16
# A GICv2 serves up to 8 CPUs.
arm-virt.gic = $(if $(filter 1 2 3 4 5 6 7 8,$(SMP)),2,3)
# PSCI cannot report a failure, so that goes through semihosting.
arm-virt.machine = -M virt,gic-version=$(arm-virt.gic) -cpu cortex-a57 \
	-semihosting-config enable=on,target=native

arm-virt.boot_default = $(direct_boot)
# Given no initrd, U-Boot passes on some stray memory as one. Zeros are an empty archive.
arm-virt.prepare_u-boot = head -c 4 /dev/zero >$(2)/no-initrd; [ $(mem_mib) -ge 96 ] || \
	$(call refuse,"MEM=$(MEM): U-Boot's load addresses on $(this) need 96M or more")
arm-virt.through = -bios $(3) $(direct_boot) $(if $(BOOT_INITRD),,-initrd $(2)/no-initrd)
arm-virt.boot_u-boot = $(call arm-virt.through,$(1),$(2),$($(this)_firmware_u-boot))
arm-virt.firmware_u-boot := /usr/lib/u-boot/qemu_arm64/u-boot.bin
arm-virt.packages_u-boot := u-boot-qemu

# The U-Boot that mk/u-boot.mk builds. Its trace goes between the load addresses of the kernel and the initrd.
arm-virt.u_boot_defconfig := qemu_arm64_defconfig
arm-virt.u_boot_script := arch/arm/cpu/armv8/u-boot.lds
arm-virt.u_boot_kernel := 0x40400000
arm-virt.u_boot_buffer := 0x41000000
arm-virt.prepare_u-boot-traced = $(call u_boot_fits,arm64,$(1)); $($(this)_prepare_u-boot)
arm-virt.boot_u-boot-traced = $(call arm-virt.through,$(1),$(2),$(2)/u-boot.bin)
arm-virt.packages_u-boot-traced = $(u_boot_packages)

# Trusted Firmware-A, which mk/tf-a.mk builds around that U-Boot. It loads U-Boot 512 MiB into RAM.
arm-virt.prepare_tf-a-traced = [ $(mem_mib) -ge 576 ] || \
	$(call refuse,"MEM=$(MEM): Trusted Firmware-A's load address for U-Boot needs 576M or more"); \
	[ $(SMP) -le 8 ] || $(call refuse,"SMP=$(SMP): Trusted Firmware-A is built for a GICv2 and its 8 CPUs"); \
	$($(this)_prepare_u-boot-traced)
arm-virt.boot_tf-a-traced = -M secure=on $(call arm-virt.through,$(1),$(2),$(2)/tf-a.bin)
arm-virt.packages_tf-a-traced = $(u_boot_packages) $(tf_a_packages)
