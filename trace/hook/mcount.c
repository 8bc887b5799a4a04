// SPDX-License-Identifier: MIT
/*
 * Tracing with the calls that -pg compiles in. It patches nothing, keeps no
 * register and masks no interrupt, so it runs from ROM at any privilege level.
 * Instead, a gate turns away a handler that arrives while it is at work.
 */
#include <trace/hook/mcount.h>

/* A frame's lowest bit says that it is sealed. */
#define EVEN(key) ((key) & ~1UL)
/* Untraced code may keep anything in the frame pointer's register. */
#define MAX_FRAME (1UL << 20)

static __always_inline void close_gate(struct bs_single *program)
{
	WRITE_ONCE(program->state.gate, (unsigned long)program + 1);
	barrier();
}

static __always_inline void open_gate(struct bs_single *program)
{
	barrier();
	WRITE_ONCE(program->state.gate, (unsigned long)program);
}

void bs_mcount_missed(void)
{
	struct bs_cpu *cpu = &bs_program.cpu;

	if (EVEN(bs_state.gate) == BS_GATE_OPEN && bs_may_record(cpu) &&
	    bs_state.tracer)
		cpu->ring.dropped += bs_state.tracer == BS_HOOK_GRAPH ? 2 : 1;
}

static struct bs_written_off *find_written_off(unsigned long key)
{
	struct bs_written_off *call = bs_program.written_off;

	for (; call < bs_program.written_off + BS_MAX_WRITTEN_OFF; call++)
		if (call->key == key)
			return call;
	return NULL;
}

/* A call replaces an older one with its key, as only one of them can be alive. */
void bs_remember_return(const struct bs_frame *frame)
{
	unsigned long key = bs_frame_sp(frame) | 1;
	struct bs_written_off *call = find_written_off(key) ?:
							      find_written_off(0);

	if (!call)
		call = &bs_program.written_off[bs_program.next_victim++ %
					       BS_MAX_WRITTEN_OFF];
	*call = (struct bs_written_off){ key, frame->ret };
}

/* Closes the open calls that are deeper than @live, as abandoned. */
static void write_off(const struct bs_frame *live)
{
	struct bs_cpu *cpu = &bs_program.cpu;

	while (cpu->top != live) {
		bs_remember_return(cpu->top);
		bs_pop_frame(cpu, 0, true);
	}
}

/* Whether a new call lies within the innermost open one, so that none was left. */
static __always_inline bool nests(const struct bs_frame *top, unsigned long key,
				  unsigned long place)
{
	return key <= top->place && place < top->place;
}

/* A longjmp has left any open call that has the new one's caller, or its place. */
static void close_abandoned(struct bs_cpu *cpu, const struct bs_regs *regs)
{
	bool tail_call = regs->ret == (unsigned long)bs_mcount_return;
	struct bs_frame *live = cpu->top;

	if (cpu->thread->in_irq || nests(live, regs->sp, regs->fp))
		return;
	for (struct bs_frame *frame = live; frame > cpu->thread->frames;
	     frame--) {
		bool same_caller = bs_frame_sp(frame) == regs->sp;

		if (tail_call && same_caller) {
			live = frame;
			break;
		}
		if (!tail_call &&
		    ((same_caller && regs->sp) || regs->fp >= frame->place))
			live = frame - 1;
	}
	write_off(live);
}

/*
 * Without bs_set_stack(), the stack is taken to begin with the outermost open
 * call. Where a place is a frame's bottom, its caller's frame pointer is the top.
 */
static unsigned long stack_end(const struct bs_thread *thread)
{
	const struct bs_frame *first = thread->frames + 1;

	if (thread->stack_end != ~0UL)
		return thread->stack_end;
	if (BS_PLACE_IS_LOW && bs_frame_sp(first) - first->place < MAX_FRAME)
		return bs_frame_sp(first);
	return first->place;
}

/* With no tables to unwind by, the hooked calls stand for the stack. */
void bs_unwind_hooked(const struct bs_context *context, bool from_caller,
		      bs_visitor *visit, void *arg)
{
	struct bs_cpu *cpu = &bs_program.cpu;
	const struct bs_frame *first = cpu->thread->frames + 1;

	if (!from_caller && context)
		visit(arg, context->pc, true, 0);
	bs_seal_frames(cpu);
	for (const struct bs_frame *frame = cpu->top; frame >= first; frame--) {
		const struct bs_frame *low = frame + !BS_PLACE_IS_LOW;
		unsigned long bottom =
			min(low, (const struct bs_frame *)cpu->top)->place;
		unsigned long top = low[-1].place;

		if (frame == first)
			top = stack_end(cpu->thread);
		visit(arg, bs_image_address(frame->ip - bs_state.base), false,
		      top > bottom ? top - bottom : 0);
	}
}

static void check_stack(struct bs_cpu *cpu)
{
	if (bs_is_deepest(cpu, cpu->top->place, stack_end(cpu->thread)))
		bs_unwind_hooked(NULL, true, bs_add_stack_row, &cpu->deepest);
}

static u32 real_caller(const struct bs_cpu *cpu, unsigned long ret)
{
	for (const struct bs_frame *frame = cpu->top;
	     ret == (unsigned long)bs_mcount_return &&
	     frame > cpu->thread->frames;
	     frame--)
		ret = frame->ret;
	return bs_recorded(ret);
}

