// SPDX-License-Identifier: MIT
/* A function for each kind of result and argument. */
#include <bootscope.h>

#define opaque __attribute__((__noipa__))

enum colour { RED, GREEN = 7, BROKEN = -3 };
enum __packed level { LOW = 1, HIGH = 200 };
typedef const enum colour colour_t;

#ifdef __SIZEOF_INT128__
typedef __int128 int128;
#else
typedef _Complex long long int128;
#endif

struct pair {
	long a, b;
};

struct big {
	long words[6];
};

static volatile long sink;

/* It leaves @value, junk and all, in the result register. */
static opaque notrace long put(long value)
{
	return value;
}

static opaque notrace s64 put_wide(s64 value)
{
	return value;
}

static opaque void t_void(void)
{
	put(-22);
}

#define RETURNS(type, name, value)               \
	static opaque type t_##name(void)        \
	{                                        \
		return (type)put((long)(value)); \
	}

#define RETURNS_WIDE(type, name, value)       \
	static opaque type t_##name(void)     \
	{                                     \
		return (type)put_wide(value); \
	}

RETURNS(s8, s8, 0x12345680)
RETURNS(u8, u8, 0x123456ff)
RETURNS(short, short, 0x1234fffe)
RETURNS(u16, u16, -2)
RETURNS(int, int, 0x12345678ffffffea)
RETURNS(int, positive, 1000)
RETURNS(u32, u32, -22)
RETURNS_WIDE(s64, long, -5000000000)
RETURNS_WIDE(s64, not_errno, 0xffffffea)
RETURNS_WIDE(u64, u64, -22)
RETURNS(bool, true, 1)
RETURNS(bool, false, 0)
RETURNS(enum colour, enum, GREEN)
RETURNS(enum colour, negative_enum, BROKEN)
RETURNS(enum colour, unnamed_enum, -9)
RETURNS(enum level, narrow_enum, 0x1c8)
RETURNS(void *, pointer, 0x123456789a0)
RETURNS(char *, null, 0)
RETURNS(struct big *, error_pointer, -ENOMEM)
RETURNS(int128, int128, 5)

static opaque struct pair t_pair(void)
{
	return (struct pair){ 1, 2 };
}

/* The hidden result pointer shifts these on most machines. */
static opaque struct big t_big(int first, colour_t second)
{
	return (struct big){ { first, second } };
}

static opaque int t_args(int unit, bool wait, u8 mask, enum colour colour,
			 void *where)
{
	return unit + wait + mask + colour + !where;
}

static opaque long t_after_pair(int before, struct pair pair, long after)
{
	return before + pair.a + pair.b + after;
}

static opaque u64 t_wide_args(int narrow, s64 wide)
{
	return narrow + wide;
}

static opaque int t_same_name(void)
{
	return -1;
}

long other_file(void);

static int __init types_init(void)
{
	t_void();
	sink = t_s8() + t_u8() + t_short() + t_u16() + t_int() + t_positive();
	sink = (long)(t_u32() + t_long() + t_not_errno() + t_u64() + t_true() +
		      t_false());
	sink = t_enum() + t_negative_enum() + t_unnamed_enum() +
	       t_narrow_enum();
	sink = !t_pointer() + !t_null() + !t_error_pointer() + (long)t_int128();
	sink = t_pair().a + t_big(-4, GREEN).words[0];
	sink = t_args(3, true, 0x81, BROKEN, ERR_PTR(-EIO));
	sink = t_after_pair(-1, (struct pair){ 8, 9 }, 77);
	sink = (long)t_wide_args(-1, -5000000000);
	sink = t_same_name();
	sink = other_file();
	return 0;
}
device_initcall(types_init);
