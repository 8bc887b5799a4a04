# SPDX-License-Identifier: MIT
# make ARCH=riscv BOOTSCOPE=/usr/local [CLANG=clang] run

ARCH ?= riscv
BOOTSCOPE ?= /usr/local
# The host's stdint.h must not come before a bare-metal compiler's own.
includes := $(if $(filter /usr,$(abspath $(BOOTSCOPE))),-idirafter ,-I)$(BOOTSCOPE)/include
O ?= build/$(ARCH)
TOOL ?= $(BOOTSCOPE)/bin/bootscope
LIB := $(BOOTSCOPE)/lib/bootscope/$(ARCH)

# Sets CROSS, BOARD_CFLAGS and QEMU; and LLVM, its folder, for a board that has no GCC.
include $(ARCH)/board.mk
# A board that loads no raw image names the ELF.
IMAGE ?= firmware.bin

ifdef LLVM
override CLANG := $(LLVM)clang
assembler = $(compiler)
objcopy := $(LLVM)llvm-objcopy
else
assembler := $(CROSS)gcc
objcopy := $(CROSS)objcopy
endif

ifdef CLANG
# clang 14 has no name for zicsr, and lld 14 cannot relax.
compiler := $(CLANG) --target=$(CROSS:%-=%) $(if $(filter riscv%,$(ARCH)),-mno-relax)
BOARD_CFLAGS := $(subst _zicsr,,$(BOARD_CFLAGS))
linker := $(compiler) $(if $(GNU_LD),,-fuse-ld=lld) -Qunused-arguments
trace_flags := $(LIB)/mcount.clang.flags
script := $(if $(GNU_LD),firmware.ld,$(O)/lld.ld)
else
compiler := $(CROSS)gcc
linker := $(compiler)
trace_flags := $(LIB)/mcount.flags
script := firmware.ld
endif

CFLAGS := -O2 -Wall -Wextra -ffreestanding -fno-pie -fno-stack-protector -fno-inline \
	-ffunction-sections -I. $(includes) $(BOARD_CFLAGS)
LDFLAGS := -nostdlib -static -no-pie -Wl,--gc-sections,--build-id,-z,noexecstack \
	-L$(ARCH) -L$(LIB) -T $(script)
objects := $(addprefix $(O)/,reset.o board.o runtime.o port.o main.o)

.PHONY: all run clean
.DELETE_ON_ERROR:
VPATH := $(ARCH)

all: $(O)/firmware.bin

# A file is traced if it is compiled with these flags.
$(O)/main.o: CFLAGS += @$(trace_flags)

$(O)/%.o: %.c board.h port.h $(trace_flags) | $(O)
	$(compiler) $(CFLAGS) -c $< -o $@

$(O)/%.o: %.S | $(O)
	$(assembler) $(CFLAGS) -c $< -o $@

$(O)/firmware.elf: $(objects) $(script) $(ARCH)/memory.ld $(LIB)/libbootscope.a
	$(linker) $(BOARD_CFLAGS) $(LDFLAGS) $(objects) -lbootscope -o $@

# lld has no such keyword, and no warning that needs it.
$(O)/lld.ld: firmware.ld | $(O)
	sed 's/ (READONLY)//' $< >$@

$(O)/firmware.bin: $(O)/firmware.elf
	$(objcopy) -O binary $< $@

# With -icount an instruction takes a nanosecond, whatever the host is doing.
run: $(O)/$(IMAGE)
	$(QEMU) -display none -nodefaults -icount shift=0 -serial file:$(O)/boot.log $(or $(LOAD),-bios) $<
	$(TOOL) graph --elf $(O)/firmware.elf $(O)/boot.log

$(O):
	mkdir -p $@

$(LIB)/%:
	$(error $@ is missing: run "make install" in bootscope, and give its PREFIX as BOOTSCOPE)

clean:
	rm -f $(objects) $(addprefix $(O)/,firmware.elf firmware.bin lld.ld boot.log)
