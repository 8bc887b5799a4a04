/* SPDX-License-Identifier: MIT */
/* Formats are the kernel's. Both streams are its log. */
#ifndef LIBC_STDIO_H
#define LIBC_STDIO_H

#include <stdarg.h>
#include <stddef.h>

#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

typedef struct __stream FILE;
#define stdout ((FILE *)1)
#define stderr ((FILE *)2)

#define __FORMAT(fmt, args) __attribute__((__format__(__printf__, fmt, args)))

int __FORMAT(1, 2) printf(const char *fmt, ...);
int __FORMAT(2, 3) fprintf(FILE *stream, const char *fmt, ...);
int __FORMAT(2, 3) sprintf(char *buffer, const char *fmt, ...);
int __FORMAT(3, 4) snprintf(char *buffer, size_t size, const char *fmt, ...);
int vprintf(const char *fmt, va_list args);
int vfprintf(FILE *stream, const char *fmt, va_list args);
int vsprintf(char *buffer, const char *fmt, va_list args);
int vsnprintf(char *buffer, size_t size, const char *fmt, va_list args);
int putchar(int c);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
int fflush(FILE *stream);

#endif
