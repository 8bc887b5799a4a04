// SPDX-License-Identifier: MIT
/*
 * Devices and their resources, from the DSDT. Its AML is searched for names
 * with constant values and never run, so what a method computes is not found.
 */
#include <asm/acpi.h>
#include <asm/cpu.h>
#include <kernel/device.h>

#define AML_ZERO 0x00
#define AML_ONE 0x01
#define AML_BYTE 0x0a
#define AML_WORD 0x0b
#define AML_DWORD 0x0c
#define AML_BUFFER 0x11
#define AML_PACKAGE 0x12
#define AML_DEVICE "\x5b\x82"
#define AML_NAME(name) "\x08" name

/* How an ID such as PNP0501 is packed into an integer. */
#define PNP_ID(number) (0xd041 | (u32)__builtin_bswap16(number) << 16)

/* A small resource's tag has its size in the low bits; these leave that out. */
#define RESOURCE_IRQ 0x20
#define RESOURCE_IO 0x40
#define RESOURCE_END 0x78
#define RESOURCE_LARGE 0x80
#define RESOURCE_DWORD_RANGE 0x87
#define RESOURCE_WORD_RANGE 0x88

struct io_resource {
	u8 flags;
	u16 min, max;
	u8 alignment, size;
} __packed;

#define RANGE_RESOURCE(word)                             \
	struct {                                         \
		u8 space, flags, space_flags;            \
		word granularity, min, max, shift, size; \
	} __packed

enum { SPACE_MEMORY, SPACE_IO, SPACE_BUS };

/* Bytes yet to be read. Reading past the end gives zeros. */
struct span {
	const u8 *at, *end;
};

/* What a _CRS lists: the first ports and IRQ, and the largest memory window. */
struct resources {
	u16 port, nr_ports, irq_mask;
	bool has_bus_0;
	u64 window, window_size;
};

static __always_inline size_t span_size(struct span span)
{
	return span.end - span.at;
}

static __always_inline struct span take(struct span *span, size_t size)
{
	const u8 *start = span->at;

	span->at += min(size, span_size(*span));
	return (struct span){ start, span->at };
}

static __always_inline u32 take_le(struct span *span, size_t size)
{
	struct span bytes = take(span, size);

	return get_le(bytes.at, span_size(bytes));
}

/* Moves past the next @pattern, or to the end if there is none. */
static bool skip_past(struct span *span, const char *pattern)
{
	const u8 *end = span->end, first = *pattern;

	for (const u8 *at = span->at; at < end; at++) {
		size_t i = 1;

		if (likely(*at != first))
			continue;
		while (pattern[i] && at + i < end && at[i] == (u8)pattern[i])
			i++;
		if (!pattern[i]) {
			span->at = at + i;
			return true;
		}
	}
	span->at = span->end;
	return false;
}

/* -1 for anything but a constant of up to 32 bits. */
static long take_integer(struct span *aml)
{
	if (!span_size(*aml))
		return -1;
	switch (take_le(aml, 1)) {
	case AML_ZERO:
		return 0;
	case AML_ONE:
		return 1;
	case AML_BYTE:
		return take_le(aml, 1);
	case AML_WORD:
		return take_le(aml, 2);
	case AML_DWORD:
		return take_le(aml, 4);
	default:
		return -1;
	}
}

/* What the PkgLength at the start of @aml covers, less its own bytes. */
static struct span package_body(struct span aml)
{
	size_t lead = take_le(&aml, 1), more = lead >> 6;
	size_t size = more ? (lead & 15) | take_le(&aml, more) << 4 : lead;

	return take(&aml, size > more ? size - more - 1 : 0);
}

static long named_integer(struct span scope, const char *name)
{
	return skip_past(&scope, name) ? take_integer(&scope) : -1;
}

static void add_resource(struct resources *found, u8 tag, struct span data)
{
	const struct io_resource *io = (const void *)data.at;
	const RANGE_RESOURCE(u16) *word = (const void *)data.at;
	const RANGE_RESOURCE(u32) *dword = (const void *)data.at;
	size_t size = span_size(data);

	if (tag == RESOURCE_IRQ && !found->irq_mask) {
		found->irq_mask = take_le(&data, 2);
	} else if (tag == RESOURCE_IO && size >= sizeof(*io) &&
		   !found->nr_ports) {
		found->port = io->min;
		found->nr_ports = io->size;
	} else if (tag == RESOURCE_WORD_RANGE && size >= sizeof(*word)) {
		found->has_bus_0 |= word->space == SPACE_BUS && !word->min;
	} else if (tag == RESOURCE_DWORD_RANGE && size >= sizeof(*dword) &&
		   dword->space == SPACE_MEMORY &&
		   dword->size > found->window_size) {
		found->window = dword->min;
		found->window_size = dword->size;
	}
}

