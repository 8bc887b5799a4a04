/* SPDX-License-Identifier: MIT */
/* MBR and GPT partition tables. It also builds for the host. */
#ifndef DRIVERS_PARTITIONS_H
#define DRIVERS_PARTITIONS_H

#include <lib/text.h>

#define SECTOR_SIZE 512

struct disk {
	u64 sectors;
	int (*read)(struct disk *disk, u64 sector, u8 *data);
	void (*found)(struct disk *disk, unsigned int number, u64 start,
		      u64 sectors);
	void (*problem)(struct disk *disk, const char *what);
};

/* Must have run before the first scan. */
int crc32_init(void);

/* Returns 0, -ENOENT if there is no table, -EINVAL if it is corrupt, or read()'s error. */
int scan_partitions(struct disk *disk);

#endif
