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

/* The firmware's number for thread @index of @node, if that is a CPU that can run. */
bool dt_cpu_id(int node, unsigned int index, u64 *id);

/*
 * A node in use that is compatible with one of @names, which spaces separate, or
 * a negative number. It is the one in stdout-path, or else the first.
 */
int dt_find_compatible(const char *names);
/* Entry @index of "reg" as the CPU sees it, if it does. */
bool dt_address(int node, unsigned int index, u64 *address, u64 *size);
/* @node's interrupt @index, or NO_IRQ. */
unsigned int dt_irq(int node, unsigned int index);

/* As arch_pci_irq(), by the host's "interrupt-map". */
unsigned int dt_pci_irq(const struct device *host, unsigned int bdf,
			unsigned int pin);

/* The architecture's number for an interrupt of the node @controller, or NO_IRQ. */
unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size);

#endif
