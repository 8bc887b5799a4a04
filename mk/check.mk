# SPDX-License-Identifier: MIT
# Tests, linters and the benchmark.

.PHONY: test test-all test-zlib test-mbedtls bench lint lint-format lint-tidy lint-tidy-host lint-scripts lint-warnings \
	$(ARCHES:%=lint-tidy-%)

# Debian's pytest belongs to this Python, which may not be first on PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

need_machines := $(host_checked) $(TARGETS:%=need-cc-%) $(ARCHES:%=need-qemu-%)

# tests/cross_section.py has the rule. A run that PYTEST_FLAGS narrows does not wait for six builds of U-Boot.
test: part := --part=cross-section
test test-all: | $(need_machines)
	$(call need,$(PYTHON) -c 'import xdist$(comma) pexpect',pytest,$(test_packages))
	$(Q)TEST_O=$(O)/tests PYTHONDONTWRITEBYTECODE=1 $(PYTHON) -m pytest tests $(addprefix --ignore tests/,u-boot tf-a zlib mbedtls) -q --tb=short \
		-p no:cacheprovider -n $(shell echo $$(($$(nproc) < 4 ? 2 : 4))) --dist loadgroup $(part) $(PYTEST_FLAGS)
	$(if $(part)$(PYTEST_FLAGS),,$(Q)$(MAKE) --no-print-directory test-zlib test-mbedtls test-u-boot test-tf-a)

# The release's own version, as a mirror may lack the source of an update.
$(O)/zlib/source $(O)/mbedtls/source: $(O)/%/source: | $(after_deps)
	$(Q)ports/fetch $(@D) "$*/$$(. /etc/os-release && echo $$VERSION_CODENAME)" $* $($*_variable)

zlib_variable := ZLIB_SRC
mbedtls_variable := MBEDTLS_SRC
test-zlib: | $(if $(ZLIB_SRC),,$(O)/zlib/source)
test-mbedtls: | $(if $(MBEDTLS_SRC),,$(O)/mbedtls/source)
test-zlib test-mbedtls: test-%: | $(need_machines)
	$(Q)$($*_variable)=$(call quote,$(or $($($*_variable)),$(O)/$*/source)) TEST_O=$(O)/tests PYTHONDONTWRITEBYTECODE=1 \
		$(PYTHON) -m pytest tests/$* -q --tb=short -p no:cacheprovider -n 2 --dist loadgroup $(PYTEST_FLAGS)

bench: | $(need_machines)
	$(Q)PYTHONDONTWRITEBYTECODE=1 $(PYTHON) tests/bench.py $(O)/bench $(or $(ARCH),$(ARCHES))

source_folders := arch boot drivers examples include initcalls kernel lib ports tests tools trace
scripts := .ci/run arch/riscv/make-boot-disk arch/common/mark-abi arch/ppc32/without-got ports/fetch ports/tf-a/build \
	$(addprefix tools/,compile-app install-packages keep-apart keep-calls link-image link-module list-exports pack-initrd) \
	$(addprefix ports/u-boot/,build check)
guest_test_sources := $(wildcard examples/*/*.c tests/apps/*/*.c tests/modules/*.c)
# The minimal port's boards, and the firmware that tests the library, are read as each machine's.
firmware_sources = $(wildcard examples/minimal/$(1)/*.c) $(addprefix tests/firmware/,linux.c report.c rtos/$(1).c \
	$(if $(filter $(1),$(firstword $(ARCHES))),builds/main.c calls.c features.c late_ram.c main.c patched.c preempted.c relocate.c small.c work.c \
		$(addprefix blocking/,drivers.c main.c os.c) hung.c wide.c wide_calls.c $(addprefix rtos/,main.c port.c sched.c sensors.c)) \
	$(if $(filter riscv,$(1)),interrupts.c))

lint: lint-format lint-scripts lint-warnings lint-tidy

lint-format: | $(after_deps)
	$(Q)find $(source_folders) -name '*.[ch]' | xargs clang-format --dry-run -Werror

lint-scripts: | $(after_deps)
	$(Q)shellcheck $(scripts)
	$(Q)flake8 tests
	$(Q)NODE_PATH=/usr/share/nodejs eslint --format unix tools/bootscope/page
	$(Q)tsc --project tools/bootscope/page
	$(Q)cd tests && mypy --strict --follow-imports=silent --allow-untyped-calls \
		--cache-dir=/dev/null bench.py costs.py

lint-warnings: | $(after_deps)
	$(Q)$(MAKE) --no-print-directory O=$(O)/tests/lint WERROR=1 APP=examples/sensor \
		APP_CFLAGS='$(warnings) -Werror' $(ARCHES:%=$(O)/tests/lint/%/kernel.elf) tools \
		$(TARGETS:%=$(O)/tests/lint/%/libbootscope.a)

# clang reads portable code once, as the first architecture's.
# It is given one file at a time, as its analyser misjudges va_list in later ones.
tidy = $(Q)printf '%s\n' $(1) | xargs -I{} $(or $($*_tidy),clang-tidy) --quiet {} -- -std=gnu11 $(2) -I. -Iinclude 2>/dev/null
tidy_sources = $(filter-out %/host.c,$(call in_folder,$(1),*.c) $(call in_folder,$(1),trace/*.c)) \
	$(filter arch/common/arm/%,$($(1)_sources)) $(call firmware_sources,$(1)) \
	$(if $(filter $(1),$(firstword $(ARCHES))), \
		$(sort $(wildcard lib/*.c trace/*/*.c trace/*/*/*.c boot/*.c arch/common/*.c) $(kernel_sources)))

lint-tidy: $(ARCHES:%=lint-tidy-%) lint-tidy-host lint-tidy-apps

lint-tidy-host: | $(after_deps)
	$(call tidy,$(filter-out $(shared_sources),$(host_sources)) $(wildcard tests/host/*.c),-D_GNU_SOURCE $(host_defines))

# The allocator is renamed, or the analyser takes it for Linux's and guesses its flags.
guest_tidy_flags = --target=$($(1)_triple) -ffreestanding -DBS_PATCHED $($(1)_includes) -DKBUILD_MODNAME='"module"' \
	-Dkmalloc=kernel_kmalloc -Dkfree=kernel_kfree -Wno-unknown-attributes -Wno-ignored-attributes

$(ARCHES:%=lint-tidy-%): lint-tidy-%: | $(after_deps)
	$(call tidy,$(call tidy_sources,$*),$(call guest_tidy_flags,$*))

lint-tidy-apps: $(linux_headers) | $(after_deps)
	$(call tidy,$(guest_test_sources),-Iinclude/released -I$(O)/include/app $(call guest_tidy_flags,$(firstword $(ARCHES))))

# For editors: the flags of ARCH, or of the first architecture.
database_arch := $(firstword $(ARCH) $(ARCHES))
database_entry = {"directory": "$(CURDIR)", "file": "$(1)", "command": "$(strip $(2)) -c $(1)"}
database = $(foreach f,$($(database_arch)_library_sources) $($(database_arch)_kernel_sources),\
		$(call database_entry,$f,$($(database_arch)_cc) -DKBUILD_MODNAME=__FILE__)) \
	$(foreach f,$(host_sources),$(call database_entry,$f,$(HOSTCC) $(subst ",\",$(host_cflags))))

compile_commands.json: FORCE
	$(file >$@,[$(subst } {,}$(comma) {,$(strip $(database)))])