/* Reads the next _CRS in @scope that is a constant buffer. */
static bool next_resources(struct span *scope, struct resources *found)
{
	struct span list;

	do {
		if (!skip_past(scope, AML_NAME("_CRS")))
			return false;
	} while (take_le(scope, 1) != AML_BUFFER);

	*found = (struct resources){};
	list = package_body(*scope);
	take_integer(&list); /* the buffer's size */
	while (span_size(list)) {
		u8 tag = take_le(&list, 1);

		if (tag & RESOURCE_LARGE)
			add_resource(found, tag,
				     take(&list, take_le(&list, 2)));
		else if ((tag & ~7) != RESOURCE_END)
			add_resource(found, tag & ~7, take(&list, tag & 7));
		else
			break;
	}
	return true;
}

/* The next device's own names: its body, up to the first device inside it. */
static bool next_device(struct span *aml, struct span *body)
{
	struct span rest;

	if (!skip_past(aml, AML_DEVICE))
		return false;
	*body = rest = package_body(*aml);
	if (skip_past(&rest, AML_DEVICE))
		body->end = rest.at;
	return true;
}

/* Of several, it takes the lowest _UID: they are listed in any order. */
static int find_isa_device(long id, struct device *device)
{
	struct span aml = { acpi.aml, acpi.aml_end }, body;
	struct resources best = {}, found;
	long best_uid = 0;

	while (next_device(&aml, &body)) {
		long uid;

		if (named_integer(body, AML_NAME("_HID")) != id ||
		    named_integer(body, AML_NAME("_STA")) == 0)
			continue;
		uid = named_integer(body, AML_NAME("_UID"));
		if (next_resources(&body, &found) && found.nr_ports &&
		    (!best.nr_ports || uid < best_uid)) {
			best = found;
			best_uid = uid;
		}
	}
	if (!best.nr_ports)
		return -ENODEV;

	device->base = best.port;
	device->size = best.nr_ports;
	if (best.irq_mask)
		device->irq = acpi.isa[__builtin_ctz(best.irq_mask)].pin;
	return 0;
}

/*
 * The bridge's _CRS is often outside its device's body, but it is the only one
 * that hands out bus 0. The window matters, since qboot assigns no BARs.
 */
static int find_pci_host(struct device *device)
{
	struct span aml = { acpi.aml, acpi.aml_end };
	struct resources found;

	if (!acpi.ecam)
		return -ENODEV;
	device->base = acpi.ecam;
	device->size = acpi.ecam_size;

	while (next_resources(&aml, &found)) {
		/* A page that it shares with the end of RAM is cached. */
		u64 start = ALIGN(found.window, LARGE_PAGE_SIZE);
		u64 end = found.window + found.window_size;

		if (found.has_bus_0 && start < end) {
			device->window.cpu = device->window.bus = start;
			device->window.size = end - start;
			break;
		}
	}
	return 0;
}

/* Of a driver's names for a device, only the first is known here. */
static bool names_it(const char *compatible, const char *name,
		     struct device *device)
{
	struct bs_span names = bs_span(compatible);

	device->name = name;
	return bs_span_is(bs_split(&names, ' '), name);
}

int arch_find_device(const char *compatible, struct device *device)
{
	int error = -ENODEV;

	*device = (struct device){ .irq = NO_IRQ, .century = acpi.century };
	if (names_it(compatible, "ns16550a", device))
		error = find_isa_device(PNP_ID(0x0501), device);
	else if (names_it(compatible, "motorola,mc146818", device))
		error = find_isa_device(PNP_ID(0x0b00), device);
	else if (names_it(compatible, "pci-host-ecam-generic", device))
		error = find_pci_host(device);

	if (!error)
		pr_debug("%s has %#lx bytes at %#lx\n", device->name,
			 device->size, device->base);
	return error;
}

int acpi_soft_off_type(void)
{
	struct span aml = { acpi.aml, acpi.aml_end };
	long type;

	/* The name may have a root prefix, so the opcode is not looked for. */
	do {
		if (!skip_past(&aml, "_S5_"))
			return -ENODEV;
	} while (take_le(&aml, 1) != AML_PACKAGE);

	aml = package_body(aml);
	take(&aml, 1); /* the number of elements */
	type = take_integer(&aml);
	return type >= 0 && type < 8 ? (int)type : -ENODEV;
}
