// SPDX-License-Identifier: MIT
/* GPT is read as UEFI specifies it. MBR has no specification, so there Linux rules. */
#include <bootscope/errno.h>
#include <drivers/partitions.h>
#include <lib/bytes.h>

#define MBR_ENTRIES 446
#define MBR_ENTRY_SIZE 16UL
#define MBR_SLOTS 4
#define MBR_SIGNATURE 510
#define MBR_TYPE_GPT 0xee
#define MBR_BOOTABLE 0x80
#define MAX_BOOT_RECORDS 256

#define VOLUME_SECTOR_SIZE 11 /* in a FAT or NTFS boot sector */

#define GPT_HEADER_SIZE 12
#define GPT_HEADER_CRC 16
#define GPT_OWN_SECTOR 24
#define GPT_OTHER_SECTOR 32
#define GPT_ENTRIES_AT 72
#define GPT_NR_ENTRIES 80
#define GPT_ENTRY_SIZE 84
#define GPT_ENTRIES_CRC 88
#define GPT_MIN_HEADER 92

#define GPT_ENTRY_FIRST 32
#define GPT_ENTRY_LAST 40
#define GPT_MIN_ENTRY 128
#define GPT_MAX_TABLE (4096UL * GPT_MIN_ENTRY)

static u32 crc_table[256];

int crc32_init(void)
{
	for (u32 i = 0; i < ARRAY_SIZE(crc_table); i++) {
		u32 crc = i;

		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
		crc_table[i] = crc;
	}
	return 0;
}

static u32 crc32(u32 crc, const u8 *data, size_t size)
{
	for (crc = ~crc; size; size--)
		crc = crc >> 8 ^ crc_table[(u8)crc ^ *data++];
	return ~crc;
}

static int corrupt(struct disk *disk, const char *what)
{
	disk->problem(disk, what);
	return -EINVAL;
}

static int read_sector(struct disk *disk, u64 sector)
{
	if (sector >= disk->sectors)
		return corrupt(disk, "it points beyond the end of the disk");
	return disk->read(disk, sector);
}

static int report(struct disk *disk, unsigned int number, u64 start,
		  u64 sectors)
{
	if (!sectors || start >= disk->sectors ||
	    sectors > disk->sectors - start)
		return corrupt(
			disk,
			"a partition is empty or lies beyond the end of the disk");
	disk->found(disk, number, start, sectors);
	return 0;
}

struct gpt {
	u64 entries_at, backup_at;
	u32 table_size, entry_size, table_crc;
};

static int read_gpt_header(struct disk *disk, u64 sector, struct gpt *gpt)
{
	int error = read_sector(disk, sector);
	u8 *header = disk->data;
	u64 size, entry_size, table_size, crc;

	if (error)
		return error;
	size = get_le(header + GPT_HEADER_SIZE, 4);
	crc = get_le(header + GPT_HEADER_CRC, 4);
	if (memcmp(header, "EFI PART", 8) != 0 || size < GPT_MIN_HEADER ||
	    size > disk->sector_size)
		return corrupt(
			disk,
			"a GPT header is missing, or was written for another sector size");
	put_le(header + GPT_HEADER_CRC, 4, 0);
	if (crc32(0, header, size) != crc)
		return corrupt(disk, "a GPT header fails its checksum");
	if (get_le(header + GPT_OWN_SECTOR, 8) != sector)
		return corrupt(disk, "a GPT header belongs in another sector");

	entry_size = get_le(header + GPT_ENTRY_SIZE, 4);
	table_size = entry_size * get_le(header + GPT_NR_ENTRIES, 4);
	if (entry_size < GPT_MIN_ENTRY || entry_size & (entry_size - 1) ||
	    table_size > GPT_MAX_TABLE)
		return corrupt(
			disk,
			"a GPT header claims over 512 KiB of entries, or an odd size for them");
	*gpt = (struct gpt){
		.entries_at = get_le(header + GPT_ENTRIES_AT, 8),
		.backup_at = get_le(header + GPT_OTHER_SECTOR, 8),
		.table_size = table_size,
		.entry_size = entry_size,
		.table_crc = get_le(header + GPT_ENTRIES_CRC, 4),
	};
	return 0;
}

static int check_gpt_entries(struct disk *disk, const struct gpt *gpt)
{
	u64 sector = gpt->entries_at;
	u32 crc = 0;

	for (u32 left = gpt->table_size, size; left; left -= size) {
		int error = read_sector(disk, sector++);

		if (error)
			return error;
		size = min(left, disk->sector_size);
		crc = crc32(crc, disk->data, size);
	}
	if (crc != gpt->table_crc)
		return corrupt(disk, "the GPT entries fail their checksum");
	return 0;
}

static int report_gpt_entries(struct disk *disk, const struct gpt *gpt)
{
	static const u8 unused_type[16];
	int result = 0;

	for (u32 at = 0; at < gpt->table_size; at += gpt->entry_size) {
		const u8 *entry = disk->data + at % disk->sector_size;
		int error = 0;
		u64 first, last;

		if (entry == disk->data)
			error = read_sector(
				disk, gpt->entries_at + at / disk->sector_size);
		if (error)
			return error;
		if (!memcmp(entry, unused_type, sizeof(unused_type)))
			continue;
		first = get_le(entry + GPT_ENTRY_FIRST, 8);
		last = get_le(entry + GPT_ENTRY_LAST, 8);
		error = report(disk, at / gpt->entry_size + 1, first,
			       last - first + 1);
		result = result ?: error;
	}
	return result;
}

