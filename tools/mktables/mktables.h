/* SPDX-License-Identifier: MIT */
/* The build step that reads a linked image and writes trace/format/tables.h's tables. */
#ifndef MKTABLES_H
#define MKTABLES_H

#include <tools/lib/code.h>
#include <tools/lib/faults.h>
#include <tools/lib/pools.h>
#include <tools/lib/types.h>
#include <trace/format/record.h>

/* Whether the sites are written now, for ROM, instead of being patched later. */
extern bool for_rom;
const char *usual_trampoline(const struct image *image);
u64 rom_trampoline(const struct image *image, const struct site *site);

/* Each architecture defines one, in arch/<a>/trace/host.c. */
extern const struct arch {
	/* What the compiler leaves at a patch site, and how far in at most. */
	const u8 *nops;
	size_t nops_size;
	unsigned int max_site_offset;
	/* The same in a function that is in the other mode, if there is one. */
	const u8 *other_nops;
	size_t other_nops_size;

	/* Whether only a naked function uses no stack at all. */
	bool always_has_frame;
	/* Optional, where -fstack-usage gives a naked function a frame all the same. */
	bool (*lacks_frame)(const u8 *code, size_t size);

	/* DWARF numbers. The last is 0 unless the guest has BS_HAS_SECOND_FP. */
	unsigned int sp_reg, fp_reg, second_fp_reg;

	/*
	 * The frame chain, for code without CFI. If it is a back chain, it is
	 * also used wherever CFI shows that the frame is complete.
	 */
	struct bs_unwind_rule chain;

	/*
	 * Optional, where CFI is not to be trusted. It is given a function's @count
	 * instructions, and the rule that CFI has for each.
	 */
	void (*mend_rules)(const u8 *code, size_t count,
			   struct bs_unwind_rule *rules);

	/*
	 * Optional. Prints more assembly after the tables. The image is linked
	 * again until the output stays the same, and the first link has no
	 * image to look at: @image->elf is NULL.
	 */
	void (*emit)(const struct image *image);

	/*
	 * Refuses a site of the final image that is out of reach, and rewrites its
	 * @code into the form that it has while off, or for ROM into its call.
	 */
	void (*finish_site)(const struct image *image, const struct site *site,
			    u8 *code);
} arch;

/* emit.c */
void emit_label(const char *name);
void emit_words(const u32 *words, size_t count);
void emit_count(const char *name, size_t count);
void emit_pools(const struct image *image);
/* Stores an instruction, or an operand, in the image's byte order. */
void put_word(const struct image *image, u8 *code, u32 word);

/* Whether a call from @site reaches all the trampolines, if it goes @reach either way. */
bool reaches_trampolines(const struct image *image, const struct site *site,
			 u64 reach);

void emit_unwind_rules(const struct image *image);
void read_frames(const struct image *image, const char *path);
void emit_large_frames(const struct image *image);
void emit_jumps(const struct image *image);
void emit_debug_sites(const struct image *image);

#endif
