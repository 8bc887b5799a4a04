// SPDX-License-Identifier: MIT
/* The log, and output to the console. */
#include <bootscope/port.h>
#include <kernel/console.h>
#include <kernel/lock.h>

#define LOG_SIZE (256 * KiB)

static char log[LOG_SIZE] __section(".noinit");
static u64 log_end; /* in bytes ever logged */
static bool mid_line;

struct console *console;
static struct spinlock lock;
static bool panicking;

/* In a panic the lock's holder may be stopped, or be the one that faulted. */
static __always_inline unsigned long lock_output(void)
{
	return panicking ? irq_save() : spin_lock(&lock);
}

static void console_put(const char *text, size_t size)
{
	void (*put)(char c) = console ? console->putc : arch_emergency_putc;

	if (!console && !panicking)
		return;
	for (; size; size--) {
		if (*text == '\n')
			put('\r');
		put(*text++);
	}
}

static void replay_log(void)
{
	for (u64 at = log_end - min(log_end, (u64)LOG_SIZE); at < log_end; at++)
		console_put(&log[at % LOG_SIZE], 1);
}

int register_console(struct console *new)
{
	unsigned long flags = lock_output();
	bool first = !console;

	if (first) {
		console = new;
		replay_log();
	}
	spin_unlock(&lock, flags);
	return first ? 0 : -EBUSY;
}

void log_end_line(void)
{
	if (mid_line)
		pr_cont("\n");
}

void console_enter_panic(void)
{
	bool again = panicking;

	panicking = true;
	if (!console && !again)
		replay_log();
	log_end_line();
}

static void console_out_write(struct bs_out *out, const char *text, size_t size)
{
	unsigned long flags = lock_output();

	console_put(text, size);
	spin_unlock(&lock, flags);
}

struct bs_out console_out = { .write = console_out_write };

static void append(const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		log[log_end++ % LOG_SIZE] = text[i];
	console_put(text, size);
}

static void start_line(void)
{
	u64 us = ktime_get_ns() / NSEC_PER_USEC;
	char stamp[32];

	append(stamp, snprintf(stamp, sizeof(stamp), "[%5llu.%06llu] ",
			       us / 1000000, us % 1000000));
}

/* Called with the lock held. */
static void log_write(struct bs_out *out, const char *text, size_t size)
{
	while (size) {
		size_t length = 1;

		while (length < size && text[length - 1] != '\n')
			length++;
		if (!mid_line)
			start_line();
		append(text, length);
		mid_line = text[length - 1] != '\n';
		text += length;
		size -= length;
	}
}

static int vprintk(const char *fmt, va_list args)
{
	unsigned long flags = lock_output();
	u64 length = log_end;

	if (*fmt == *KERN_CONT)
		fmt++;
	else if (mid_line)
		log_write(NULL, "\n", 1);
	bs_vprintf(&(struct bs_out){ .write = log_write }, fmt, args);
	length = log_end - length;
	spin_unlock(&lock, flags);
	return (int)length;
}

int printk(const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vprintk(fmt, args);
	va_end(args);
	return length;
}

static void log_out_write(struct bs_out *out, const char *text, size_t size)
{
	pr_cont("%.*s", (int)size, text);
}

struct bs_out log_out = { .write = log_out_write };

void bs_port_log(const char *text)
{
	printk("%s", text);
}

void log_show(struct bs_out *out)
{
	u64 end = READ_ONCE(log_end), at = end - min(end, (u64)LOG_SIZE);

	if (at)
		bs_printf(out, "[%llu earlier bytes were overwritten]\n", at);
	while (at < end && !out->closed) {
		size_t size = min(end - at, 256 - at % 256);

		out->write(out, &log[at % LOG_SIZE], size);
		at += size;
	}
}
