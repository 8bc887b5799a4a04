/* SPDX-License-Identifier: MIT */
/* Comes before each of the library's files, so that none of them needs a GOT. */
#ifndef __ASSEMBLER__
#pragma GCC visibility push(hidden)
#endif
