// SPDX-License-Identifier: MIT
/* Reads each virtio disk's partition table, in a thread so that the boot goes on. */
#include <drivers/partitions.h>
#include <drivers/virtio.h>
#include <kernel/sched.h>

#define CONFIG_CAPACITY 0x00

struct virtio_disk {
	struct disk disk;
	struct virtio_device *dev;
	char name[4];
};

static struct waitqueue probe_waiters;
static bool probing;
static int probe_result;

pure_initcall(crc32_init);

static __always_inline struct virtio_disk *to_virtio(struct disk *disk)
{
	return container_of(disk, struct virtio_disk, disk);
}

static int virtio_blk_read(struct disk *disk, u64 sector, u8 *data)
{
	u8 header[16] = { 0 }, status = 0xff; /* request type 0 is a read */
	const struct virtio_buffer buffers[] = {
		{ header, sizeof(header), false },
		{ data, SECTOR_SIZE, true },
		{ &status, 1, true },
	};
	int result;

	put_le(header + 8, 8, sector);
	result = virtio_request(to_virtio(disk)->dev, buffers,
				ARRAY_SIZE(buffers));
	pr_debug("%s: sector %llu: status %u\n", to_virtio(disk)->name, sector,
		 status);
	return result < 0 ? result : status ? -EIO : 0;
}

static void show_partition(struct disk *disk, unsigned int number, u64 start,
			   u64 sectors)
{
	pr_info("%s%u: start %llu, %llu sectors\n", to_virtio(disk)->name,
		number, start, sectors);
}

static void show_problem(struct disk *disk, const char *what)
{
	pr_warn("%s: warning: corrupt partition table: %s\n",
		to_virtio(disk)->name, what);
}

static int virtio_blk_probe(struct virtio_device *dev, char letter)
{
	struct virtio_disk vd = { { 0, virtio_blk_read, show_partition,
				    show_problem },
				  dev,
				  { 'v', 'd', letter } };
	int error = dev->config ? virtio_start(dev) : -ENXIO;

	if (!error) {
		vd.disk.sectors =
			ioread32(dev->config + CONFIG_CAPACITY) |
			(u64)ioread32(dev->config + CONFIG_CAPACITY + 4) << 32;
		pr_info("%s: %llu sectors\n", vd.name, vd.disk.sectors);
		error = scan_partitions(&vd.disk);
	}
	if (error == -ENOENT)
		pr_info("%s: no partition table\n", vd.name);
	else if (error && error != -EINVAL)
		pr_warn("%s: warning: it cannot be read: error %d\n", vd.name,
			error);
	return error == -ENOENT ? 0 : error;
}

static int virtio_blk_probe_all(void *first)
{
	char letter = 'a';

	for (struct virtio_device *dev = first; dev && letter <= 'z';
	     dev = virtio_find(VIRTIO_BLOCK, dev))
		probe_result = virtio_blk_probe(dev, letter++) ?: probe_result;
	__atomic_store_n(&probing, false, __ATOMIC_RELEASE);
	wake_up(&probe_waiters);
	return probe_result;
}

static int __init virtio_blk_init(void)
{
	struct virtio_device *first = virtio_find(VIRTIO_BLOCK, NULL);
	struct task_struct *thread;

	if (!first)
		return -ENODEV;
	probing = true;
	thread = kthread_run(virtio_blk_probe_all, first, "vd-probe");
	if (!IS_ERR(thread))
		return 0;
	probing = false;
	return (int)PTR_ERR(thread);
}
device_initcall(virtio_blk_init);

static int __init wait_for_disks(void)
{
	for (;;) {
		unsigned int ticket = wait_ticket(&probe_waiters);

		if (!__atomic_load_n(&probing, __ATOMIC_ACQUIRE))
			return probe_result;
		wait_for(&probe_waiters, ticket, FOREVER);
	}
}
late_initcall(wait_for_disks);
