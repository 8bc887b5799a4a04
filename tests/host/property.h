/* SPDX-License-Identifier: MIT */
/* Seeded property tests. Each program takes a seed and a number of cases. */
#ifndef TESTS_PROPERTY_H
#define TESTS_PROPERTY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <lib/text.h>

extern unsigned int case_number;

#define CHECK(condition)                                                  \
	do {                                                              \
		if (!(condition)) {                                       \
			fprintf(stderr, "%s:%d: case %u: %s\n", __FILE__, \
				__LINE__, case_number, #condition);       \
			abort();                                          \
		}                                                         \
	} while (0)

#define PICK(array) ((array)[below(ARRAY_SIZE(array))])

/* Each program's own. */
void test_one(void);

u64 random64(void);
size_t below(size_t limit);
/* Up to @size - 1 characters from @alphabet. */
void random_text(char *text, size_t size, const char *alphabet);
/* A damaged copy, on the heap and of exactly *@size bytes so that ASan sees overruns. */
void *damaged(const void *data, size_t *size);

#endif
