// SPDX-License-Identifier: MIT
/* Finding and checking the ACPI tables, and reading those with a fixed layout. */
#include <asm/acpi.h>
#include <asm/cpu.h>
#include <boot/boot_info.h>

#define BIOS_AREA_START 0xe0000
#define BIOS_AREA_END 0x100000
#define MAX_TABLE_SIZE (16 * MiB)

struct rsdp {
	char signature[8];
	u8 checksum, oem[6], revision;
	u32 rsdt;
	/* From revision 2: */
	u32 length;
	u64 xsdt;
	u8 extended_checksum, reserved[3];
} __packed;

struct table {
	char signature[4];
	u32 length;
	u8 revision, checksum, origin[26];
} __packed;

/* Offsets of fields, as the specification's tables list them. */
#define FADT_DSDT 40
#define FADT_PM1A_CONTROL 64
#define FADT_PM_TIMER 76
#define FADT_CENTURY 108
#define FADT_FLAGS 112
#define FADT_RESET 116
#define FADT_RESET_VALUE 128
#define FADT_X_DSDT 140
#define FADT_X_PM1A_CONTROL 172
#define FADT_X_PM_TIMER 208
#define FLAG_HAS_RESET BIT(10)

/* In a generic address, after its space. */
#define GENERIC_ADDRESS 4
#define SPACE_IO 1 /* 0 is memory */

#define MADT_LOCAL_APIC 36
#define MADT_FLAGS 40
#define MADT_ENTRIES 44
#define FLAG_HAS_PICS BIT(0)

#define MCFG_ENTRIES 44

struct madt_entry {
	u8 type, length;
	union {
		struct {
			u8 uid, apic_id;
			u32 flags;
		} __packed cpu;
		struct {
			u8 id, reserved;
			u32 address, first_pin;
		} __packed io_apic;
		struct {
			u8 bus, irq;
			u32 pin;
			u16 flags;
		} __packed override;
		struct {
			u16 reserved;
			u64 address;
		} __packed local_apic;
		struct {
			u16 reserved;
			u32 apic_id, flags;
		} __packed wide_cpu;
	};
} __packed;

enum {
	ENTRY_CPU,
	ENTRY_IO_APIC,
	ENTRY_OVERRIDE,
	ENTRY_LOCAL_APIC = 5,
	ENTRY_WIDE_CPU = 9
};
#define CPU_ENABLED BIT(0)
#define OVERRIDE_ACTIVE_LOW 0x3
#define OVERRIDE_LEVEL 0xc

struct mcfg_entry {
	u64 base;
	u16 segment;
	u8 first_bus, last_bus;
	u32 reserved;
} __packed;

struct acpi acpi;

static const struct table *root __initdata;
static size_t root_entry_size __initdata;

static bool __init sums_to_zero(const void *bytes, size_t size)
{
	u8 sum = 0;

	while (size--)
		sum += ((const u8 *)bytes)[size];
	return !sum;
}

/* Tables grow with each revision, so a field beyond the end reads as 0. */
static u64 __init field(const struct table *table, size_t offset, size_t size)
{
	if (offset + size > table->length)
		return 0;
	return get_le((const u8 *)table + offset, size);
}

static bool __init is_table(u64 address, const char *signature)
{
	return address && is_mapped(address, sizeof(struct table)) &&
	       !memcmp(firmware_data(address), signature, 4);
}

static const struct table *__init check_table(u64 address, const char *name)
{
	const struct table *table = firmware_data(address);
	const char *fault;

	if (!is_table(address, name))
		fault = "signature";
	else if (table->length < sizeof(*table) ||
		 table->length > MAX_TABLE_SIZE ||
		 !is_mapped(address, table->length))
		fault = "length";
	else if (!sums_to_zero(table, table->length))
		fault = "checksum";
	else
		fault = NULL;

	if (fault) {
		pr_info("ACPI: warning: the %s table at %#llx has a bad %s\n",
			name, address, fault);
		return NULL;
	}
	pr_debug("%s at %#llx, %u bytes\n", name, address, table->length);
	return table;
}

static const struct table *__init find_table(const char *name)
{
	for (size_t at = sizeof(*root); at < root->length;
	     at += root_entry_size) {
		u64 address = field(root, at, root_entry_size);

		if (is_table(address, name))
			return check_table(address, name);
	}
	return NULL;
}

static const struct table *__init need(const struct table *table,
				       const char *name)
{
	if (!table)
		panic("ACPI: the firmware gave no usable %s", name);
	return table;
}

static __always_inline bool is_rsdp(u64 address)
{
	const struct rsdp *rsdp = firmware_data(address);

	return get_le(rsdp->signature, 8) == get_le("RSD PTR ", 8) &&
	       sums_to_zero(rsdp, offsetof(struct rsdp, length));
}

/* Not every loader passes the right address, but a BIOS has a place for it. */
static const struct rsdp *__init find_rsdp(u64 hint)
{
	if (is_mapped(hint, sizeof(struct rsdp)) && is_rsdp(hint))
		return firmware_data(hint);
	pr_debug("no RSDP at %#llx, searching the BIOS area\n", hint);
	for (u64 at = BIOS_AREA_START; at < BIOS_AREA_END; at += 16)
		if (is_rsdp(at))
			return firmware_data(at);
	panic("ACPI: the firmware gave no usable RSDP");
}

