/* SPDX-License-Identifier: MIT */
#ifndef LIBC_STDLIB_H
#define LIBC_STDLIB_H

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fffffff

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *old, size_t size);
void free(void *object);

/* Both panic: there is no process to end. */
void __attribute__((__noreturn__)) abort(void);
void __attribute__((__noreturn__)) exit(int status);
/* There is no environment, so nothing is set. */
char *getenv(const char *name);

int atoi(const char *text);
long atol(const char *text);
long long atoll(const char *text);
long strtol(const char *text, char **end, int base);
long long strtoll(const char *text, char **end, int base);
unsigned long strtoul(const char *text, char **end, int base);
unsigned long long strtoull(const char *text, char **end, int base);

int abs(int n);
long labs(long n);
long long llabs(long long n);
int rand(void);
void srand(unsigned int seed);

void qsort(void *rows, size_t count, size_t size,
	   int (*compare)(const void *, const void *));
void *bsearch(const void *key, const void *rows, size_t count, size_t size,
	      int (*compare)(const void *, const void *));

#endif
