// SPDX-License-Identifier: MIT
#include <boot/devicetree.h>
#include <drivers/pci.h>

#define PCI_SPACE(high_cell) ((high_cell) >> 24 & 3)
#define PCI_SPACE_MEMORY32 2
#define PCI_PREFETCHABLE BIT(30)

struct fdt dt;
static int stdout_node = -1;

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

	if (!is_enabled(node))
		return;
	for (unsigned int i = 0; fdt_reg(&dt, node, i, &start, &size); i++)
		use(start, size);
}

static void __init read_memory(void)
{
	u32 size;

	fdt_for_each_child(&dt, node, FDT_ROOT)
		if (fdt_lists(&dt, node, "device_type", "memory"))
			for_each_reg(node, boot_add_memory);

	boot_reserve((unsigned long)dt.blob, dt.size);
	for (size_t i = 0; i < dt.nr_reserved; i++)
		boot_reserve(get_be(dt.reserved + 16 * i, 8),
			     get_be(dt.reserved + 16 * i + 8, 8));
	fdt_for_each_child(&dt, node, fdt_path(&dt, "/reserved-memory"))
		for_each_reg(node, fdt_property(&dt, node, "no-map", &size) ?
					   boot_reserve_unmapped :
					   boot_reserve);
	if (boot_is_unmapped((uintptr_t)dt.blob, (uintptr_t)dt.blob + dt.size))
		panic("the device tree at %p lies in memory that it marks no-map",
		      dt.blob);
}

bool dt_cpu_id(int node, unsigned int index, u64 *id)
{
	const u8 *threads;
	u64 unused;
	u32 size;

	if (!fdt_lists(&dt, node, "device_type", "cpu"))
		return false;
	/* Of a CPU, "disabled" may only mean that it waits to be started. */
	if (!is_enabled(node) && !(fdt_lists(&dt, node, "status", "disabled") &&
				   fdt_string(&dt, node, "enable-method")))
		return false;
	threads = fdt_property(&dt, node, "ibm,ppc-interrupt-server#s", &size);
	if (!threads)
		return fdt_reg(&dt, node, index, id, &unused);
	if (index >= size / 4)
		return false;
	*id = get_be32(threads + 4UL * index);
	return true;
}

static void __init read_cpus(void)
{
	int parent = fdt_path(&dt, "/cpus");
	u64 hz = fdt_number(&dt, parent, "timebase-frequency",
			    boot_info.counter_hz);

	fdt_for_each_child(&dt, node, parent) {
		u64 id;

		for (unsigned int i = 0; dt_cpu_id(node, i, &id); i++) {
			boot_add_cpu(id);
			hz = fdt_number(&dt, node, "timebase-frequency", hz);
		}
	}
	boot_info.counter_hz = hz;
}

static void __init read_stdout(int chosen)
{
	const char *path = fdt_string(&dt, chosen, "stdout-path") ?:
				   fdt_string(&dt, chosen, "linux,stdout-path");

	if (!path)
		return;
	stdout_node = fdt_path(&dt, path);
	if (stdout_node < 0)
		pr_warn("warning: the device tree's stdout-path, \"%s\", names no node\n",
			path);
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
	read_stdout(chosen);
}

static bool is_usable_as(int node, const char *names)
{
	if (!fdt_lists(&dt, node, "compatible", names))
		return false;
	/* A bus that is off takes its devices with it. */
	while (node > FDT_ROOT && is_enabled(node))
		node = fdt_parent(&dt, node);
	return node == FDT_ROOT;
}

