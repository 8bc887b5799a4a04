/* SPDX-License-Identifier: MIT */
/* A boot as its dumps describe it. Once it is loaded, nothing changes it. */
#ifndef BOOTSCOPE_MODEL_BOOT_H
#define BOOTSCOPE_MODEL_BOOT_H

#include <tools/bootscope/input/log.h>
#include <tools/bootscope/model/lacks.h>
#include <tools/bootscope/model/schedule.h>
#include <trace/format/anchor.h>
#include <trace/format/layout.h>

#define MAX_HZ 18000000000ULL /* what bs_to_ns() has room for */

/* Times are in ticks, and never run backward. What is not finished ends at the dump. */
struct stage {
	char *name;
	u64 start, end, steps;
	u64 cost; /* picoseconds that tracing took, under --net */
	bool finished;
	bool is_dump; /* an earlier program's, which is no part of the boot */
};

/* An initcall. */
struct step {
	u64 start, end, cost;
	u32 ip;
	int result;
	bool known, finished;
};

/* A function that fail_function kept from running: when it first did, and last. */
struct injection {
	u64 first, last;
	u32 ip;
};

struct profile {
	size_t function;
	u64 calls, self_ns, total_ns;
	u32 open; /* the walk's own */
};

/* A row of the guest's profile. A function can have several. */
struct count {
	u32 ip;
	u64 calls, total, self;
};

#define LOST_ORIGIN "(unknown)" /* of a message whose site the dump lacks */

struct message_site {
	u32 ip;
	bool named;
	char *origin, *format;
};

struct enumerator {
	u64 table, position, value;
	u32 name;
};

/* A call that the trace has the exit of, with no unbroken way back to its entry. */
struct lone_exit {
	u64 recorded_start;
	size_t outer; /* the next with a lesser depth; or their count */
	u32 ip;
	u16 depth;
	bool in_irq;
};

struct thread {
	u32 pid; /* the program's own number for it, which may be any */
	u32 cpu; /* where it was first seen */
	u32 index; /* among the whole boot's threads */
	u32 id; /* for viewers, which want it positive and unique */
	bool idle; /* one CPU's, with nothing to do */
	bool boots; /* it runs its program's initcalls */
	char name[BS_NAME_SIZE];
	struct spool *lone_exits; /* under a threshold, every call is one */
};

#define RECENT_BITS 12

/* An address that was looked up lately. */
struct recent {
	u32 ip;
	u32 function : 31, is_set : 1;
};

/* One program's boot; or, if it has @parts, that of several in turn. */
struct boot {
	struct packed packed;
	const char *problem;
	bool has_header, has_names;
	bool net; /* times leave out the tracer's own cost */
	char name[BS_NAME_SIZE], earlier[BS_NAME_SIZE], tracer[BS_NAME_SIZE];
	char build_id[BS_BUILD_ID_SIZE];
	ARRAY(struct boot *) parts;
	u32 ip_shift; /* from a part's own addresses to the whole boot's */
	struct bs_failure failure; /* its rows are in cpus[] */
	struct sources *sources; /* see lines.h */
	struct schedule schedule; /* each part has its own */
	const struct error_names *error_names; /* the user's, or NULL */
	bool knows_own_errors; /* see bs_own_errors() */
	bool is_filtered; /* some functions were not traced, whoever called them */
	u32 hidden_errors; /* bs_hides_errors() of all its functions */
	bool *compares, *measures; /* for each function */
	ARRAY(char *) log; /* the console's last lines before it */
	u64 entry_time, end_time, setup_cost;
	u64 first_time; /* of the first record; 0 if that is lost */
	u64 stop_time; /* when recording was turned off for good, or 0 */
	struct {
		u64 whole, fraction; /* the second in 2^64ths, rounded up */
	} tick_ns;
	u64 writing_ticks; /* that a stream took, and that no time here includes */
	bool has_counts; /* the guest kept a profile */
	ARRAY(struct count) counts;
	u64 open_counts; /* calls in it that had not returned */
	u32 machine; /* ELF's number for it, or 0 */
	struct bs_symtab image;
	struct bs_layout
		layout; /* to be copied, and given memory and an output */
	struct bs_totals totals;
	u64 lacks[NR_LACKS]; /* how many of each */
	struct boot_cpu {
		u64 first, end;
		ARRAY(struct bs_stack_row) backtrace;
	} cpus[BS_MAX_CPUS];
	ARRAY(struct thread) threads; /* each part has its own */
	ARRAY(struct bs_symbol) symbols;
	ARRAY(struct bs_symtab)
	modules; /* that follow @image, for the text layouts */
	struct bs_symbol *module_symbols;
	struct recent *recents;
	ARRAY(char) names;
	ARRAY(u32) types;
	/* Until they are among the types. */
	ARRAY(struct enumerator) enumerators;
	u32 nr_enumerations;
	ARRAY(char *) labels; /* each symbol's name, with its file if need be */
	ARRAY(struct message_site) sites;
	ARRAY(struct stage) stages;
	ARRAY(struct step) steps;
	ARRAY(struct injection) injections; /* each part has its own */
	struct bs_backtrace stack;
	struct profile *
		profile; /* the survey's, where another walk would give the same */
};

