# SPDX-License-Identifier: MIT
# Which packages each goal needs, and a clear word when one is missing.

.PHONY: deps $(ARCHES:%=need-cc-%) $(ARCHES:%=need-qemu-%)

host_machine := $(shell uname -m)
native = $(filter $(host_machine)-%,$($(1)_triple))
compiler_package = $(if $(call native,$(1)),gcc,gcc-$(subst _,-,$($(1)_triple)))

# <arch>_CROSS names another toolchain.
$(foreach a,$(ARCHES),$(eval $a_CROSS ?= $(if $(call native,$a),,$($a_triple)-)))

host_packages := gcc libc6-dev libdw-dev libelf-dev zlib1g-dev
test_packages := python3-pytest python3-pytest-xdist python3-pexpect libfdt-dev \
	gdb-multiarch fdisk cpio trace-cmd libdevel-nytprof-perl chromium chromium-driver \
	python3-selenium qemu-user clang libclang-rt-dev $(if $(call have,npm),,npm)
# An independent reader of Chrome's JSON. Debian packages none.
node_packages := @paulirish/trace_engine@0.0.71
node_folder := $(O)/tests/node
lint_packages := clang-format clang-tidy shellcheck flake8 mypy
u_boot_arches := arm64 riscv
u_boot_packages := bison flex bc $(if $(UBOOT_SRC),,dpkg-dev)
run_packages = $(call compiler_package,$(1)) $($(1)_packages) \
	$(foreach f,$(2),$($(1)_packages_$f))
machine_packages := $(foreach a,$(ARCHES),$(call run_packages,$a,u-boot slof))

goals := $(filter-out deps,$(MAKECMDGOALS))
boot_arches := $(or $(patsubst qemu-%,%,$(filter $(ARCHES:%=qemu-%),$(goals))),\
	$(if $(filter boot,$(goals)),$(ARCH)))
compilers := $(foreach a,$(or $(ARCH),$(ARCHES)),$(call compiler_package,$a))

packages := $(sort $(host_packages) \
	$(foreach a,$(boot_arches),$(call run_packages,$a,$(FIRMWARE))) \
	$(if $(filter all lib lint install install-lib deb,$(goals)),$(compilers)) \
	$(if $(filter install,$(goals)),$(foreach a,$(ARCHES),$($a_packages))) \
	$(if $(filter test bench,$(or $(goals),test)),$(machine_packages)) \
	$(if $(filter test,$(or $(goals),test)),$(test_packages)) \
	$(if $(filter u-boot,$(goals)),$(u_boot_packages) \
		$(foreach a,$(or $(ARCH),$(u_boot_arches)),$(call compiler_package,$a))) \
	$(if $(filter timeline,$(goals)),$(call run_packages,$(or $(ARCH),riscv),u-boot-traced)) \
	$(if $(filter test-u-boot,$(goals)),python3-pytest trace-cmd chromium \
		$(foreach a,$(u_boot_arches),$(call run_packages,$a,u-boot-traced))) \
	$(if $(filter bench,$(or $(goals),bench)),python3 time) \
	$(if $(filter lint,$(or $(goals),lint)),$(lint_packages) libfdt-dev))

deps:
	@tools/install-packages $(packages) >&2
	$(if $(filter test,$(or $(goals),test)),@[ -d $(node_folder)/node_modules ] || npm install --silent \
		--ignore-scripts --no-package-lock --prefix $(node_folder) $(node_packages) >&2)

# Everything that runs a tool waits for this.
after_deps := $(filter deps,$(MAKECMDGOALS))

built_arches = $(or $(ARCH),$(if $(after_deps),$(ARCHES),\
	$(foreach a,$(ARCHES),$(if $(call have,$($a_CROSS)gcc),$a))))

# $(call need,TEST,WHAT,PACKAGES)
need = @$(1) >/dev/null 2>&1 || { echo "$(2) is missing: install $(strip $(3)),\
	or run \"make deps$(goals:%= %)\"" >&2; exit 1; }

host_checked := $(O)/host/checked

$(host_checked): | $(after_deps)
	$(call need,command -v $(HOSTCC),$(HOSTCC),gcc)
	$(call need,$(HOSTCC) -E -include elfutils/version.h -include dwarf.h -xc /dev/null,libdw,libdw-dev)
	$(call need,$(HOSTCC) -E -include zlib.h -xc /dev/null,zlib,zlib1g-dev)
	@mkdir -p $(@D) && touch $@

$(ARCHES:%=need-cc-%): need-cc-%: | $(after_deps)
	$(call need,command -v $($*_CROSS)gcc,$($*_CROSS)gcc,$(call compiler_package,$*))

$(ARCHES:%=need-qemu-%): need-qemu-%: | $(after_deps)
	$(call need,command -v $($*_qemu),$($*_qemu),$($*_packages))
	$(foreach f,$($*_firmware_$(firmware)),$(call need,test -e $f,$f,$($*_packages_$(firmware))))
