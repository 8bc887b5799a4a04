// SPDX-License-Identifier: MIT
/* Setting the tracer's state up, and changing it safely. */
#include <trace/core/state.h>

const char bs_tracer_names[][BS_NAME_SIZE] = {
	[BS_HOOK_NONE] = "nop",
	[BS_HOOK_FUNCTION] = "function",
	[BS_HOOK_GRAPH] = "function_graph",
};

unsigned long bs_freeze(void)
{
	unsigned long flags = bs_hold();

	bs_port_stop_others();
	bs_for_each_cpu(cpu)
		bs_end_context(cpu);
	return flags;
}

void bs_publish_settings(void)
{
	bs_state.epoch = bs_state.clock == BS_CLOCK_UPTIME ?
				 bs_state.init_time :
				 0;
	bs_state.counts_events = bs_state.clock == BS_CLOCK_COUNTER;
	bs_state.skips_calls = bs_state.threshold_ns || bs_state.max_depth ||
			       bs_state.active_sets & BIT(BS_SET_GRAPH_NOTRACE);
	if (bs_state.persists)
		bs_persist_settings();
}

void bs_thaw(unsigned long flags)
{
	bs_publish_settings();
	bs_sync_core();
	bs_port_resume_others();
	bs_release(flags);
}

void bs_choose_tracer(unsigned int hook)
{
	bs_state.tracer = hook;
	bs_copy_text(bs_state.tracer_name, BS_NAME_SIZE, bs_tracer_names[hook]);
}

void bs_init_state(const struct bs_mode *mode)
{
	u64 now = bs_counter();

	memset(&bs_state, 0, sizeof(bs_state));
	bs_state.init_time = now;
	bs_state.base = (unsigned long)bs_image_start;
	bs_state.mode = (unsigned long)mode - bs_state.base;
	bs_state.recording = true;
	bs_state.options = BIT(BS_OPT_OVERWRITE) | BIT(BS_OPT_RETVAL) |
			   BIT(BS_OPT_CPU) | BIT(BS_OPT_DURATION) |
			   BIT(BS_OPT_OVERHEAD) | BIT(BS_OPT_IRQS);
	bs_choose_tracer(BS_HOOK_NONE);
	bs_read_build_id(bs_state.build_id);
	bs_describe_memory();
}

void bs_set_names(const char *program, const char *earlier)
{
	BS_CHANGE(bs_copy_text(bs_state.name, BS_NAME_SIZE, program);
		  bs_copy_text(bs_state.earlier, BS_NAME_SIZE, earlier));
}

struct bs_symtab bs_image = { .word_size = sizeof(long) };

void bs_print_pointer(struct bs_out *out, char extension, u64 value)
{
	bs_print_extended(out, &bs_image, extension, value);
}

u64 bs_ticks_to_ns(u64 ticks)
{
	return bs_to_ns(ticks, bs_state.hz);
}

/* This writes to .data, so only what reads a trace may call it. */
void bs_load_image(void)
{
	bs_image.base = bs_state.base;
	bs_image.symbols = bs_symbols;
	bs_image.nr_symbols = bs_nr_symbols;
	bs_image.names = bs_names;
	bs_image.types = bs_types;
}

void bs_init_cpu(struct bs_cpu *cpu, struct bs_thread *thread)
{
	cpu->self = cpu;
	cpu->thread = thread;
	cpu->top = thread->top;
	cpu->head = cpu->ring.scribble;
	bs_end_context(cpu);
	bs_load_stack_mark(cpu);
}

void bs_add_cpu(struct bs_cpu *cpu, struct bs_thread *first_thread)
{
	struct bs_cpu **link = &bs_state.cpus;

	bs_init_cpu(cpu, first_thread);
	cpu->id = bs_state.nr_cpus++;
	while (*link)
		link = &(*link)->next;
	__atomic_store_n(link, cpu, __ATOMIC_RELEASE);
	bs_publish_settings();
}
