// SPDX-License-Identifier: MIT
/* GICv2: up to eight CPUs, each of which sees its own registers at one address. */
#include <arch/common/arm/gic.h>
#include <boot/devicetree.h>

#define GICD_ITARGETSR 0x800
#define GICD_SGIR 0xf00
#define GICC_CTLR 0x00
#define GICC_PMR 0x04
#define GICC_IAR 0x0c
#define GICC_EOIR 0x10

static u64 interface;
static u8 targets[NR_CPUS]; /* each CPU's bit, as the GIC numbers them */

static bool gic_v2_init(int node)
{
	u64 size;

	iowrite32(1, gic_distributor + GICD_CTLR);
	return dt_address(node, 1, &interface, &size);
}

static u64 gic_v2_init_cpu(void)
{
	targets[this_cpu()->id] = ioread8(gic_distributor + GICD_ITARGETSR);
	iowrite32(GIC_PRIORITY_MASK, interface + GICC_PMR);
	iowrite32(1, interface + GICC_CTLR);
	return gic_distributor;
}

static void gic_v2_route(unsigned int spi)
{
	iowrite8(targets[0], gic_distributor + GICD_ITARGETSR + spi);
}

static notrace u32 gic_v2_acknowledge(void)
{
	return ioread32(interface + GICC_IAR);
}

static notrace void gic_v2_end(u32 token)
{
	iowrite32(token, interface + GICC_EOIR);
}

static notrace void gic_v2_send_ipi(const struct cpu *cpu)
{
	iowrite32((u32)targets[cpu->id] << 16 | IPI_SGI,
		  gic_distributor + GICD_SGIR);
}

const struct gic gic_v2 = {
	.names =
		"arm,gic-400 arm,cortex-a15-gic arm,cortex-a9-gic arm,cortex-a7-gic",
	.id_mask = 0x3ff,
	.init = gic_v2_init,
	.init_cpu = gic_v2_init_cpu,
	.route_to_boot_cpu = gic_v2_route,
	.acknowledge = gic_v2_acknowledge,
	.end = gic_v2_end,
	.send_ipi = gic_v2_send_ipi,
};
