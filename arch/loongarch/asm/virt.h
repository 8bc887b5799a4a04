/* SPDX-License-Identifier: MIT */
/* QEMU's virt machine: what its device tree leaves out, or cannot be asked for after a fault. */
#ifndef ASM_VIRT_H
#define ASM_VIRT_H

#include <lib/base.h>

#define VIRT_TREE 0x100000UL
#define VIRT_GED 0x100e001cUL /* ACPI's registers for sleep and reset */
#define VIRT_UART 0x1fe001e0UL
#define VIRT_UART_IRQ 2
#define VIRT_ECAM 0x20000000UL
#define VIRT_DEVICES_END 0x80000000UL /* and the end of the PCI window */

struct fw_cfg_file {
	u32 size; /* 0 if there is no such file */
	u16 selector;
};

void fw_cfg_init(void);
struct fw_cfg_file fw_cfg_find(const char *name);
/* Reads the first @size bytes. */
void fw_cfg_read(struct fw_cfg_file file, void *to, u32 size);

#endif
