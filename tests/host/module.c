// SPDX-License-Identifier: MIT
/* The module loader, on sample.ko: whole, it lands where ld would put it; damaged, it is refused or stays in bounds. */
#include <arch/x86/asm/module.h>

#include "property.h"

#define KERNEL 0x200000

static const struct module_machine machine = {
	MODULE_MACHINE, 8, false,
	(const struct relocation[]){ MODULE_RELOCATIONS, { 0 } }
};

static u64 find(const struct placement *placement, const char *symbol)
{
	return strlen(symbol) ? KERNEL : 0;
}

static size_t read_file(const char *path, u8 *bytes, size_t room)
{
	FILE *file = fopen(path, "rb");
	size_t size;

	CHECK(file);
	size = fread(bytes, 1, room, file);
	fclose(file);
	return size;
}

void test_one(void)
{
	static u8 sample[1 << 16], linked[1 << 16];
	struct module_file file = { .machine = &machine };
	struct placement to = { .address = 0x40000000,
				.messages_address = 0x40000000,
				.find = find };
	struct bs_error error = { "" };
	u8 *bytes;
	int result;

	file.size = read_file("sample.ko", sample, sizeof(sample));
	/* The tables are at the end, so aim at them too. */
	for (size_t i = case_number ? below(4) : 0; i; i--)
		sample[file.size - 1 - below(1500)] = random64();
	file.bytes = bytes = case_number % 2 ? damaged(sample, &file.size) :
					       memcpy(malloc(file.size), sample,
						      file.size);
	result = module_open(&file, &error);
	if (!result && file.stored_size < sizeof(linked)) {
		CHECK(file.head < file.stored_size &&
		      file.stored_size <= file.whole_size && strlen(file.name));
		to.memory = calloc(1, file.stored_size);
		result = module_place(&file, &to, &error);
	}
	CHECK(!result || *error.text);
	if (!case_number) {
		CHECK(!result && read_file("linked.bin", linked,
					   sizeof(linked)) == file.stored_size);
		CHECK(to.memory &&
		      !memcmp(to.memory, linked, file.stored_size));
	}
	free(to.memory);
	free(bytes);
}
