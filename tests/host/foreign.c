// SPDX-License-Identifier: MIT
/*
 * Dumps one small trace, packed and then raw. It needs no C library, so it
 * also builds for a 32-bit big-endian PowerPC, to run under qemu-ppc.
 */
#include <trace/format/lines.h>
#include <trace/format/tables.h>

#define BASE 0x80001000
#define FIRST(time, tag) ((time) << BS_TAG_BITS | (tag))

static struct bs_coded_lines coded;
static struct bs_page page;

#ifdef __powerpc__
static void system_call(long number, long a, long b, long c)
{
	register long r0 __asm__("r0") = number, r3 __asm__("r3") = a;
	register long r4 __asm__("r4") = b, r5 __asm__("r5") = c;

	__asm__ volatile("sc"
			 : "+r"(r0), "+r"(r3), "+r"(r4), "+r"(r5)
			 :
			 : "r6", "r7", "r8", "r9", "r10", "r11", "r12", "cr0",
			   "ctr", "memory");
}
#define write(fd, text, size) system_call(4, fd, (long)(text), size)
#define _exit(status) system_call(1, status, 0, 0)

void *memset(void *dst, int c, size_t n)
{
	while (n--)
		((volatile char *)dst)[n] = c;
	return dst;
}

void *memcpy(void *dst, const void *src, size_t n)
{
	while (n--)
		((volatile char *)dst)[n] = ((const char *)src)[n];
	return dst;
}
#else
#include <unistd.h>
#endif

static void write_out(struct bs_out *out, const char *text, size_t size)
{
	write(1, text, size);
}

/* The one message is "%d %s". */
static void find_text(const u32 *payload, size_t words, bool *is_text)
{
	while (--words)
		is_text[words] = words == 3 || words == 4;
}

static void add(const void *words, size_t size)
{
	memcpy(page.data + page.words, words, size);
	page.words += size / 4;
}
#define ADD(...) add((u32[]){ __VA_ARGS__ }, sizeof((u32[]){ __VA_ARGS__ }))

int main(void)
{
	static struct bs_item items[] = {
		{ BS_ITEM_HEADER,
		  11,
		  1,
		  { sizeof(long), BASE, 1000000, 10, 900, 1, 0x7c3, 0, 0, 0,
		    5 },
		  { "function_graph" } },
		{ BS_ITEM_CPU, 3, 0, { 0, 0, 5 } },
		{ BS_ITEM_SYMBOL,
		  3,
		  2,
		  { 0, 16, BS_TYPE(BS_KIND_SIGNED, 4, 0, 0) },
		  { "outer", "" } },
		{ BS_ITEM_SYMBOL,
		  3,
		  2,
		  { 16, 16, BS_TYPE(BS_KIND_POINTER, sizeof(long), 0, 0) },
		  { "inner", "" } },
		{ BS_ITEM_SITE, 2, 2, { BASE + 64, 0 }, { "outer", "%d %s" } },
	};
	static const struct bs_context_record context = {
		{ 100, 0 }, 258, 0, 0, "foreign"
	};
	static struct bs_out out = { .write = write_out };
	u32 cpu = 0;

	ADD(FIRST(100, BS_TAG_LONG),
	    BS_LONG_HEADER(BS_LONG_CONTEXT, sizeof(context) / 4));
	add(&context, sizeof(context));
	ADD(FIRST(101, BS_TAG_ENTRY), BASE + 4, FIRST(103, BS_TAG_ENTRY),
	    BASE + 20);
	ADD(FIRST(107, sizeof(long) == 4 ? BS_TAG_EXIT : BS_TAG_EXIT_NEGATIVE),
	    -12);
	ADD(FIRST(108, BS_TAG_LONG), BS_LONG_HEADER(BS_LONG_MESSAGE, 5),
	    BASE + 64, -7, ~0U);
	add("ordered", 8);
	ADD(FIRST(120, BS_TAG_EXIT), -22);

	bs_start_coded(&coded, &out, find_text);
	for (int raw = 0; raw < 2; raw++) {
		if (raw)
			bs_start_raw(&coded.lines, &out, 0);
		for (size_t i = 0; i < ARRAY_SIZE(items); i++)
			bs_put_values(&coded.lines, items[i].kind,
				      items[i].numbers, items[i].nr_numbers,
				      items[i].strings, items[i].nr_strings);
		if (raw)
			bs_put_raw_page(&coded.lines, cpu, &page);
		else
			bs_put_coded_page(&coded, cpu, &page);
		bs_end_lines(&coded.lines);
	}
	_exit(0);
}
