# SPDX-License-Identifier: MIT
# What other firmware needs beside libbootscope.a: the header, the flags and the linker fragments.

.PHONY: lib

public_parts := $(addprefix include/bootscope/,types.h port.h control.h sites.h)
public_header := $(O)/include/bootscope/trace.h
library_files = libbootscope.a $($(1)_other_abis:%=libbootscope-%.a) mcount.flags mcount.clang.flags \
	patched.flags rom.flags bootscope.ld patched.ld

# All up to -g is needed. The rest keep calls that the compiler would do away with.
mcount_cflags = $($(1)_mcount_cflags) -fno-omit-frame-pointer -g -fno-optimize-sibling-calls $($(1)_keep_calls_cflags)
# For a target with no operating system, clang's driver drops -pg. The record of the flags
# lets "bootscope check" tell a naked function.
clang_cflags = -Xclang -pg $($(1)_clang_mcount_cflags) -fno-omit-frame-pointer -g -fno-optimize-sibling-calls \
	-grecord-gcc-switches
site_cflags = $($(1)_trace_cflags) $($(1)_patched_cflags) $($(1)_site_cflags) -fstack-usage \
	-fno-omit-frame-pointer -g -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-pie

$(public_header): $(public_parts) mk/library.mk
	@mkdir -p $(@D)
	$(Q)sed -e '/#include <bootscope/d' -e '2,$${/SPDX/d}' -e '1a #ifdef __cplusplus\nextern "C" {\n#endif' \
		-e '$$a #ifdef __cplusplus\n}\n#endif' $(public_parts) >$@

# The compiler reads these when it is given @FILE.
$(O)/%/mcount.flags: FORCE
	$(call remember,$(strip $(call mcount_cflags,$*)))

$(O)/%/mcount.clang.flags: FORCE
	$(call remember,$(strip $(call clang_cflags,$*)))

$(O)/%/rom.flags: FORCE
	$(call remember,$(strip $(call site_cflags,$*)))

$(O)/%/patched.flags: FORCE
	$(call remember,$(strip -DBS_PATCHED $(call site_cflags,$*)) \
		$(shell sed -n "s/^#define \([A-Z_]*\) \(.*\)/'-D\1=\2'/p" $(call in_folder,$*,trace/nop.h)))

$(O)/%/bootscope.ld: linker/bootscope.ld
	$(Q)install -Dm644 $< $@

$(O)/%/patched.ld: linker/patched.ld
	$(Q)install -Dm644 $< $@

define other_abis
$($1_other_abis:%=$(O)/$1/libbootscope-%.a): $(O)/$1/libbootscope-%.a: $(O)/$1/libbootscope.a arch/common/mark-abi
	$(Q)arch/common/mark-abi $$* $($1_binutils)ar $$< $$@
endef

$(foreach a,$(TARGETS),$(if $($a_other_abis),$(eval $(call other_abis,$a))))

library_of = $(addprefix $(O)/$(1)/,$(library_files)) $(public_header) $(O)/host/mktables-$(1)

lib: $(foreach a,$(built_arches),$(call library_of,$a))
