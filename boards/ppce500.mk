# SPDX-License-Identifier: MIT
# QEMU's ppce500 machine, which loads a kernel as ePAPR says.

ppce500.sources := boot/fdt.c boot/devicetree.c
ppce500.image := kernel.elf

ppce500.qemu := qemu-system-ppc
ppce500.packages := qemu-system-ppc
ppce500.max_cpus := 16
# The default CPU has no instruction to wait with. The power switch cannot report a failure.
ppce500.machine := -M ppce500 -cpu e500mc -device pvpanic-pci -action panic=exit-failure

ppce500.boot_default = $(direct_boot)
# QEMU puts the initrd at 64 MiB.
ppce500.prepare_default = [ $$(($(mem_mib) % 64)) = 0 ] && [ $(mem_mib) -gt $(if $(BOOT_INITRD),64,0) ] || \
	$(call refuse,"MEM=$(MEM): ppc32 takes a multiple of 64M; with an initrd 128M or more")

# U-Boot boots what QEMU has loaded, if that has its header. The address is linker/ppc32.lds.S's.
ppce500.prepare_u-boot = $($(this)_prepare_default); $($(this)_binutils)objcopy -O binary $(1) $(2)/uImage.raw && \
	SOURCE_DATE_EPOCH=0 mkimage -A ppc -O linux -T kernel -C none -a 0x400000 -e 0x400000 \
	-d $(2)/uImage.raw $(2)/uImage >/dev/null
ppce500.boot_u-boot = -bios $($(this)_firmware_u-boot) $(call direct_boot,$(2)/uImage)
ppce500.firmware_u-boot := /usr/lib/u-boot/qemu-ppce500/uboot.elf
ppce500.packages_u-boot := u-boot-qemu u-boot-tools binutils-powerpc-linux-gnu
