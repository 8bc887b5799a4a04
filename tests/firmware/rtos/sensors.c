// SPDX-License-Identifier: MIT
/* What the threads do. */
#include "rtos.h"

#define EIO 5

enum level { LOW, HIGH = 9 };

static opaque int scale(int raw)
{
	return raw * 3 + 1;
}

static opaque int sensor_wait(int ticket)
{
	yield();
	return ticket;
}

static opaque int sensor_read(int channel, int sample)
{
	if (sensor_wait(sample) % 5 == 4)
		return -EIO;
	return scale(channel + sample) + sensor_wait(0);
}

static opaque enum level sensor_judge(int value)
{
	return value > 20 ? HIGH : LOW;
}

opaque int sensor_main(int channel)
{
	int sum = 1;

	for (int sample = 0; sample < 8 + channel; sample++) {
		int value = sensor_read(channel, sample);

		sum += value < 0 ? 1000 : (int)sensor_judge(value);
	}
	return sum;
}

/* For the build that has no tables. */
BS_NOTRACE void name_sensor_functions(void)
{
	static struct bs_function all[] = {
		BS_FUNCTION(scale),	  BS_FUNCTION(sensor_wait),
		BS_FUNCTION(sensor_read), BS_FUNCTION(sensor_judge),
		BS_FUNCTION(sensor_main),
	};

	bs_name_functions(all, sizeof(all) / sizeof(*all));
}
