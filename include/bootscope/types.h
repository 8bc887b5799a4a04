/* SPDX-License-Identifier: MIT */
/* A firmware has its own u32, bool and size_t, so the public names avoid them. */
#ifndef BOOTSCOPE_TYPES_H
#define BOOTSCOPE_TYPES_H

#ifdef __cplusplus
typedef bool bs_bool;
#define BS_ASSERT static_assert
#else
typedef _Bool bs_bool;
#define BS_ASSERT _Static_assert
#endif
typedef unsigned int bs_u32;
typedef unsigned long long bs_u64;
typedef __SIZE_TYPE__ bs_size;

#define BS_FORMAT(fmt, args) __attribute__((__format__(__printf__, fmt, args)))
#if __has_attribute(__patchable_function_entry__)
#define BS_NOTRACE                                 \
	__attribute__((__no_instrument_function__, \
		       __patchable_function_entry__(0, 0)))
#else
#define BS_NOTRACE __attribute__((__no_instrument_function__))
#endif
#define BS_MAX_DEPTH 256 /* of calls that are followed */
#define BS_NAME_SIZE 16 /* of a program, a stage or a thread, with its 0 */

/* The linker script has it where the code begins. */
extern const char bs_image_start[];

/* Where text goes. */
struct bs_out {
	void (*write)(struct bs_out *out, const char *text, bs_size size);
	bs_bool closed; /* nobody wants the rest */
};

struct bs_error {
	char text[256];
};

enum bs_option {
	BS_OPT_OVERWRITE,
	BS_OPT_RETVAL,
	BS_OPT_RETVAL_HEX,
	BS_OPT_ARGS,
	BS_OPT_TAIL,
	BS_OPT_ABSTIME,
	BS_OPT_PROC,
	BS_OPT_CPU,
	BS_OPT_DURATION,
	BS_OPT_OVERHEAD,
	BS_OPT_IRQS,
	BS_OPT_NET_TIME,
	BS_OPT_IRQ_INFO,
	BS_OPT_FUNCTION_FORK,
	BS_OPT_EVENT_FORK,
	BS_NR_OPTIONS
};

/* The registers that a walk up the stack starts from. */
struct bs_context {
	unsigned long pc, sp, fp, lr;
	/* Those that bs_leave_trampoline() needs. On arm, ip and r11; fp is r7. */
	unsigned long scratch[2];
	struct bs_context *outer;
};

/* A named span of the boot, made of steps. */
struct bs_stage {
	const char *name;
	bs_u64 start, end;
	unsigned int steps;
	const void *first, *last;
};

struct bs_step {
	const void *function;
	bs_u64 start, end; /* the end is 0 until it returns */
	int result;
};

/* The firmware's own messages, of which a failed boot's dump has the last. */
struct bs_log {
	const char *text; /* a ring */
	bs_size size;
	bs_u64 end; /* in bytes ever written */
};

struct bs_boot {
	struct bs_stage *stages;
	struct bs_step *steps;
	unsigned int nr_stages, nr_steps;
	const struct bs_log *log; /* or NULL */
};

#endif
