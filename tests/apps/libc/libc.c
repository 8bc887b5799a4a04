// SPDX-License-Identifier: MIT
/* Ordinary C, which prints the same here as with the host's library. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAY(fmt, ...) printf("libc " fmt "\n", __VA_ARGS__)
#define AT(pointer) ((pointer) ? (int)((pointer)-text) : -1)
#define SIGN(n) (((n) > 0) - ((n) < 0))

static uint32_t next(uint32_t limit)
{
	static uint32_t state = 1;

	state = state * 1664525 + 1013904223;
	return (state >> 8) % limit;
}

static void random_text(char *text, size_t size, const char *alphabet)
{
	text[size = next(size)] = '\0';
	while (size--)
		text[size] = alphabet[next(strlen(alphabet))];
}

static int compare(const void *a, const void *b)
{
	return *(const short *)a - *(const short *)b;
}

static void try_number(const char *text, int base)
{
	char *end;
	long long number;
	unsigned long long natural;

	errno = 0;
	number = strtoll(text, &end, base);
	SAY("[%s] %d: %lld %d %d", text, base, number, AT(end), errno);
	errno = 0;
	natural = strtoull(text, &end, base);
	SAY("%llu %d %d", natural, AT(end), errno);
}

static void try_strings(void)
{
	char text[16], other[4], both[32], *rest, *copy;

	random_text(text, sizeof(text), "abAB,");
	random_text(other, sizeof(other), "abA,");
	SAY("[%s] [%s] %d %d %d %d %d %d %d", text, other,
	    AT(strstr(text, other)), AT(strrchr(text, *other)),
	    AT(strpbrk(text, other)), (int)strspn(text, other),
	    (int)strcspn(text, other), SIGN(strcasecmp(text, other)),
	    SIGN(strncasecmp(text, other, 1)));
	memset(both, 'x', sizeof(both));
	strncpy(both, other, 6);
	copy = strndup(strcat(strncat(both, text, 5), other), 9);
	for (char *word = strtok_r(copy, ",", &rest); word;
	     word = strtok_r(NULL, ",", &rest))
		SAY("%s", word);
	free(copy);
}

static void try_sorting(size_t count)
{
	short *rows = calloc(1, sizeof(*rows)), key = (short)next(50);
	uint32_t sum = 0;

	for (size_t i = 0; i < count; i++) {
		rows = realloc(rows, (i + 1) * sizeof(*rows));
		assert(rows);
		rows[i] = (short)next(50);
	}
	qsort(rows, count, sizeof(*rows), compare);
	for (size_t i = 0; i < count; i++)
		sum = sum * 31 + rows[i];
	SAY("%" PRIu32 " %d", sum,
	    !bsearch(&key, rows, count, sizeof(*rows), compare));
	free(rows);
}

int main(void)
{
	static const char *const edges[] = { "9223372036854775807",
					     "9223372036854775808",
					     "-9223372036854775808",
					     "-9223372036854775809",
					     "18446744073709551616",
					     "-1",
					     " +0x",
					     "0X1f",
					     "017",
					     "-" };
	static const int bases[] = { 0, 2, 10, 16, 36 };
	char text[24];

	for (size_t i = 0; i < sizeof(edges) / sizeof(*edges); i++)
		try_number(edges[i], 0);
	for (int i = 0; i < 60; i++) {
		random_text(text, sizeof(text), i % 2 ? "0179" : " -0x19f");
		try_number(text, bases[next(5)]);
		try_strings();
		try_sorting(i < 59 ? i : 3000);
	}
	for (int c = EOF; c <= UCHAR_MAX; c++)
		SAY("%d%d%d%d%d%d%d%d%d %d %d", !isalnum(c), !isalpha(c),
		    !iscntrl(c), !isgraph(c), !isprint(c), !ispunct(c),
		    !isspace(c), !isxdigit(c), !isblank(c), tolower(c),
		    toupper(c));
	SAY("%d %" PRIx64 " %s %d", INT_MIN, UINT64_MAX, strerror(EINVAL),
	    abs(atoi("-7")));
	return 0;
}

#if !__STDC_HOSTED__
#include <bootscope.h>

device_initcall(main);
#endif
