/* SPDX-License-Identifier: MIT */
/* What the versions of Arm's interrupt controller share, and what each does its own way. */
#ifndef ARCH_COMMON_ARM_GIC_H
#define ARCH_COMMON_ARM_GIC_H

#include <kernel/device.h>

#define GICD_CTLR 0x000
#define GICD_TYPER 0x004
#define GICD_ISENABLER 0x100
#define GICD_ICENABLER 0x180
#define GICD_IPRIORITYR 0x400
#define GICD_ICFGR 0xc00

#define IPI_SGI 0
#define FIRST_PPI 16
#define FIRST_SPI 32
#define FIRST_SPECIAL 1020
#define END_SPECIAL 1024

#define GIC_PRIORITY 0x80
#define GIC_PRIORITY_MASK 0xf0

struct gic {
	const char *names; /* in the device tree */
	u32 id_mask; /* of what acknowledge() returns */
	/* Turns the distributor on. Returns false if @node lacks registers. */
	bool (*init)(int node);
	/* Returns where this CPU's own interrupts have the distributor's registers. */
	u64 (*init_cpu)(void);
	void (*route_to_boot_cpu)(unsigned int spi);
	u32 (*acknowledge)(void);
	void (*end)(u32 token);
	void (*send_ipi)(const struct cpu *cpu);
};

extern const struct gic gic_v2, gic_v3;
extern u64 gic_distributor;

/* In the registers that have one bit for each interrupt, the word of @irq. */
static __always_inline unsigned long gic_word(unsigned int irq)
{
	return irq / 32 * 4UL;
}

#endif
