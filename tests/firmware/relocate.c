// SPDX-License-Identifier: MIT
/* Copies the running image elsewhere, and goes on there. */
#include "firmware.h"
#include "relocations.h"

extern char rom_start[], data_in_rom[];

BS_NOTRACE void apply_relocations(unsigned long offset)
{
	relocate_by(offset);
}

#ifdef HAS_EMPTY_GOT
void example_start(void) __asm__("__real_start");
void first_start(void) __asm__("__wrap_start");

/* The example's start() needs its addresses, before main() would relocate them. */
BS_NOTRACE void first_start(void)
{
	relocate_by(0);
	example_start();
}
#endif

static opaque void copy(const char *start, const char *end)
{
	for (const char *from = start; from < end; from++)
		*(volatile char *)(from + MOVE_BY) = *from;
}

/* Whatever still uses the old data goes wrong. */
static opaque BS_NOTRACE void spoil_old_data(void)
{
	for (char *at = data_start; at < bss_end; at++)
		*(volatile char *)(at - MOVE_BY) = (char)0xa5;
}

static opaque BS_NOTRACE void arrive(void (*then)(void))
{
	spoil_old_data();
	then();
}

static opaque BS_NOTRACE void *moved(void *address)
{
	return (char *)address + MOVE_BY;
}

opaque void move_away(void (*then)(void))
{
	void (*there)(void (*)(void)) = moved(arrive);

	copy(rom_start, data_in_rom);
	copy(data_start, bss_end);
	apply_relocations(MOVE_BY);
	there(moved(then));
	__builtin_trap();
}
