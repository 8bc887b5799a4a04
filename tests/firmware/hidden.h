/* SPDX-License-Identifier: MIT */
/* Comes before every file, so that start-up needs no relocation done. */
#ifndef __ASSEMBLER__
#pragma GCC visibility push(hidden)
#endif
