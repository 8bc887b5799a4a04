// SPDX-License-Identifier: MIT
/* The few calls that a program with compiled-in hooks needs. */
#include <trace/hook/mcount.h>

_Static_assert(sizeof(struct bs_single) + BS_MIN_BUFFER_SIZE <=
		       BS_MIN_PORT_BUFFER_SIZE,
	       "the public header promises this size");

static void follow_settings(void)
{
	bs_state.graph_in_c = bs_state.paused || bs_state.stack_tracer ||
			      bs_state.threshold_ns;
}

/* Sites test their keys themselves. */
static void follow_keys(void)
{
}

int bs_trace(const struct bs_setup *setup)
{
	static const struct bs_mode compiled_in = { follow_settings,
						    follow_keys,
						    bs_measure_mcount_costs,
						    bs_unwind_hooked };
	static const u8 hooks[] = { BS_HOOK_GRAPH, BS_HOOK_FUNCTION,
				    BS_HOOK_NONE };
	struct bs_single *program = &bs_program;
	bool was_tracing;
	size_t depth;

	if (&program->state == &bs_default_state ||
	    setup->size < BS_MIN_PORT_BUFFER_SIZE ||
	    setup->tracer >= ARRAY_SIZE(hooks))
		return -1;
	/* The firmware's memset() may be traced. */
	was_tracing = program->state.gate == BS_GATE_OPEN;
	WRITE_ONCE(program->state.gate, 0);
	/* A warm reset leaves the gate open, so our callers may have been hooked. */
	depth = program->cpu.top - program->thread.frames;
	for (; was_tracing && depth && depth <= BS_MAX_DEPTH; depth--)
		bs_remember_return(&program->thread.frames[depth]);
	memset(program, 0,
	       was_tracing ? offsetof(struct bs_single, written_off) :
			     sizeof(*program));
	bs_init_state(&compiled_in);
	bs_state.only_cpu = &program->cpu;
	bs_init_thread(&program->thread, 1, setup->name ?: "firmware", NULL,
		       ~0UL);
	bs_add_cpu(&program->cpu, &program->thread);
	program->cpu.ring.pages = program->pages;
	program->cpu.ring.nr_pages = (setup->size - sizeof(*program)) /
				     BS_PAGE_SIZE;
	program->boot.stages = program->stages;

	bs_state.boot = &program->boot;
	bs_state.hz = setup->hz;
	bs_state.stack_size = ~0UL;
	bs_state.recorded_hook = bs_recorded((unsigned long)bs_mcount_return);
	/* Not with BS_CHANGE(), as @compiled_in may lie in .data that is not set up. */
	bs_copy_text(bs_state.name, BS_NAME_SIZE, program->thread.name);
	bs_copy_text(bs_state.earlier, BS_NAME_SIZE, setup->earlier);
	bs_choose_tracer(hooks[setup->tracer]);
	bs_state.started = true;
	bs_release(BS_GATE_OPEN);
	return 0;
}

void bs_set_stack(const void *start, size_t size)
{
	unsigned long flags = bs_freeze();
	struct bs_thread *thread = &bs_program.thread;

	bs_state.stack_start = thread->stack_start = (unsigned long)start;
	bs_state.stack_size = size;
	thread->stack_mark = thread->stack_end = thread->stack_start + size;
	bs_thaw(flags);
}

/* The program may have moved, or only now set up .data, which has its build ID. */
static void describe_again(void)
{
	bool was_muted = bs_mute(true);

	bs_read_build_id(bs_state.build_id);
	bs_describe_memory();
	bs_mute(was_muted);
}

/* Past the last stage that there is room for, that one goes on. */
void bs_stage(const char *name)
{
	struct bs_boot *boot = &bs_program.boot;
	unsigned int count = boot->nr_stages;

	if (bs_state.gate != BS_GATE_OPEN || (name && count == BS_MAX_STAGES))
		return;
	if (count && !boot->stages[count - 1].end)
		bs_end_stage(&boot->stages[count - 1], true);
	if (!name)
		return;
	describe_again();
	/* The name may not stay where it is. */
	bs_copy_text(bs_program.stage_names[count], BS_NAME_SIZE, name);
	bs_begin_stage(&boot->stages[count], bs_program.stage_names[count],
		       true);
	boot->nr_stages++;
}

void bs_dump(void)
{
	if (bs_state.gate != BS_GATE_OPEN && bs_state.gate != BS_GATE_BUSY)
		return;
	/* After a failure, the stage that it happened in stays unfinished. */
	if (!*bs_state.failure.cause)
		bs_stage(NULL);
	describe_again();
	bs_dump_packed(&bs_console, NULL);
}
