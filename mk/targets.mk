# SPDX-License-Identifier: MIT
# A target is an instruction set, a compiler and a board. Each states its facts once, as <name>.<fact>:
#
#   arch/<folder>/isa.mk         <folder>.*, and <variant>.* for one word size and byte order
#   mk/<compiler>.mk             <compiler>.*
#   arch/<folder>/<compiler>.mk  <folder>-<compiler>.* and <variant>-<compiler>.*
#   boards/<board>.mk            <board>.*
#
# <target>_<fact> joins them in that order. docs/porting.md lists the facts.

# In a fact, $(this) is the target that asks for it.
inherit = $(foreach v,$(filter $(2).%,$(.VARIABLES)),\
	$(eval $(1)_$(v:$(2).%=%) += $$(foreach this,$(1),$$($v))))

define describe_target
include arch/$2/isa.mk mk/$4.mk $(wildcard arch/$2/$4.mk) $(5:%=boards/%.mk)
$$(foreach part,$2 $3 $4 $2-$4 $3-$4 $5,$$(call inherit,$1,$$(part)))
$1_folder := arch/$2
$1_variant := $3
# The user's way to name another toolchain.
$1_CROSS ?= $$($1_prefix)
TARGETS += $1
ARCHES += $(if $5,$1)
endef

# A folder's files are for all its variants. Those of one alone are in a subfolder with its name.
in_folder = $(sort $(wildcard $(foreach d,$($(1)_folder) $($(1)_folder)/$($(1)_variant),$d/$(2))))

host_machine := $(shell uname -m)
native = $(filter $(host_machine)-%,$($(1)_triple))
target = $(eval $(call describe_target,$(strip $1),$(strip $2),$(strip $3),$(strip $4),$(strip $5)))

# Every target has the library. Those with a board, ARCHES, also have the kernel.
TARGETS :=
ARCHES :=

#              name   folder variant  compiler board
$(call target, x86,   x86,   x86-64,  gcc,     q35)
$(call target, arm64, arm64, aarch64, gcc,     arm-virt)
$(call target, ppc64, ppc64, ppc64le, gcc,     pseries)
$(call target, riscv, riscv, rv64,    gcc,     riscv-virt)
$(call target, ppc64be, ppc64, ppc64be, gcc,   pseries)
$(call target, riscv32, riscv, rv32,  gcc)
$(call target, ppc32, ppc32, ppc32be, gcc,     ppce500)
$(call target, loongarch, loongarch, la64, clang, loongarch-virt)
$(call target, arm,   arm,   armv7-a, gcc,     arm32-virt)
$(call target, cortex-m, arm, armv7-m, gcc)
$(call target, i386,  x86,   i386,    gcc,     q35)

ifneq ($(filter-out $(TARGETS),$(ARCH)),)
$(error ARCH=$(ARCH) is not one of: $(TARGETS))
endif
