// SPDX-License-Identifier: MIT
/* From the PVH hand-off to boot_info. */
#include <asm/acpi.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>
#include <kernel/device.h>

#define PVH_MAGIC 0x336ec578
#define PVH_RAM 1

#define CPUID_FEATURES 1
#define ECX_RDRAND BIT(30)
#define RDRAND_TRIES 10

#define COM1 0x3f8
#define COM1_STATUS (COM1 + 5)
#define STATUS_TX_EMPTY BIT(5)

struct pvh_start_info {
	u32 magic, version, flags, nr_modules;
	u64 modules, cmdline, rsdp;
	/* From version 1: */
	u64 regions;
	u32 nr_regions, reserved;
};

struct pvh_module {
	u64 start, size, cmdline, reserved;
};

struct pvh_region {
	u64 start, size;
	u32 type, reserved;
};

static const struct pvh_start_info *start_info __initdata;

/* Only the magic in the structure counts: qboot leaves multiboot's in %eax. */
const char *__init arch_early_boot(unsigned long address, unsigned long b,
				   unsigned long c)
{
	start_info = (const void *)address;
	if (!is_mapped(address, sizeof(*start_info)) ||
	    start_info->magic != PVH_MAGIC)
		panic("no PVH start_info at %#lx: load the kernel as a PVH ELF",
		      address);
	if (!is_mapped(start_info->cmdline, COMMAND_LINE_SIZE))
		return "";
	return firmware_data(start_info->cmdline);
}

static void __init add_ram(u64 start, u64 size)
{
	u64 limit = mappable_end();
	u64 usable = start < limit ? min(size, limit - start) : 0;

	if (usable < size)
		pr_info("warning: ignoring %llu MiB of memory beyond the %llu GiB that this CPU's pages can map\n",
			(size - usable) / MiB, limit / GiB);
	if (usable)
		boot_add_memory(start, usable);
}

static void __init read_memory_map(void)
{
	const struct pvh_region *region = firmware_data(start_info->regions);

	if (start_info->version < 1 || !start_info->nr_regions ||
	    !is_mapped(start_info->regions,
		       start_info->nr_regions * sizeof(*region)))
		panic("the PVH start_info has no memory map");

	for (u32 i = 0; i < start_info->nr_regions; i++, region++) {
		pr_debug("%#llx bytes of type %u at %#llx\n", region->size,
			 region->type, region->start);
		if (region->type == PVH_RAM)
			add_ram(region->start, region->size);
		else
			boot_reserve(region->start, region->size);
	}
	/* Firmware keeps more there than it admits, and CPUs start there. */
	boot_reserve(0, MiB);
}

static void __init find_initrd(void)
{
	const struct pvh_module *module = firmware_data(start_info->modules);

	if (!start_info->nr_modules)
		return;
	if (!is_mapped(start_info->modules, sizeof(*module)) ||
	    !is_mapped(module->start, module->size)) {
		pr_info("warning: ignoring an initrd that is outside memory\n");
		return;
	}
	boot_info.initrd.start = module->start;
	boot_info.initrd.end = module->start + module->size;
}

static bool __init rdrand(unsigned long *value)
{
	bool ok = false;

	for (int i = 0; i < RDRAND_TRIES && !ok; i++)
		__asm__ volatile("rdrand %0" : "=r"(*value), "=@ccc"(ok));
	return ok;
}

static void __init draw_seed(void)
{
	static unsigned long seed[32 / sizeof(long)];

	if (!(cpuid(CPUID_FEATURES).ecx & ECX_RDRAND))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(seed); i++)
		if (!rdrand(&seed[i]))
			return;
	boot_info.seed = seed;
	boot_info.seed_size = sizeof(seed);
}

void __init arch_setup(void)
{
	u64 rsdp = start_info->rsdp;

	boot_info.machine = MACHINE_NAME;
	read_memory_map();
	find_initrd();
	/* Only now: under SeaBIOS, some of the hand-off lies in page 0. */
	paging_init();
	boot_add_cpu(cpuid(CPUID_FEATURES).ebx >> 24);
	acpi_init(rsdp);
	boot_info.counter_hz = tsc_frequency();
	draw_seed();
}

/* An absent port reads as all ones, so the wait ends there too. */
void arch_emergency_putc(char c)
{
	while (!(ioread8(COM1_STATUS) & STATUS_TX_EMPTY))
		;
	iowrite8(c, COM1);
}
