/* SPDX-License-Identifier: MIT */
/* Atomic counters and bits, and barriers. What gives a result is fully ordered. */
#ifndef BOOTSCOPE_LINUX_ATOMIC_H
#define BOOTSCOPE_LINUX_ATOMIC_H

#include <lib/base.h>

/* readl() and writel() order themselves, against memory too. */
#define mb smp_mb
#define rmb smp_mb
#define wmb smp_mb
#define smp_rmb smp_mb
#define smp_wmb smp_mb

#define __ORDERED(operation)                     \
	({                                       \
		smp_mb();                        \
		__auto_type result_ = operation; \
		smp_mb();                        \
		result_;                         \
	})

typedef struct {
	int counter;
} atomic_t;

#define ATOMIC_INIT(value) \
	{                  \
		value      \
	}
#define atomic_read(v) READ_ONCE((v)->counter)
#define atomic_set(v, value) ((void)WRITE_ONCE((v)->counter, value))
#define atomic_add_return(n, v) \
	__ORDERED(__atomic_add_fetch(&(v)->counter, n, __ATOMIC_RELAXED))
#define atomic_xchg(v, value) \
	__ORDERED(__atomic_exchange_n(&(v)->counter, value, __ATOMIC_RELAXED))
#define atomic_cmpxchg(v, old, value) \
	__ORDERED(__sync_val_compare_and_swap(&(v)->counter, old, value))
#define atomic_sub_return(n, v) atomic_add_return(-(n), v)
#define atomic_inc_return(v) atomic_add_return(1, v)
#define atomic_dec_return(v) atomic_add_return(-1, v)
#define atomic_dec_and_test(v) (!atomic_dec_return(v))
#define atomic_add(n, v) ((void)atomic_add_return(n, v))
#define atomic_sub(n, v) ((void)atomic_sub_return(n, v))
#define atomic_inc(v) atomic_add(1, v)
#define atomic_dec(v) atomic_sub(1, v)

#define BITS_PER_LONG (8 * __SIZEOF_LONG__)
#define DECLARE_BITMAP(name, bits) \
	unsigned long name[DIV_ROUND_UP(bits, BITS_PER_LONG)]

static __always_inline bool test_bit(unsigned long n,
				     const volatile unsigned long *bits)
{
	return bits[n / BITS_PER_LONG] & BIT(n % BITS_PER_LONG);
}

static __always_inline bool test_and_set_bit(unsigned long n,
					     volatile unsigned long *bits)
{
	unsigned long bit = BIT(n % BITS_PER_LONG);

	return bit & __ORDERED(__atomic_fetch_or(bits + n / BITS_PER_LONG, bit,
						 __ATOMIC_RELAXED));
}

static __always_inline bool test_and_clear_bit(unsigned long n,
					       volatile unsigned long *bits)
{
	unsigned long bit = BIT(n % BITS_PER_LONG);

	return bit & __ORDERED(__atomic_fetch_and(bits + n / BITS_PER_LONG,
						  ~bit, __ATOMIC_RELAXED));
}

#define set_bit(n, bits) ((void)test_and_set_bit(n, bits))
#define clear_bit(n, bits) ((void)test_and_clear_bit(n, bits))

#endif
