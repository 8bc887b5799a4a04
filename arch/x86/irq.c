// SPDX-License-Identifier: MIT
/* Each CPU's local APIC and its timer, and the I/O APIC in front of them. */
#include <asm/acpi.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/device.h>

#define APIC_PRIORITY 0x080
#define APIC_EOI 0x0b0
#define APIC_SPURIOUS 0x0f0
#define APIC_IN_SERVICE_32 0x110 /* vectors 32 to 63 */
#define APIC_COMMAND 0x300
#define APIC_DESTINATION 0x310
#define APIC_TIMER 0x320
#define APIC_LINT0 0x350
#define APIC_TIMER_START 0x380
#define APIC_TIMER_COUNT 0x390
#define APIC_TIMER_DIVIDER 0x3e0

#define SPURIOUS_APIC_ON BIT(8)
#define COMMAND_PENDING BIT(12)
#define COMMAND_ASSERT BIT(14)
#define TIMER_PERIODIC BIT(17)
#define DIVIDE_BY_1 0xb
#define DESTINATION_SHIFT 24

#define IO_APIC_INDEX 0x00
#define IO_APIC_DATA 0x10
#define IO_APIC_VERSION 1
#define IO_APIC_ROUTE(pin) (0x10 + 2 * (pin))

/* In a local APIC's entries and the I/O APIC's alike. */
#define ROUTE_ACTIVE_LOW BIT(13)
#define ROUTE_LEVEL BIT(15)
#define ROUTE_MASKED BIT(16)

#define PIC1_MASK 0x21
#define PIC2_MASK 0xa1

static unsigned int nr_pins;
static u64 timer_hz;
static u64 deadlines[NR_CPUS];

static __always_inline u32 apic_read(unsigned int reg)
{
	return ioread32(acpi.local_apic + reg);
}

static __always_inline void apic_write(unsigned int reg, u32 value)
{
	iowrite32(value, acpi.local_apic + reg);
}

static __always_inline void io_apic_write(unsigned int reg, u32 value)
{
	iowrite32(reg, acpi.io_apic + IO_APIC_INDEX);
	iowrite32(value, acpi.io_apic + IO_APIC_DATA);
}

static void mask_all_devices(void)
{
	if (acpi.has_pics) {
		iowrite8(0xff, PIC1_MASK);
		iowrite8(0xff, PIC2_MASK);
	}
	iowrite32(IO_APIC_VERSION, acpi.io_apic + IO_APIC_INDEX);
	nr_pins = (ioread32(acpi.io_apic + IO_APIC_DATA) >> 16 & 0xff) + 1;
	for (unsigned int pin = 0; pin < nr_pins; pin++)
		io_apic_write(IO_APIC_ROUTE(pin), ROUTE_MASKED);
	pr_debug("I/O APIC at %#lx, %u pins\n", acpi.io_apic, nr_pins);
}

static void calibrate_timer(void)
{
	apic_write(APIC_TIMER, ROUTE_MASKED | TIMER_PERIODIC | VECTOR_TIMER);
	apic_write(APIC_TIMER_START, ~0U);
	timer_hz = countdown_frequency(acpi.local_apic + APIC_TIMER_COUNT);
	apic_write(APIC_TIMER_START, 0);
	pr_debug("local APIC at %#lx, timer at %llu Hz\n", acpi.local_apic,
		 timer_hz);
}

void arch_irq_init_cpu(void)
{
	bool is_boot_cpu = !this_cpu()->id;

	/* First, so that the PICs can still withdraw what they have raised. */
	if (is_boot_cpu)
		mask_all_devices();
	apic_write(APIC_SPURIOUS, SPURIOUS_APIC_ON | VECTOR_SPURIOUS);
	apic_write(APIC_PRIORITY, 0);
	apic_write(APIC_LINT0, ROUTE_MASKED); /* where the PICs come in */
	apic_write(APIC_TIMER_DIVIDER, DIVIDE_BY_1);
	if (is_boot_cpu)
		calibrate_timer();
	apic_write(APIC_TIMER, VECTOR_TIMER);
}

void arch_irq_unmask(unsigned int pin)
{
	static struct spinlock index_lock;
	u32 route = VECTOR_FIRST_PIN + pin;
	unsigned long flags;

	if (pin >= nr_pins || route >= VECTOR_TIMER) {
		pr_info("warning: interrupt %u cannot be routed\n", pin);
		return;
	}
	if (pin >= FIRST_PCI_PIN)
		route |= ROUTE_LEVEL;
	for (const struct isa_route *isa = acpi.isa;
	     isa < acpi.isa + NR_ISA_IRQS; isa++)
		if (isa->pin == pin)
			route |= (isa->active_low ? ROUTE_ACTIVE_LOW : 0) |
				 (isa->level ? ROUTE_LEVEL : 0);

	flags = lock_irqsave(&index_lock);
	io_apic_write(IO_APIC_ROUTE(pin) + 1,
		      cpus[0].hw_id << DESTINATION_SHIFT);
	io_apic_write(IO_APIC_ROUTE(pin), route);
	unlock_irqrestore(&index_lock, flags);
}

/* The timer counts an interval by its own clock, and at most a second here. */
void arch_timer_set(u64 when)
{
	u64 now = bs_counter(), hz = boot_info.counter_hz;
	u64 cycles = when > now ? min(when - now, hz) : 0;

	deadlines[this_cpu()->id] = when;
	/* One more rounds up, and a count of 0 would stop it. */
	apic_write(APIC_TIMER_START,
		   min(cycles * (timer_hz / 1000) / (hz / 1000) + 1, ~0U));
}

/* So it can fire early, and one that already fired cannot be taken back. */
static void handle_timer(void)
{
	u64 deadline = deadlines[this_cpu()->id];

	if (bs_counter() < deadline)
		arch_timer_set(deadline);
	else
		irq_dispatch(IRQ_TIMER);
}

void arch_handle_irq(void)
{
	u32 in_service = apic_read(APIC_IN_SERVICE_32);
	unsigned int vector;

	/* A spurious interrupt is never in service, and takes no EOI. */
	if (!in_service)
		return;
	vector = 63 - __builtin_clz(in_service);
	if (vector == VECTOR_TIMER)
		handle_timer();
	else if (vector == VECTOR_IPI)
		irq_dispatch(IRQ_IPI);
	else
		irq_dispatch(vector - VECTOR_FIRST_PIN);
	apic_write(APIC_EOI, 0);
}

/* The store that sends it is uncached, so it follows all earlier stores. */
void apic_send(unsigned long apic_id, u32 command)
{
	unsigned long flags = bs_irq_save();

	while (apic_read(APIC_COMMAND) & COMMAND_PENDING)
		arch_relax();
	apic_write(APIC_DESTINATION, apic_id << DESTINATION_SHIFT);
	apic_write(APIC_COMMAND, COMMAND_ASSERT | command);
	bs_irq_restore(flags);
}

void arch_send_ipi(const struct cpu *cpu)
{
	apic_send(cpu->hw_id, VECTOR_IPI);
}
