# SPDX-License-Identifier: MIT
# QEMU's PC, and the firmware that it can start through.

q35.image := kernel.elf

q35.qemu := qemu-system-x86_64
q35.packages := qemu-system-x86
q35.max_cpus := 16
# 1 GiB pages map what lies above 4 GiB, and RDRAND gives the random seed.
# ACPI cannot report a failure, so that goes through isa-debug-exit.
q35.machine := -M q35 -cpu qemu64,+pdpe1gb,+rdrand \
	-device isa-debug-exit,iobase=0xf4,iosize=1

q35.boot_default = -bios qboot.rom $(direct_boot)
q35.boot_seabios = $(direct_boot)