static int check_gpt(struct disk *disk, u64 sector, struct gpt *gpt)
{
	return read_gpt_header(disk, sector, gpt) ?:
						    check_gpt_entries(disk, gpt);
}

static int scan_gpt(struct disk *disk)
{
	/* A sound header knows better, as the disk may have grown. */
	struct gpt gpt = { .backup_at = disk->sectors - 1 };
	int error = check_gpt(disk, 1, &gpt);

	if (error == -EINVAL)
		error = check_gpt(disk, gpt.backup_at, &gpt);
	return error ?: report_gpt_entries(disk, &gpt);
}

/* It is in use if it has sectors, whatever its type. */
struct mbr_entry {
	u8 status, type;
	u32 start, sectors;
};

/* From the sector that was read last. Returns false if that has no signature. */
static bool read_entries(const struct disk *disk, struct mbr_entry *entries)
{
	for (size_t i = 0; i < MBR_SLOTS; i++) {
		const u8 *entry = disk->data + MBR_ENTRIES + i * MBR_ENTRY_SIZE;

		entries[i] = (struct mbr_entry){ entry[0], entry[4],
						 get_le(entry + 8, 4),
						 get_le(entry + 12, 4) };
	}
	return get_be(disk->data + MBR_SIGNATURE, 2) == 0x55aa;
}

#define for_each_slot(entry, entries)                   \
	for (const struct mbr_entry *entry = (entries); \
	     entry < (entries) + MBR_SLOTS; entry++)

static bool is_extended(const struct mbr_entry *entry)
{
	return entry->sectors && (entry->type == 0x05 || entry->type == 0x0f ||
				  entry->type == 0x85);
}

/* A chain of extended boot records. */
struct chain {
	u64 start, end; /* of the extended partition */
	struct mbr_entry
		link; /* to the current record; no sectors at the end */
	unsigned int number; /* for the next logical partition */
};

/* Reports the partitions of the record that was read last, and follows its link. */
static int scan_record(struct disk *disk, struct chain *chain)
{
	struct mbr_entry entries[MBR_SLOTS], from = chain->link;
	u64 at = chain->start + from.start;
	int result = 0;

	chain->link.sectors = 0;
	if (!read_entries(disk, entries))
		return corrupt(disk,
			       "an extended boot record has no signature");
	for_each_slot(entry, entries) {
		u64 size = (u64)entry->start + entry->sectors;

		if (is_extended(entry)) {
			if (!chain->link.sectors)
				chain->link = *entry;
			continue;
		}
		/* Some tools leave rubbish in the last two slots. */
		if (!entry->sectors ||
		    (entry >= entries + 2 &&
		     (size > from.sectors || at + size > chain->end)))
			continue;
		result =
			report(disk, chain->number++, at + entry->start, entry->sectors) ?:
				result;
	}
	return result;
}

static int scan_logical(struct disk *disk, const struct mbr_entry *extended,
			struct chain *chain)
{
	u32 visited[MAX_BOOT_RECORDS];
	int result = 0;

	chain->start = extended->start;
	chain->end = chain->start + extended->sectors;
	chain->link = (struct mbr_entry){ .sectors = extended->sectors };
	for (size_t count = 0; chain->link.sectors; count++) {
		int error;

		if (count == MAX_BOOT_RECORDS)
			return corrupt(
				disk,
				"there are over 256 extended boot records");
		visited[count] = chain->link.start;
		for (size_t i = 0; i < count; i++)
			if (visited[i] == visited[count])
				return corrupt(disk,
					       "the logical partitions loop");
		error = read_sector(disk, chain->start + chain->link.start);
		if (error)
			return error;
		result = scan_record(disk, chain) ?: result;
	}
	return result;
}

static int scan_mbr(struct disk *disk, struct mbr_entry *entries)
{
	struct chain chain = { .number = MBR_SLOTS + 1 };
	int result = 0;

	for (unsigned int i = 0; i < MBR_SLOTS; i++) {
		if (entries[i].sectors &&
		    report(disk, i + 1, entries[i].start, entries[i].sectors)) {
			entries[i].sectors = 0;
			result = -EINVAL;
		}
	}
	for_each_slot(entry, entries) {
		int error = is_extended(entry) ?
				    scan_logical(disk, entry, &chain) :
				    0;

		if (error && error != -EINVAL)
			return error;
		result = result ?: error;
	}
	return result;
}

/* A file system on the whole disk has the signature too, and code for entries. */
static bool is_volume(const struct disk *disk)
{
	const u8 *sector = disk->data;

	return (sector[0] == 0xeb || sector[0] == 0xe9) &&
	       get_le(sector + VOLUME_SECTOR_SIZE, 2) == disk->sector_size;
}

int scan_partitions(struct disk *disk)
{
	struct mbr_entry entries[MBR_SLOTS];
	int error = disk->sectors ? disk->read(disk, 0) : -ENOENT;

	if (error || !read_entries(disk, entries))
		return error ?: -ENOENT;
	/* UEFI has a protective MBR's boot flags ignored. */
	for_each_slot(entry, entries)
		if (entry->type == MBR_TYPE_GPT)
			return scan_gpt(disk);
	for_each_slot(entry, entries) {
		if (!(entry->status & ~MBR_BOOTABLE))
			continue;
		return is_volume(disk) ?
			       -ENOENT :
			       corrupt(disk,
				       "an MBR entry has a bad boot flag");
	}
	return scan_mbr(disk, entries);
}
