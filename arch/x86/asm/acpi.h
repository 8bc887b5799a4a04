/* SPDX-License-Identifier: MIT */
/* What the kernel takes from the ACPI tables. */
#ifndef ASM_ACPI_H
#define ASM_ACPI_H

#include <lib/base.h>

#define NR_ISA_IRQS 16
#define FIRST_PCI_PIN 16 /* of the I/O APIC; from there on a line is held */

struct isa_route {
	u32 pin; /* of the I/O APIC */
	bool active_low, level;
};

/* Registers are addresses for ioread*(), or 0 where there is none. */
extern struct acpi {
	/* FADT */
	unsigned long pm_timer, pm_control, reset;
	u8 reset_value;
	u8 century; /* its index in the CMOS */
	/* MADT */
	unsigned long local_apic, io_apic;
	bool has_pics;
	struct isa_route isa[NR_ISA_IRQS];
	/* MCFG, from bus 0 */
	unsigned long ecam, ecam_size;
	/* DSDT */
	const u8 *aml, *aml_end;
} acpi;

/* Also adds the CPUs to boot_info. @rsdp is where the loader says to begin. */
void acpi_init(u64 rsdp);

/* The SLP_TYP value that turns the power off, or -ENODEV. */
int acpi_soft_off_type(void);

#endif
