/* SPDX-License-Identifier: MIT */
/* For each variant's part of mktables. It runs on the host. */
#ifndef ARCH_TRACE_SITES_H
#define ARCH_TRACE_SITES_H

#include <tools/mktables/mktables.h>

#define OPCODE_CALL 0xe8
#define CALL_REACH (1ULL << 31)

static const u8 nops[] = { 0x90, 0x90, 0x90, 0x90, 0x90 };
static const u8 long_nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };

/* The five nops become one, so that no thread is ever preempted among them. */
static void finish_site(const struct image *image, const struct site *site,
			u8 *code)
{
	if (!reaches_trampolines(image, site, CALL_REACH))
		errx(1,
		     "%s is more than 2 GiB from the trampolines, beyond a call: mark it notrace or shrink the image",
		     site->function->name);
	memcpy(code, long_nop, sizeof(long_nop));
	if (for_rom) {
		code[0] = OPCODE_CALL;
		put_word(image, code + 1,
			 rom_trampoline(image, site) - site->address -
				 sizeof(nops));
	}
}

#endif
