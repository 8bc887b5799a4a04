# SPDX-License-Identifier: MIT
# Which packages each goal needs, and a clear word when one is missing.

.PHONY: deps $(TARGETS:%=need-cc-%) $(ARCHES:%=need-qemu-%)

host_packages := gcc libc6-dev libcapstone-dev libdw-dev libelf-dev libiberty-dev zlib1g-dev
browser_packages := chromium chromium-driver python3-selenium
test_packages := python3-pytest python3-pytest-xdist python3-pexpect libfdt-dev \
	gdb-multiarch fdisk cpio device-tree-compiler trace-cmd libdevel-nytprof-perl $(browser_packages) \
	time qemu-user clang libclang-rt-dev lld \
	$(foreach a,$(ARCHES),$($a_cxx_package)) $(if $(call have,npm),,npm)
# An independent reader of Chrome's JSON. Debian packages none.
node_packages := @paulirish/trace_engine@0.0.71
node_folder := $(O)/tests/node
lint_packages := clang-format clang-tidy $(foreach a,$(ARCHES),$($a_tidy_package)) shellcheck flake8 mypy \
	eslint node-js-yaml node-typescript
u_boot_arches := $(strip $(foreach a,$(ARCHES),$(if $($a_u_boot_defconfig),$a)))
u_boot_packages := bison flex bc $(if $(UBOOT_SRC),,dpkg-dev)
tf_a_packages := arm-trusted-firmware-tools $(if $(TFA_SRC),,dpkg-dev)
through_tf_a := $(filter tf-a-traced,$(FIRMWARE))
timeline_arch := $(or $(ARCH),$(if $(through_tf_a),arm64,riscv))
timeline_firmware := $(or $(through_tf_a),u-boot-traced)
run_packages = $($(1)_compiler_package) $($(1)_packages) \
	$(foreach f,$(2),$($(1)_packages_$f))
machine_packages := $(foreach a,$(ARCHES),$(call run_packages,$a,u-boot slof))

goals := $(filter-out deps,$(MAKECMDGOALS))
boot_arches := $(or $(patsubst qemu-%,%,$(filter $(ARCHES:%=qemu-%),$(goals))),\
	$(if $(filter boot,$(goals)),$(ARCH)))
# For its packages, test-all is these.
needs := $(patsubst test-all,test test-zlib test-mbedtls test-u-boot test-tf-a,$(goals))
compilers := $(foreach a,$(or $(ARCH),$(TARGETS)),$($a_compiler_package))

packages := $(sort $(host_packages) \
	$(foreach a,$(boot_arches),$(call run_packages,$a,$(FIRMWARE))) \
	$(if $(filter all lib lint install install-lib deb,$(goals)),$(compilers)) \
	$(if $(filter install,$(goals)),$(foreach a,$(ARCHES),$($a_packages))) \
	$(if $(filter test bench,$(or $(needs),test)),$(machine_packages)) \
	$(if $(filter test,$(or $(needs),test)),$(test_packages) $(compilers)) \
	$(if $(filter u-boot,$(goals)),$(u_boot_packages) \
		$(foreach a,$(or $(ARCH),$(u_boot_arches)),$($a_compiler_package))) \
	$(if $(filter timeline,$(goals)),$(call run_packages,$(timeline_arch),$(timeline_firmware))) \
	$(if $(filter tf-a test-tf-a,$(needs)),$(call run_packages,arm64,tf-a-traced)) \
	$(if $(filter test-zlib test-mbedtls,$(needs)),$(machine_packages) $(compilers) python3-pytest python3-pytest-xdist dpkg-dev) \
	$(if $(filter test-tf-a,$(needs)),python3-pytest) \
	$(if $(filter test-u-boot,$(needs)),python3-pytest trace-cmd chromium \
		$(foreach a,$(u_boot_arches),$(call run_packages,$a,u-boot-traced))) \
	$(if $(filter bench,$(or $(goals),bench)),time uftrace $(browser_packages)) \
	$(if $(filter lint,$(or $(goals),lint)),$(lint_packages) libfdt-dev))

deps:
	@tools/install-packages $(packages) >&2
	$(if $(filter test,$(or $(needs),test)),@[ -d $(node_folder)/node_modules ] || npm install --silent \
		--ignore-scripts --no-package-lock --prefix $(node_folder) $(node_packages) >&2)

# Everything that runs a tool waits for this.
after_deps := $(filter deps,$(MAKECMDGOALS))

built_arches := $(or $(ARCH),$(if $(after_deps),$(TARGETS),\
	$(shell $(foreach a,$(TARGETS),command -v $(firstword $($a_programs)) >/dev/null && echo $a;) :)))

# $(call need,TEST,WHAT,PACKAGES)
need = @$(1) >/dev/null 2>&1 || { echo "$(2) is missing: install $(strip $(3)),\
	or run \"make deps$(goals:%= %)\"" >&2; exit 1; }

host_checked := $(O)/host/checked

$(host_checked): | $(after_deps)
	$(call need,command -v $(HOSTCC),$(HOSTCC),gcc)
	$(call need,$(HOSTCC) -E -include elfutils/version.h -include dwarf.h -xc /dev/null,libdw,libdw-dev)
	$(call need,$(HOSTCC) -E -include libiberty/demangle.h -xc /dev/null,libiberty,libiberty-dev)
	$(call need,$(HOSTCC) -E -include capstone/capstone.h -xc /dev/null,Capstone,libcapstone-dev)
	$(call need,$(HOSTCC) -E -include zlib.h -xc /dev/null,zlib,zlib1g-dev)
	@mkdir -p $(@D) && touch $@

$(TARGETS:%=need-cc-%): need-cc-%: | $(after_deps)
	$(foreach p,$($*_programs),$(call need,command -v $p,$p,$($*_compiler_package))$(newline))

$(ARCHES:%=need-qemu-%): need-qemu-%: | $(after_deps)
	$(call need,command -v $($*_qemu),$($*_qemu),$($*_packages))
	$(foreach f,$($*_firmware_$(firmware)),$(call need,test -e $f,$f,$($*_packages_$(firmware))))
