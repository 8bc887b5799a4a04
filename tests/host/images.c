// SPDX-License-Identifier: MIT
/* Damaged archives and disks, from the samples in the current folder. */
#include <drivers/partitions.h>
#include <kernel/fs/cpio.h>

#include "property.h"

static const u8 *disk_data;
static unsigned int found, problems;

static void *load(const char *path, size_t *size, bool intact)
{
	static u8 data[1 << 17];
	FILE *file = fopen(path, "rb");

	CHECK(file);
	*size = fread(data, 1, sizeof(data), file);
	fclose(file);
	return intact ? memcpy(malloc(*size), data, *size) :
			damaged(data, size);
}

static void check_cpio(bool intact)
{
	struct cpio cpio = { 0 };
	char *data = load("sample.cpio", &cpio.size, intact);
	struct bs_error error = { "" };
	struct cpio_entry entry;
	int result, count = 0;

	cpio.data = data;
	for (; (result = cpio_next(&cpio, &entry, &error)) > 0; count++) {
		CHECK(entry.name.text + entry.name.size <= entry.content.text);
		CHECK(entry.content.text + entry.content.size <=
		      data + cpio.size);
	}
	CHECK(intact ? !result && count == 3 : !result || *error.text);
	free(data);
}

static int read_sector(struct disk *disk, u64 sector)
{
	CHECK(sector < disk->sectors);
	memcpy(disk->data, disk_data + sector * disk->sector_size,
	       disk->sector_size);
	return 0;
}

static void note_partition(struct disk *disk, unsigned int number, u64 start,
			   u64 sectors)
{
	CHECK(start < disk->sectors && sectors <= disk->sectors - start);
	found++;
}

static void note_problem(struct disk *disk, const char *what)
{
	problems++;
}

static void check_disk(const char *path, bool intact)
{
	u32 sector_size = MIN_SECTOR_SIZE << (intact ? 0 : below(8) / 7 * 3);
	struct disk disk = { 0,		  sector_size,	  malloc(sector_size),
			     read_sector, note_partition, note_problem };
	size_t size;
	u8 *data = load(path, &size, intact);
	int result;

	/* The tables are a small part of a disk, so aim at them too. */
	if (!intact)
		data[min(440 + below(800), size - 1)] = random64();
	disk_data = data;
	disk.sectors = size / sector_size;
	found = problems = 0;
	result = scan_partitions(&disk);
	CHECK(intact ? !result && found == 3 : result != -22 || problems);
	free(disk.data);
	free(data);
}

void test_one(void)
{
	crc32_init();
	check_cpio(!case_number);
	check_disk("dos.img", !case_number);
	check_disk("gpt.img", !case_number);
}
