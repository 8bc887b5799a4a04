/* SPDX-License-Identifier: MIT */
/*
 * Out-of-line stubs, which host.c generates. A patch site is a single nop, or
 * a branch to a stub of its own:
 *
 *	addis	r11, r2, ip@toc@ha
 *	addi	r11, r11, ip@toc@l
 *	b	trampoline
 *
 * A branch reaches 32 MiB, so there are three areas of stubs: a reserve after
 * the trampolines, one at the end of .text, and one at the end of .init.text.
 * The last two open with a veneer for each trampoline, in the hooks' order,
 * for stubs that are too far from it. An empty area has no veneers either.
 */
#ifndef ARCH_TRACE_STUBS_H
#define ARCH_TRACE_STUBS_H

#include <arch/common/powerpc/branch.h>

#define BS_VENEER_SIZE 16

struct bs_stub {
	u32 addis, addi, branch;
};

/* Each site's stub, as an offset from bs_image_start. */
extern const u32 bs_site_stubs[];

extern const char bs_reserve_stubs[], bs_reserve_stubs_end[];
extern const char bs_text_veneers[], bs_text_stubs[], bs_text_stubs_end[];
extern const char bs_init_veneers[], bs_init_stubs[], bs_init_stubs_end[];

#endif
