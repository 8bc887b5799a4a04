# SPDX-License-Identifier: MIT
# How to build for riscv64, and the machine that runs it.

riscv_triple := riscv64-linux-gnu
# Without the C extension, every instruction is patched by one aligned store.
riscv_cflags := -march=rv64ima_zicsr_zifencei -mabi=lp64 -mcmodel=medany
riscv_trace_cflags := -fpatchable-function-entry=2
riscv_patched_cflags := $(filter -march=% -mabi=%,$(riscv_cflags))
riscv_mcount_cflags := -pg
# Distributions build libgcc for lp64d only. Its integer routines, which are all
# that soft-float code can ask it for, are called the same way under lp64.
riscv_ldflags := -Wl,--no-warn-mismatch
riscv_sources := arch/common/radix.c boot/fdt.c boot/devicetree.c
# U-Boot passes a device tree to a raw image, and none to an ELF.
riscv_image := Image

riscv_qemu := qemu-system-riscv64
riscv_packages := qemu-system-misc
riscv_max_cpus := 16
riscv_machine := -M virt

# $(riscv_boot_<firmware>) is what loads $(1), the image. $(2) is a scratch folder.
riscv_boot_default = $(direct_boot)

# OpenSBI starts U-Boot, which finds us on a disk. That is on virtio-mmio, where
# U-Boot looks first and the kernel does not look. The command line goes by in
# the device tree, out of reach of U-Boot's shell.
riscv_prepare_u-boot = arch/riscv/make-boot-disk $(2)/boot-disk $(MEM) $(1) "$$BOOT_INITRD"
riscv_through = -kernel $(3) -append "$$BOOT_CMDLINE" \
	-drive if=none,id=boot,format=raw,readonly=on,file=fat:$(2)/boot-disk \
	-device virtio-blk-device,drive=boot
riscv_boot_u-boot = $(call riscv_through,$(1),$(2),$(riscv_firmware_u-boot))
riscv_firmware_u-boot := /usr/lib/u-boot/qemu-riscv64_smode/u-boot.bin
riscv_packages_u-boot := u-boot-qemu u-boot-tools

# The U-Boot that mk/u-boot.mk builds. Its trace goes between where the kernel runs and where it is loaded.
riscv_u_boot_defconfig := qemu-riscv64_smode_defconfig
riscv_u_boot_script := arch/riscv/cpu/u-boot.lds
riscv_u_boot_kernel := 0x80200000
riscv_u_boot_buffer := 0x81000000
# relocate_code keeps t6 across its calls to this file, and the tracer may not.
riscv_u_boot_untraced := arch/riscv/lib/cache.o
# U-Boot passes floating point in registers, which the library never touches.
riscv_u_boot_ldflags := --no-warn-mismatch
riscv_prepare_u-boot-traced = $(call u_boot_fits,riscv,$(1)); $(riscv_prepare_u-boot)
riscv_boot_u-boot-traced = $(call riscv_through,$(1),$(2),$(2)/u-boot.bin)
riscv_packages_u-boot-traced = $(u_boot_packages) u-boot-tools
