// SPDX-License-Identifier: MIT
/* Names and messages that would be markup, syntax or terminal commands elsewhere. */
#include <bootscope.h>

#define TEXT "\"q\";</script><script>document.title='hit'</script>\033[2J\xff"

/* Of a function's aliases, the first by name is the one that is shown. */
__asm__(".set \"h_<b>;x\", h_talk");

static __attribute__((__noipa__)) int h_talk(void)
{
	trace_printk("%s", TEXT);
	return -EIO;
}

static int h_thread(void *unused)
{
	return h_talk();
}

static int __init h_init(void)
{
	kthread_run(h_thread, NULL, "</script>;\"\033[");
	msleep(2);
	return h_talk();
}
device_initcall(h_init);
