# SPDX-License-Identifier: MIT
# How to build for ppc64le, and the machine that runs it.

ppc64_triple := powerpc64le-linux-gnu
# With one TOC for the whole image, a function has one entry point, and its nop
# is the first instruction. The back chain does a frame pointer's job. On this
# target alone -O2 unrolls loops; that is turned off, as on the others.
ppc64_cflags := -mcpu=power8 -mabi=elfv2 -mcmodel=medium -msingle-pic-base \
	-msoft-float -mno-altivec -mno-vsx -fomit-frame-pointer -fno-unroll-loops
ppc64_trace_cflags := -fpatchable-function-entry=1
ppc64_patched_cflags := -msingle-pic-base
ppc64_mcount_cflags := -pg -mprofile-kernel
ppc64_ldflags := -Wl,--no-multi-toc
ppc64_link_env := PPC64_OOL_RESERVE=$(call quote,$(value PPC64_OOL_RESERVE))
ppc64_sources := boot/fdt.c boot/devicetree.c
ppc64_image := kernel.elf

ppc64_qemu := qemu-system-ppc64
ppc64_packages := qemu-system-ppc qemu-system-data
ppc64_max_cpus := 16
# Emulation has none of the speculation controls, and warns unless they are
# declined. A failure is reported by ibm,os-term, which QEMU takes as a panic.
ppc64_machine := -M pseries,ic-mode=xics \
	-M cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off \
	-action panic=exit-failure

# $(ppc64_boot_<firmware>) is what loads $(1), the image. $(2) is a scratch folder.
ppc64_boot_default = -M x-vof=on $(direct_boot)
ppc64_boot_slof = $(direct_boot)

# QEMU refuses these too, but blames the firmware and garbles the number.
ppc64_prepare_default = \
	bytes=$$(echo $(MEM) | tr kmg KMG | sed 's/[0-9]$$/&M/' | numfmt --from=iec 2>/dev/null); \
	[ $$(($${bytes:-0} % (256 << 20))) = 0 ] || \
	$(call refuse,"MEM=$(MEM): ppc64 takes a multiple of 256M")
ppc64_prepare_slof = $(ppc64_prepare_default)
