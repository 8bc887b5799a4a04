// SPDX-License-Identifier: MIT
/* What a PCI driver calls, and how it is matched with its devices. */
#include <drivers/pci.h>
#include <kernel/leftovers.h>

#define for_each_pci_dev(dev)            \
	for (struct pci_dev *dev = NULL; \
	     (dev = pci_get_device(PCI_ANY_ID, PCI_ANY_ID, dev));)

static const struct pci_device_id *match(const struct pci_device_id *id,
					 const struct pci_dev *dev)
{
	u32 subsystem = pci_read(dev, PCI_SUBSYSTEM);

	for (; id && (id->vendor || id->subvendor || id->class_mask); id++)
		if (pci_id_fits(id->vendor, dev->vendor) &&
		    pci_id_fits(id->device, dev->device) &&
		    pci_id_fits(id->subvendor, subsystem) &&
		    pci_id_fits(id->subdevice, subsystem >> 16) &&
		    !((id->class ^ dev->class) & id->class_mask))
			return id;
	return NULL;
}

int pci_register_driver(struct pci_driver *driver)
{
	for_each_pci_dev(dev) {
		const struct pci_device_id *id =
			dev->driver ? NULL : match(driver->id_table, dev);
		int error = id && driver->probe ? driver->probe(dev, id) : 0;

		if (error < 0) {
			dev_err(&dev->dev,
				"probe with driver %s failed with error %d\n",
				driver->name, error);
			release_resources(&dev->dev);
		} else if (id) {
			dev->driver = driver;
		}
	}
	return 0;
}

static void unbind(struct pci_dev *dev)
{
	if (dev->driver->remove)
		dev->driver->remove(dev);
	release_resources(&dev->dev);
	dev->driver = NULL;
}

void pci_unregister_driver(struct pci_driver *driver)
{
	for_each_pci_dev(dev)
		if (dev->driver == driver)
			unbind(dev);
}

void drop_pci_drivers_in(const struct code_range *range)
{
	for_each_pci_dev(dev) {
		if (!is_within(range, dev->driver))
			continue;
		pr_warn("%s: warning: it left its driver on %s\n", range->owner,
			dev->name);
		unbind(dev);
	}
}

int pci_enable_device(struct pci_dev *dev)
{
	pci_set_command(dev, PCI_COMMAND_INTX_DISABLE, PCI_COMMAND_MEMORY);
	return 0;
}

void pci_disable_device(struct pci_dev *dev)
{
	pci_set_command(dev, PCI_COMMAND_MASTER, PCI_COMMAND_INTX_DISABLE);
}

void pci_set_master(struct pci_dev *dev)
{
	pci_set_command(dev, 0, PCI_COMMAND_MASTER);
}

int pci_request_regions(struct pci_dev *dev, const char *name)
{
	if (dev->claimed)
		return -EBUSY;
	dev->claimed = true;
	return 0;
}

void pci_release_regions(struct pci_dev *dev)
{
	dev->claimed = false;
}

/* Beside the command lies the status, where writing a one clears a bit. */
static void write_part(const struct pci_dev *dev, unsigned int offset, u32 mask,
		       u32 value)
{
	unsigned int word = ALIGN_DOWN(offset, 4), shift = offset % 4 * 8;
	u32 kept = pci_read(dev, word) & (word == PCI_COMMAND ? 0xffff : ~0U);

	pci_write(dev, word, (kept & ~(mask << shift)) | value << shift);
}

#define DEFINE_CONFIG_ACCESS(name, type)                                   \
	int pci_read_config_##name(const struct pci_dev *dev, int offset,  \
				   type *value)                            \
	{                                                                  \
		*value = pci_read(dev, ALIGN_DOWN(offset, 4)) >>           \
			 offset % 4 * 8;                                   \
		return 0;                                                  \
	}                                                                  \
	int pci_write_config_##name(const struct pci_dev *dev, int offset, \
				    type value)                            \
	{                                                                  \
		write_part(dev, offset, (type)~0U, value);                 \
		return 0;                                                  \
	}

DEFINE_CONFIG_ACCESS(byte, u8)
DEFINE_CONFIG_ACCESS(word, u16)
DEFINE_CONFIG_ACCESS(dword, u32)