static inline struct recent *recent_at(const struct boot *boot, u32 ip)
{
	return &boot->recents[ip * 0x9e3779b1U >> (32 - RECENT_BITS)];
}

size_t find_function(const struct boot *boot, u32 ip);

/* An index into the symbols; their count stands for any unknown function. */
static inline size_t function_at(const struct boot *boot, u32 ip)
{
	const struct recent *recent = recent_at(boot, ip);

	return recent->is_set && recent->ip == ip ? recent->function :
						    find_function(boot, ip);
}

const char *function_label(const struct boot *boot, size_t function);
const char *label_at(const struct boot *boot, u32 ip);
const char *row_label(const struct boot *boot, const struct bs_stack_row *row);
/* False if @function can only have got @error from elsewhere. */
bool can_make(const struct boot *boot, size_t function, int error);
bool returns_others(const struct boot *boot, size_t function);
bool returns_argument(const struct boot *boot, size_t function);
/* Whether @function's instructions let it return nothing else once @callee has failed. */
bool always_passes_on(const struct boot *boot, size_t function, size_t callee);
u32 return_type(const struct boot *boot, u32 ip);
u32 result_type_of(const struct boot *boot, size_t function);

/* Beyond the errnos, as Mbed TLS's errors are. But so is many a measurement. */
static inline bool is_wide(s64 error)
{
	return error < -BS_MAX_ERRNO;
}

/* The build does not look for wide ones, which few instructions hold whole. */
bool has_constant(const struct boot *boot, size_t function, int error);
/* Whether its name, less any suffix that the compiler added, matches one of @globs. */
bool is_named(const struct boot *boot, size_t function, const char *globs);

const struct stage *stage_at(const struct boot *boot, u64 time);

/* Where the rate is not known, a tick stands for a nanosecond. */
static inline u64 ticks_to_ns(const struct boot *boot, u64 ticks)
{
	/* Up to here, the rounding of tick_ns cannot show at any rate. */
	if (ticks >= ~0ULL / MAX_HZ)
		return bs_to_ns(ticks, boot->layout.hz ?: NSEC_PER_SEC);
	return ticks * boot->tick_ns.whole +
	       (u64)((unsigned __int128)ticks * boot->tick_ns.fraction >> 64);
}

/* Less @cost, which is in picoseconds. */
static inline u64 span_ns(const struct boot *boot, u64 start, u64 end, u64 cost)
{
	u64 ns = ticks_to_ns(boot, max(end, start) - start);

	return cost ? ns - min(ns, cost / 1000) : ns;
}

u64 stage_ns(const struct boot *boot, const struct stage *stage);
u64 step_ns(const struct boot *boot, const struct step *step);
/* From where tracing began to the end of the last level. */
u64 boot_ns(const struct boot *boot);
/* What earlier programs' dumps took before @time. */
u64 dumps_ns(const struct boot *boot, u64 time);

/* In the order that they are listed: an absent device is seldom news. */
enum failure { NEVER_RETURNED, RETURNED_ERROR, NO_DEVICE, NO_FAILURE };
enum failure failure_of(const struct step *step);

/* Its programs in order: itself, if there is only one. */
size_t nr_programs(const struct boot *boot);
const struct boot *program_at(const struct boot *boot, size_t index);
const struct boot *last_program(const struct boot *boot);
const struct boot *program_of(const struct boot *boot, size_t function);
/* Whether its functions are known from a profile, and not from records. */
bool is_profile(const struct boot *program);
bool has_call_times(const struct boot *boot);
/* Exits if it is a profile with no records or initcalls, for @command to show. */
void need_records(const struct boot *boot, const char *command);
bool is_our_kernel(const struct boot *program);
bool lists_no_initcalls(const struct boot *program);
const char *program_name(const struct boot *program);
#define EACH_THREAD(thread, boot)                                           \
	for (size_t program_ = 0; program_ < nr_programs(boot); program_++) \
		EACH(thread, program_at(boot, program_)->threads)

/* What ran before the first program that was traced. */
const char *earlier_name(const struct boot *boot);

#endif
