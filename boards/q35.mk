# SPDX-License-Identifier: MIT
# QEMU's PC, and the firmware that it can start through.

q35.image := kernel.elf

q35_system_x86-64 := x86_64
q35_system_i386 := i386
# 1 GiB pages map what lies above 4 GiB, and CLFLUSH writes back a trace that is to persist.
q35_cpu_x86-64 := qemu64,+pdpe1gb
q35_cpu_i386 := qemu32,+clflush

q35.qemu = qemu-system-$(q35_system_$($(this)_variant))
q35.packages := qemu-system-x86
q35.max_cpus := 16
# RDRAND gives the random seed.
# ACPI cannot report a failure, so that goes through isa-debug-exit.
q35.machine = -M q35 -cpu $(q35_cpu_$($(this)_variant)),+rdrand \
	-device isa-debug-exit,iobase=0xf4,iosize=1

q35.boot_default = -bios qboot.rom $(direct_boot)
q35.boot_seabios = $(direct_boot)
