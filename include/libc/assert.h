/* SPDX-License-Identifier: MIT */
/* It has no guard, as NDEBUG may change between two inclusions. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)  \
	((condition) ?     \
		 (void)0 : \
		 __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#define static_assert _Static_assert

void __attribute__((__noreturn__))
__assert_fail(const char *condition, const char *file, unsigned int line,
	      const char *function);
