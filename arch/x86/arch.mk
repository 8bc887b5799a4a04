# SPDX-License-Identifier: MIT
# How to build for x86-64, and the machine that runs it.

x86_triple := x86_64-linux-gnu
# Interrupts run on the interrupted stack, so nothing may live below %rsp.
# Stack arguments are stored, not pushed, so that a frame has one size.
# Variadic calls leave %rax alone, which lets a pr_debug's frame be made lazily.
x86_cflags := -mgeneral-regs-only -mno-red-zone -maccumulate-outgoing-args \
	-mskip-rax-setup -fcf-protection=none
# Not -pg -mfentry, with which every leaf sets up a frame: three instructions.
x86_trace_cflags := -fpatchable-function-entry=5
x86_patched_cflags := -mno-red-zone
x86_mcount_cflags := -pg -mfentry
x86_ldflags :=
x86_sources := arch/common/radix.c
x86_image := kernel.elf

x86_qemu := qemu-system-x86_64
x86_packages := qemu-system-x86
x86_max_cpus := 16
# 1 GiB pages map what lies above 4 GiB, and RDRAND gives the random seed.
# ACPI cannot report a failure, so that goes through isa-debug-exit.
x86_machine := -M q35 -cpu qemu64,+pdpe1gb,+rdrand \
	-device isa-debug-exit,iobase=0xf4,iosize=1

# $(x86_boot_<firmware>) is what loads $(1), the image. $(2) is a scratch folder.
x86_boot_default = -bios qboot.rom $(direct_boot)
x86_boot_seabios = $(direct_boot)
