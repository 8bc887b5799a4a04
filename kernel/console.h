/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_CONSOLE_H
#define KERNEL_CONSOLE_H

#include <kernel/device.h>

struct console {
	struct device device;
	void (*putc)(char c);
	int (*getc)(void); /* -1 when nothing waits */
	/* Optional: has the device interrupt while input waits, or not. */
	void (*listen)(bool on);
};

extern struct console *console; /* NULL until one is registered */

/*
 * The first console wins, and is sent all that was logged before it. One that
 * the firmware did not choose is only kept as a spare.
 */
int register_console(struct console *console);
/* Once every driver has had its turn, makes do with the spare if need be. */
void console_settle(void);

/* Goes to the console as it is: no timestamps, and not into the log. */
extern struct bs_out console_out;
/* Goes where printk() does. */
extern struct bs_out log_out;

/* Goes to the console too, and takes no lock. */
extern struct bs_out unlocked_out;
/* Goes to the machine's usual UART, with no lock and no set-up. */
extern struct bs_out emergency_out;

/* From now on output takes no lock, and needs no registered console. */
void console_enter_panic(void);
/* And from now on it does without the registered one, which may be at fault. */
void console_abandon(void);

/* Input, for one thread at a time. */
int console_getc(void);
/* Whether Ctrl-C waits; if so, it and all before it are discarded. */
bool console_interrupted(void);

/* The log outlasts a reset, until the new boot has it @emptied. */
const struct bs_log *log_ring(bool emptied);
/* If it @goes_on, it does not end a line that has been begun. */
int log_vprintf(bool goes_on, const char *fmt, va_list args);
void log_end_line(void);
void log_show(struct bs_out *out);

#endif
