// SPDX-License-Identifier: MIT
/* The hand-off. QEMU 7.2's tree has only CPUs and devices, so the rest comes through fw_cfg. */
#include <asm/cpu.h>
#include <asm/virt.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

#define MEMMAP_RAM 1
#define CPUCFG_CRYSTAL_HZ 4
#define CPUCFG_COUNTER_RATIO 5

/* With enough of one that is too long for the warning to quote. */
static char cmdline[COMMAND_LINE_SIZE + 64] __initdata;

const char *__init arch_early_boot(unsigned long a, unsigned long b,
				   unsigned long c)
{
	const char *bootargs = dt_early_boot((const void *)VIRT_TREE);
	struct fw_cfg_file file;

	fw_cfg_init();
	file = fw_cfg_find("opt/bootscope/cmdline");
	fw_cfg_read(file, cmdline, min((size_t)file.size, sizeof(cmdline) - 1));
	return file.size ? cmdline : bootargs;
}

/* It overrules the tree, whose memory nodes some versions of QEMU get wrong. */
static void __init read_memory_map(void)
{
	struct fw_cfg_file file = fw_cfg_find("etc/memmap");
	struct {
		u64 start, size;
		u32 type, reserved;
	} rows[MAX_RANGES];
	size_t size = min((size_t)file.size, sizeof(rows));

	fw_cfg_read(file, rows, size);
	boot_info.memory.count = 0;
	for (size_t i = 0; i < size / sizeof(*rows); i++)
		if (rows[i].type == MEMMAP_RAM)
			boot_add_memory(rows[i].start, rows[i].size);
	boot_reserve(0, NULL_GUARD_SIZE);
}

/* To the end of the last range of memory that has room, clear of the kernel. */
static void __init load_initrd(void)
{
	struct fw_cfg_file file = fw_cfg_find("opt/bootscope/initrd");
	u64 size = ALIGN((u64)file.size, PAGE_SIZE);

	if (!size)
		return;
	for (unsigned int i = boot_info.memory.count; i--;) {
		const struct range *range = &boot_info.memory.ranges[i];
		u64 start = range->end - size;

		if (max(range->start, (u64)(uintptr_t)persistent_end) + size >
		    range->end)
			continue;
		fw_cfg_read(file, (void *)(uintptr_t)start, file.size);
		boot_info.initrd = (struct range){ start, start + file.size };
		return;
	}
	pr_warn("warning: the initrd's %u bytes do not fit in memory; ignored\n",
		file.size);
}

static __always_inline u32 cpucfg(unsigned long word)
{
	u32 value;

	__asm__("cpucfg %0, %1" : "=r"(value) : "r"(word));
	return value;
}

void __init arch_setup(void)
{
	u32 ratio = cpucfg(CPUCFG_COUNTER_RATIO);

	if (ratio >> 16)
		boot_info.counter_hz = (u64)cpucfg(CPUCFG_CRYSTAL_HZ) *
				       (u16)ratio / (ratio >> 16);
	boot_add_cpu(csr_read(CSR_CPUID) & CPUID_MASK);
	dt_setup();
	read_memory_map();
	load_initrd();
}
