/* SPDX-License-Identifier: MIT */
/* Two boots side by side. Each array of two has the old one first. */
#ifndef BOOTSCOPE_COMMANDS_DIFF_H
#define BOOTSCOPE_COMMANDS_DIFF_H

#include <tools/bootscope/commands/commands.h>

/* Our kernel's initcalls that take as long as the image, or the initrd, is large. */
#define OWN_WORK "measure_image measure_initrd"

enum group { LEVELS, INITCALLS, FUNCTIONS, NR_GROUPS };

struct row {
	const char *name;
	u64 ns[2];
	bool is_own_work;
};

struct failed_call {
	const char *name;
	struct bs_span key; /* what it is matched by */
	int error; /* 0 if it did not return */
};

struct parting {
	size_t same_calls; /* as the old boot counts them */
	bool same_count; /* even with those that are not compared */
	bool parted;
	bool at_gap; /* what follows the same calls is lost */
	struct {
		const char *name, *caller;
	} next[2];
};

struct diff {
	const struct options *options;
	const struct boot *boots[2];
	struct row total, own_work;
	ARRAY(struct row) groups[NR_GROUPS];
	ARRAY(struct failed_call) new_failures;
	ARRAY(char *) mismatches; /* why the two cannot be compared */
	struct parting parting;
};

static inline s64 change(const struct row *row)
{
	return (s64)(row->ns[1] - row->ns[0]);
}

static inline double percent(s64 difference, u64 of)
{
	return 100.0 * (double)difference / (double)max(of, 1ULL);
}

struct parting find_parting(const struct boot *old, const struct boot *new);

/* Finds the mismatches, the new failures and our kernel's own work. */
void prepare_gate(struct diff *d);
/* Returns the exit status, and gives the reasons on standard error. */
int judge_gate(const struct diff *d);

#endif
