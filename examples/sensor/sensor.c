// SPDX-License-Identifier: MIT
/*
 * A driver with two faults to find. It builds a linearisation table the slow
 * way, and then rejects its own configuration three calls down.
 *
 *   make qemu-arm64 APP=examples/sensor \
 *	CMDLINE="ftrace=function_graph ftrace_graph_filter=sensor_init"
 */
#include <bootscope.h>

#define TABLE_SIZE 4096
#define MAX_RATE_HZ 400

enum sensor_range { RANGE_2G, RANGE_4G, RANGE_8G };

struct sensor {
	unsigned int rate_hz;
	u16 table[TABLE_SIZE];
};

static void sensor_build_table(struct sensor *sensor)
{
	for (u32 reading = 0; reading < TABLE_SIZE; reading++) {
		u32 root = 0;

		while ((root + 1) * (root + 1) <= reading << 12)
			root++;
		sensor->table[reading] = root;
	}
}

static enum sensor_range sensor_pick_range(unsigned int peak_mg)
{
	return peak_mg > 4000 ? RANGE_8G : peak_mg > 2000 ? RANGE_4G : RANGE_2G;
}

static int sensor_check_rate(unsigned int rate_hz)
{
	pr_debug("%u Hz wanted, %u Hz possible\n", rate_hz, MAX_RATE_HZ);
	return rate_hz > MAX_RATE_HZ ? -EINVAL : 0;
}

static int sensor_set_rate(struct sensor *sensor, unsigned int rate_hz)
{
	int error = sensor_check_rate(rate_hz);

	if (!error)
		sensor->rate_hz = rate_hz;
	return error;
}

static int sensor_configure(struct sensor *sensor)
{
	enum sensor_range range = sensor_pick_range(3000);

	return sensor_set_rate(sensor, 1600 >> range);
}

static int __init sensor_init(void)
{
	static struct sensor sensor;

	sensor_build_table(&sensor);
	return sensor_configure(&sensor);
}
device_initcall(sensor_init);
