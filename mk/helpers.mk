# SPDX-License-Identifier: MIT

empty :=
space := $(empty) $(empty)
comma := ,
define newline


endef

silent := $(findstring s,$(firstword -$(MAKEFLAGS)))
Q := $(if $(V),,@)

# Progress goes to standard error: standard output belongs to the guest.
say = $(if $(silent)$(V),,@printf '  %-7s %s\n' $(1) $(call quote,$(2)) >&2)

quote = '$(subst ','\'',$(1))'
have = $(shell command -v $(1) 2>/dev/null)

# Rewrites the target only when $(1) differs, so dependents notice a new setting.
remember = @mkdir -p $(@D); text=$(call quote,$(1)); \
	[ -e $@ ] && [ "$$text" = "$$(cat $@)" ] || printf '%s\n' "$$text" >$@

warnings := -Wall -Wextra -Wno-unused-parameter $(if $(WERROR),-Werror)

ifneq ($(words $(O)),1)
$(error O="$(O)": make cannot build in a folder whose path has a space)
endif
