// SPDX-License-Identifier: MIT
#include <boot/boot_info.h>

struct boot_info boot_info;

void __init boot_set_cmdline(const char *cmdline)
{
	size_t length = strnlen(cmdline, COMMAND_LINE_SIZE);

	if (length == COMMAND_LINE_SIZE) {
		/* Half a parameter could mean something else, so drop all of it. */
		while (--length && cmdline[length] != ' ')
			;
		pr_warn("warning: the command line is longer than %d bytes; ignored from \"%.32s\" on\n",
			COMMAND_LINE_SIZE - 1, cmdline + length + !!length);
	}
	memcpy(boot_info.cmdline, cmdline, length);
}

/* Ranges that touch become one: memory that is listed twice is still there once. */
static bool __init add_range(struct range_list *list, u64 start, u64 size)
{
	struct range new = { start, start + size };
	unsigned int kept = 0;

	if (new.end <= start)
		return !size;
	for (unsigned int i = 0; i < list->count; i++) {
		struct range old = list->ranges[i];

		if (old.start > new.end || old.end < new.start)
			list->ranges[kept++] = old;
		else
			new = (struct range){ min(old.start, new.start),
					      max(old.end, new.end) };
	}
	if (kept == MAX_RANGES)
		return false;
	list->ranges[kept] = new;
	list->count = kept + 1;
	return true;
}

void __init boot_add_memory(u64 start, u64 size)
{
	u64 room = !NARROW_WORDS       ? size :
		   start > UINTPTR_MAX ? 0 :
					 UINTPTR_MAX - start + 1;

	pr_debug("memory at %#llx, %#llx bytes\n", start, size);
	if (size > room) {
		pr_warn("warning: ignoring %llu MiB of memory beyond the 4 GiB that a pointer can reach\n",
			(size - room) / MiB);
		size = room;
	}
	if (!add_range(&boot_info.memory, start, size))
		pr_warn("warning: the memory at %#llx is left unused: it wraps, or follows %d other ranges\n",
			start, MAX_RANGES);
}

void __init boot_reserve(u64 start, u64 size)
{
	pr_debug("reserved at %#llx, %#llx bytes\n", start, size);
	if (!add_range(&boot_info.reserved, start, size))
		panic("cannot reserve the memory at %#llx: it wraps, or follows %d other ranges",
		      start, MAX_RANGES);
}

void __init boot_reserve_unmapped(u64 start, u64 size)
{
	struct range pages = { ALIGN_DOWN(start, PAGE_SIZE),
			       ALIGN(start + size, PAGE_SIZE) };

	boot_reserve(start, size);
	if (size && !add_range(&boot_info.unmapped, pages.start,
			       pages.end - pages.start))
		panic("cannot leave the memory at %#llx unmapped: it wraps, or follows %d other ranges",
		      start, MAX_RANGES);
}

void __init boot_add_cpu(unsigned long hw_id)
{
	for (unsigned int i = 0; i < boot_info.nr_cpus; i++)
		if (boot_info.cpu_ids[i] == hw_id)
			return;
	if (boot_info.nr_cpus < NR_CPUS)
		boot_info.cpu_ids[boot_info.nr_cpus++] = hw_id;
	else
		pr_warn("warning: CPU %#lx is left off; the limit is %d\n",
			hw_id, NR_CPUS);
}

static bool __init is_memory(u64 start, u64 end)
{
	const struct range_list *memory = &boot_info.memory;

	for (unsigned int i = 0; i < memory->count; i++)
		if (start >= memory->ranges[i].start && start < end &&
		    end <= memory->ranges[i].end)
			return true;
	return false;
}

bool __init boot_is_unmapped(u64 start, u64 end)
{
	const struct range_list *holes = &boot_info.unmapped;

	for (unsigned int i = 0; i < holes->count; i++)
		if (start < holes->ranges[i].end &&
		    end > holes->ranges[i].start)
			return true;
	return false;
}

void __init boot_check(void)
{
	unsigned long start = (unsigned long)bs_image_start,
		      end = (unsigned long)bs_image_end;
	struct range *initrd = &boot_info.initrd;

	if (!boot_info.memory.count)
		panic("the firmware describes no memory");
	if (!boot_info.counter_hz)
		panic("the firmware gives no counter frequency");
	if (!is_memory(start, end))
		panic("too little memory: the kernel alone needs %#lx to %#lx",
		      start, end);
	if (boot_is_unmapped(start, end) ||
	    boot_is_unmapped((uintptr_t)persistent_start,
			     (uintptr_t)persistent_end))
		panic("the kernel needs %#lx to %p, and the firmware marks some of that no-map",
		      start, persistent_end);
	boot_reserve(start, end - start);
	if (!is_memory((uintptr_t)persistent_start, (uintptr_t)persistent_end))
		panic("too little memory: the kernel also needs %p to %p",
		      persistent_start, persistent_end);
	boot_reserve((uintptr_t)persistent_start,
		     persistent_end - persistent_start);

	if (initrd->start != initrd->end &&
	    (!is_memory(initrd->start, initrd->end) ||
	     boot_is_unmapped(initrd->start, initrd->end) ||
	     (initrd->start < end && initrd->end > start))) {
		pr_warn("warning: the initrd at %#llx to %#llx is not in free memory; ignored\n",
			initrd->start, initrd->end);
		initrd->end = initrd->start;
	}
	if (initrd->start == initrd->end)
		*initrd = (struct range){ 0, 0 };
	else
		boot_reserve(initrd->start, initrd->end - initrd->start);
}
