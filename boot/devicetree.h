/* SPDX-License-Identifier: MIT */
/* The hand-off on machines that are described by a device tree. */
#ifndef BOOT_DEVICETREE_H
#define BOOT_DEVICETREE_H

#include <boot/boot_info.h>
#include <boot/fdt.h>

extern struct fdt dt;

/* Opens @blob as dt, or panics, and returns the command line. */
const char *dt_early_boot(const void *blob);

/*
 * Fills in boot_info's machine, memory, reservations, initrd, seed and other
 * CPUs, and the counter's frequency if there is a timebase-frequency.
 */
void dt_setup(void);

/* The first enabled node that is compatible, or a negative number. */
int dt_find_compatible(const char *compatible);
/* Entry @index of "reg" as the CPU sees it. */
bool dt_address(int node, unsigned int index, u64 *address, u64 *size);

/* The architecture turns an "interrupts" entry into a number, or IRQ_NONE. */
unsigned int arch_dt_irq(const u8 *cells, u32 size);

#endif
