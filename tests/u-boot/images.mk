# SPDX-License-Identifier: MIT
# The tests, and the three U-Boots that they compare: with our tracer, its own, and none.

probe_cflags_ours = -DOURS $(call mcount_cflags,$(1))
probe_cflags_theirs = -DTHEIRS -finstrument-functions
probe_ldflags := --wrap=mem_malloc_init
probe_link = BS_LINK=$(abspath $<) BS_LDFLAGS='$(probe_ldflags) $($(1)_u_boot_ldflags)'

# U-Boot's tracer is given room for every call, as ours has. It would recurse
# without end if the functions that it reads the time with were traced.
their_settings := FTRACE=1 CONFIG_TRACE=y CONFIG_TRACE_BUFFER_SIZE=0x8000000 \
	CONFIG_TRACE_CALL_DEPTH_LIMIT=200 CONFIG_EXAMPLES=n
arm64_their_clock := -finstrument-functions-exclude-file-list=generic_timer.c,lib/time.c
riscv_their_clock := -finstrument-functions-exclude-function-list=dev_get_uclass_priv

define probed_u_boot
$(O)/u-boot/$1/probe-%.o: tests/u-boot/probe.c $(O)/$1/libbootscope.a
	@mkdir -p $$(@D)
	$(Q)$$($1_cc) $$(library_cflags) $$($1_library_cflags) $$(warnings) -Os \
		$$(call probe_cflags_$$*,$1) -c $$< -o $$@

# This only links again, in the folder that u-boot.bin has been copied from.
$(O)/u-boot/$1/ours.bin: $(O)/u-boot/$1/probe-ours.o $(O)/$1/u-boot.bin
	$$(call say,U-BOOT,$$@)
	$(Q)$$(call u_boot_traced,$1,$$<,$$(probe_ldflags))
	$(Q)cp $$(@D)/traced/u-boot $$(@D)/ours.elf
	$(Q)cp $$(@D)/traced/u-boot.bin $$@

$(O)/u-boot/$1/theirs.bin: $(O)/u-boot/$1/probe-theirs.o $(O)/u-boot/$1/source tests/u-boot/images.mk
	$$(call say,U-BOOT,$$@)
	$(Q)$$(call u_boot_build,$1,$$(@D)/theirs,$$(call probe_link,$1) $$(their_settings) \
		BS_CFLAGS=$$($1_their_clock))
	$(Q)cp $$(@D)/theirs/u-boot.bin $$@

$(O)/u-boot/$1/none.bin: $(O)/u-boot/$1/probe-none.o $(O)/u-boot/$1/source tests/u-boot/images.mk
	$$(call say,U-BOOT,$$@)
	$(Q)$$(call u_boot_build,$1,$$(@D)/none,$$(call probe_link,$1))
	$(Q)cp $$(@D)/none/u-boot.bin $$@
endef

$(foreach a,$(u_boot_arches),$(eval $(call probed_u_boot,$a)))

test-u-boot: $(O)/bootscope $(foreach a,$(u_boot_arches),$(O)/$a/$($a_image) \
		$(addprefix $(O)/u-boot/$a/,ours.bin theirs.bin none.bin)) | $(u_boot_arches:%=need-qemu-%)
	$(call need,$(PYTHON) -c 'import pytest',pytest,python3-pytest)
	$(Q)TEST_O=$(O) UBOOT_SRC=$(if $(UBOOT_SRC),$(abspath $(u_boot_source))) PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) -m pytest tests/u-boot -q --tb=short -rP -p no:cacheprovider $(PYTEST_FLAGS)
