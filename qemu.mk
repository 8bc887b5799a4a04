# SPDX-License-Identifier: MIT
# Running. Each machine is described once, in boards/, where <board>.boot_<firmware>
# is what loads $(1), the image, and $(2) is a scratch folder.

.PHONY: boot $(ARCHES:%=qemu-%)

SMP ?= 1
MEM ?= $(firstword $(foreach a,$(boot_arches),$($a_default_mem)) $(if $(through_tf_a),1G,256M))
default_cmdline := trace_bootlevel ftrace=function_graph ftrace_levels=device \
	ftrace_graph_max_depth=$(if $(APP),8,3) trace_options=nofuncgraph-irqs

firmware := $(or $(FIRMWARE),default)

# Like QEMU, take a bare number as megabytes, and a suffix in either case.
mem_mib = $(shell echo $(call quote,$(MEM)) | tr kmgt KMGT | sed 's/[0-9]$$/&M/' | \
	numfmt --from=iec --to-unit=1048576 2>/dev/null)

# "bootscope run" offers a file, guest_ram, to be the guest's memory, and leaves it to us to end its
# trace_dump=. Saving a hung guest's memory fills that file, so a large one does without.
sets_memory_itself = $(filter -m --m %-numa %-mem-path,$(QEMU_FLAGS))$(findstring memory-,$(QEMU_FLAGS))
is_odd_size = $(strip $(foreach c,k K b B .,$(findstring $c,$(MEM))))
shared_mib := $(if $(guest_ram),$(if $(sets_memory_itself)$(is_odd_size),,\
	$(shell mib=$(mem_mib); [ "$${mib:-0}" -le 4096 ] && echo $$mib)))
shared_mib := $(strip $(shared_mib))
dump_form := $(if $(guest_ram),$(if $(shared_mib),memory,packed))

# Text from the user reaches QEMU through the environment, so that neither make
# nor the shell gets to interpret it.
export BOOT_CMDLINE := $(if $(filter undefined,$(origin CMDLINE)),$(default_cmdline),$(value CMDLINE)$(dump_form))
unexport CMDLINE INITRD DISK APP MODULES CORE
user_path = $(if $(filter ~/%,$(firstword $(1))),$(HOME)$(subst @~,,@$(1)),$(1))
export GIVEN_INITRD := $(call user_path,$(value INITRD))
export BOOT_INITRD := $(GIVEN_INITRD)
export BOOT_DISK := $(call user_path,$(value DISK))
export BOOT_CORE := $(call user_path,$(value CORE))
export BOOT_DISK_OPTION := $(subst $(comma),$(comma)$(comma),$(BOOT_DISK))

interactive := $(filter shell shell=1 shell=y,$(BOOT_CMDLINE))
icount := $(filter-out 0,$(ICOUNT))
gdb := $(filter-out 0,$(GDB))

# Silence is no sign of a hang at a prompt or a breakpoint.
TIMEOUT ?= $(if $(interactive)$(gdb),0,30)

direct_boot = -kernel $(1) -append "$$BOOT_CMDLINE" $(if $(BOOT_INITRD),-initrd "$$BOOT_INITRD")

# At a prompt Ctrl-C is the guest's, and Ctrl-A X ends QEMU.
qemu_flags = -display none -nodefaults -nic none -smp $(SMP) -m $(MEM) \
	-chardev stdio,id=console$(if $(interactive),$(comma)mux=on$(comma)signal=off) \
	-serial chardev:console
ifneq ($(icount),)
qemu_flags += -icount shift=0,sleep=off -seed 1 -rtc base=2024-01-01T00:00:00,clock=vm
else
qemu_flags += -device virtio-rng-pci,disable-legacy=on
endif
ifneq ($(shared_mib),)
qemu_flags += -object memory-backend-file,id=ram,size=$(shared_mib)M,mem-path=$(guest_ram),share=on -M memory-backend=ram
endif
ifneq ($(BOOT_DISK),)
qemu_flags += -drive if=none,id=disk,format=raw,readonly=on,file.filename="$$BOOT_DISK_OPTION" \
	-device virtio-blk-pci,drive=disk,disable-legacy=on
endif
socket :=
ifneq ($(gdb),)
socket = $(O)/$*/gdb.socket
qemu_flags += -S -gdb unix:$(socket),server=on,wait=off
endif

refuse = { echo $(1) >&2; exit 1; }

# An installed tree has images ready in INSTALLED, and builds only to change them.
prebuilt := $(if $(APP)$(MODULES)$(APP_CFLAGS)$(PPC64_OOL_RESERVE),,$(INSTALLED))
image_folder := $(or $(prebuilt),$(O))
runner := $(if $(INSTALLED),$(INSTALLED)/supervise,$(supervise))
# "bootscope run" names itself in BOOT_TOOL, as its path may have a space.
tool := $(if $(BOOT_TOOL),,$(if $(INSTALLED),$(INSTALLED)/../../bin,$(O))/bootscope)
# The tool's command for the memory of a guest that has timed out.
after_timeout := last
image = $(image_folder)/$*/$($*_image)

$(foreach a,$(ARCHES),$(eval qemu-$a: need-qemu-$a $(image_folder)/$a/$($a_image) $($a_modules)))
$(if $(MODULES),$(foreach a,$(ARCHES),$(eval qemu-$a: export BOOT_INITRD := $(abspath $(O))/$a/initrd.cpio)))

$(ARCHES:%=qemu-%): qemu-%: $(runner) $(tool)
	@mkdir -p $(O)/$*
	$(if $(value $*_boot_$(firmware)),,$(error FIRMWARE=$(FIRMWARE) is not offered on $*))
	$(if $(mem_mib),,$(error MEM=$(MEM) is not a size such as 256M or 4G))
	@[ "$(SMP)" -ge 1 ] 2>/dev/null && [ "$(SMP)" -le $($*_max_cpus) ] || \
		$(call refuse,"SMP=$(SMP): $* takes 1 to $($*_max_cpus) CPUs")
	@[ -z "$$GIVEN_INITRD" ] || [ -f "$$GIVEN_INITRD" ] || $(call refuse,"INITRD=$$GIVEN_INITRD: no such file")
	$(if $(MODULES),$(Q)tools/pack-initrd "$$GIVEN_INITRD" $($*_modules) >"$$BOOT_INITRD")
	@[ -z "$$BOOT_DISK" ] || [ -r "$$BOOT_DISK" ] || $(call refuse,"DISK=$$BOOT_DISK: no such file")
	$(if $(gdb),@echo "Waiting for: gdb-multiarch $(abspath $(image_folder))/$*/kernel.elf -ex 'target remote $(socket)'" >&2)
	$(Q)$(call $*_prepare_$(firmware),$(image),$(O)/$*)
	$(Q)BOOT_SOCKET=$(socket) exec $(runner) $(TIMEOUT) "$${BOOT_TOOL:-$(tool)}" $(after_timeout) $($*_qemu) $($*_machine) $(qemu_flags) \
		$(call $*_boot_$(firmware),$(image),$(O)/$*) $(QEMU_FLAGS) \
		$(if $(interactive),,</dev/null)

boot: $(boot_arches:%=qemu-%)
	$(if $(boot_arches),,$(error boot which machine? Add ARCH= with one of: $(ARCHES)))