static noinline void enter_slowly(unsigned long ip, unsigned long *slot,
				  unsigned long key, unsigned long place)
{
	struct bs_cpu *cpu = &bs_program.cpu;
	bool hooked = false;
	struct bs_regs regs;

	regs.ip = bs_recorded(ip);
	regs.ret = *slot;
	regs.sp = EVEN(key);
	regs.fp = place;
	if (!cpu->thread->muted) {
		close_abandoned(cpu, &regs);
		if (bs_state.tracer == BS_HOOK_FUNCTION && !bs_state.paused)
			bs_record_call(cpu, regs.ip,
				       real_caller(cpu, regs.ret));
		if (bs_state.tracer == BS_HOOK_GRAPH && !bs_state.paused)
			hooked = bs_graph_entry(cpu, &regs, 0);
		if (!hooked && bs_state.stack_tracer &&
		    bs_push_unrecorded(cpu, &regs)) {
			cpu->top->time = BS_NEVER_ENTERED;
			hooked = true;
		}
	}
	if (hooked) {
		cpu->top->place = place;
		*slot = (unsigned long)bs_mcount_return;
		if (bs_state.stack_tracer)
			check_stack(cpu);
	}
	open_gate(&bs_program);
}

/* Spares enter_slowly()'s frame for the function tracer, and for unwanted calls. */
static noinline void enter_unhooked(unsigned long ip, unsigned long *slot,
				    unsigned long key, unsigned long place,
				    u64 now)
{
	struct bs_single *program = &bs_program;
	struct bs_cpu *cpu = &program->cpu;
	u32 *record = cpu->head;

	if (program->state.graph_in_c || !nests(cpu->top, key, place)) {
		enter_slowly(ip, slot, key, place);
		return;
	}
	if (program->state.tracer == BS_HOOK_FUNCTION) {
		if (now >= cpu->deadline ||
		    (unsigned long)record >= cpu->call_end ||
		    *slot == (unsigned long)bs_mcount_return) {
			enter_slowly(ip, slot, key, place);
			return;
		}
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_CALL;
		record[1] = bs_recorded(ip);
		record[2] = bs_recorded(*slot);
		bs_commit(cpu, record + 3);
	} else if (program->state.tracer == BS_HOOK_GRAPH &&
		   (unsigned long)cpu->top < cpu->skip_from) {
		enter_slowly(ip, slot, key, place);
		return;
	}
	open_gate(program);
}

/* Like bs_commit(), but the compiler may make one store of the two. */
static __always_inline void commit(struct bs_cpu *cpu, u32 *head,
				   struct bs_frame *top)
{
	barrier();
	cpu->head = head;
	cpu->top = top;
}

/* This and the next are hot: with their calls in tail position, they need no frame. */
void bs_mcount(unsigned long ip, unsigned long *slot, unsigned long key,
	       unsigned long place)
{
	struct bs_single *program = &bs_program;
	struct bs_frame *top;
	struct bs_cpu *cpu;
	u32 *record, site;
	u64 now;

	if (place - program->state.stack_start > program->state.stack_size)
		return;
	if (unlikely(program->state.gate != (unsigned long)program)) {
		bs_mcount_missed();
		return;
	}
	close_gate(program);
	now = bs_counter();
	/* From a base of their own, arm64 reaches its fields in pairs. */
	cpu = program->state.only_cpu;
	record = cpu->head;
	top = cpu->top;
	if (unlikely(now >= cpu->deadline ||
		     (unsigned long)record + (unsigned long)top >=
			     cpu->graph_bound ||
		     !nests(top, key, place))) {
		enter_unhooked(ip, slot, key, place, now);
		return;
	}
	site = ip - (unsigned long)bs_mcount_return +
	       program->state.recorded_hook;
	record[0] = (u32)now << BS_TAG_BITS | BS_TAG_ENTRY;
	record[1] = site;
	top[1].ret = *slot;
	top[1].sp = EVEN(key) - BS_SP_BIAS;
	top[1].record = record;
	top[1].place = place;
	*slot = (unsigned long)bs_mcount_return;
	commit(cpu, record + 2, top + 1);
	open_gate(program);
}

static noinline unsigned long exit_slowly(unsigned long value,
					  unsigned long key)
{
	struct bs_cpu *cpu = &bs_program.cpu;
	const struct bs_frame *frame = bs_find_frame(cpu, EVEN(key));
	unsigned long ret;

	if (frame) {
		ret = frame->ret;
		write_off(frame);
		bs_pop_frame(cpu, value, false);
	} else {
		struct bs_written_off *call = find_written_off(key | 1);

		/* Too many others were written off since; there is no way home. */
		if (!call)
			__builtin_trap();
		ret = call->ret;
		call->key = 0;
	}
	open_gate(&bs_program);
	return ret;
}

/* A call that was hooked began with the gate open, so it ends with it open. */
unsigned long bs_mcount_exit(unsigned long value, unsigned long key)
{
	struct bs_single *program = &bs_program;
	struct bs_cpu *cpu = &program->cpu;
	u64 tag = ((s64)(long)value >> 32) + 1, now;
	struct bs_frame *top;
	unsigned long ret;
	u32 *record;

	close_gate(program);
	now = bs_counter();
	record = cpu->head;
	top = cpu->top;
	if (unlikely(now >= cpu->deadline || top->sp != key - BS_SP_BIAS))
		return exit_slowly(value, key);

	if (likely(tag <= BS_TAG_EXIT)) {
		record[0] = (u32)now << BS_TAG_BITS | tag;
		record[1] = value;
		commit(cpu, record + 2, top - 1);
	} else {
		record[0] = (u32)now << BS_TAG_BITS | BS_TAG_EXIT_WIDE;
		bs_put64(record + 1, value);
		commit(cpu, record + 3, top - 1);
		cpu->tally++;
	}
	ret = top->ret;
	open_gate(program);
	return ret;
}
