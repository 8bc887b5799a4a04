// SPDX-License-Identifier: MIT
/* The log, and output to the console. */
#include <bootscope/port.h>
#include <kernel/console.h>

#define LOG_SIZE (256 * KiB)

static char log[LOG_SIZE] __persistent;
static struct bs_log ring __persistent;
static bool mid_line;

struct console *console;
static struct spinlock lock;
static bool panicking;
static struct console *spare;

/* In a panic the lock's holder may be stopped, or be the one that faulted. */
static __always_inline unsigned long lock_output(void)
{
	return panicking ? irq_save() : lock_irqsave(&lock);
}

notrace const struct bs_log *log_ring(bool emptied)
{
	ring = (struct bs_log){ log, LOG_SIZE, emptied ? 0 : ring.end };
	return &ring;
}

static __always_inline void put_text(void (*put)(char c), const char *text,
				     size_t size)
{
	for (; size; size--) {
		if (*text == '\n')
			put('\r');
		put(*text++);
	}
}

static void console_put(const char *text, size_t size)
{
	if (console || panicking)
		put_text(console ? console->putc : arch_emergency_putc, text,
			 size);
}

static void emergency_write(struct bs_out *out, const char *text, size_t size)
{
	put_text(arch_emergency_putc, text, size);
}

struct bs_out emergency_out = { .write = emergency_write };

static void unlocked_write(struct bs_out *out, const char *text, size_t size)
{
	put_text(console ? console->putc : arch_emergency_putc, text, size);
}

struct bs_out unlocked_out = { .write = unlocked_write };

static void replay_log(void)
{
	for (u64 at = ring.end - min(ring.end, (u64)LOG_SIZE); at < ring.end;
	     at++)
		console_put(&log[at % LOG_SIZE], 1);
}

static int use_console(struct console *new)
{
	unsigned long flags = lock_output();
	bool first = !console;

	if (first) {
		console = new;
		replay_log();
	}
	unlock_irqrestore(&lock, flags);
	return first ? 0 : -EBUSY;
}

int register_console(struct console *new)
{
	if (!new->device.not_stdout)
		return use_console(new);
	spare = spare ?: new;
	return 0;
}

void __init console_settle(void)
{
	if (spare && !use_console(spare))
		dev_warn(
			&spare->device,
			"it is the console, as no driver took the one in stdout-path\n");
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

void console_abandon(void)
{
	console = NULL;
	panicking = true;
	/* Whatever was being written has not ended its line. */
	console_put("\n", 1);
	mid_line = false;
}

static void console_out_write(struct bs_out *out, const char *text, size_t size)
{
	unsigned long flags = lock_output();

	console_put(text, size);
	unlock_irqrestore(&lock, flags);
}

struct bs_out console_out = { .write = console_out_write };

static void append(const char *text, size_t size)
{
	for (size_t i = 0; i < size; i++)
		log[ring.end++ % LOG_SIZE] = text[i];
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

int log_vprintf(bool goes_on, const char *fmt, va_list args)
{
	unsigned long flags = lock_output();
	u64 length = ring.end;

	if (mid_line && !goes_on)
		log_write(NULL, "\n", 1);
	bs_vprintf(&(struct bs_out){ .write = log_write }, fmt, args);
	length = ring.end - length;
	unlock_irqrestore(&lock, flags);
	return (int)length;
}

int printk(const char *fmt, ...)
{
	bool goes_on = *fmt == *KERN_CONT;
	va_list args;
	int length;

	va_start(args, fmt);
	length = log_vprintf(goes_on, fmt + goes_on, args);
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
	u64 end = READ_ONCE(ring.end), at = end - min(end, (u64)LOG_SIZE);

	if (at)
		bs_printf(out, "[%llu earlier bytes were overwritten]\n", at);
	while (at < end && !out->closed) {
		size_t size = min(end - at, 256 - at % 256);

		out->write(out, &log[at % LOG_SIZE], size);
		at += size;
	}
}
