# SPDX-License-Identifier: MIT
# Programs that run on the build machine.

HOSTCC ?= gcc
# The build folder that has the objects. The tests' folders, one for each machine, link to one.
host_home := $(or $(realpath $(O)/host-home),$(O))
# O is kept as it is spelt, since another spelling rebuilds everything.
host_defines := -DVERSION='"$(VERSION)"' -DSOURCE_TREE='"$(CURDIR)"' \
	-DBUILD_FOLDER='"$(host_home)"'
host_cflags := -std=gnu11 -D_GNU_SOURCE -O2 -g -I. -Iinclude $(warnings) -Wno-missing-field-initializers \
	-Wno-format-zero-length $(host_defines)

host_lib_sources := $(wildcard tools/lib/*.c tools/lib/*/*.c arch/*/host/*.c)
mktables_sources := $(wildcard tools/mktables/*.c) $(host_lib_sources)
supervise_sources := $(wildcard tools/supervise/*.c)
# The tool reads a trace with the guest's own code.
shared_sources := $(wildcard lib/*.c trace/format/*.c)
bootscope_sources := $(wildcard tools/bootscope/*.c tools/bootscope/*/*.c) $(shared_sources) $(host_lib_sources)
host_sources := $(sort $(bootscope_sources) $(mktables_sources) $(supervise_sources) $(wildcard arch/*/trace/host.c arch/*/*/trace/host.c))
host_objects := $(host_sources:%.c=$(host_home)/host/%.o)
supervise := $(O)/host/supervise

tools: $(O)/bootscope $(supervise) $(TARGETS:%=$(O)/host/mktables-%)

$(host_home)/host/flags: FORCE
	$(call remember,$(HOSTCC) $(host_cflags))

$(host_objects): $(host_home)/host/%.o: %.c $(host_home)/host/flags | $(host_checked)
	$(call say,HOSTCC,$<)
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $(host_cflags) -MMD -MP -c $< -o $@

$(foreach a,$(TARGETS),$(eval $(O)/host/mktables-$a: $(patsubst %.c,$(host_home)/host/%.o,$(call in_folder,$a,trace/host.c))))
$(TARGETS:%=$(O)/host/mktables-%): $(mktables_sources:%.c=$(host_home)/host/%.o)
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $^ -lcapstone -ldw -lelf -liberty -pthread -o $@

$(host_home)/host/tools/bootscope/commands/page.o: $(wildcard tools/bootscope/page/*)

$(O)/bootscope: $(bootscope_sources:%.c=$(host_home)/host/%.o)
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $^ -lcapstone -ldw -lelf -liberty -lz -pthread -o $@

$(supervise): $(supervise_sources:%.c=$(host_home)/host/%.o)
	@mkdir -p $(@D)
	$(Q)$(HOSTCC) $^ -o $@

-include $(host_objects:.o=.d)

# The tool's reading half under libFuzzer; see docs/packed.md.
fuzz_level := -O1
$(O)/host/fuzz: tests/host/fuzz.c \
		$(filter-out %/main.c %/commands/run.c,$(bootscope_sources)) $(wildcard lib/*.h trace/format/*.h tools/lib/*.h tools/lib/*/*.h tools/bootscope/*/*.h)
	@mkdir -p $(@D)
	$(Q)clang -std=gnu11 -D_GNU_SOURCE $(fuzz_level) -g -w -I. -Iinclude -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all $(filter %.c,$^) -lcapstone -ldw -lelf -liberty -lz -o $@

# Judges the readers of instructions by a trace; see docs/why.md.
$(O)/host/replays: tests/host/replays.c $(filter-out %/main.o,$(bootscope_sources:%.c=$(host_home)/host/%.o))
	$(Q)$(HOSTCC) $(host_cflags) $^ -lcapstone -ldw -lelf -liberty -lz -pthread -o $@
