/* SPDX-License-Identifier: MIT */
/*
 * The packed dump's coding, as docs/packed.md specifies it. Nearly every function
 * both encodes and decodes: it is given a value when encoding, and returns it
 * either way. So the guest and the host cannot come to disagree.
 */
#ifndef TRACE_CODER_H
#define TRACE_CODER_H

#include <trace/format/record.h>

#define BS_PACKED_MARKER "~BS"
#define BS_PACKED_VERSION '2'
#define BS_RAW_VERSION 'R' /* the same blocks, not coded */
#define BS_LINE_BYTES 48
#define BS_LINE_FIRST 1 /* of its block */
#define BS_LINE_LAST 2
#define BS_LINE_KIND_SHIFT 2
#define BS_BASE64 \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

enum bs_block_kind {
	BS_BLOCK_ITEMS,
	BS_BLOCK_PAGE,
	BS_BLOCK_END,
	BS_BLOCK_LEFT_RING
};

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
	BS_ITEM_MODULE,
	BS_ITEM_EVIDENCE,
	BS_ITEM_INJECTION,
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
	BS_H_PREEMPTED,
	BS_H_PARKING_RAN_OUT,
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

/* An item, as its writer has it. */
struct bs_values {
	enum bs_item_kind kind;
	u32 nr_numbers, nr_strings;
	const u64 *numbers;
	const char *const *strings;
};

/* What is expected of a number that recurs. */
struct bs_series {
	u32 guess, last, step;
	u8 scale; /* how far out the guesses have been: bits, in eighths */
	bool begun;
	bool settled; /* the last was as guessed, and went on as before */
};

/* All that a record is, but for its time and its values. */
struct bs_shape {
	u32 header; /* of a long one */
	u16 size;
	u8 tag, slot;
	u8 ip_at; /* the word that has its function or site, or 0 */
	u8 hits; /* how often in a row it has been foreseen */
};

#define BS_SLOTS 64

struct bs_coder {
	u64 window;
	int held; /* bits; below 0 once decoding has run past the end */
	void (*put)(struct bs_coder *coder, u8 byte); /* NULL when decoding */
	/* Encoding: marks which of a message's payload words hold text. */
	/* Sets @is_text for every word but the first. */
	void (*find_text)(const u32 *payload, size_t words, bool *is_text);
	const u8 *in, *end;

	struct bs_models {
		u32 last_ip;
		u8 nr_slots, newest_slot, depth, first_scales[2];
		u8 open[256];
		u32 texts[16];
		struct bs_series words[8][16];
		/* The first is for records that have no function or site. */
		struct bs_slot {
			u32 ip;
			struct bs_point {
				struct bs_series
					time; /* that it took to get here */
				struct bs_shape next;
			} entry, exit;
			struct bs_series value[2];
		} slots[BS_SLOTS];
	} models;
};

void bs_start_encoding(struct bs_coder *coder);
void bs_finish_encoding(struct bs_coder *coder);
void bs_start_decoding(struct bs_coder *coder, const u8 *bytes, size_t size);

void bs_encode_item(struct bs_coder *coder, const struct bs_values *values);
/* It puts the strings in @text. Returns false at the end, or at damage. */
bool bs_decode_item(struct bs_coder *coder, struct bs_item *item,
		    char text[BS_ITEM_TEXT]);
/* Decoding keeps the records that come before any damage. */
void bs_code_page(struct bs_coder *coder, u32 *cpu, struct bs_page *page);

#endif
