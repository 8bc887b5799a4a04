# SPDX-License-Identifier: MIT
# Programs that run on the build machine.

HOSTCC ?= gcc
host_cflags := -std=gnu11 -D_GNU_SOURCE -O2 -g -I. -Iinclude $(warnings)

mktables_sources := $(wildcard tools/mktables/*.c)
host_sources := $(mktables_sources) tools/supervise.c $(wildcard arch/*/trace/host.c)
host_objects := $(host_sources:%.c=$(O)/host/%.o)
supervise := $(O)/host/supervise

tools: $(supervise) $(ARCHES:%=$(O)/host/mktables-%)

$(O)/host/flags: FORCE
	$(call remember,$(HOSTCC) $(host_cflags))

$(host_objects): $(O)/host/%.o: %.c $(O)/host/flags | need-host
	$(call say,HOSTCC,$<)
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $(host_cflags) -MMD -MP -c $< -o $@

$(O)/host/mktables-%: $(mktables_sources:%.c=$(O)/host/%.o) $(O)/host/arch/%/trace/host.o
	$(Q)$(HOSTCC) $^ -ldw -lelf -o $@

$(supervise): $(O)/host/tools/supervise.o
	$(Q)$(HOSTCC) $^ -o $@

-include $(host_objects:.o=.d)
