// SPDX-License-Identifier: MIT
/* Reading numbers, and the little arithmetic that <stdlib.h> has. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include <kernel/kernel.h>

static __always_inline int digit_of(char c)
{
	return isdigit(c) ? c - '0' :
	       isalpha(c) ? tolower(c) - 'a' + 10 :
			    INT_MAX;
}

/* @most is the largest value of the type. A signed one goes one further below 0. */
static u64 parse(const char *text, char **end, int base, u64 most,
		 bool is_signed)
{
	const char *at = text;
	bool negative, too_large = false;
	u64 value = 0;

	if (base < 0 || base == 1 || base > 36) {
		errno = EINVAL;
		return 0;
	}
	while (isspace(*at))
		at++;
	negative = *at == '-';
	at += negative || *at == '+';
	if ((!base || base == 16) && at[0] == '0' && tolower(at[1]) == 'x' &&
	    isxdigit(at[2])) {
		base = 16;
		at += 2;
	}
	base = base ?: *at == '0' ? 8 : 10;
	for (; digit_of(*at) < base; text = ++at) {
		too_large |= __builtin_mul_overflow(value, base, &value);
		too_large |= __builtin_add_overflow(value, digit_of(*at),
						    &value);
	}
	if (end)
		*end = (char *)text;
	most += is_signed && negative;
	if (!too_large && value <= most)
		return negative ? -value : value;
	errno = ERANGE;
	return most;
}

long strtol(const char *text, char **end, int base)
{
	return (long)parse(text, end, base, LONG_MAX, true);
}

long long strtoll(const char *text, char **end, int base)
{
	return (long long)parse(text, end, base, LLONG_MAX, true);
}

unsigned long strtoul(const char *text, char **end, int base)
{
	return parse(text, end, base, ULONG_MAX, false);
}

unsigned long long strtoull(const char *text, char **end, int base)
{
	return parse(text, end, base, ULLONG_MAX, false);
}

int atoi(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

long atol(const char *text)
{
	return strtol(text, NULL, 10);
}

long long atoll(const char *text)
{
	return strtoll(text, NULL, 10);
}

int abs(int n)
{
	return n < 0 ? -n : n;
}

long labs(long n)
{
	return n < 0 ? -n : n;
}

long long llabs(long long n)
{
	return n < 0 ? -n : n;
}

static u64 random_state = 1;

void srand(unsigned int seed)
{
	random_state = seed;
}

/* A linear congruence with Knuth's constants, whose high bits are the good ones. */
int rand(void)
{
	random_state = random_state * 6364136223846793005ULL +
		       1442695040888963407ULL;
	return (int)(random_state >> 33);
}
