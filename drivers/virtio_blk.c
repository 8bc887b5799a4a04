// SPDX-License-Identifier: MIT
/* Reads each virtio disk's partition table, in a thread so that the boot goes on. */
#include <drivers/partitions.h>
#include <drivers/virtio.h>
#include <kernel/sched.h>

#define CONFIG_CAPACITY 0x00
#define CONFIG_BLOCK_SIZE 0x14

#define FEATURE_READ_ONLY BIT(5)
#define FEATURE_BLOCK_SIZE BIT(6)

/* Capacities and requests count in these, whatever the size of a block. */
#define UNIT 512

struct virtio_disk {
	struct disk disk;
	struct virtio_device *dev;
	char name[4];
};

static DECLARE_WAIT_QUEUE_HEAD(probe_waiters);
static bool probing;
static int probe_result;

pure_initcall(crc32_init);

static __always_inline struct virtio_disk *to_virtio(struct disk *disk)
{
	return container_of(disk, struct virtio_disk, disk);
}

static int virtio_blk_read(struct disk *disk, u64 sector)
{
	u8 header[16] = { 0 }, status = 0xff; /* request type 0 is a read */
	const struct virtio_buffer buffers[] = {
		{ header, sizeof(header), false },
		{ disk->data, disk->sector_size, true },
		{ &status, 1, true },
	};
	int result;

	put_le(header + 8, 8, sector * (disk->sector_size / UNIT));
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

static int virtio_blk_measure(struct virtio_disk *vd)
{
	u32 size = UNIT;

	if (vd->dev->features & FEATURE_BLOCK_SIZE)
		size = virtio_config(vd->dev, CONFIG_BLOCK_SIZE, sizeof(u32));
	if (size < UNIT || size & (size - 1)) {
		pr_warn("%s: warning: no disk has sectors of %u bytes\n",
			vd->name, size);
		return -EINVAL;
	}
	vd->disk.sector_size = size;
	vd->disk.sectors = virtio_config(vd->dev, CONFIG_CAPACITY,
					 sizeof(u64)) /
			   (size / UNIT);
	if (size == UNIT)
		pr_info("%s: %llu sectors\n", vd->name, vd->disk.sectors);
	else
		pr_info("%s: %llu sectors of %u bytes\n", vd->name,
			vd->disk.sectors, size);
	return 0;
}

static int virtio_blk_probe(struct virtio_device *dev, char letter)
{
	struct virtio_disk vd = {
		.disk = { .read = virtio_blk_read,
			  .found = show_partition,
			  .problem = show_problem },
		.dev = dev,
		.name = { 'v', 'd', letter },
	};
	int error = dev->config ?
			    virtio_start(dev, FEATURE_READ_ONLY |
						      FEATURE_BLOCK_SIZE) :
			    -ENXIO;

	error = error ?: virtio_blk_measure(&vd);
	if (!error) {
		vd.disk.data = kmalloc(vd.disk.sector_size, GFP_KERNEL);
		error = vd.disk.data ? scan_partitions(&vd.disk) : -ENOMEM;
		kfree(vd.disk.data);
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
	struct virtio_device *dev = first;

	for (char letter = 'a'; dev && letter <= 'z';
	     dev = virtio_find(VIRTIO_BLOCK, dev))
		probe_result = virtio_blk_probe(dev, letter++) ?: probe_result;
	if (dev)
		pr_warn("warning: the disks after vdz are not read\n");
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
