// SPDX-License-Identifier: MIT
/* trace_options. */
#include <trace/hook/mcount.h>

_Static_assert(BS_NR_ARGS + BS_STACK_ARGS <= BS_MAX_SLOTS,
	       "a reader keeps no more");

const char *const bs_option_names[BS_NR_OPTIONS] = {
	[BS_OPT_OVERWRITE] = "overwrite",
	[BS_OPT_RETVAL] = "funcgraph-retval",
	[BS_OPT_RETVAL_HEX] = "funcgraph-retval-hex",
	[BS_OPT_ARGS] = "funcgraph-args",
	[BS_OPT_TAIL] = "funcgraph-tail",
	[BS_OPT_ABSTIME] = "funcgraph-abstime",
	[BS_OPT_PROC] = "funcgraph-proc",
	[BS_OPT_CPU] = "funcgraph-cpu",
	[BS_OPT_DURATION] = "funcgraph-duration",
	[BS_OPT_OVERHEAD] = "funcgraph-overhead",
	[BS_OPT_IRQS] = "funcgraph-irqs",
	[BS_OPT_NET_TIME] = "funcgraph-nettime",
	[BS_OPT_IRQ_INFO] = "irq-info",
	[BS_OPT_FUNCTION_FORK] = "function-fork",
	[BS_OPT_EVENT_FORK] = "event-fork",
};

/* A stack may end with the page that has the return address, unless more is known. */
static bool may_read(const struct bs_cpu *cpu, unsigned long sp,
		     unsigned long address)
{
	const struct bs_thread *thread = cpu->thread;
	unsigned long page = address / BS_PAGE_SIZE;

	if (page == (sp - 1) / BS_PAGE_SIZE ||
	    (thread->stack_end != BS_UNKNOWN_STACK &&
	     sp > thread->stack_start && address < thread->stack_end))
		return true;
	return cpu->top != thread->frames &&
	       page == (bs_frame_sp(cpu->top) - 1) / BS_PAGE_SIZE;
}

/* For the engine, which has made room. */
static void record_args(struct bs_cpu *cpu, const struct bs_regs *regs, u64 now)
{
	u32 *payload = bs_payload(cpu), unknown = regs->unknown_args;

	payload[0] = bs_recorded(regs->ip);
	for (size_t i = 0; i < BS_NR_ARGS; i++)
		bs_put64(payload + 1 + 2 * i, regs->args[i]);
	for (int i = BS_NR_ARGS; i < BS_NR_ARGS + BS_STACK_ARGS; i++) {
		const unsigned long *word = (unsigned long *)regs->sp + i -
					    BS_NR_ARGS;
		bool known = may_read(cpu, regs->sp, (unsigned long)word);

		bs_put64(payload + 1 + 2 * i, known ? *word : 0);
		unknown |= !known << i;
	}
	payload[BS_ARGS_WORDS] = unknown;
	bs_commit_long(cpu, now, BS_LONG_ENTRY, BS_ARGS_WORDS + !!unknown);
}

static void set_all(unsigned long options)
{
	BS_CHANGE(bs_plug(find_args, bs_find_args);
		  bs_plug(record_args, record_args);
		  bs_state.options = options);
}

static void set_option_in(unsigned long *options, int option, bool on)
{
	*options = on ? *options | BIT(option) : *options & ~BIT(option);
}

int bs_set_options(const char *list, struct bs_error *error)
{
	unsigned long options = bs_state.options;
	struct bs_span word;

	bs_for_each_word(word, list) {
		struct bs_span name = word;
		bool on = !bs_skip_prefix(&name, "no");
		int option = bs_find_name(name, bs_option_names, BS_NR_OPTIONS);

		if (option < 0)
			return bs_fail(error, "no option is called \"%.*s\"",
				       BS_SPAN(word));
		set_option_in(&options, option, on);
	}
	set_all(options);
	return 0;
}

void bs_set_option(enum bs_option option, bool on)
{
	unsigned long options = bs_state.options;

	set_option_in(&options, option, on);
	set_all(options);
}

bool bs_option(enum bs_option option)
{
	return bs_has_option(option);
}
