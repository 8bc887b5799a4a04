// SPDX-License-Identifier: MIT
/* What a program expects of the process that it runs in. */
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include <kernel/sched.h>

notrace int *__errno_location(void)
{
	return &current_task()->error_number;
}

static __always_inline void *or_no_memory(void *object)
{
	if (!object)
		errno = ENOMEM;
	return object;
}

void *malloc(size_t size)
{
	return or_no_memory(kmalloc(size, GFP_KERNEL));
}

void *calloc(size_t count, size_t size)
{
	return or_no_memory(kcalloc(count, size, GFP_KERNEL));
}

void *realloc(void *old, size_t size)
{
	return or_no_memory(krealloc(old, size, GFP_KERNEL));
}

void free(void *object)
{
	kfree(object);
}

char *getenv(const char *name)
{
	return NULL;
}

void abort(void)
{
	panic("abort() was called");
}

void exit(int status)
{
	panic("exit(%d) was called", status);
}

void __assert_fail(const char *condition, const char *file, unsigned int line,
		   const char *function)
{
	panic("%s:%u: %s: Assertion `%s' failed", file, line, function,
	      condition);
}
