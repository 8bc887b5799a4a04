/* SPDX-License-Identifier: MIT */
/* What the firmware handed over, in one form for every machine. */
#ifndef BOOT_BOOT_INFO_H
#define BOOT_BOOT_INFO_H

#include <kernel/cpu.h>

#define COMMAND_LINE_SIZE 4096
#define MAX_RANGES 32

struct range {
	u64 start, end;
};

struct range_list {
	unsigned int count;
	struct range ranges[MAX_RANGES];
};

extern struct boot_info {
	const char *machine;
	char cmdline[COMMAND_LINE_SIZE];
	u64 counter_hz;
	struct range_list memory;
	struct range_list reserved; /* the image and initrd need not be here */
	struct range_list
		unmapped; /* reserved, and not even to be read ahead */
	struct range initrd;
	unsigned int nr_cpus;
	unsigned long cpu_ids[NR_CPUS]; /* the boot CPU is first */
	const void *seed; /* random bytes, if there are any */
	size_t seed_size;
} boot_info;

/* Keeps the command line, and checks what the firmware said. */
void boot_set_cmdline(const char *cmdline);
void boot_check(void);

void boot_add_memory(u64 start, u64 size);
void boot_reserve(u64 start, u64 size);
void boot_reserve_unmapped(u64 start, u64 size);
bool boot_is_unmapped(u64 start, u64 end);
/* Call it for the boot CPU first. It ignores a CPU that it already knows. */
void boot_add_cpu(unsigned long hw_id);

#endif
