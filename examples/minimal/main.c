// SPDX-License-Identifier: MIT
/* A boot loader in miniature: it tests RAM, and runs the first intact image. */
#include <bootscope/trace.h>
#include <stdbool.h>
#include <stdint.h>

#include "board.h"
#include "port.h"

#define EBADMSG 74
#define RAM_WORDS 4096

enum slot { SLOT_UPDATE, SLOT_FACTORY, SLOT_NONE };

/* The update was damaged on its way into flash. */
static const struct image {
	const char *text;
	uint32_t crc;
} images[] = {
	[SLOT_UPDATE] = { "Hello from versiom 2\n", 0x304f26d4 },
	[SLOT_FACTORY] = { "Hello from version 1\n", 0x1b627517 },
};

static volatile uint32_t ram[RAM_WORDS];
static uint32_t crc_table[256];

static bool ram_holds(uint32_t pattern)
{
	for (uint32_t i = 0; i < RAM_WORDS; i++)
		ram[i] = pattern ^ i;
	for (uint32_t i = 0; i < RAM_WORDS; i++)
		if (ram[i] != (pattern ^ i))
			return false;
	return true;
}

static bool test_ram(void)
{
	return ram_holds(0x55555555) && ram_holds(0xaaaaaaaa);
}

static void build_crc_table(void)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t crc = byte;

		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
		crc_table[byte] = crc;
	}
}

static uint32_t crc32(const char *text)
{
	uint32_t crc = ~0U;

	while (*text)
		crc = crc >> 8 ^ crc_table[(crc ^ *text++) & 255];
	return ~crc;
}

static int verify(const struct image *image)
{
	return crc32(image->text) == image->crc ? 0 : -EBADMSG;
}

static enum slot choose_slot(void)
{
	enum slot slot = SLOT_UPDATE;

	build_crc_table();
	for (; slot != SLOT_NONE && verify(&images[slot]); slot++)
		bs_printk("slot %d is damaged", slot);
	return slot;
}

static void run(const struct image *image)
{
	for (const char *c = image->text; *c; c++)
		board_putc(*c);
}

int main(void)
{
	enum slot slot = SLOT_NONE;

	start_tracing();

	bs_stage("memory");
	if (test_ram()) {
		bs_stage("verify");
		slot = choose_slot();
	}
	if (slot != SLOT_NONE) {
		bs_stage("run");
		run(&images[slot]);
	}

	bs_dump();
	return 0;
}
