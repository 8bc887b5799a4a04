// SPDX-License-Identifier: MIT
/* The tracer calls the first four itself, so they are never traced. */
#include <ctype.h>
#include <stdlib.h>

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

char *strncpy(char *to, const char *from, size_t size)
{
	size_t length = bs_strnlen(from, size);

	memset(to + length, 0, size - length);
	return memcpy(to, from, length);
}

ssize_t strscpy(char *to, const char *from, size_t size)
{
	size_t length = bs_strnlen(from, size);

	if (size)
		snprintf(to, size, "%.*s", (int)length, from);
	return length < size ? (ssize_t)length : -E2BIG;
}

char *strncat(char *to, const char *from, size_t limit)
{
	char *end = to + bs_span(to).size;
	size_t length = bs_strnlen(from, limit);

	memcpy(end, from, length);
	end[length] = '\0';
	return to;
}

char *strcat(char *to, const char *from)
{
	return strncat(to, from, SIZE_MAX);
}

char *strndup(const char *s, size_t limit)
{
	size_t length = bs_strnlen(s, limit);
	char *copy = calloc(length + 1, 1);

	return copy ? memcpy(copy, s, length) : NULL;
}

char *strdup(const char *s)
{
	return strndup(s, SIZE_MAX);
}

int strncasecmp(const char *a, const char *b, size_t limit)
{
	for (; limit && *a && tolower((u8)*a) == tolower((u8)*b); limit--)
		a++, b++;
	return limit ? tolower((u8)*a) - tolower((u8)*b) : 0;
}

int strcasecmp(const char *a, const char *b)
{
	return strncasecmp(a, b, SIZE_MAX);
}

char *strrchr(const char *s, int c)
{
	const char *last = NULL;

	do
		last = *s == (char)c ? s : last;
	while (*s++);
	return (char *)last;
}

char *strstr(const char *s, const char *part)
{
	for (struct bs_span rest = bs_span(s); !bs_skip_prefix(&rest, part);
	     rest.size--, rest.text = ++s)
		if (!rest.size)
			return NULL;
	return (char *)s;
}

static __always_inline size_t run_length(const char *s, const char *set,
					 bool inside)
{
	size_t length = 0;

	for (; s[length]; length++) {
		const char *member = set;

		while (*member && *member != s[length])
			member++;
		if (!*member == inside)
			break;
	}
	return length;
}

size_t strspn(const char *s, const char *set)
{
	return run_length(s, set, true);
}

size_t strcspn(const char *s, const char *set)
{
	return run_length(s, set, false);
}

char *strpbrk(const char *s, const char *set)
{
	s += run_length(s, set, false);
	return *s ? (char *)s : NULL;
}

char *strsep(char **rest, const char *separators)
{
	char *word = *rest;

	if (word && (*rest = strpbrk(word, separators)))
		*(*rest)++ = '\0';
	return word;
}

char *strtok_r(char *s, const char *separators, char **rest)
{
	*rest = s ?: *rest;
	do
		s = strsep(rest, separators);
	while (s && !*s);
	return s;
}

char *strtok(char *s, const char *separators)
{
	static char *rest;

	return strtok_r(s, separators, &rest);
}
