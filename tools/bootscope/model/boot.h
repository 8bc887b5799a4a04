/* SPDX-License-Identifier: MIT */
/* The host tool: from a captured console to answers. */
#ifndef BOOTSCOPE_TOOL_H
#define BOOTSCOPE_TOOL_H

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <trace/format/anchor.h>
#include <trace/format/coder.h>
#include <trace/format/layout.h>
#include <trace/format/symbols.h>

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

/* A set of numbers begins as NULL. This adds @key, and says if it was not there. */
bool is_new(void **set, u64 key);
void free_set(void *set);

extern struct options {
	bool json, net, fold, each;
	bool failed_boot; /* of several, rather than the last */
	const char *output, *format, *function, *level;
	long boot, cpu, depth, top;
	double min_duration, fail_over;
	const char *arch;
	ARRAY(char *) variables; /* NAME=value, for make */
} options;

/* log.c: the blocks of each dump in a log, and what was lost of it. */

struct block {
	enum bs_block_kind kind;
	size_t start, size;
};

struct gap {
	size_t log_line;
	u32 first, count;
};

struct packed {
	ARRAY(u8) bytes;
	ARRAY(struct block) blocks;
	ARRAY(struct gap) gaps;
	bool ended;
};

struct packed_list {
	struct packed *at;
	size_t count, room;
};

/* Returns NULL, or why the log has no usable dump. */
const char *read_log(FILE *file, struct packed_list *dumps);
void report_damage(const struct packed *packed, const char *name);
void log_warn(const char *name, const char *format, ...) __printf(2, 3);

/* dump.c */

#define MAX_STAGES 256
#define MAX_STEPS 65536

struct stage {
	char *name;
	u64 start, end, steps;
	u64 cost; /* picoseconds that tracing took, under --net */
	bool is_dump; /* an earlier program's, which is no part of the boot */
};

struct step {
	u64 start, end, cost;
	u32 ip;
	int result;
	bool known;
};

struct message_site {
	u32 ip;
	bool named;
	char *origin, *format;
};

struct enumerator {
	u64 table, position, value;
	u32 name;
};

/* One program's dump; or, if it has @parts, all those of one boot. */
struct dump {
	struct packed packed;
	const char *problem;
	bool has_header, has_names;
	char name[BS_NAME_SIZE], earlier[BS_NAME_SIZE], tracer[BS_NAME_SIZE];
	char build_id[BS_BUILD_ID_SIZE];
	ARRAY(struct dump *) parts;
	u32 ip_shift, pid_shift; /* from a part's own to the whole boot's */
	struct bs_failure failure; /* its rows are in cpus[] */
	ARRAY(char *) log; /* the console's last lines before that */
	u64 entry_time, end_time, setup_cost;
	struct bs_symtab image;
	struct bs_layout layout;
	struct bs_shown shown;
	struct bs_totals totals;
	u64 missing; /* records that the log lost, once walked */
	struct dump_cpu {
		u64 first, end;
		ARRAY(struct block) pages;
		ARRAY(struct bs_stack_row) backtrace;
	} cpus[BS_MAX_CPUS];
	ARRAY(struct bs_symbol) symbols;
	ARRAY(char) names;
	ARRAY(u32) types;
	ARRAY(struct enumerator)
	enumerators; /* until they are among the types */
	u32 nr_enumerations;
	ARRAY(char *) labels; /* each symbol's name, with its file if need be */
	ARRAY(struct message_site) sites;
	ARRAY(struct stage) stages;
	ARRAY(struct step) steps;
	struct bs_backtrace stack;
};

/* The dump that names, types and times refer to. */
extern struct dump *dump;

static inline u64 ticks_to_ns(u64 ticks)
{
	return bs_to_ns(ticks, dump->layout.hz);
}

/* These build a dump up, in this order; all but the first work on the current one. */
struct dump *begin_dump(void);
struct dump *read_items(const struct packed *packed);
void take_symbol(const struct bs_item *item);
/* @tag, unless NULL, gives what to tell a name apart by instead of its file, or NULL. */
void add_tables(const struct bs_symtab *from, u32 offset,
		const char *(*tag)(const char *name));
void finish_dump(void);

void select_dump(struct dump *which);
void free_dump(struct dump *which);

/* lookup.c */

/* An index into the symbols; their count stands for any unknown function. */
size_t function_at(u32 ip);
const char *function_label(size_t function);
const struct stage *stage_at(u64 time);
/* In nanoseconds; one that has not ended runs to the dump. */
u64 span_ns(u64 start, u64 end, u64 cost);
u64 kernel_ns(void);
/* What earlier programs' dumps took before @time. */
u64 dumps_ns(u64 time);
/* What ran before the first program that was traced. */
const char *earlier_name(void);

/* boots.c */

/* An earlier program's threads are numbered from a multiple of this. */
#define PROGRAM_PIDS 10000000U

/* Returns NULL, with the chosen boot as the current dump, or what is wrong. */
const char *load_boot(FILE *file, const char *name);
/* The dumps of @boot's programs in order: itself, if there is only one. */
size_t nr_programs(const struct dump *boot);
struct dump *program_at(struct dump *boot, size_t index);
const char *program_name(const struct dump *part);
const struct dump *program_of(size_t function);

/* input.c. After the @is_last input, every --elf must have matched something. */
struct dump *open_dump(const char *path, bool is_last);

/* pack.c. Returns NULL, or why an image is unusable. */
const char *pack_image(const u8 *bytes, size_t size, FILE *log, bool *is_image);

/* elf.c */
void add_elf(const char *path);
void name_from_elf(void);
void name_by_address(void);
bool has_unused_elf(void);
void refuse_unused_elf(const struct dump *boot);

/* stop.c */

/* For a dump with a failure. */
void show_stop(void);

/* The innermost first, with a recursion as one. */
struct open_calls {
	struct {
		size_t function, repeats;
	} * at;
	size_t count, room;
};

void add_open_call(struct open_calls *list, size_t function);
void put_call(size_t function, size_t repeats);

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
/* While walking: the program that is being walked. */
extern const struct dump *walked;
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
char *__printf(1, 2) text_of(const char *format, ...);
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
int command_last(char **args);
int command_diff(char **args);
int command_export(char **args);
int command_pack(char **args);
int command_run(char **args);

void export_json(FILE *file);
void export_folded(FILE *file);
void export_dat(FILE *file);
void export_html(FILE *file);

#endif
