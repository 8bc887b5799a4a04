// SPDX-License-Identifier: MIT
#include <bootscope/errno.h>
#include <drivers/partitions.h>
#include <kernel/bytes.h>

#define MBR_ENTRIES 446
#define MBR_ENTRY_SIZE 16UL
#define MBR_SIGNATURE 510
#define MBR_TYPE_GPT 0xee
#define MAX_LOGICAL 256

#define GPT_HEADER_SIZE 12
#define GPT_HEADER_CRC 16
#define GPT_ENTRIES_AT 72
#define GPT_NR_ENTRIES 80
#define GPT_ENTRY_SIZE 84
#define GPT_ENTRIES_CRC 88
#define GPT_MIN_HEADER 92
#define GPT_MAX_ENTRIES 4096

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

static int read_sector(struct disk *disk, u64 sector, u8 *data)
{
	if (sector >= disk->sectors)
		return corrupt(disk, "it points beyond the end of the disk");
	return disk->read(disk, sector, data);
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

/* Checks the entries' CRC or, with @announce, reports them. */
static int walk_gpt(struct disk *disk, const u8 *header, bool announce)
{
	static const u8 unused_type[16];
	u64 first = get_le(header + GPT_ENTRIES_AT, 8);
	u32 size = get_le(header + GPT_ENTRY_SIZE, 4), crc = 0;
	u8 data[SECTOR_SIZE];
	int result = 0;

	for (size_t i = 0; i < get_le(header + GPT_NR_ENTRIES, 4); i++) {
		const u8 *entry = data + i * size % SECTOR_SIZE;
		int error = entry == data ?
				    read_sector(disk,
						first + i * size / SECTOR_SIZE,
						data) :
				    0;
		u64 start;

		if (error)
			return error;
		crc = crc32(crc, entry, size);
		start = get_le(entry + 32, 8);
		if (announce &&
		    memcmp(entry, unused_type, sizeof(unused_type)) != 0)
			result =
				report(disk, i + 1, start, get_le(entry + 40, 8) - start + 1) ?:
					result;
	}
	if (crc != get_le(header + GPT_ENTRIES_CRC, 4))
		return corrupt(disk, "the GPT entries fail their checksum");
	return result;
}

static int check_gpt(struct disk *disk, u64 sector, u8 *header)
{
	int error = read_sector(disk, sector, header);
	u32 size, entry_size, crc;

	if (error)
		return error;
	size = get_le(header + GPT_HEADER_SIZE, 4);
	entry_size = get_le(header + GPT_ENTRY_SIZE, 4);
	crc = get_le(header + GPT_HEADER_CRC, 4);
	if (memcmp(header, "EFI PART", 8) != 0 || size < GPT_MIN_HEADER ||
	    size > SECTOR_SIZE)
		return corrupt(disk, "a GPT header is missing");
	put_le(header + GPT_HEADER_CRC, 4, 0);
	if (crc32(0, header, size) != crc)
		return corrupt(disk, "a GPT header fails its checksum");
	if (entry_size < 128 || SECTOR_SIZE % entry_size ||
	    get_le(header + GPT_NR_ENTRIES, 4) > GPT_MAX_ENTRIES)
		return corrupt(
			disk,
			"a GPT header claims over 4096 entries, or an odd size for them");
	return walk_gpt(disk, header, false);
}

static int scan_gpt(struct disk *disk)
{
	u8 header[SECTOR_SIZE];
	int error = check_gpt(disk, 1, header);

	if (error == -EINVAL)
		error = check_gpt(disk, disk->sectors - 1, header);
	return error ?: walk_gpt(disk, header, true);
}

struct mbr_entry {
	u8 status, type;
	u32 start, sectors;
};

static struct mbr_entry mbr_entry(const u8 *sector, unsigned int index)
{
	const u8 *entry = sector + MBR_ENTRIES + index * MBR_ENTRY_SIZE;

	return (struct mbr_entry){ entry[0], entry[4], get_le(entry + 8, 4),
				   get_le(entry + 12, 4) };
}

static bool is_signed(const u8 *sector)
{
	return get_be(sector + MBR_SIGNATURE, 2) == 0x55aa;
}

static bool is_extended(u8 type)
{
	return type == 0x05 || type == 0x0f || type == 0x85;
}

static int scan_logical(struct disk *disk, u64 extended)
{
	u8 data[SECTOR_SIZE];
	u64 at = extended;

	for (unsigned int number = 5; number < 5 + MAX_LOGICAL; number++) {
		int error = read_sector(disk, at, data);
		struct mbr_entry logical, link;

		if (error || !is_signed(data))
			return error ?:
				       corrupt(disk,
					       "an extended boot record has no signature");
		logical = mbr_entry(data, 0);
		link = mbr_entry(data, 1);
		if (logical.type)
			error = report(disk, number, at + logical.start,
				       logical.sectors);
		if (error || !is_extended(link.type))
			return error;
		if (extended + link.start == at)
			break;
		at = extended + link.start;
	}
	return corrupt(disk, "the logical partitions loop, or number over 256");
}

int scan_partitions(struct disk *disk)
{
	u8 mbr[SECTOR_SIZE];
	int result = disk->sectors ? disk->read(disk, 0, mbr) : -ENOENT;
	u64 extended = 0;

	if (result || !is_signed(mbr))
		return result ?: -ENOENT;
	for (unsigned int i = 0; i < 4; i++) {
		if (mbr_entry(mbr, i).status & 0x7f)
			return corrupt(disk,
				       "an MBR entry has a bad boot flag");
		if (mbr_entry(mbr, i).type == MBR_TYPE_GPT)
			return scan_gpt(disk);
	}
	for (unsigned int i = 0; i < 4; i++) {
		struct mbr_entry entry = mbr_entry(mbr, i);
		int error = entry.type ? report(disk, i + 1, entry.start,
						entry.sectors) :
					 0;

		if (!error && is_extended(entry.type))
			extended = entry.start;
		result = result ?: error;
	}
	return (extended ? scan_logical(disk, extended) : 0) ?: result;
}
