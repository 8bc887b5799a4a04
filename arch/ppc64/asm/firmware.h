/* SPDX-License-Identifier: MIT */
/*
 * Open Firmware, which is there until the kernel quiesces it, and RTAS, the
 * part that stays. Both take 32-bit big-endian cells, so whatever they are
 * pointed at must lie in the first 4 GiB.
 */
#ifndef ASM_FIRMWARE_H
#define ASM_FIRMWARE_H

#include <boot/boot_info.h>

#define OF_ERROR 0xffffffffU

/* A count and an array, for the inputs of a call. */
#define CELLS(...)                                  \
	ARRAY_SIZE(((const u32[]){ __VA_ARGS__ })), \
		((const u32[]){ __VA_ARGS__ })
#define NO_CELLS 0, NULL

static __always_inline u32 cell(const void *pointer)
{
	return (u32)(unsigned long)pointer;
}

/* Runs @entry in 32-bit big-endian real mode. One CPU at a time, masked. */
void firmware_enter(void *cells, unsigned long base, unsigned long entry);

/*
 * Makes a call in the layout that both share. Returns the first output, and
 * puts any others in @rest.
 */
u32 firmware_call(unsigned long entry, unsigned long base, u32 service,
		  size_t nr_in, const u32 *in, size_t nr_out, u32 *rest);

void of_init(unsigned long entry);
u32 of_call(const char *service, size_t nr_in, const u32 *in, size_t nr_out,
	    u32 *rest);
/* Calls a service that has one output. */
#define of_ask(service, ...) of_call(service, CELLS(__VA_ARGS__), 1, NULL)
/* A property of one cell, or OF_ERROR. */
u32 of_number(u32 node, const char *name);
void *of_claim(u32 size, const char *purpose);
/* Copies the firmware's device tree into a flattened one. */
const void *of_flatten(void);

enum rtas_service {
	RTAS_OS_TERM,
	RTAS_POWER_OFF,
	RTAS_REBOOT,
	RTAS_START_CPU,
	RTAS_QUERY_CPU,
	RTAS_SET_XIVE,
	RTAS_INT_ON,
	RTAS_GET_TIME,
	RTAS_READ_PCI,
	RTAS_WRITE_PCI,
	NR_RTAS_SERVICES
};

#define RTAS_BUSY (-2)
#define RTAS_UNSUPPORTED (-3)

extern struct range rtas_memory;

void rtas_instantiate(void);
/* Returns the status, 0 for success, and puts @nr_out more values in @out. */
int rtas_call(enum rtas_service service, size_t nr_in, const u32 *in,
	      size_t nr_out, u32 *out);

#endif
