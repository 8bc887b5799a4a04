// SPDX-License-Identifier: MIT
/* The tracer calls the first four itself, so they are never traced. */
#include <kernel/kernel.h>

#define WORD sizeof(long)

/* Keeps the compiler from turning a loop into a call of its own function. */
#define opaque(pointer) __asm__("" : "+r"(pointer))

notrace void *memcpy(void *dst, const void *src, size_t n)
{
	const u8 *from = src;
	u8 *to = dst;

	if (((uintptr_t)to | (uintptr_t)from) % WORD == 0) {
		for (; n >= WORD; n -= WORD, to += WORD, from += WORD) {
			*(long *)to = *(const long *)from;
			opaque(to);
		}
	}
	while (n--) {
		*to++ = *from++;
		opaque(to);
	}
	return dst;
}

notrace void *memmove(void *dst, const void *src, size_t n)
{
	const u8 *from = src;
	u8 *to = dst;

	/* memcpy() goes upwards, which is right unless @dst is inside @src. */
	if ((uintptr_t)to - (uintptr_t)from >= n) {
		opaque(to);
		return memcpy(to, from, n);
	}
	while (n--) {
		to[n] = from[n];
		opaque(to);
	}
	return dst;
}

notrace void *memset(void *dst, int c, size_t n)
{
	u8 *to = dst;

	if ((uintptr_t)to % WORD == 0) {
		for (; n >= WORD; n -= WORD, to += WORD) {
			*(unsigned long *)to = ~0UL / 0xff * (u8)c;
			opaque(to);
		}
	}
	while (n--) {
		*to++ = c;
		opaque(to);
	}
	return dst;
}

notrace int memcmp(const void *a, const void *b, size_t n)
{
	const u8 *left = a, *right = b;

	for (size_t i = 0; i < n; i++)
		if (left[i] != right[i])
			return left[i] - right[i];
	return 0;
}

void *memchr(const void *bytes, int c, size_t size)
{
	for (const u8 *p = bytes; size; size--, p++)
		if (*p == (u8)c)
			return (void *)p;
	return NULL;
}

size_t strnlen(const char *s, size_t limit)
{
	return bs_strnlen(s, limit);
}

size_t strlen(const char *s)
{
	return bs_span(s).size;
}

int strncmp(const char *a, const char *b, size_t limit)
{
	for (; limit && *a && *a == *b; limit--)
		a++, b++;
	return limit ? (u8)*a - (u8)*b : 0;
}

int strcmp(const char *a, const char *b)
{
	while (*a && *a == *b)
		a++, b++;
	return (u8)*a - (u8)*b;
}

char *strchr(const char *s, int c)
{
	for (; *s != (char)c; s++)
		if (!*s)
			return NULL;
	return (char *)s;
}

char *strcpy(char *to, const char *from)
{
	return memcpy(to, from, bs_span(from).size + 1);
}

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
