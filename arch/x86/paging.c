// SPDX-License-Identifier: MIT
/* Completes the map that head.S began, once the RAM is known. */
#include <asm/cpu.h>
#include <boot/boot_info.h>

#define CPUID_EXTENDED_FEATURES 0x80000001
#define EDX_HUGE_PAGES BIT(26)
#define LOW_END ((u64)NR_DIRECTORIES * GiB)

/* As head.S leaves it. Address 0 is how firmware says "none". */
static struct range mapped __initdata = { 1, LOW_END };

u64 __init mappable_end(void)
{
	if (!NARROW_WORDS &&
	    cpuid(CPUID_EXTENDED_FEATURES).edx & EDX_HUGE_PAGES)
		return (u64)NR_ENTRIES * GiB;
	return LOW_END;
}

bool __init is_mapped(u64 address, u64 size)
{
	return address >= mapped.start && address <= mapped.end &&
	       size <= mapped.end - address;
}

/* Entries @first up to @end of @table, uncached unless some RAM is in them. */
static void __init map_pages(u64 *table, size_t first, size_t end,
			     size_t page_size)
{
	const struct range_list *memory = &boot_info.memory;
	const struct range *last = memory->ranges + memory->count;
	u32 flags = PAGE_WRITABLE | (page_size > PAGE_SIZE ? PAGE_LARGE : 0);
	u64 start = (u64)first * page_size;

	for (size_t i = first; i < end; i++, start += page_size) {
		const struct range *ram = memory->ranges;

		while (ram < last &&
		       (ram->end <= start || ram->start >= start + page_size))
			ram++;
		WRITE_ONCE(table[i],
			   start | flags | (ram < last ? 0 : PAGE_UNCACHED));
	}
}

void __init paging_init(void)
{
	unsigned long root;

	mapped = (struct range){ PAGE_SIZE, mappable_end() };
	small_pages[0] = 0; /* so that a null pointer faults */
	map_pages(small_pages, 1, NR_ENTRIES, PAGE_SIZE);
	map_pages(large_pages, 1, ARRAY_SIZE(large_pages), LARGE_PAGE_SIZE);
	map_pages(huge_pages, NR_DIRECTORIES, mapped.end / GiB, GiB);

	/* Neither the TLB nor the caches may keep what is now uncached. */
	__asm__ volatile("mov %%cr3, %0; mov %0, %%cr3; wbinvd"
			 : "=r"(root)
			 :
			 : "memory");
	pr_debug("%llu GiB mapped, from the table at %#lx\n", mapped.end / GiB,
		 root);
}
