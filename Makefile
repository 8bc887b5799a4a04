# SPDX-License-Identifier: MIT
# Building. qemu.mk runs what is built; "make help" lists both.

VERSION := 0.1.0
O ?= build

MAKEFLAGS += --no-builtin-rules --no-builtin-variables
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all clean help tools FORCE

include mk/helpers.mk
include mk/targets.mk
include mk/deps.mk
include mk/host.mk
include mk/app.mk
include mk/kernel.mk
include mk/library.mk
include qemu.mk
include mk/u-boot.mk
include mk/tf-a.mk
include mk/timeline.mk
include mk/install.mk
include mk/check.mk

all: tools $(foreach a,$(filter $(ARCHES),$(built_arches)),$(O)/$a/kernel.elf $(O)/$a/$($a_image) $($a_modules))

clean:
	rm -rf $(addprefix $(O)/,$(TARGETS) host include tests bench u-boot tf-a zlib mbedtls bootscope) $(O)/bootscope_*.deb compile_commands.json
	@rmdir $(O) 2>/dev/null || true

help:
	@cat mk/help.txt