int dt_find_compatible(const char *names)
{
	int node = FDT_ROOT;

	if (is_usable_as(stdout_node, names))
		return stdout_node;
	while (node >= 0 && !is_usable_as(node, names))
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

/* From an address on @bus to its parent's. An empty "ranges" keeps every address. */
static bool leave_bus(int bus, u64 *address)
{
	struct bus_range range;
	u32 size;

	for (unsigned int i = 0; read_range(bus, i, &range); i++) {
		if (*address - range.child < range.size) {
			*address += range.parent - range.child;
			return true;
		}
	}
	return fdt_property(&dt, bus, "ranges", &size) && !size;
}

/* From an address on the bus that @node is on to the CPU's. */
static bool translate(int node, u64 *address)
{
	while ((node = fdt_parent(&dt, node)) > FDT_ROOT)
		if (!leave_bus(node, address))
			return false;
	return true;
}

#pragma weak arch_map_device

static __always_inline bool reach(u64 *address, u64 size)
{
	if (!NARROW_WORDS)
		return true;
	if (arch_map_device)
		return arch_map_device(address, size);
	return *address <= UINTPTR_MAX && size <= UINTPTR_MAX - *address + 1;
}

bool dt_address(int node, unsigned int index, u64 *address, u64 *size)
{
	if (!fdt_reg(&dt, node, index, address, size))
		return false;
	if (translate(node, address))
		return true;
	pr_warn("warning: %s is ignored: its address is not in the \"ranges\" of its bus\n",
		fdt_name(&dt, node));
	return false;
}

static int interrupt_parent(int node)
{
	/* Phandles can make a loop. */
	for (int left = FDT_MAX_DEPTH; left && node >= 0; left--) {
		u32 phandle = fdt_number(&dt, node, "interrupt-parent", 0);

		node = phandle ? fdt_by_phandle(&dt, phandle) :
				 fdt_parent(&dt, node);
		if (fdt_number(&dt, node, "#interrupt-cells", 0))
			return node;
	}
	return -1;
}

unsigned int dt_irq(int node, unsigned int index)
{
	u32 size;
	const u8 *cells = fdt_property(&dt, node, "interrupts-extended", &size);
	/* There, each entry starts with its controller. */
	u32 prefix = cells ? 4 : 0;

	cells = cells ?: fdt_property(&dt, node, "interrupts", &size);
	for (int parent = size && !prefix ? interrupt_parent(node) : -1;
	     size > prefix; index--) {
		int controller = prefix ? fdt_by_phandle(&dt, get_be32(cells)) :
					  parent;
		u64 length = 4 *
			     fdt_number(&dt, controller, "#interrupt-cells", 0);

		if (!length || length > size - prefix)
			break;
		if (!index)
			return arch_dt_irq(controller, cells + prefix, length);
		cells += prefix + length;
		size -= prefix + length;
	}
	return NO_IRQ;
}

/*
 * A row of "interrupt-map" is a PCI address of three cells and a pin; then a
 * controller's phandle, an address on that, and its specifier.
 */
unsigned int __init dt_pci_irq(const struct device *host, unsigned int bdf,
			       unsigned int pin)
{
	const u32 wanted[] = { bdf << 8, 0, 0, pin + 1 };
	const u8 *row, *mask;
	int node = FDT_ROOT;
	u32 left, mask_size;

	while (node >= 0 && fdt_name(&dt, node) != host->name)
		node = fdt_next(&dt, node);
	row = fdt_property(&dt, node, "interrupt-map", &left);
	mask = fdt_property(&dt, node, "interrupt-map-mask", &mask_size);
	while (left > sizeof(wanted) + 4) {
		int controller = fdt_by_phandle(&dt,
						get_be32(row + sizeof(wanted)));
		u64 at = sizeof(wanted) + 4 +
			 4 * (u64)(u32)fdt_number(&dt, controller,
						  "#address-cells", 0);
		u64 size = 4 * (u64)(u32)fdt_number(&dt, controller,
						    "#interrupt-cells", 0);
		u32 differs = 0;

		if (!size || at + size > left)
			break;
		for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
			differs |= (get_be32(row + 4 * i) ^ wanted[i]) &
				   (mask_size < sizeof(wanted) ?
					    ~0U :
					    get_be32(mask + 4 * i));
		if (!differs)
			return arch_dt_irq(controller, row + at, size);
		row += at + size;
		left -= at + size;
	}
	return NO_IRQ;
}

/* Unless the machine knows more than its tree says. */
__attribute__((__weak__)) notrace unsigned int __init
arch_pci_irq(const struct pci_host *host, unsigned int bdf, unsigned int pin)
{
	return dt_pci_irq(&host->device, bdf, pin);
}

/* Registers must not be read ahead, so a prefetchable window is the last resort. */
static void read_pci_window(int node, struct device *device)
{
	struct bus_range range;

	for (unsigned int i = 0; read_range(node, i, &range); i++) {
		if (PCI_SPACE(range.high_cell) != PCI_SPACE_MEMORY32 ||
		    (range.high_cell & PCI_PREFETCHABLE &&
		     device->window.size) ||
		    !translate(node, &range.parent) ||
		    !reach(&range.parent, range.size))
			continue;
		device->window.cpu = range.parent;
		device->window.bus = range.child;
		device->window.size = range.size;
	}
}

int arch_find_device(const char *compatible, struct device *device)
{
	int node = dt_find_compatible(compatible);
	u64 base, size;

	if (!dt_address(node, 0, &base, &size)) {
		pr_debug("no enabled node with a reg is compatible with %s\n",
			 compatible);
		return -ENODEV;
	}
	if (!reach(&base, size)) {
		pr_warn("warning: %s is ignored: it is at %#llx, beyond the 4 GiB that a pointer can reach\n",
			fdt_name(&dt, node), base);
		return -ENODEV;
	}
	*device = (struct device){
		.name = fdt_name(&dt, node),
		.base = base + fdt_number(&dt, node, "reg-offset", 0),
		.size = size,
		.reg_shift = fdt_number(&dt, node, "reg-shift", 0),
		.word_access = fdt_number(&dt, node, "reg-io-width", 1) == 4,
		.irq = dt_irq(node, 0),
		.not_stdout = stdout_node >= 0 && node != stdout_node,
	};
	if (fdt_lists(&dt, node, "device_type", "pci"))
		read_pci_window(node, device);
	dev_dbg(device, "%s at %#llx, %#llx bytes\n", compatible, base, size);
	return 0;
}