static void __init find_root(const struct rsdp *rsdp)
{
	if (rsdp->revision >= 2 && rsdp->xsdt &&
	    sums_to_zero(rsdp, sizeof(*rsdp))) {
		root = need(check_table(rsdp->xsdt, "XSDT"), "XSDT");
		root_entry_size = sizeof(u64);
	} else {
		root = need(check_table(rsdp->rsdt, "RSDT"), "RSDT");
		root_entry_size = sizeof(u32);
	}
}

/* 0 if there is none, or it is neither in memory nor a port. */
static u64 __init generic_address(const struct table *table, size_t offset)
{
	return field(table, offset, 1) <= SPACE_IO ?
		       field(table, offset + GENERIC_ADDRESS, 8) :
		       0;
}

/* Where a field has an extended twin, that one counts. */
static void __init read_fadt(const struct table *fadt)
{
	u64 address = field(fadt, FADT_X_DSDT, 8) ?: field(fadt, FADT_DSDT, 4);
	const struct table *dsdt = need(check_table(address, "DSDT"), "DSDT");

	acpi.aml = (const u8 *)(dsdt + 1);
	acpi.aml_end = (const u8 *)dsdt + dsdt->length;
	acpi.pm_control = generic_address(fadt, FADT_X_PM1A_CONTROL) ?:
				  field(fadt, FADT_PM1A_CONTROL, 4);
	acpi.pm_timer = generic_address(fadt, FADT_X_PM_TIMER) ?:
				field(fadt, FADT_PM_TIMER, 4);
	acpi.century = field(fadt, FADT_CENTURY, 1);
	if (field(fadt, FADT_FLAGS, 4) & FLAG_HAS_RESET) {
		acpi.reset = generic_address(fadt, FADT_RESET);
		acpi.reset_value = field(fadt, FADT_RESET_VALUE, 1);
	}
	pr_debug("PM control at %#lx, timer at %#lx, reset at %#lx\n",
		 acpi.pm_control, acpi.pm_timer, acpi.reset);
}

#define ENTRY_IS(entry, kind, member)                             \
	((entry)->type == (kind) &&                               \
	 (entry)->length >= offsetof(struct madt_entry, member) + \
				    sizeof((entry)->member))

static void __init add_cpu(u32 apic_id, u32 flags)
{
	if (!(flags & CPU_ENABLED))
		return;
	if (apic_id < NR_APIC_IDS)
		boot_add_cpu(apic_id);
	else
		pr_warn("warning: CPU %#x is left off; its ID needs x2APIC mode\n",
			apic_id);
}

static void __init read_madt_entry(const struct madt_entry *entry)
{
	if (ENTRY_IS(entry, ENTRY_CPU, cpu)) {
		add_cpu(entry->cpu.apic_id, entry->cpu.flags);
	} else if (ENTRY_IS(entry, ENTRY_WIDE_CPU, wide_cpu)) {
		add_cpu(entry->wide_cpu.apic_id, entry->wide_cpu.flags);
	} else if (ENTRY_IS(entry, ENTRY_LOCAL_APIC, local_apic)) {
		acpi.local_apic = entry->local_apic.address;
	} else if (ENTRY_IS(entry, ENTRY_IO_APIC, io_apic)) {
		/* The first has the ISA lines, and no driver needs another. */
		if (!entry->io_apic.first_pin)
			acpi.io_apic = entry->io_apic.address;
	} else if (ENTRY_IS(entry, ENTRY_OVERRIDE, override) &&
		   entry->override.irq < NR_ISA_IRQS) {
		struct isa_route *route = &acpi.isa[entry->override.irq];

		route->pin = entry->override.pin;
		route->active_low = !(~entry->override.flags &
				      OVERRIDE_ACTIVE_LOW);
		route->level = !(~entry->override.flags & OVERRIDE_LEVEL);
	}
}

static void __init read_madt(const struct table *madt)
{
	size_t size;

	acpi.local_apic = field(madt, MADT_LOCAL_APIC, 4);
	acpi.has_pics = field(madt, MADT_FLAGS, 4) & FLAG_HAS_PICS;
	for (unsigned int irq = 0; irq < NR_ISA_IRQS; irq++)
		acpi.isa[irq].pin = irq;

	for (size_t at = MADT_ENTRIES; at < madt->length; at += size) {
		size = field(madt, at + offsetof(struct madt_entry, length), 1);
		if (size < 2 || size > madt->length - at) {
			pr_info("ACPI: warning: the MADT's entry at offset %zu has a bad length\n",
				at);
			break;
		}
		read_madt_entry((const void *)madt + at);
	}
	if (!acpi.local_apic || !acpi.io_apic)
		panic("ACPI: the MADT lacks a local APIC or an I/O APIC");
}

static void __init read_mcfg(const struct table *mcfg)
{
	const struct mcfg_entry *entry;

	for (size_t at = MCFG_ENTRIES; at + sizeof(*entry) <= mcfg->length;
	     at += sizeof(*entry)) {
		u64 size;

		entry = (const void *)mcfg + at;
		size = (entry->last_bus + 1) * MiB;
		if (!entry->segment && !entry->first_bus &&
		    is_mapped(entry->base, size)) {
			acpi.ecam = entry->base;
			acpi.ecam_size = size;
		}
	}
}

void __init acpi_init(u64 rsdp)
{
	const struct table *mcfg;

	find_root(find_rsdp(rsdp));
	read_fadt(need(find_table("FACP"), "FADT"));
	read_madt(need(find_table("APIC"), "MADT"));
	mcfg = find_table("MCFG");
	if (mcfg)
		read_mcfg(mcfg);
}
