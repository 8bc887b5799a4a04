# SPDX-License-Identifier: MIT
# U-Boot with the tracer linked in.

.PHONY: u-boot test-u-boot need-u-boot

u_boot_source := $(or $(call user_path,$(UBOOT_SRC)),$(O)/u-boot/source)
u_boot_hooks := $(shell sed -n 's/^HOOK[^,]*, \([a-z_]*\).*/\1/p' ports/u-boot/port.c)
u_boot_buffer_size := 0x3000000
# The countdown before autoboot is two seconds of polling, which would fill the buffer.
u_boot_config := CONFIG_BOOTDELAY=0
u_boot_chosen := $(or $(ARCH),$(u_boot_arches))

ifneq ($(filter u-boot timeline,$(goals)),)
ifneq ($(filter-out $(u_boot_arches),$(ARCH)),)
$(error ARCH=$(ARCH): U-Boot is built for $(subst $(space), and ,$(u_boot_arches)))
endif
endif

need-u-boot: | $(after_deps)
	$(call need,command -v bison,bison,bison)
	$(call need,command -v flex,flex,flex)
	$(call need,command -v $(HOSTCC),$(HOSTCC),gcc)

$(O)/u-boot/source/Makefile: | $(after_deps)
	$(call say,FETCH,$(@D))
	$(Q)ports/fetch $(O)/u-boot u-boot U-Boot UBOOT_SRC

# $(call u_boot_build,ARCH,FOLDER,SETTINGS)
u_boot_build = ports/u-boot/build $(u_boot_source) $(2) $($(1)_u_boot_defconfig) \
	CROSS_COMPILE=$($(1)_CROSS) HOSTCC=$(call quote,$(HOSTCC)) $(u_boot_config) $(3)

# $(call u_boot_traced,ARCH,MORE OBJECTS,MORE LDFLAGS)
u_boot_traced = $(call u_boot_build,$(1),$(O)/u-boot/$(1)/traced,\
	LDSCRIPT=$(abspath $(O)/u-boot/$(1)/u-boot.lds) \
	BS_CFLAGS='$(call mcount_cflags,$(1))' BS_UNTRACED='$($(1)_u_boot_untraced)' \
	BS_LINK='$(abspath $(O)/u-boot/$(1)/port.o $(2) $(O)/$(1)/libbootscope.a)' \
	BS_LDFLAGS='--build-id $($(1)_u_boot_ldflags) $(u_boot_hooks:%=--wrap=%) $(3)')

# $(call u_boot_fits,ARCH,IMAGE). Both machines' headers have the size in memory at byte 16.
u_boot_fits = room=$$(($($(1)_u_boot_buffer) - $($(1)_u_boot_kernel))); \
	[ $$(od -An -j16 -N8 -td8 $(2)) -le $$room ] || \
	$(call refuse,"$(2) would run into U-Boot's trace: it may take $$((room >> 20)) MiB")

define u_boot
# Is renewed when the tree is another, or anything in it is. That is quicker than asking U-Boot's make.
$(O)/u-boot/$1/source: FORCE $(if $(UBOOT_SRC),,$(O)/u-boot/source/Makefile) | need-u-boot need-cc-$1
	@ports/u-boot/check source $$(call quote,$$(u_boot_source)) $$($1_u_boot_defconfig) \
		$$($1_u_boot_script) $$(u_boot_hooks)
	$$(call remember,$$(abspath $$(u_boot_source)) $$($1_CROSS) $$(u_boot_config))
	@[ -z "$$$$(find $$(u_boot_source)/ -name .git -prune -o -newer $$@ -print -quit)" ] || touch $$@

$(O)/u-boot/$1/flags: FORCE
	$$(call remember,$$(call u_boot_traced,$1) $$($1_u_boot_buffer) $$(u_boot_buffer_size))

$(O)/u-boot/$1/u-boot.lds: $(O)/u-boot/$1/source linker/bootscope.ld
	$(Q)sed '/\*(\.data\*)/r linker/bootscope.ld' $$(u_boot_source)/$$($1_u_boot_script) >$$@

# With no tail calls, so that U-Boot's outermost functions have a caller with a frame.
$(O)/u-boot/$1/port.o: ports/u-boot/port.c $(public_header) $(O)/$1/flags $(O)/u-boot/$1/flags
	$$(call say,CC,$1 $$<)
	$(Q)$$($1_driver) $$(guest_cflags) $$($1_cflags) $$(library_cflags) $$($1_library_cflags) \
		$$(warnings) -fno-optimize-sibling-calls -I$(O)/include -DBUFFER_START=$$($1_u_boot_buffer) \
		-DBUFFER_SIZE=$$(u_boot_buffer_size) -c $$< -o $$@

$(O)/$1/u-boot.bin: $(addprefix $(O)/u-boot/$1/,source flags u-boot.lds port.o) $(O)/$1/libbootscope.a \
		$(addprefix ports/u-boot/,build kbuild.mk efi_loader.h)
	$$(call say,U-BOOT,$$@)
	$(Q)$$(call u_boot_traced,$1)
	$(Q)ports/u-boot/check image $(O)/u-boot/$1/traced/u-boot $$($1_CROSS)nm $$(u_boot_hooks)
	$(Q)cp $(O)/u-boot/$1/traced/u-boot $(O)/$1/u-boot.elf
	$(Q)cp $(O)/u-boot/$1/traced/u-boot.bin $$@

qemu-$1: $(if $(filter u-boot-traced,$(FIRMWARE)),$(O)/$1/u-boot.bin)
endef

$(foreach a,$(u_boot_arches),$(eval $(call u_boot,$a)))

u-boot: $(u_boot_chosen:%=$(O)/%/u-boot.bin)

# An installed tree has no tests.
-include tests/u-boot/images.mk
