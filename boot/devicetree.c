// SPDX-License-Identifier: MIT
#include <boot/devicetree.h>
#include <kernel/device.h>

#define PCI_SPACE(high_cell) ((high_cell) >> 24 & 3)
#define PCI_SPACE_MEMORY32 2

struct fdt dt;

const char *__init dt_early_boot(const void *blob)
{
	const char *problem = fdt_open(&dt, blob, FDT_MAX_SIZE);

	if (problem)
		panic("the device tree at %p is broken: %s", blob, problem);
	return fdt_string(&dt, fdt_path(&dt, "/chosen"), "bootargs") ?: "";
}

static bool is_enabled(int node)
{
	const char *status = fdt_string(&dt, node, "status");

	return !status || !strcmp(status, "okay") || !strcmp(status, "ok");
}

static void __init for_each_reg(int node, void (*use)(u64 start, u64 size))
{
	u64 start, size;

	for (unsigned int i = 0; fdt_reg(&dt, node, i, &start, &size); i++)
		use(start, size);
}

static void __init read_memory(void)
{
	fdt_for_each_child(&dt, node, FDT_ROOT)
		if (fdt_lists(&dt, node, "device_type", "memory") &&
		    is_enabled(node))
			for_each_reg(node, boot_add_memory);

	boot_reserve((unsigned long)dt.blob, dt.size);
	for (size_t i = 0; i < dt.nr_reserved; i++)
		boot_reserve(get_be(dt.reserved + 16 * i, 8),
			     get_be(dt.reserved + 16 * i + 8, 8));
	fdt_for_each_child(&dt, node, fdt_path(&dt, "/reserved-memory"))
		for_each_reg(node, boot_reserve);
}

static void __init read_cpus(void)
{
	int parent = fdt_path(&dt, "/cpus");
	u64 hz = fdt_number(&dt, parent, "timebase-frequency",
			    boot_info.counter_hz);

	fdt_for_each_child(&dt, node, parent) {
		u64 id, size;

		if (!fdt_lists(&dt, node, "device_type", "cpu") ||
		    !is_enabled(node) || !fdt_reg(&dt, node, 0, &id, &size))
			continue;
		boot_add_cpu(id);
		hz = fdt_number(&dt, node, "timebase-frequency", hz);
	}
	boot_info.counter_hz = hz;
}

void __init dt_setup(void)
{
	int chosen = fdt_path(&dt, "/chosen");
	u32 size;

	pr_debug("%u bytes at %p\n", dt.size, dt.blob);
	boot_info.machine = fdt_string(&dt, FDT_ROOT, "model") ?:
				    fdt_string(&dt, FDT_ROOT, "compatible");
	boot_info.initrd.start = fdt_number(&dt, chosen, "linux,initrd-start",
					    0);
	boot_info.initrd.end = fdt_number(&dt, chosen, "linux,initrd-end", 0);
	boot_info.seed = fdt_property(&dt, chosen, "rng-seed", &size);
	boot_info.seed_size = size;
	read_memory();
	read_cpus();
}

int dt_find_compatible(const char *compatible)
{
	int node = FDT_ROOT;

	while (node >= 0 && !(fdt_lists(&dt, node, "compatible", compatible) &&
			      is_enabled(node)))
		node = fdt_next(&dt, node);
	return node;
}

struct bus_range {
	u32 high_cell;
	u64 child, parent, size;
};

static bool read_range(int bus, unsigned int index, struct bus_range *range)
{
	size_t child, parent, size, unused;
	u32 length;
	const u8 *row = fdt_property(&dt, bus, "ranges", &length);

	if (!length || !fdt_cells(&dt, bus, &child, &size) ||
	    !fdt_cells(&dt, fdt_parent(&dt, bus), &parent, &unused) ||
	    index >= length / (child + parent + size))
		return false;
	row += index * (child + parent + size);
	*range = (struct bus_range){ get_be32(row), get_be(row, child),
				     get_be(row + child, parent),
				     get_be(row + child + parent, size) };
	return true;
}

/* From an address on @bus to the CPU's. */
static u64 translate(int bus, u64 address)
{
	struct bus_range range;

	for (; bus > FDT_ROOT; bus = fdt_parent(&dt, bus)) {
		for (unsigned int i = 0; read_range(bus, i, &range); i++) {
			if (address - range.child < range.size) {
				address += range.parent - range.child;
				break;
			}
		}
	}
	return address;
}

bool dt_address(int node, unsigned int index, u64 *address, u64 *size)
{
	if (!fdt_reg(&dt, node, index, address, size))
		return false;
	*address = translate(fdt_parent(&dt, node), *address);
	return true;
}

static void read_pci_window(int node, struct device *device)
{
	struct bus_range range;

	for (unsigned int i = 0; read_range(node, i, &range); i++) {
		if (PCI_SPACE(range.high_cell) != PCI_SPACE_MEMORY32)
			continue;
		device->window.cpu = translate(fdt_parent(&dt, node),
					       range.parent);
		device->window.bus = range.child;
		device->window.size = range.size;
	}
}

int arch_find_device(const char *compatible, struct device *device)
{
	int node = dt_find_compatible(compatible);
	u64 base, size;
	const u8 *irq;
	u32 irq_size;

	if (!dt_address(node, 0, &base, &size)) {
		pr_debug("no enabled node with a reg is compatible with %s\n",
			 compatible);
		return -ENODEV;
	}
	irq = fdt_property(&dt, node, "interrupts", &irq_size);
	*device = (struct device){
		.name = fdt_name(&dt, node),
		.base = base,
		.size = size,
		.reg_shift = fdt_number(&dt, node, "reg-shift", 0),
		.irq = irq ? arch_dt_irq(irq, irq_size) : IRQ_NONE,
	};
	if (fdt_lists(&dt, node, "device_type", "pci"))
		read_pci_window(node, device);
	dev_dbg(device, "%s at %#llx, %#llx bytes\n", compatible, base, size);
	return 0;
}
