# SPDX-License-Identifier: MIT
# Trusted Firmware-A for QEMU's arm64 virt, with the tracer in each of its stages.

.PHONY: tf-a test-tf-a

tf_a_source := $(or $(call user_path,$(TFA_SRC)),$(O)/tf-a/source)
tf_a_stages := bl1 bl2 bl31
tf_a_flash := $(O)/arm64/tf-a.bin
# Where BL1 looks for the package of the other images, in KiB.
tf_a_package_at := 256

ifneq ($(filter tf-a,$(goals))$(through_tf_a),)
ifneq ($(filter-out arm64,$(ARCH)),)
$(error ARCH=$(ARCH): Trusted Firmware-A is built for arm64)
endif
endif

$(O)/tf-a/source/Makefile: | $(after_deps)
	$(call say,FETCH,$(@D))
	$(Q)ports/fetch $(O)/tf-a arm-trusted-firmware "Trusted Firmware-A" TFA_SRC

# Is renewed when the tree is another, or anything in it is.
$(O)/tf-a/tree: FORCE $(if $(TFA_SRC),,$(O)/tf-a/source/Makefile) | need-cc-arm64
	@ports/tf-a/build --check $(call quote,$(tf_a_source))
	$(call remember,$(abspath $(tf_a_source)) $(arm64_CROSS))
	@[ -z "$$(find $(tf_a_source)/ -name .git -prune -o -newer $@ -print -quit)" ] || touch $@

# One object serves all the stages, as the linker drops the others' hooks.
$(O)/tf-a/port.o: ports/tf-a/port.c $(public_header) $(O)/arm64/flags
	$(call say,CC,arm64 $<)
	@mkdir -p $(@D)
	$(Q)$(arm64_driver) $(guest_cflags) $(arm64_cflags) $(library_cflags) $(arm64_library_cflags) \
		$(warnings) -I$(O)/include -c $< -o $@

$(O)/arm64/bl1.elf: $(O)/tf-a/tree $(O)/tf-a/port.o ports/tf-a/build \
		$(addprefix $(O)/arm64/,libbootscope.a mcount.flags bootscope.ld)
	$(call say,TF-A,$@)
	$(Q)ports/tf-a/build $(tf_a_source) $(O)/tf-a/traced $(arm64_CROSS) $(O)/arm64 $(O)/tf-a/port.o
	$(Q)cp $(foreach s,$(tf_a_stages),$(O)/tf-a/traced/$s/$s.elf) $(@D)

$(tf_a_flash): $(O)/tf-a/tree $(O)/arm64/bl1.elf $(O)/arm64/u-boot.bin
	$(call need,command -v fiptool,fiptool,arm-trusted-firmware-tools)
	$(Q)fiptool create --tb-fw $(O)/tf-a/traced/bl2.bin --soc-fw $(O)/tf-a/traced/bl31.bin \
		--nt-fw $(O)/arm64/u-boot.bin $(O)/tf-a/fip.bin
	$(Q)cp $(O)/tf-a/traced/bl1.bin $@
	$(Q)dd if=$(O)/tf-a/fip.bin of=$@ bs=1K seek=$(tf_a_package_at) status=none

tf-a: $(tf_a_flash)

qemu-arm64: $(if $(through_tf_a),$(tf_a_flash))

test-tf-a: $(O)/bootscope $(tf_a_flash) $(O)/arm64/$(arm64_image) | need-qemu-arm64
	$(call need,$(PYTHON) -c 'import pytest',pytest,python3-pytest)
	$(Q)TEST_O=$(O) UBOOT_SRC=$(if $(UBOOT_SRC),$(abspath $(u_boot_source))) \
		TFA_SRC=$(if $(TFA_SRC),$(abspath $(tf_a_source))) PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) -m pytest tests/tf-a -q --tb=short -rP -p no:cacheprovider $(PYTEST_FLAGS)
