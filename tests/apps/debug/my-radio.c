// SPDX-License-Identifier: MIT
/* Debug sites of every kind. Reading /proc/radio runs them again. */
#include <kernel/device.h>
#include <kernel/fs/fs.h>

enum { RADIO_RX, RADIO_TX };
DECLARE_DYNDBG_CLASSMAP(radio_classes, DD_CLASS_TYPE_DISJOINT_BITS, RADIO_RX,
			"RX", "TX");

static int evaluated;

static __always_inline void radio_inlined(int copy)
{
	pr_debug("<inlined> %d\n", copy);
}

static void radio_tune(void)
{
	pr_debug("<tune> \"band\"\t%d; ok\n", ++evaluated);
	pr_debug("<tuned>\n");
}

static void radio_send(void)
{
	static const struct device device = { .name = "radio0" };

	dev_dbg(&device, "<send>\n");
	pr_debug_cls(RADIO_RX, "<rx>\n");
	pr_debug_cls(RADIO_TX, "<tx>\n");
	if (0)
		pr_debug("<never>\n");
}

static int radio_run(void)
{
	radio_tune();
	radio_inlined(1);
	radio_send();
	radio_inlined(2);
	pr_info("evaluated %d\n", evaluated);
	return 0;
}
console_initcall(radio_run);

static void show_radio(const struct file *file, struct bs_out *out)
{
	radio_run();
}
DEFINE_FILE(radio, "/proc", .show = show_radio);
