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
