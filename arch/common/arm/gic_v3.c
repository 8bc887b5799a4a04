// SPDX-License-Identifier: MIT
/* GICv3 and v4: a CPU is named by its affinity, and has a redistributor and system registers. */
#include <asm/cpu.h>
#include <arch/common/arm/gic.h>
#include <boot/devicetree.h>
#include <kernel/time.h>

#define GICD_IGROUPR 0x080
#define GICD_IROUTER(spi) (0x6000 + 8UL * (spi))
#define CTLR_GROUP_1 BIT(1)
#define CTLR_AFFINITY_ROUTING BIT(4)
#define CTLR_WRITE_PENDING BIT(31)

/* A redistributor is two frames, or four with virtual LPIs. The second has the SGIs. */
#define FRAME_SIZE (64 * KiB)
#define GICR_TYPER 0x08
#define GICR_AFFINITY 0x0c
#define GICR_WAKER 0x14
#define TYPER_VIRTUAL_LPIS BIT(1)
#define TYPER_LAST BIT(4)
#define WAKER_SLEEP BIT(1)
#define WAKER_ASLEEP BIT(2)

#define SRE_ENABLED BIT(0)
#define TIMEOUT_NS NSEC_PER_SEC

static int gic_node;

static __always_inline u64 affinity(u64 mpidr, unsigned int level)
{
	return mpidr >> (level == 3 ? 32 : 8 * level) & 0xff;
}

static void wait_until_clear(u64 reg, u32 bit)
{
	u64 deadline = bs_counter() + ns_to_ticks(TIMEOUT_NS);

	while (ioread32(reg) & bit)
		if (bs_counter() > deadline)
			panic("the GIC's register at %#llx stays busy", reg);
}

static void set_control(u32 value)
{
	iowrite32(value, gic_distributor + GICD_CTLR);
	wait_until_clear(gic_distributor + GICD_CTLR, CTLR_WRITE_PENDING);
}

/* Affinity routing may be turned on only while no group is, and never off. */
static bool gic_v3_init(int node)
{
	gic_node = node;
	set_control(ioread32(gic_distributor + GICD_CTLR) &
		    CTLR_AFFINITY_ROUTING);
	set_control(CTLR_AFFINITY_ROUTING);
	set_control(CTLR_AFFINITY_ROUTING | CTLR_GROUP_1);
	return true;
}

static u64 find_redistributor(u64 mpidr)
{
	u64 regions = fdt_number(&dt, gic_node, "#redistributor-regions", 1);
	u64 stride = fdt_number(&dt, gic_node, "redistributor-stride", 0);
	u32 wanted = affinity(mpidr, 3) << 24 | (mpidr & 0xffffff);
	u64 start, size;

	for (unsigned int i = 1;
	     i <= regions && dt_address(gic_node, i, &start, &size); i++) {
		for (u64 at = start; at - start < size;) {
			u32 type = ioread32(at + GICR_TYPER);

			if (ioread32(at + GICR_AFFINITY) == wanted)
				return at;
			if (type & TYPER_LAST)
				break;
			at += stride ?:
				       FRAME_SIZE * (type & TYPER_VIRTUAL_LPIS ?
							     4 :
							     2);
		}
	}
	panic("the GIC has no redistributor for CPU %#llx", mpidr);
}

static u64 gic_v3_init_cpu(void)
{
	u64 redistributor = find_redistributor(this_cpu()->hw_id);
	u64 waker = redistributor + GICR_WAKER;

	iowrite32(ioread32(waker) & ~WAKER_SLEEP, waker);
	wait_until_clear(waker, WAKER_ASLEEP);
	iowrite32(~0U, redistributor + FRAME_SIZE + GICD_IGROUPR);

	write_sysreg(icc_sre_el1, read_sysreg(icc_sre_el1) | SRE_ENABLED);
	if (!(read_sysreg(icc_sre_el1) & SRE_ENABLED))
		panic("the firmware has turned the GIC's system registers off");
	write_sysreg(icc_pmr_el1, GIC_PRIORITY_MASK);
	write_sysreg(icc_ctlr_el1, 0); /* one write ends an interrupt */
	write_sysreg(icc_igrpen1_el1, 1);
	return redistributor + FRAME_SIZE;
}

static void gic_v3_route(unsigned int spi)
{
	u64 group = gic_distributor + GICD_IGROUPR + gic_word(spi);
	u64 mpidr = cpus[0].hw_id;

	iowrite32(ioread32(group) | BIT(spi % 32), group);
	iowrite32(mpidr, gic_distributor + GICD_IROUTER(spi));
	iowrite32(mpidr >> 32, gic_distributor + GICD_IROUTER(spi) + 4);
}

/* Only a dsb orders system registers against memory. */
static notrace u32 gic_v3_acknowledge(void)
{
	u32 token = read_sysreg(icc_iar1_el1);

	__asm__ volatile("dsb sy" ::: "memory");
	return token;
}

static notrace void gic_v3_end(u32 token)
{
	__asm__ volatile("dsb sy" ::: "memory");
	write_sysreg(icc_eoir1_el1, token);
}

/* The lowest level is split: which 16 CPUs, and a bit for each of those. */
static notrace void gic_v3_send_ipi(const struct cpu *cpu)
{
	u64 id = cpu->hw_id;

	__asm__ volatile("dsb ishst" ::: "memory");
	write_sysreg(icc_sgi1r_el1,
		     affinity(id, 3) << 48 | affinity(id, 0) / 16 << 44 |
			     affinity(id, 2) << 32 | IPI_SGI << 24 |
			     affinity(id, 1) << 16 | BIT(affinity(id, 0) % 16));
}

const struct gic gic_v3 = {
	.names = "arm,gic-v3",
	.id_mask = 0xffffff,
	.init = gic_v3_init,
	.init_cpu = gic_v3_init_cpu,
	.route_to_boot_cpu = gic_v3_route,
	.acknowledge = gic_v3_acknowledge,
	.end = gic_v3_end,
	.send_ipi = gic_v3_send_ipi,
};
