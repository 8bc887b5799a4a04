/* SPDX-License-Identifier: MIT */
/* In a static PIE, each relocation only adds the load offset. */
#ifndef RELOCATIONS_H
#define RELOCATIONS_H

struct relocation {
	unsigned long place, type;
#if defined(__arm__) || defined(__i386__)
#define ADDEND(r, place) (*(place))
#else
#define ADDEND(r, place) ((r)->addend)
	unsigned long addend;
#endif
};

extern const struct relocation relocations_start[], relocations_end[];

/* On ppc32 the compiler's addresses come from a GOT, which is empty until it is relocated. */
#if defined(__powerpc__) && !defined(__powerpc64__)
#define HAS_EMPTY_GOT
#define LOCATE(array)                                       \
	({                                                  \
		__typeof__(&*(array)) at_;                  \
                                                            \
		__asm__("bcl 20, 31, 1f; 1: mflr %0;"       \
			"addis %0, %0, " #array " - 1b@ha;" \
			"addi %0, %0, " #array " - 1b@l"    \
			: "=b"(at_)                         \
			:                                   \
			: "lr");                            \
		at_;                                        \
	})
#else
#define LOCATE(array) (array)
#endif

static inline __attribute__((__always_inline__)) BS_NOTRACE void relocate_by(
	unsigned long offset)
{
	for (const struct relocation *r = LOCATE(relocations_start);
	     r < LOCATE(relocations_end); r++) {
		unsigned long *place = (unsigned long *)(r->place + offset);

		/* A store to flash would be taken for a command. */
		if (r->type && *place != ADDEND(r, place) + offset)
			*place = ADDEND(r, place) + offset;
	}
}

#endif
