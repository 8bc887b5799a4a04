// SPDX-License-Identifier: MIT
/* A module with one of everything that can be traced. */
#include <bootscope.h>

enum band { BAND_AM = 3, BAND_FM = 7 };

TRACE_EVENT(radio, radio_tuned, "khz=%d station=%s");
DECLARE_DYNDBG_CLASSMAP(radio_classes, 0, 0, "QUIET", "LOUD");

static int khz = 500;
static bool crash, hang, fail, stack;
static char *station = "none";
module_param(khz, int, 0);
module_param(crash, bool, 0);
module_param(hang, bool, 0);
module_param(fail, bool, 0);
module_param(stack, bool, 0);
module_param(station, charp, 0);

static int *volatile nowhere;

int radio_count;
EXPORT_SYMBOL(radio_count);

static enum band radio_band(int frequency)
{
	return frequency > 30000 ? BAND_FM : BAND_AM;
}

static s64 radio_hz(int frequency)
{
	return frequency * -100000000LL;
}

static int radio_deep(int at)
{
	volatile char room[20000];

	room[at] = 1;
	dump_stack();
	return room[at];
}

int radio_tune(int frequency)
{
	radio_count++;
	trace_event(radio_tuned, frequency, station);
	trace_printk("tuning %s with %ps\n", station, radio_band);
	pr_debug("at %d\n", frequency);
	pr_debug_cls(1, "loud at %d\n", frequency);
	if (crash)
		*nowhere = 1;
	if (hang)
		for (local_irq_save(*(volatile unsigned long[1]){ 0 });;)
			barrier();
	radio_hz(frequency);
	return radio_band(frequency) && fail ? -ENXIO : 0;
}
EXPORT_SYMBOL(radio_tune);

static int __init radio_init(void)
{
	pr_info("radio: %d kHz, %s, %llu\n", khz, station, (1ULL << 40) / khz);
	if (stack)
		radio_deep(khz);
	return radio_tune(khz);
}
module_init(radio_init);

static void __exit radio_exit(void)
{
	pr_info("radio: tuned %d times\n", radio_count);
}
module_exit(radio_exit);
