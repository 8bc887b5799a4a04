// SPDX-License-Identifier: MIT
#include <drivers/virtio.h>
#include <kernel/mm.h>
#include <kernel/sched.h>

#define VIRTIO_VENDOR 0x1af4
#define FIRST_TRANSITIONAL_ID 0x1000
#define FIRST_MODERN_ID 0x1040
#define LAST_ID 0x107f
#define PCI_CAP_VENDOR 9

enum { CAP_COMMON = 1, CAP_NOTIFY = 2, CAP_CONFIG = 4 };

#define DEVICE_FEATURE_SELECT 0x00
#define DEVICE_FEATURE 0x04
#define DRIVER_FEATURE_SELECT 0x08
#define DRIVER_FEATURE 0x0c
#define STATUS 0x14
#define CONFIG_GENERATION 0x15
#define QUEUE_SELECT 0x16
#define QUEUE_SIZE 0x18
#define QUEUE_ENABLE 0x1c
#define QUEUE_NOTIFY_OFFSET 0x1e
#define QUEUE_DESCRIPTORS 0x20
#define QUEUE_AVAILABLE 0x28
#define QUEUE_USED 0x30

#define STATUS_FOUND 0x03 /* ACKNOWLEDGE and DRIVER */
#define STATUS_DRIVER_OK 0x04
#define STATUS_FEATURES_OK 0x08
#define STATUS_FAILED 0x80

/* In the second word: */
#define FEATURE_VERSION_1 1
#define FEATURE_ACCESS_PLATFORM 2

#define DESCRIPTOR_NEXT 1
#define DESCRIPTOR_WRITE 2
#define AVAILABLE_NO_INTERRUPT 1

#define SLOTS 4
#define POLL_NS (200 * NSEC_PER_USEC)
#define TIMEOUT_NS (10 * NSEC_PER_SEC)

/* Its numbers are little-endian. */
struct virtqueue {
	struct {
		u64 address;
		u32 size;
		u16 flags, next;
	} descriptors[SLOTS];
	struct {
		u16 flags, index, ring[SLOTS], event;
	} available;
	struct {
		u16 flags, index;
		struct {
			u32 id, size;
		} ring[SLOTS];
		u16 event;
	} used;
};

#define set_le(field, value) put_le(&(field), sizeof(field), value)

static struct virtio_device *devices, **devices_end = &devices;

static bool __init find_registers(struct virtio_device *dev)
{
	const struct pci_dev *pci = dev->pci;
	unsigned int at = 0;

	for (int left = 16;
	     left && (at = pci_find_capability(pci, PCI_CAP_VENDOR, at));
	     left--) {
		u8 type = pci_read(pci, at) >> 24, bar = pci_read(pci, at + 4);
		unsigned long address;

		if (bar >= PCI_NR_BARS || !pci->bars[bar])
			continue;
		address = pci->bars[bar] + pci_read(pci, at + 8);
		/* The device lists them in the order that it prefers. */
		if (type == CAP_COMMON && !dev->common) {
			dev->common = address;
		} else if (type == CAP_CONFIG && !dev->config) {
			dev->config = address;
		} else if (type == CAP_NOTIFY && !dev->notify) {
			dev->notify = address;
			dev->notify_stride = pci_read(pci, at + 16);
		}
	}
	return dev->common && dev->notify;
}

static int __init virtio_init(void)
{
	for (struct pci_dev *pci = NULL;
	     (pci = pci_get_device(VIRTIO_VENDOR, PCI_ANY_ID, pci));) {
		struct virtio_device found = { .pci = pci }, *dev;

		if (pci->device < FIRST_TRANSITIONAL_ID ||
		    pci->device > LAST_ID)
			continue;
		if (!find_registers(&found)) {
			dev_warn(&pci->dev, "it has no virtio 1.0 registers\n");
			continue;
		}
		found.type = pci->device >= FIRST_MODERN_ID ?
				     pci->device - (u32)FIRST_MODERN_ID :
				     pci_read(pci, PCI_SUBSYSTEM) >> 16;
		dev_dbg(&pci->dev, "virtio type %u, registers at %#lx\n",
			found.type, found.common);
		dev = kmalloc(sizeof(*dev), GFP_KERNEL);
		if (!dev)
			return -ENOMEM;
		*dev = found;
		*devices_end = dev;
		devices_end = &dev->next;
	}
	return devices ? 0 : -ENODEV;
}
subsys_initcall(virtio_init);

struct virtio_device *virtio_find(enum virtio_type type,
				  struct virtio_device *from)
{
	struct virtio_device *dev = from ? from->next : devices;

	while (dev && dev->type != type)
		dev = dev->next;
	return dev;
}

static int virtio_reset(const struct virtio_device *dev)
{
	u64 deadline = ktime_get_ns() + TIMEOUT_NS;

	iowrite8(0, dev->common + STATUS);
	while (ioread8(dev->common + STATUS))
		if (ktime_get_ns() > deadline)
			return -ETIMEDOUT;
	return 0;
}

