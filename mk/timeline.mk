# SPDX-License-Identifier: MIT
# One page of a boot through traced firmware.

.PHONY: timeline

timeline := $(O)/$(timeline_arch)/timeline
timeline_programs := $(if $(through_tf_a),$(tf_a_stages)) u-boot
read_timeline = $(timeline_programs:%=--elf $(O)/$(timeline_arch)/%.elf) $(timeline).log

timeline: export TIMELINE_CMDLINE := $(or $(value CMDLINE),trace_bootlevel ftrace=function_graph)
timeline: $(O)/bootscope $(O)/$(timeline_arch)/u-boot.bin $(O)/$(timeline_arch)/$($(timeline_arch)_image) \
		$(if $(through_tf_a),$(tf_a_flash))
	$(if $(word 2,$(ARCH)),$(error a timeline is of one machine: give one ARCH))
	$(call say,BOOT,$(timeline).log)
	$(Q)rm -f $(timeline).html
	$(Q)$(MAKE) -s qemu-$(timeline_arch) FIRMWARE=$(timeline_firmware) ICOUNT=1 \
		CMDLINE="$$TIMELINE_CMDLINE trace_dump=packed" >$(timeline).log
	$(Q)$(O)/bootscope export --format html -o $(timeline).html $(read_timeline)
	$(Q)$(O)/bootscope report $(read_timeline)
	@printf '\nThe log:  %s\nThe page: %s\n' $(timeline).log $(timeline).html
