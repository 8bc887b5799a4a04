# SPDX-License-Identifier: MIT
# Each make in U-Boot's build reads this first, through MAKEFILES. It is given:
#   BS_CFLAGS   for the code that is traced
#   BS_UNTRACED objects to leave alone
#   BS_LINK     objects and archives to link in
#   BS_LDFLAGS  for that link

# EFI applications and the examples are programs of their own, with no tracer in them.
bs_is_apart = $(or $(filter examples/% %/efi_reloc.o %/efi_freestanding.o $(BS_UNTRACED),$@),\
	$(findstring $(CFLAGS_EFI),$(CFLAGS_$(@F))))

%.o: private KBUILD_CFLAGS += $(if $(bs_is_apart),,$(BS_CFLAGS))

u-boot: private LDFLAGS_u-boot += $(BS_LDFLAGS)
u-boot: private PLATFORM_LIBS += $(BS_LINK)
u-boot: $(BS_LINK)

# The image needs no other host tool, and the rest need OpenSSL and more.
ifeq ($(obj),tools)
override hostprogs-y := asn1_compiler bmp_logo file2include prelink-riscv relocate-rela
endif
