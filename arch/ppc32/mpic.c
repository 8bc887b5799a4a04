// SPDX-License-Identifier: MIT
/* The OpenPIC interrupt controller, as Freescale has it. A source's vector is its number. */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define FEATURES 0x1000
#define CONFIGURATION 0x1020
#define IPI_VECTOR 0x10a0
#define SPURIOUS_VECTOR 0x10e0
#define SOURCE_VECTOR(irq) (0x10000 + 0x20 * (irq))
#define SOURCE_DESTINATION(irq) (SOURCE_VECTOR(irq) + 0x10)

/* Each CPU has these. */
#define SEND_IPI 0x40
#define TASK_PRIORITY 0x80
#define ACKNOWLEDGE 0xa0
#define END_OF_INTERRUPT 0xb0

#define LAST_SOURCE(features) ((features) >> 16 & 0x7ff)
#define MIXED_MODE BIT(29)
#define MASKED BIT(31)
#define ACTIVE_HIGH BIT(23)
#define LEVEL_TRIGGERED BIT(22)
#define PRIORITY (8 << 16)
#define HOLD_ALL 15
#define VECTOR_IPI 0x800
#define VECTOR_SPURIOUS 0xfff

static unsigned long mpic;
static int mpic_node = -1;
static unsigned int nr_sources;

static __always_inline unsigned long own(unsigned int offset)
{
	return mpic + 0x20000 + 0x1000 * this_cpu()->hw_id + offset;
}

void __init mpic_init(void)
{
	static const char names[] = "fsl,mpic chrp,open-pic";
	struct device device;

	if (arch_find_device(names, &device))
		panic("the device tree has no OpenPIC");
	mpic = device.base;
	mpic_node = dt_find_compatible(names);
	nr_sources = LAST_SOURCE(ioread32be(mpic + FEATURES)) + 1;
	pr_debug("%u sources at %#lx\n", nr_sources, mpic);

	for (unsigned int irq = 0; irq < nr_sources; irq++)
		iowrite32be(MASKED, mpic + SOURCE_VECTOR(irq));
	iowrite32be(VECTOR_SPURIOUS, mpic + SPURIOUS_VECTOR);
	iowrite32be(PRIORITY | VECTOR_IPI, mpic + IPI_VECTOR);
	iowrite32be(MIXED_MODE, mpic + CONFIGURATION);
}

notrace bool mpic_hold(bool hold)
{
	bool was_held = ioread32be(own(TASK_PRIORITY));

	iowrite32be(hold ? HOLD_ALL : 0, own(TASK_PRIORITY));
	return was_held;
}

/* The second cell says how the line signals. */
unsigned int arch_dt_irq(int controller, const u8 *cells, u32 size)
{
	static const u32 senses[] = { ACTIVE_HIGH, LEVEL_TRIGGERED,
				      LEVEL_TRIGGERED | ACTIVE_HIGH, 0 };
	unsigned int irq = get_be32(cells);

	if (controller != mpic_node || size < 8 || irq >= nr_sources ||
	    get_be32(cells + 4) >= ARRAY_SIZE(senses))
		return NO_IRQ;
	if (ioread32be(mpic + SOURCE_VECTOR(irq)) & MASKED)
		iowrite32be(MASKED | senses[get_be32(cells + 4)] | PRIORITY |
				    irq,
			    mpic + SOURCE_VECTOR(irq));
	return irq;
}

void arch_irq_unmask(unsigned int irq)
{
	unsigned long vector = mpic + SOURCE_VECTOR(irq);

	iowrite32be(BIT(cpus[0].hw_id), mpic + SOURCE_DESTINATION(irq));
	iowrite32be(ioread32be(vector) & ~MASKED, vector);
}

void arch_send_ipi(const struct cpu *cpu)
{
	iowrite32be(BIT(cpu->hw_id), own(SEND_IPI));
}

void mpic_handle_irq(void)
{
	unsigned int vector = ioread32be(own(ACKNOWLEDGE));

	if (vector == VECTOR_SPURIOUS)
		return;
	irq_dispatch(vector == VECTOR_IPI ? IRQ_IPI : vector);
	iowrite32be(0, own(END_OF_INTERRUPT));
}
