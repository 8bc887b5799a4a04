// SPDX-License-Identifier: MIT
#include <drivers/virtio.h>

static int __init virtio_rng_init(void)
{
	struct virtio_device *dev = virtio_find(VIRTIO_ENTROPY, NULL);
	u8 sample[8] = { 0 };
	int result;

	if (!dev)
		return -ENODEV;
	result = virtio_start(dev, 0) ?:
					virtio_request(dev,
						       &(struct virtio_buffer){
							       sample, sizeof(sample), true },
						       1);
	if (result <= 0)
		return result ?: -EIO;
	pr_info("virtio-rng: read %d bytes: %016llx\n", result,
		get_be(sample, sizeof(sample)));
	return 0;
}
device_initcall(virtio_rng_init);
