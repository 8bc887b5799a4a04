# SPDX-License-Identifier: MIT
# QEMU's virt machine for LoongArch.

loongarch-virt.sources := boot/fdt.c boot/devicetree.c
loongarch-virt.image := kernel.elf

loongarch-virt.qemu := qemu-system-loongarch64
loongarch-virt.packages := qemu-system-misc
# QEMU 7.2 has only 4, and says so.
loongarch-virt.max_cpus := 16
# It also refuses less than this.
loongarch-virt.default_mem := 1G
# Powering off cannot report a failure, so that goes through pvpanic.
loongarch-virt.machine := -M virt -device pvpanic-pci,addr=1f -action panic=exit-failure

# QEMU 7.2 drops -append and -initrd, so these go as files of fw_cfg. An option doubles its commas.
loongarch-virt.offer = $(if $(BOOT_$(3)),\
	-fw_cfg name=opt/bootscope/$(1)$(comma)$(2)="$$(printf %s "$$BOOT_$(3)" | sed 's/$(comma)/&&/g')")
loongarch-virt.boot_default = -kernel $(1) $(call loongarch-virt.offer,cmdline,string,CMDLINE) \
	$(call loongarch-virt.offer,initrd,file,INITRD)
