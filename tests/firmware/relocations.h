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

static inline __attribute__((__always_inline__)) BS_NOTRACE void relocate_by(
	unsigned long offset)
{
	for (const struct relocation *r = relocations_start;
	     r < relocations_end; r++) {
		unsigned long *place = (unsigned long *)(r->place + offset);

		if (r->type)
			*place = ADDEND(r, place) + offset;
	}
}

#endif
