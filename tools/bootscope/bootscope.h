/* SPDX-License-Identifier: MIT */
/* The host tool: from a captured console to answers. */
#ifndef BOOTSCOPE_TOOL_H
#define BOOTSCOPE_TOOL_H

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <trace/coder.h>
#include <trace/layout.h>
#include <trace/symbols.h>

enum { EXIT_GUEST_FAILED = 1, EXIT_UNUSABLE = 2 };

/* A growing array, whose new elements are zero. */
#define ARRAY(type)                 \
	struct {                    \
		type *at;           \
		size_t count, room; \
	}
#define RESIZE(array, n)                                                   \
	((array).at = resize((array).at, &(array).count, &(array).room, n, \
			     sizeof(*(array).at)))
#define APPEND(array) \
	(RESIZE(array, (array).count + 1), &(array).at[(array).count - 1])
#define SORT(array, compare)                                                   \
	((array).count ? qsort((array).at, (array).count, sizeof(*(array).at), \
			       compare) :                                      \
			 (void)0)
#define EACH(item, array)                                \
	for (__typeof__(*(array).at) *item = (array).at; \
	     item && item < (array).at + (array).count; item++)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

void *resize(void *at, size_t *count, size_t *room, size_t wanted, size_t size);

extern struct options {
	bool json, net, fold, each;
	const char *output, *format, *function, *level;
	long boot, cpu, depth, top;
	double min_duration, fail_over;
	const char *arch;
	ARRAY(char *) variables; /* NAME=value, for make */
} options;

/* log.c: the blocks of one dump in a log, and what was lost of it. */

struct block {
	enum bs_block_kind kind;
	size_t start, size;
};

struct packed {
	ARRAY(u8) bytes;
	ARRAY(struct block) blocks;
};

/* Returns NULL, or why the log has no usable dump. */
const char *read_log(FILE *file, const char *name, struct packed *packed);
void log_warn(const char *name, const char *format, ...) __printf(2, 3);

/* dump.c */

struct stage {
	char *name;
	u64 start, end, steps;
	u64 cost; /* picoseconds that tracing took, under --net */
};

struct step {
	u64 start, end, cost;
	u32 ip;
	int result;
	bool known;
};

struct site {
	u32 ip;
	bool named;
	char *origin, *format;
};

struct dump {
	struct packed packed;
	bool has_header;
	u64 entry_time, end_time, setup_cost;
	struct bs_image image;
	struct bs_layout layout;
	struct bs_totals totals;
	u64 missing; /* records that the log lost, once walked */
	struct dump_cpu {
		u64 first, end;
		ARRAY(struct block) pages;
	} cpus[BS_MAX_CPUS];
	ARRAY(struct bs_symbol) symbols;
	ARRAY(char) names;
	ARRAY(u32) types;
	ARRAY(char *) labels; /* each symbol's name, with its file if need be */
	ARRAY(struct site) sites;
	ARRAY(struct stage) stages;
	ARRAY(struct step) steps;
	struct bs_backtrace stack;
};

/* The dump that names, types and times refer to. */
extern struct dump *dump;

const char *load_dump(struct dump *into, FILE *file, const char *name);
struct dump *open_dump(const char *path);
void select_dump(struct dump *which);
void free_dump(struct dump *which);
/* An index into the symbols; their count stands for any unknown function. */
size_t function_at(u32 ip);
const char *function_label(size_t function);
const struct stage *stage_at(u64 time);
/* In nanoseconds; one that has not ended runs to the dump. */
u64 span_ns(u64 start, u64 end, u64 cost);
u64 kernel_ns(void);

/* calls.c */

struct interval {
	u64 start, end;
};

struct thread {
	u32 pid, cpu, index;
	char name[BS_NAME_SIZE];
	u64 last_time, spent;
	ARRAY(struct call) open;
	ARRAY(struct interval) cut_off; /* calls that lost their exits */
};

struct call {
	struct thread *thread;
	size_t function;
	u64 ordinal; /* among the entries */
	u64 start, end, value;
	u64 ns, self_ns;
	u64 spent_before, children_ns;
	u32 ip, depth, cpu;
	bool in_irq, entered, returned;
	u64 mark[3]; /* the walker's own */
};

/* Any of these may be NULL, as may @parent. */
struct walker {
	void (*enter)(struct call *call, struct call *parent);
	void (*leave)(struct call *call, struct call *parent);
	/* Every event, before any of the above. */
	void (*event)(const struct bs_event *event,
		      const struct bs_event *exit);
	void (*lost)(unsigned int cpu, u64 count);
};

void walk(const struct walker *walker);
/* The negative errno that a call returned, by its type, or 0. */
int call_error(const struct call *call);
/* "" if it has none. It lasts until the next call. */
const char *call_value(const struct call *call);

struct profile {
	size_t function;
	u64 calls, self_ns, total_ns;
};

/* One row for each function, and one for the unknown. It also fills in costs. */
struct profile *make_profile(void);

/* output.c */

struct bs_out *file_out(FILE *file);
void put_json(FILE *file, const char *text);
/* These last for a few calls. */
const char *time_text(u64 ns);
const char *errno_text(int error);
const char *event_text(const struct bs_event *event);
enum style { PLAIN, BOLD, RED, GREEN };
const char *style(enum style which);

/* In the order that they are listed: an absent device is seldom news. */
enum failure { NEVER_RETURNED, RETURNED_ERROR, NO_DEVICE, NO_FAILURE };
enum failure failure_of(const struct step *step);

/* The commands return their exit status. */
int report_dump(void);
int explain_failures(void);
int command_report(char **args);
int command_graph(char **args);
int command_why(char **args);
int command_diff(char **args);
int command_export(char **args);
int command_run(char **args);

void export_json(FILE *file);
void export_folded(FILE *file);
void export_dat(FILE *file);
void export_html(FILE *file);

#endif