static u32 accept_features(const struct virtio_device *dev, u32 word,
			   u32 wanted)
{
	u32 accepted;

	iowrite32(word, dev->common + DEVICE_FEATURE_SELECT);
	accepted = ioread32(dev->common + DEVICE_FEATURE) & wanted;
	iowrite32(word, dev->common + DRIVER_FEATURE_SELECT);
	iowrite32(accepted, dev->common + DRIVER_FEATURE);
	return accepted;
}

static int virtio_negotiate(struct virtio_device *dev, u32 features)
{
	bool has_iommu = dev->pci->host->translates_dma;

	iowrite8(STATUS_FOUND, dev->common + STATUS);
	dev->features = accept_features(dev, 0, features);
	accept_features(dev, 1,
			FEATURE_VERSION_1 |
				(has_iommu ? 0 : FEATURE_ACCESS_PLATFORM));
	iowrite8(STATUS_FOUND | STATUS_FEATURES_OK, dev->common + STATUS);
	if (ioread8(dev->common + STATUS) & STATUS_FEATURES_OK)
		return 0;
	dev_warn(&dev->pci->dev, "it needs a feature that the driver lacks%s\n",
		 has_iommu ? ", such as iommu_platform" : "");
	return -EOPNOTSUPP;
}

static __always_inline void write_address(const void *memory, unsigned long reg)
{
	iowrite32((uintptr_t)memory, reg);
	iowrite32((u64)(uintptr_t)memory >> 32, reg + 4);
}

static int virtio_create_queue(struct virtio_device *dev)
{
	struct virtqueue *queue;

	iowrite16(0, dev->common + QUEUE_SELECT);
	if (ioread16(dev->common + QUEUE_SIZE) < SLOTS)
		return -ENXIO;
	queue = dev->queue = kzalloc(sizeof(*queue), GFP_KERNEL);
	if (!queue)
		return -ENOMEM;
	set_le(queue->available.flags, AVAILABLE_NO_INTERRUPT);
	iowrite16(SLOTS, dev->common + QUEUE_SIZE);
	write_address(queue->descriptors, dev->common + QUEUE_DESCRIPTORS);
	write_address(&queue->available, dev->common + QUEUE_AVAILABLE);
	write_address(&queue->used, dev->common + QUEUE_USED);
	dev->notify += (size_t)ioread16(dev->common + QUEUE_NOTIFY_OFFSET) *
		       dev->notify_stride;
	iowrite16(1, dev->common + QUEUE_ENABLE);
	return 0;
}

int virtio_start(struct virtio_device *dev, u32 features)
{
	int error;

	pci_enable(dev->pci);
	error = virtio_reset(dev) ?: virtio_negotiate(dev, features);
	error = error ?: virtio_create_queue(dev);
	iowrite8(ioread8(dev->common + STATUS) |
			 (error ? STATUS_FAILED : STATUS_DRIVER_OK),
		 dev->common + STATUS);
	dev_dbg(&dev->pci->dev, "started: %d\n", error);
	return error;
}

u64 virtio_config(const struct virtio_device *dev, unsigned int offset,
		  size_t size)
{
	u8 generation;
	u64 value;

	/* The device may change a field between its halves. */
	do {
		generation = ioread8(dev->common + CONFIG_GENERATION);
		value = ioread32(dev->config + offset);
		if (size > sizeof(u32))
			value |= (u64)ioread32(dev->config + offset + 4) << 32;
	} while (generation != ioread8(dev->common + CONFIG_GENERATION));
	return value;
}

static u16 virtio_submit(struct virtio_device *dev,
			 const struct virtio_buffer *buffers,
			 unsigned int count)
{
	struct virtqueue *queue = dev->queue;
	u16 index;

	for (unsigned int i = 0; i < count; i++) {
		set_le(queue->descriptors[i].address,
		       (uintptr_t)buffers[i].data);
		set_le(queue->descriptors[i].size, buffers[i].size);
		set_le(queue->descriptors[i].flags,
		       (i + 1 < count ? DESCRIPTOR_NEXT : 0) |
			       (buffers[i].device_writes ? DESCRIPTOR_WRITE :
							   0));
		set_le(queue->descriptors[i].next, i + 1);
	}
	/* Every request starts at descriptor 0, which the zeroed ring names. */
	set_le(index, ++dev->submitted);
	smp_mb();
	WRITE_ONCE(queue->available.index, index);
	iowrite16(0, dev->notify);
	return index;
}

int virtio_request(struct virtio_device *dev,
		   const struct virtio_buffer *buffers, unsigned int count)
{
	unsigned int slot = dev->submitted % SLOTS;
	u64 deadline = ktime_get_ns() + TIMEOUT_NS;
	u16 index = virtio_submit(dev, buffers, count);

	while (READ_ONCE(dev->queue->used.index) != index) {
		if (ktime_get_ns() > deadline) {
			/* The buffers are about to be someone else's. */
			virtio_reset(dev);
			return -ETIMEDOUT;
		}
		wait_for(NULL, 0, POLL_NS);
	}
	smp_mb();
	return (int)get_le(&dev->queue->used.ring[slot].size, 4);
}
