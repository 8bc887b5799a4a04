/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_DEVICE_H
#define KERNEL_DEVICE_H

#include <asm/io.h>
#include <kernel/arch.h>
#include <kernel/irq.h>

/* Undoes the devm_*() calls, the last first. */
void release_resources(struct device *dev);

#endif
