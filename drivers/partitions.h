/* SPDX-License-Identifier: MIT */
/* MBR and GPT partition tables. It also builds for the host. */
#ifndef DRIVERS_PARTITIONS_H
#define DRIVERS_PARTITIONS_H

#include <lib/text.h>

#define MIN_SECTOR_SIZE 512

/* A sector is the disk's logical block, which is what both tables count in. */
struct disk {
	u64 sectors;
	u32 sector_size; /* a power of two, at least MIN_SECTOR_SIZE */
	u8 *data; /* room for a sector, which read() fills */
	int (*read)(struct disk *disk, u64 sector);
	void (*found)(struct disk *disk, unsigned int number, u64 start,
		      u64 sectors);
	void (*problem)(struct disk *disk, const char *what);
};

/* Must have run before the first scan. */
int crc32_init(void);

/* Returns 0, -ENOENT if there is no table, -EINVAL if it is corrupt, or read()'s error. */
int scan_partitions(struct disk *disk);

#endif
