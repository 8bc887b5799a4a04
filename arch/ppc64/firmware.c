// SPDX-License-Identifier: MIT
/* Calling the firmware, and Open Firmware's client interface (IEEE 1275). */
#include <asm/firmware.h>

#define MAX_CELLS 16

/* To that order, or from it. */
#ifdef __BIG_ENDIAN__
#define big_endian(cell) (cell)
#else
#define big_endian __builtin_bswap32
#endif

static unsigned long client_entry __initdata;

u32 firmware_call(unsigned long entry, unsigned long base, u32 service,
		  size_t nr_in, const u32 *in, size_t nr_out, u32 *rest)
{
	/* Not on the stack, which may lie beyond 4 GiB. */
	static struct {
		u32 service, nr_in, nr_out, cells[MAX_CELLS];
	} call __aligned(8);
	u32 *out = call.cells + nr_in;

	call.service = big_endian(service);
	call.nr_in = big_endian(nr_in);
	call.nr_out = big_endian(nr_out);
	for (size_t i = 0; i < nr_in; i++)
		call.cells[i] = big_endian(in[i]);
	/* A service that does not exist writes nothing. */
	out[0] = OF_ERROR;

	firmware_enter(&call, base, entry);

	for (size_t i = 1; i < nr_out; i++)
		rest[i - 1] = big_endian(out[i]);
	return big_endian(out[0]);
}

void __init of_init(unsigned long entry)
{
	client_entry = entry;
}

u32 __init of_call(const char *service, size_t nr_in, const u32 *in,
		   size_t nr_out, u32 *rest)
{
	return firmware_call(client_entry, 0, cell(service), nr_in, in, nr_out,
			     rest);
}

u32 __init of_number(u32 node, const char *name)
{
	u8 value[4];

	if (of_ask("getprop", node, cell(name), cell(value), sizeof(value)) !=
	    sizeof(value))
		return OF_ERROR;
	return get_be(value, sizeof(value));
}

void *__init of_claim(u32 size, const char *purpose)
{
	u32 address = of_ask("claim", 0, ALIGN(size, PAGE_SIZE), PAGE_SIZE);

	if (address == OF_ERROR)
		panic("the firmware has no %u bytes left for %s", size,
		      purpose);
	return (void *)(unsigned long)address;
}
