// SPDX-License-Identifier: MIT
/* A heapsort: it needs no memory or recursion, and has no bad case. */
#include <stdlib.h>

#include <kernel/kernel.h>

static __always_inline void swap_rows(char *a, char *b, size_t size)
{
	while (size--) {
		char byte = a[size];

		a[size] = b[size];
		b[size] = byte;
	}
}

void qsort(void *rows, size_t count, size_t size,
	   int (*compare)(const void *, const void *))
{
	char *heap = rows;

	for (size_t unheaped = count / 2; count > 1;) {
		size_t at, child;

		if (unheaped)
			unheaped--;
		else
			swap_rows(heap, heap + --count * size, size);
		for (at = unheaped; (child = 2 * at + 1) < count; at = child) {
			char *row = heap + child * size;

			if (child + 1 < count && compare(row, row + size) < 0)
				child++, row += size;
			if (compare(heap + at * size, row) >= 0)
				break;
			swap_rows(heap + at * size, row, size);
		}
	}
}

void *bsearch(const void *key, const void *rows, size_t count, size_t size,
	      int (*compare)(const void *, const void *))
{
	for (size_t low = 0; low < count;) {
		size_t middle = low + (count - low) / 2;
		char *row = (char *)rows + middle * size;
		int order = compare(key, row);

		if (!order)
			return row;
		if (order > 0)
			low = middle + 1;
		else
			count = middle;
	}
	return NULL;
}
