// SPDX-License-Identifier: MIT
/* What a driver does with any device. */
#include <kernel/device.h>

struct devres {
	struct devres *next;
	void (*action)(void *data);
	void *data;
};

struct managed_irq {
	unsigned int irq;
	void *data;
};

void *ioremap(phys_addr_t address, size_t size)
{
	return size && address <= UINTPTR_MAX - (size - 1) ?
		       (void *)(uintptr_t)address :
		       NULL;
}

/* Linux inlines these, so its traces do not have them either. */
#define DEFINE_ACCESS(letter, bits)                                       \
	notrace u##bits read##letter(const volatile void *address)        \
	{                                                                 \
		return ioread##bits((unsigned long)address);              \
	}                                                                 \
	notrace void write##letter(u##bits value, volatile void *address) \
	{                                                                 \
		iowrite##bits(value, (unsigned long)address);             \
	}

DEFINE_ACCESS(b, 8)
DEFINE_ACCESS(w, 16)
DEFINE_ACCESS(l, 32)

int dev_err_probe(const struct device *dev, int error, const char *fmt, ...)
{
	char text[256];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	if (error == -EPROBE_DEFER)
		dev_dbg(dev, "error %d: %s", error, text);
	else
		dev_err(dev, "error %d: %s", error, text);
	return error;
}

int devm_add_action(struct device *dev, void (*action)(void *data), void *data)
{
	struct devres *resource = kmalloc(sizeof(*resource), GFP_KERNEL);

	if (!resource)
		return -ENOMEM;
	*resource = (struct devres){ dev->resources, action, data };
	dev->resources = resource;
	return 0;
}

void release_resources(struct device *dev)
{
	for (struct devres *resource; (resource = dev->resources);
	     kfree(resource)) {
		dev->resources = resource->next;
		resource->action(resource->data);
	}
	dev->driver_data = NULL;
}

static void release_object(void *object)
{
	kfree(object);
}

void *devm_kzalloc(struct device *dev, size_t size, gfp_t flags)
{
	void *object = kzalloc(size, flags);

	if (object && !devm_add_action(dev, release_object, object))
		return object;
	kfree(object);
	return NULL;
}

static void release_irq(void *managed)
{
	free_irq(((struct managed_irq *)managed)->irq,
		 ((struct managed_irq *)managed)->data);
}

int devm_request_irq(struct device *dev, unsigned int irq,
		     irq_handler_t handler, unsigned long flags,
		     const char *name, void *data)
{
	struct managed_irq *managed = devm_kzalloc(dev, sizeof(*managed),
						   GFP_KERNEL);
	int error = managed ? request_irq(irq, handler, flags, name, data) :
			      -ENOMEM;

	if (error)
		return error;
	*managed = (struct managed_irq){ irq, data };
	error = devm_add_action(dev, release_irq, managed);
	if (error)
		free_irq(irq, data);
	return error;
}
