/* SPDX-License-Identifier: MIT */
/* Virtio 1.0 over PCI, with one queue and one request at a time. */
#ifndef DRIVERS_VIRTIO_H
#define DRIVERS_VIRTIO_H

#include <drivers/pci.h>

enum virtio_type { VIRTIO_BLOCK = 2, VIRTIO_ENTROPY = 4 };

struct virtio_device {
	const struct pci_dev *pci;
	enum virtio_type type;
	unsigned long common, notify, config; /* its register blocks */
	u32 notify_stride;
	u32 features; /* of its type, as agreed on */
	struct virtqueue *queue;
	u16 submitted;
	struct virtio_device *next;
};

struct virtio_buffer {
	void *data;
	u32 size;
	bool device_writes;
};

/* The next device after @from, which is NULL to begin with. */
struct virtio_device *virtio_find(enum virtio_type type,
				  struct virtio_device *from);
/* Takes those of its type's @features that the device offers. */
int virtio_start(struct virtio_device *dev, u32 features);
/* A field of the device's configuration, of 4 or 8 bytes. */
u64 virtio_config(const struct virtio_device *dev, unsigned int offset,
		  size_t size);
/* Waits for the device, and returns how many bytes it wrote, or an error. */
int virtio_request(struct virtio_device *dev,
		   const struct virtio_buffer *buffers, unsigned int count);

#endif
