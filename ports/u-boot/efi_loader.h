/* SPDX-License-Identifier: MIT */
/*
 * Found ahead of U-Boot's header of this name. EFI runtime services outlive
 * U-Boot and the tracer, so they must not call it.
 */
#include_next <efi_loader.h>

#ifdef CONFIG_EFI_LOADER
#undef __efi_runtime
#define __efi_runtime \
	__attribute__((section(".text.efi_runtime"), no_instrument_function))
#endif
