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
int virtio_start(struct virtio_device *dev);
/* Waits for the device, and returns how many bytes it wrote, or an error. */
int virtio_request(struct virtio_device *dev,
		   const struct virtio_buffer *buffers, unsigned int count);

#endif
