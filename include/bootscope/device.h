/* SPDX-License-Identifier: MIT */
/* Devices: their messages, registers, interrupts and resources. */
#ifndef BOOTSCOPE_DEVICE_H
#define BOOTSCOPE_DEVICE_H

#include <bootscope/sites.h>
#include <lib/base.h>

struct device {
	const char *name;
	unsigned long base, size; /* its registers, for ioread*() */
	unsigned int reg_shift; /* they are 1 << reg_shift bytes apart */
	bool word_access; /* even those of one byte are read and written as 4 */
	unsigned int irq; /* or NO_IRQ */
	bool not_stdout; /* the firmware names another device as its console */
	u8 century; /* a CMOS clock's register for it, or 0 */

	/* A PCI host's 32-bit memory window. */
	struct {
		u64 cpu, bus, size;
	} window;

	void *driver_data;
	struct devres *resources;
};

#define dev_name(dev) ((dev)->name)
#define dev_get_drvdata(dev) ((dev)->driver_data)
#define dev_set_drvdata(dev, data) ((void)((dev)->driver_data = (data)))

#define dev_info(dev, fmt, ...) printk("%s: " fmt, (dev)->name, ##__VA_ARGS__)
#define dev_notice dev_info
#define dev_err dev_info
#define dev_crit dev_info
#define dev_warn(dev, fmt, ...) dev_info(dev, "warning: " fmt, ##__VA_ARGS__)
#define dev_dbg(dev, fmt, ...) \
	BS_DEBUG(BS_NO_CLASS, (dev)->name, fmt, ##__VA_ARGS__)
/* Returns @error. */
int __printf(3, 4) dev_err_probe(const struct device *dev, int error,
				 const char *fmt, ...);

/* Registers are little-endian, and every device is mapped already. */

#define __iomem

typedef u64 phys_addr_t, resource_size_t;

/* NULL if a pointer cannot reach it. */
void __iomem *ioremap(phys_addr_t address, size_t size);
#define iounmap(registers) ((void)(registers))

u8 readb(const volatile void __iomem *address);
u16 readw(const volatile void __iomem *address);
u32 readl(const volatile void __iomem *address);
void writeb(u8 value, volatile void __iomem *address);
void writew(u16 value, volatile void __iomem *address);
void writel(u32 value, volatile void __iomem *address);
#define readl_relaxed readl
#define writel_relaxed writel

/* Interrupts */

typedef enum irqreturn { IRQ_NONE, IRQ_HANDLED } irqreturn_t;
typedef irqreturn_t (*irq_handler_t)(int irq, void *data);

#define IRQ_RETVAL(handled) ((handled) ? IRQ_HANDLED : IRQ_NONE)
#define IRQF_SHARED 0x80

int request_irq(unsigned int irq, irq_handler_t handler, unsigned long flags,
		const char *name, void *data);
/* Waits for the handler to end. The device must be quiet by then. */
void free_irq(unsigned int irq, void *data);

/* What these take is given back when the probe fails, or the driver is removed. */

int devm_add_action(struct device *dev, void (*action)(void *data), void *data);
void *devm_kzalloc(struct device *dev, size_t size, unsigned int flags);
int devm_request_irq(struct device *dev, unsigned int irq,
		     irq_handler_t handler, unsigned long flags,
		     const char *name, void *data);

#endif
