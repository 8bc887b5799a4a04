/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_DEVICE_H
#define KERNEL_DEVICE_H

#include <asm/io.h>
#include <kernel/arch.h>
#include <kernel/irq.h>

struct device {
	const char *name;
	unsigned long base, size; /* its registers, for ioread*() */
	unsigned int reg_shift; /* they are 1 << reg_shift bytes apart */
	bool word_access; /* even those of one byte are read and written as 4 */
	unsigned int irq; /* or NO_IRQ */
	bool not_stdout; /* the firmware names another device as its console */
	u8 century; /* a CMOS clock's register for it, or 0 */

	/* A PCI host's 32-bit memory window. */
	struct {
		u64 cpu, bus, size;
	} window;
};

#define dev_info(dev, fmt, ...) pr_info("%s: " fmt, (dev)->name, ##__VA_ARGS__)
#define dev_warn(dev, fmt, ...) \
	pr_info("%s: warning: " fmt, (dev)->name, ##__VA_ARGS__)
#define dev_dbg(dev, fmt, ...) \
	BS_DEBUG(BS_NO_CLASS, (dev)->name, fmt, ##__VA_ARGS__)

#endif
