// SPDX-License-Identifier: MIT
/* What only Linux's own header names bring. */
#include <linux/atomic.h>
#include <linux/bitfield.h>
#include <linux/iopoll.h>
#include <linux/list.h>

#define CLAIM(condition) pr_info("claim %d %s\n", !!(condition), #condition)

static void try_numbers(void)
{
	union {
		__be32 word;
		u8 bytes[4];
	} big = { cpu_to_be32(0x01020304) };
	__le16 little = cpu_to_le16(0x0102);
	int a = 1, b = 2;

	swap(a, b);
	CLAIM(a == 2 && b == 1 && clamp(9, b, a) == 2 && roundup(7, 3) == 9);
	CLAIM(GENMASK(BITS_PER_LONG - 1, 1) == ~1UL &&
	      GENMASK_ULL(39, 32) == 0xffULL << 32);
	CLAIM(FIELD_GET(GENMASK(7, 4), 0x1a5) == 0xa &&
	      FIELD_PREP(GENMASK(7, 4), 0x1a) == 0xa0);
	CLAIM(big.bytes[0] == 1 && *(u8 *)&little == 2 &&
	      be32_to_cpu(big.word) == 0x01020304);
}

static void try_lists(void)
{
	struct item {
		int digit;
		struct list_head link;
	} items[] = { { .digit = 1 }, { .digit = 2 }, { .digit = 3 } }, *item,
	  *next;
	LIST_HEAD(list);
	int seen = 0;

	list_add_tail(&items[0].link, &list);
	list_add_tail(&items[1].link, &list);
	list_add(&items[2].link, &list);
	list_for_each_entry(item, &list, link)
		seen = 10 * seen + item->digit;
	list_for_each_entry_safe(item, next, &list, link)
		list_del(&item->link);
	CLAIM(seen == 312 && list_empty(&list));
}

static atomic_t count = ATOMIC_INIT(0), running = ATOMIC_INIT(3);

static int count_up(void *unused)
{
	for (int i = 0; i < 20000; i++)
		atomic_inc(&count);
	atomic_dec(&running);
	return 0;
}

static void try_atomics(void)
{
	DECLARE_BITMAP(bits, 70) = { 0 };

	for (int i = 0; i < 3; i++)
		kthread_run(count_up, NULL, "counter");
	while (atomic_read(&running))
		msleep(1);
	CLAIM(atomic_cmpxchg(&count, 60000, 1) == 60000 &&
	      atomic_dec_and_test(&count));
	set_bit(69, bits);
	CLAIM(!test_bit(5, bits) && test_and_clear_bit(69, bits) &&
	      !test_bit(69, bits));
}

static int helpers_init(void)
{
	static u32 status;
	u64 start = ktime_get_ns();
	u32 value;

	iowrite32(5, &status);
	CLAIM(readl_poll_timeout(&status, value, value == 6, 100, 2000) ==
		      -ETIMEDOUT &&
	      ktime_get_ns() - start > 2 * NSEC_PER_MSEC);
	CLAIM(!readl_poll_timeout(&status, value, value == 5, 0, 0));
	for (int i = 0; i < 2; i++)
		pr_info_once("claim %d once\n", !i);
	try_numbers();
	try_lists();
	try_atomics();
	return 0;
}
late_initcall(helpers_init);
