# SPDX-License-Identifier: MIT
# QEMU's pseries machine, and the firmware that it can start through.

pseries.sources := boot/fdt.c boot/devicetree.c
pseries.image := kernel.elf

pseries.qemu := qemu-system-ppc64
pseries.packages := qemu-system-ppc qemu-system-data
pseries.max_cpus := 16
# Emulation has none of the speculation controls, and warns unless they are
# declined. A failure is reported by ibm,os-term, which QEMU takes as a panic.
pseries.machine := -M pseries,ic-mode=xics \
	-M cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off \
	-action panic=exit-failure

pseries.boot_default = -M x-vof=on $(direct_boot)
pseries.boot_slof = $(direct_boot)

# QEMU refuses these too, but blames the firmware and garbles the number.
pseries.prepare_default = \
	bytes=$$(echo $(MEM) | tr kmg KMG | sed 's/[0-9]$$/&M/' | numfmt --from=iec 2>/dev/null); \
	[ $$(($${bytes:-0} % (256 << 20))) = 0 ] || \
	$(call refuse,"MEM=$(MEM): $(this) takes a multiple of 256M")
pseries.prepare_slof = $($(this)_prepare_default)
