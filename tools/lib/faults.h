/* SPDX-License-Identifier: MIT */
/* What is wrong with the way that an image was built, and the cures. */
#ifndef TOOLS_LIB_FAULTS_H
#define TOOLS_LIB_FAULTS_H

#include <tools/lib/array.h>
#include <tools/lib/image.h>

enum fault {
	/* These only take something from a trace, so its readers tell of them too. */
	FAULT_NO_HOOKS,
	FAULT_LTO,
	FAULT_NO_DEBUG,
	FAULT_TERSE_DEBUG,
	FAULT_LOST_DEBUG,
	NR_QUIET_FAULTS,

	FAULT_MACHINE = NR_QUIET_FAULTS,
	FAULT_STRIPPED,
	FAULT_NO_LIBRARY,
	FAULT_NO_FRAGMENT,
	FAULT_NO_BUILD_ID,
	FAULT_NO_TABLES,
	FAULT_HANDLER,
	FAULT_PROLOGUE,
	FAULT_TRACED_PORT,
	FAULT_EXCEPTIONS,
	FAULT_DEBUG_SITE,
	FAULT_OVERLAY,
	FAULT_TOO_FAR,
	NR_FAULTS
};

extern const struct fault_text {
	const char *kind, *problem, *cure;
} fault_texts[NR_FAULTS];

struct faults {
	size_t traceable; /* functions */
	const char *way_in;
	/* Traced code has them, and the library not. That matters only if they are enforced. */
	bool lacks_pads;
	struct finding {
		bool found;
		ARRAY(const char *) names; /* of the functions or sections */
	} of[NR_FAULTS];
};

/* After read_types(). @faults begins as zeros. */
void find_faults(const struct image *image, struct faults *faults);
/* The problem and its first few names, to be freed. */
char *fault_line(const struct faults *faults, enum fault fault);
void warn_of_quiet_faults(const struct image *image);

#endif
