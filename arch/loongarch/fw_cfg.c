// SPDX-License-Identifier: MIT
/* The files that QEMU offers to firmware, read by DMA. All its numbers are big-endian. */
#include <asm/virt.h>
#include <boot/devicetree.h>
#include <kernel/device.h>

#define DMA_ADDRESS_HIGH 0x10
#define DMA_ADDRESS_LOW 0x14 /* writing it starts the transfer */

#define DMA_ERROR 0x01U
#define DMA_READ 0x02
#define DMA_SELECT(selector) ((u32)(selector) << 16 | 0x08)
#define DIRECTORY 0x19

static u64 base __initdata;

/* Without a DMA_SELECT() in @control, it goes on from the last read. */
static void __init transfer(u32 control, void *to, u32 size)
{
	volatile struct {
		u32 control, size;
		u64 address;
	} request = { __builtin_bswap32(control | DMA_READ),
		      __builtin_bswap32(size),
		      __builtin_bswap64((unsigned long)to) };
	unsigned long address = (unsigned long)&request;

	iowrite32(__builtin_bswap32(address >> 32), base + DMA_ADDRESS_HIGH);
	iowrite32(__builtin_bswap32(address), base + DMA_ADDRESS_LOW);
	while (__builtin_bswap32(request.control) & ~DMA_ERROR)
		;
	smp_mb();
	if (request.control)
		panic("fw_cfg cannot copy %u bytes to %p", size, to);
}

void __init fw_cfg_init(void)
{
	u64 size;

	if (!dt_address(dt_find_compatible("qemu,fw-cfg-mmio"), 0, &base,
			&size))
		panic("the device tree has no fw_cfg, by which the memory is found");
}

struct fw_cfg_file __init fw_cfg_find(const char *name)
{
	struct {
		u8 size[4], selector[2], reserved[2];
		char name[56];
	} row = { 0 };
	u8 count[4] = { 0 };

	transfer(DMA_SELECT(DIRECTORY), count, sizeof(count));
	for (u32 left = get_be32(count); left; left--) {
		transfer(0, &row, sizeof(row));
		if (!strncmp(row.name, name, sizeof(row.name)))
			return (struct fw_cfg_file){ get_be32(row.size),
						     get_be(row.selector, 2) };
	}
	return (struct fw_cfg_file){ 0 };
}

void __init fw_cfg_read(struct fw_cfg_file file, void *to, u32 size)
{
	if (size)
		transfer(DMA_SELECT(file.selector), to, size);
}
