/* SPDX-License-Identifier: MIT */
/* For ASCII. They are inlined, and so stay out of a trace. */
#ifndef LIBC_CTYPE_H
#define LIBC_CTYPE_H

/* clang-format off */
#define __CTYPE(name, value)						\
	static __inline__ __attribute__((__always_inline__)) int name(int c) \
	{								\
		return value;						\
	}

__CTYPE(isdigit, (unsigned int)c - '0' < 10)
__CTYPE(islower, (unsigned int)c - 'a' < 26)
__CTYPE(isupper, (unsigned int)c - 'A' < 26)
__CTYPE(isalpha, islower(c) || isupper(c))
__CTYPE(isalnum, isalpha(c) || isdigit(c))
__CTYPE(isxdigit, isdigit(c) || (unsigned int)(c | 0x20) - 'a' < 6)
__CTYPE(isblank, c == ' ' || c == '\t')
__CTYPE(isspace, c == ' ' || (c >= '\t' && c <= '\r'))
__CTYPE(isascii, (unsigned int)c < 128)
__CTYPE(isprint, c >= ' ' && c <= '~')
__CTYPE(isgraph, isprint(c) && c != ' ')
__CTYPE(iscntrl, isascii(c) && !isprint(c))
__CTYPE(ispunct, isgraph(c) && !isalnum(c))
__CTYPE(tolower, isupper(c) ? c | 0x20 : c)
__CTYPE(toupper, islower(c) ? c & ~0x20 : c)
/* clang-format on */

#endif
