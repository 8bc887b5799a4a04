/* SPDX-License-Identifier: MIT */
/* PCI devices, whose memory BARs have addresses from the subsys level on. */
#ifndef BOOTSCOPE_PCI_H
#define BOOTSCOPE_PCI_H

#include <bootscope/device.h>

#define PCI_NR_BARS 6
#define PCI_ANY_ID (~0U)

#define PCI_VENDOR_ID 0x00
#define PCI_DEVICE_ID 0x02
#define PCI_COMMAND 0x04
#define PCI_COMMAND_MEMORY 0x2
#define PCI_COMMAND_MASTER 0x4
#define PCI_COMMAND_INTX_DISABLE 0x400
#define PCI_REVISION_ID 0x08
#define PCI_INTERRUPT_PIN 0x3d

struct pci_dev {
	struct device dev;
	u16 vendor, device;
	u32 class;
	unsigned int irq; /* of its INTx pin */

	char name[16];
	const struct pci_host *host;
	const struct pci_dev *bridge; /* that it is behind, or NULL */
	unsigned int bdf; /* bus << 8 | devfn */
	unsigned long bars[PCI_NR_BARS]; /* for ioread*(); 0 if not memory */
	u32 bar_sizes[PCI_NR_BARS];
	bool claimed;
	const struct pci_driver *driver;
	struct pci_dev *next;
};

struct pci_device_id {
	u32 vendor, device, subvendor, subdevice;
	u32 class, class_mask;
	unsigned long driver_data;
};

#define PCI_DEVICE(vendor_, device_)                                       \
	.vendor = (vendor_), .device = (device_), .subvendor = PCI_ANY_ID, \
	.subdevice = PCI_ANY_ID

struct pci_driver {
	const char *name;
	const struct pci_device_id *id_table;
	int (*probe)(struct pci_dev *dev, const struct pci_device_id *id);
	void (*remove)(struct pci_dev *dev);
};

/* A probe that fails is logged. As in Linux, the driver is registered all the same. */
int pci_register_driver(struct pci_driver *driver);
void pci_unregister_driver(struct pci_driver *driver);
#define module_pci_driver(driver) \
	module_driver(driver, pci_register_driver, pci_unregister_driver)

/* The next match after @from, which is NULL to begin with. Devices never go away. */
struct pci_dev *pci_get_device(unsigned int vendor, unsigned int device,
			       struct pci_dev *from);
#define pci_dev_put(dev) ((void)(dev))
#define pci_name(pdev) dev_name(&(pdev)->dev)
#define pci_get_drvdata(pdev) dev_get_drvdata(&(pdev)->dev)
#define pci_set_drvdata(pdev, data) dev_set_drvdata(&(pdev)->dev, data)

int pci_enable_device(struct pci_dev *dev);
void pci_disable_device(struct pci_dev *dev);
void pci_set_master(struct pci_dev *dev);
int pci_request_regions(struct pci_dev *dev, const char *name);
void pci_release_regions(struct pci_dev *dev);

#define pci_resource_start(dev, bar) ((resource_size_t)(dev)->bars[bar])
#define pci_resource_len(dev, bar) ((resource_size_t)(dev)->bar_sizes[bar])
#define pci_ioremap_bar(dev, bar) \
	ioremap((dev)->bars[bar], (dev)->bar_sizes[bar])
#define pci_iomap(dev, bar, limit) pci_ioremap_bar(dev, bar)
#define pci_iounmap(dev, registers) iounmap(registers)

int pci_read_config_byte(const struct pci_dev *dev, int offset, u8 *value);
int pci_read_config_word(const struct pci_dev *dev, int offset, u16 *value);
int pci_read_config_dword(const struct pci_dev *dev, int offset, u32 *value);
int pci_write_config_byte(const struct pci_dev *dev, int offset, u8 value);
int pci_write_config_word(const struct pci_dev *dev, int offset, u16 value);
int pci_write_config_dword(const struct pci_dev *dev, int offset, u32 value);

#endif
