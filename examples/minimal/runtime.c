// SPDX-License-Identifier: MIT
/* All the C run time that this firmware has. The tracer uses both mem functions. */
#include <stddef.h>

#include "board.h"

extern char data_in_rom[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);

void *memcpy(void *to, const void *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = ((const char *)from)[i];
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	for (size_t i = 0; i < size; i++)
		((char *)to)[i] = (char)byte;
	return to;
}

/* reset.S comes here once there is a stack. */
_Noreturn void start(void)
{
	memcpy(data_start, data_in_rom, data_end - data_start);
	memset(bss_start, 0, bss_end - bss_start);
	main();
	board_power_off();
}
