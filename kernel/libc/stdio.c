// SPDX-License-Identifier: MIT
/* Formatting into memory, and into the log. */
#include <stdio.h>

#include <kernel/console.h>

int vsnprintf(char *buffer, size_t size, const char *fmt, va_list args)
{
	struct bs_buffer text;

	bs_vprintf(bs_buffer(&text, buffer, size), fmt, args);
	return (int)text.length;
}

int snprintf(char *buffer, size_t size, const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vsnprintf(buffer, size, fmt, args);
	va_end(args);
	return length;
}

int vsprintf(char *buffer, const char *fmt, va_list args)
{
	return vsnprintf(buffer, SIZE_MAX / 2, fmt, args);
}

int sprintf(char *buffer, const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vsprintf(buffer, fmt, args);
	va_end(args);
	return length;
}

int vprintf(const char *fmt, va_list args)
{
	va_list again;
	int length;

	va_copy(again, args);
	length = vsnprintf((char[1]){ 0 }, 1, fmt, again);
	va_end(again);
	log_vprintf(true, fmt, args);
	return length;
}

int vfprintf(FILE *stream, const char *fmt, va_list args)
{
	return vprintf(fmt, args);
}

int printf(const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vprintf(fmt, args);
	va_end(args);
	return length;
}

int fprintf(FILE *stream, const char *fmt, ...)
{
	va_list args;
	int length;

	va_start(args, fmt);
	length = vprintf(fmt, args);
	va_end(args);
	return length;
}

int putchar(int c)
{
	pr_cont("%c", c);
	return (u8)c;
}

int puts(const char *text)
{
	return pr_cont("%s\n", text);
}

int fputs(const char *text, FILE *stream)
{
	return pr_cont("%s", text);
}

/* The log holds nothing back. */
int fflush(FILE *stream)
{
	return 0;
}
