// SPDX-License-Identifier: MIT
/*
 * Book E has a TLB but no page tables, and translation is never off. Address space
 * 0 stays as the loader left it, with the image in it, and serves traps. The kernel
 * runs in space 1, where RAM is one to one and stacks have guards.
 *
 * tlb.S fills that from a tree of the TLB's own page sizes, so misses are few. It
 * has 16 roots of 256 MiB, and the quarters of node n begin at 16 + 4n. A page is
 * only ever split, by one store, so no CPU loads a page around one that it has.
 *
 * Devices lie above 4 GiB. The last four roots are windows on them.
 */
#include <asm/cpu.h>
#include <boot/devicetree.h>
#include <kernel/arch.h>

#define LEAF_SHIFT 16
#define LEAF_SIZE BIT(LEAF_SHIFT)
#define NR_NODES ((BIT(32 - LEAF_SHIFT + 2) - MAP_ROOTS) / 3)
#define WINDOW_SIZE BIT(MAP_ROOT_SHIFT)
#define FIRST_WINDOW 12
#define RAM_LIMIT ((u64)FIRST_WINDOW * WINDOW_SIZE)
#define PHYSICAL_LIMIT (1ULL << 36)

/* Until the tree says where RAM is, all else is taken to be. */
u8 map_nodes[NR_NODES];
u8 map_windows[MAP_ROOTS]; /* a physical address's top 8 bits */

static __always_inline void open_window(unsigned int root, u64 physical)
{
	map_windows[root] = physical >> MAP_ROOT_SHIFT;
	smp_mb();
	WRITE_ONCE(map_nodes[root], MAP_DEVICES);
}

notrace void mmu_early_init(void)
{
	for (unsigned int root = FIRST_WINDOW; root < MAP_ROOTS; root++)
		map_nodes[root] = MAP_NOTHING;
	open_window(SOC >> MAP_ROOT_SHIFT, SOC_PHYSICAL);
}

u64 mmu_physical(unsigned long address)
{
	return (u64)map_windows[address >> MAP_ROOT_SHIFT] << MAP_ROOT_SHIFT |
	       address % WINDOW_SIZE;
}

/* Whether the windows from @root on are free, or show @physical already. */
static bool can_show(unsigned int root, unsigned int count, u64 physical,
		     bool may_open)
{
	for (unsigned int i = 0; i < count; i++, physical += WINDOW_SIZE)
		if (map_nodes[root + i] == MAP_DEVICES ?
			    map_windows[root + i] !=
				    physical >> MAP_ROOT_SHIFT :
			    !may_open)
			return false;
	return true;
}

static bool is_ram(u64 start, u64 end, bool wholly)
{
	for (unsigned int i = 0; i < boot_info.memory.count; i++) {
		const struct range *ram = &boot_info.memory.ranges[i];

		if (wholly ? start >= ram->start && end <= ram->end :
			     start < ram->end && end > ram->start)
			return true;
	}
	return false;
}

bool arch_map_device(u64 *address, u64 size)
{
	u64 first = ALIGN_DOWN(*address, WINDOW_SIZE);
	unsigned int count;

	if (*address >= PHYSICAL_LIMIT || size > PHYSICAL_LIMIT - *address)
		return false;
	if (*address + size <= RAM_LIMIT &&
	    is_ram(*address, *address + size, true))
		return true;
	count = (*address + size - !!size - first) / WINDOW_SIZE + 1;
	for (int may_open = 0; may_open < 2; may_open++) {
		for (unsigned int root = FIRST_WINDOW;
		     root + count <= MAP_ROOTS; root++) {
			if (!can_show(root, count, first, may_open))
				continue;
			for (unsigned int i = 0; i < count; i++)
				open_window(root + i, first + i * WINDOW_SIZE);
			*address += root * WINDOW_SIZE - first;
			return true;
		}
	}
	return false;
}

static void __init leave_out_holes(unsigned int node, u64 start,
				   unsigned int shift)
{
	u64 end = start + BIT(shift);

	if (is_ram(start, end, shift > LEAF_SHIFT))
		return;
	if (!is_ram(start, end, false)) {
		map_nodes[node] = MAP_NOTHING;
		return;
	}
	map_nodes[node] = MAP_SPLIT;
	for (unsigned int i = 0; i < 4; i++)
		leave_out_holes(MAP_ROOTS + 4 * node + i,
				start + (i << (shift - 2)), shift - 2);
}

void __init mmu_init(void)
{
	u64 unused = 0;

	for (unsigned int i = 0; i < boot_info.memory.count; i++) {
		const struct range *ram = &boot_info.memory.ranges[i];

		if (ram->end > RAM_LIMIT)
			unused += ram->end - max(ram->start, RAM_LIMIT);
	}
	if (unused) {
		pr_warn("warning: ignoring %llu MiB of memory beyond 3 GiB, where devices are mapped\n",
			unused / MiB);
		boot_reserve(RAM_LIMIT, GiB);
	}
	for (unsigned int root = 0; root < FIRST_WINDOW; root++)
		leave_out_holes(root, root * WINDOW_SIZE, MAP_ROOT_SHIFT);
	boot_reserve(0, LEAF_SIZE);
	arch_unmap(0, LEAF_SIZE);
}

void __init arch_prepare_guards(void)
{
}

int arch_unmap(unsigned long start, size_t size)
{
	for (unsigned long at = start; at < start + size; at += LEAF_SIZE) {
		unsigned int node = at >> MAP_ROOT_SHIFT;

		for (unsigned int shift = MAP_ROOT_SHIFT;
		     shift > LEAF_SHIFT && map_nodes[node] != MAP_NOTHING;
		     shift -= 2) {
			WRITE_ONCE(map_nodes[node], MAP_SPLIT);
			node = MAP_ROOTS + 4 * node + (at >> (shift - 2) & 3);
		}
		WRITE_ONCE(map_nodes[node], MAP_NOTHING);
	}
	arch_flush_tlb();
	return 0;
}
