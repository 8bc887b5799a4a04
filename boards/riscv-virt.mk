# SPDX-License-Identifier: MIT
# QEMU's virt machine for RISC-V, and the firmware that it can start through.

riscv-virt.sources := boot/fdt.c boot/devicetree.c
# U-Boot passes a device tree to a raw image, and none to an ELF.
riscv-virt.image := Image

riscv-virt.qemu := qemu-system-riscv64
riscv-virt.packages := qemu-system-misc
riscv-virt.max_cpus := 16
riscv-virt.machine := -M virt

riscv-virt.boot_default = $(direct_boot)

# OpenSBI starts U-Boot, which finds us on a disk. That is on virtio-mmio, where
# U-Boot looks first and the kernel does not look. The command line goes by in
# the device tree, out of reach of U-Boot's shell.
riscv-virt.prepare_u-boot = arch/riscv/make-boot-disk $(2)/boot-disk $(MEM) $(1) "$$BOOT_INITRD"
riscv-virt.through = -kernel $(3) -append "$$BOOT_CMDLINE" \
	-drive if=none,id=boot,format=raw,readonly=on,file=fat:$(2)/boot-disk \
	-device virtio-blk-device,drive=boot
riscv-virt.boot_u-boot = $(call riscv-virt.through,$(1),$(2),$($(this)_firmware_u-boot))
riscv-virt.firmware_u-boot := /usr/lib/u-boot/qemu-riscv64_smode/u-boot.bin
riscv-virt.packages_u-boot := u-boot-qemu u-boot-tools

# The U-Boot that mk/u-boot.mk builds. Its trace goes between where the kernel runs and where it is loaded.
riscv-virt.u_boot_defconfig := qemu-riscv64_smode_defconfig
riscv-virt.u_boot_script := arch/riscv/cpu/u-boot.lds
riscv-virt.u_boot_kernel := 0x80200000
riscv-virt.u_boot_buffer := 0x81000000
# relocate_code keeps t6 across its calls to this file, and the tracer may not.
riscv-virt.u_boot_untraced := arch/riscv/lib/cache.o
# U-Boot passes floating point in registers, which the library never touches.
riscv-virt.u_boot_ldflags := --no-warn-mismatch
riscv-virt.prepare_u-boot-traced = $(call u_boot_fits,riscv,$(1)); $($(this)_prepare_u-boot)
riscv-virt.boot_u-boot-traced = $(call riscv-virt.through,$(1),$(2),$(2)/u-boot.bin)
riscv-virt.packages_u-boot-traced = $(u_boot_packages) u-boot-tools
