// SPDX-License-Identifier: MIT
/* Completes the map that head.S began, once the RAM is known. */
#include <asm/cpu.h>
#include <boot/boot_info.h>

#define CPUID_EXTENDED_FEATURES 0x80000001
#define EDX_HUGE_PAGES BIT(26)

/* As head.S leaves it. Address 0 is how firmware says "none". */
static struct range mapped __initdata = { 1, NR_DIRECTORIES *GiB };

u64 __init mappable_end(void)
{
	if (cpuid(CPUID_EXTENDED_FEATURES).edx & EDX_HUGE_PAGES)
		return NR_ENTRIES * GiB;
	return NR_DIRECTORIES * GiB;
}

bool __init is_mapped(u64 address, u64 size)
{
	return address >= mapped.start && address <= mapped.end &&
	       size <= mapped.end - address;
}

/* Entries @first up to @end of @table, uncached unless some RAM is in them. */
static void __init map_pages(u64 *table, u64 first, u64 end, u64 page_size)
{
	const struct range_list *memory = &boot_info.memory;
	u64 flags = PAGE_WRITABLE | (page_size > PAGE_SIZE ? PAGE_LARGE : 0);

	for (u64 i = first; i < end; i++) {
		u64 start = i * page_size,
		    entry = start | flags | PAGE_UNCACHED;

		for (unsigned int r = 0; r < memory->count; r++)
			if (memory->ranges[r].start < start + page_size &&
			    memory->ranges[r].end > start)
				entry &= ~PAGE_UNCACHED;
		WRITE_ONCE(table[i], entry);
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
