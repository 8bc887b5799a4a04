// SPDX-License-Identifier: MIT
/*
 * A driver for QEMU's "edu" PCI device, which works out factorials and interrupts
 * when it has one. It builds as a module or as an APP:
 *
 *   make qemu-riscv MODULES=examples/edu QEMU_FLAGS="-device edu" CMDLINE=shell
 */
#include <bootscope.h>

#define EDU_ID 0x00
#define EDU_LIVENESS 0x04 /* reads as the complement of what was written */
#define EDU_FACTORIAL 0x08
#define EDU_STATUS 0x20
#define EDU_IRQ_STATUS 0x24
#define EDU_IRQ_ACK 0x64

#define ID_MAGIC 0xed
#define STATUS_IRQ_WHEN_DONE 0x80
#define IRQ_FACTORIAL 0x01

static unsigned int number = 10;
module_param(number, uint, 0444);
MODULE_PARM_DESC(number, "whose factorial the device is asked for");

struct edu {
	struct pci_dev *pci;
	void __iomem *registers;
	bool swapped; /* QEMU gives them the byte order of the machine */
	struct mutex lock; /* it works on one number at a time */
	struct completion done;
};

static __always_inline u32 edu_read(struct edu *edu, unsigned int offset)
{
	u32 value = readl(edu->registers + offset);

	return edu->swapped ? __builtin_bswap32(value) : value;
}

static __always_inline void edu_write(struct edu *edu, unsigned int offset,
				      u32 value)
{
	writel(edu->swapped ? __builtin_bswap32(value) : value,
	       edu->registers + offset);
}

static irqreturn_t edu_interrupt(int irq, void *data)
{
	struct edu *edu = data;
	u32 causes = edu_read(edu, EDU_IRQ_STATUS);

	if (!causes)
		return IRQ_NONE;
	edu_write(edu, EDU_IRQ_ACK, causes);
	if (causes & IRQ_FACTORIAL)
		complete(&edu->done);
	return IRQ_HANDLED;
}

static int edu_check_alive(struct edu *edu)
{
	u32 id = edu_read(edu, EDU_ID);

	dev_dbg(&edu->pci->dev, "version %u.%u\n", id >> 24, (u8)(id >> 16));
	if ((u8)id != ID_MAGIC)
		return -ENODEV;
	edu_write(edu, EDU_LIVENESS, id);
	return edu_read(edu, EDU_LIVENESS) == ~id ? 0 : -EIO;
}

static int edu_factorial(struct edu *edu, u32 n, u32 *result)
{
	bool answered;

	mutex_lock(&edu->lock);
	reinit_completion(&edu->done);
	edu_write(edu, EDU_STATUS, STATUS_IRQ_WHEN_DONE);
	edu_write(edu, EDU_FACTORIAL, n);
	answered = wait_for_completion_timeout(&edu->done, 10 * HZ);
	*result = edu_read(edu, EDU_FACTORIAL);
	mutex_unlock(&edu->lock);
	return answered ? 0 : -ETIMEDOUT;
}

static int edu_probe(struct pci_dev *pci, const struct pci_device_id *id)
{
	struct edu *edu = devm_kzalloc(&pci->dev, sizeof(*edu), GFP_KERNEL);
	u32 factorial;
	int error;

	if (!edu)
		return -ENOMEM;
	edu->pci = pci;
	mutex_init(&edu->lock);
	init_completion(&edu->done);
	error = pci_enable_device(pci);
	if (error)
		return error;
	edu->registers = pci_ioremap_bar(pci, 0);
	if (!edu->registers)
		return -ENXIO;

	edu->swapped = edu_read(edu, EDU_ID) >> 24 == ID_MAGIC;
	error = edu_check_alive(edu);
	if (error)
		return dev_err_probe(&pci->dev, error, "it does not answer\n");
	error = devm_request_irq(&pci->dev, pci->irq, edu_interrupt,
				 IRQF_SHARED, "edu", edu);
	if (error)
		return dev_err_probe(&pci->dev, error, "it has no interrupt\n");
	error = edu_factorial(edu, number, &factorial);
	if (error)
		return dev_err_probe(&pci->dev, error, "no interrupt came\n");
	dev_info(&pci->dev, "edu: %u! is %u\n", number, factorial);
	pci_set_drvdata(pci, edu);
	return 0;
}

static void edu_remove(struct pci_dev *pci)
{
	struct edu *edu = pci_get_drvdata(pci);

	edu_write(edu, EDU_STATUS, 0);
	pci_disable_device(pci);
}

static const struct pci_device_id edu_ids[] = { { PCI_DEVICE(0x1234, 0x11e8) },
						{ 0 } };
MODULE_DEVICE_TABLE(pci, edu_ids);

static struct pci_driver edu_driver = {
	.name = "edu",
	.id_table = edu_ids,
	.probe = edu_probe,
	.remove = edu_remove,
};
module_pci_driver(edu_driver);

MODULE_LICENSE("MIT");
