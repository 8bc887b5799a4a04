// SPDX-License-Identifier: MIT
/* Uses another module's function and variable. */
#include <linux/module.h>

extern int radio_count;
int radio_tune(int frequency);

static int stereo_init(void)
{
	int (*volatile tune)(int) = radio_tune;

	radio_count += 10;
	return radio_tune(98000) ?: tune(99000);
}
module_init(stereo_init);
