/* SPDX-License-Identifier: MIT */
/*
 * The packed dump's coding, as docs/packed.md specifies it. Each function both
 * encodes and decodes: it is given a value when encoding, and returns it either
 * way. So the guest and the host cannot come to disagree.
 */
#ifndef TRACE_CODER_H
#define TRACE_CODER_H

#include <trace/format/record.h>

#define BS_PACKED_MARKER "~BS"
#define BS_PACKED_VERSION '1'
#define BS_RAW_VERSION 'R' /* the same blocks, not coded */
#define BS_LINE_BYTES 48
#define BS_LINE_FIRST 1 /* of its block */
#define BS_LINE_LAST 2
#define BS_LINE_KIND_SHIFT 2
#define BS_BASE64 \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum bs_block_kind { BS_BLOCK_ITEMS, BS_BLOCK_PAGE, BS_BLOCK_END };

enum bs_item_kind {
	BS_ITEM_END,
	BS_ITEM_HEADER,
	BS_ITEM_CPU,
	BS_ITEM_SYMBOL,
	BS_ITEM_ENUMERATOR,
	BS_ITEM_SITE,
	BS_ITEM_STAGE,
	BS_ITEM_STEP,
	BS_ITEM_FRAME,
	BS_ITEM_PROGRAM,
	BS_ITEM_FAILURE,
	BS_ITEM_BACKTRACE,
	BS_ITEM_LOG,
	BS_ITEM_PAUSE,
	BS_ITEM_PROFILE,
	BS_ITEM_PROFILE_ROW,
};

/* The header item's numbers. */
enum {
	BS_H_WORD_SIZE,
	BS_H_BASE,
	BS_H_HZ,
	BS_H_ENTRY_TIME,
	BS_H_DUMP_TIME,
	BS_H_CPUS,
	BS_H_OPTIONS,
	BS_H_EPOCH,
	BS_H_COUNT_EVENTS,
	BS_H_SKIPS_CALLS,
	BS_H_KEPT,
	BS_H_OVERWRITTEN,
	BS_H_DROPPED,
	BS_H_TOO_DEEP,
	BS_H_COSTS,
	BS_H_DEPTH = BS_H_COSTS + 4, /* absent or 0: BS_MAX_DEPTH */
	BS_H_STOP_TIME,
	BS_H_UNLISTED_STAGES,
	BS_H_MACHINE,
};

#define BS_LOG_TAIL 1024 /* bytes of the log that go out with a failure */

#define BS_ITEM_NUMBERS 32
#define BS_ITEM_STRINGS 16
#define BS_ITEM_TEXT 8192

struct bs_item {
	enum bs_item_kind kind;
	u32 nr_numbers, nr_strings;
	u64 numbers[BS_ITEM_NUMBERS];
	const char *strings[BS_ITEM_STRINGS];
};

/* Each probability is of a 1, in 4096ths, less a half so that zero means even. */
struct bs_number_model {
	s16 same, length[128], top[33][8];
};

#define BS_SLOTS 64

struct bs_coder {
	u32 low, high, code;
	void (*put)(struct bs_coder *coder, u8 byte); /* NULL when decoding */
	/* Encoding: marks which of a message's payload words hold text. */
	void (*find_text)(const u32 *payload, size_t words, bool *is_text);
	const u8 *in, *end;
	bool overrun; /* what was decoded since is not to be believed */

	struct bs_models {
		struct bs_number_model plain, slot, time[3], value, word;
		s16 tags[8][8], bytes[256], is_text[2], same_text;
		struct bs_slot {
			u64 next, time[3], step;
			u64 value;
			u32 ip;
		} slots[BS_SLOTS];
		u32 last_words[8][16];
		u8 open[256];
		u8 nr_slots, depth, slot_now;
	} models;
};

void bs_start_encoding(struct bs_coder *coder);
void bs_finish_encoding(struct bs_coder *coder);
void bs_start_decoding(struct bs_coder *coder, const u8 *bytes, size_t size);

/* Decoding puts the strings in @text. Returns false at the end, or at damage. */
bool bs_code_item(struct bs_coder *coder, struct bs_item *item,
		  char text[BS_ITEM_TEXT]);
/* Decoding keeps the records that come before any damage. */
void bs_code_page(struct bs_coder *coder, u32 *cpu, struct bs_page *page);

#endif
