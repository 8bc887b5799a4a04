// SPDX-License-Identifier: MIT
/*
 * Reads the instructions from a function's first push of registers to its call of
 * the hook. That push is sought backwards. The way from it must set the frame pointer,
 * and have no branch; clang may put any arithmetic there. Before the push, a function
 * may only have made room to store its arguments beside those on the stack.
 */
#include <arch/arm/trace/frame.h>

#define MAX_PROLOGUE 4096 /* bytes */
#define MAX_FUNCTION 16384
#define THUMB_RETURN 0x4770
/* There may be no memory before a function that begins one. */
#define begins_page(at) (!((unsigned long)(at) % 4096))

#if __ARM_ARCH_PROFILE == 'M'
#define A_PROFILE false
#else
#define A_PROFILE true
#endif

static void begin(struct bs_layout *layout, const void *push)
{
	layout->entry = (unsigned long)push;
	layout->depth = layout->ret_depth = layout->fp_depth = 0;
	layout->by_fp = layout->sp_in_r0 = false;
}

/* clang may also push lr alone, when that holds something else. */
#define saves_registers(regs) ((regs) > BIT(LR))

/* False for a handler of A profile, whose lr is not its return address. */
static bool push(struct bs_layout *layout, u32 regs)
{
	if (regs & BIT(LR))
		layout->ret_depth = A_PROFILE && regs & BIT(PC) ? 8 : 4;
	for (u32 left = regs; left; left &= left - 1)
		layout->depth += 4;
	return !(A_PROFILE && regs & BIT(0) && regs & BIT(IP));
}

/*
 * For a Cortex-A15 and the like, GCC has one store make room for all registers, and
 * any others fill it. lr is at the top, as after a push.
 */
static void store(struct bs_layout *layout, u32 regs)
{
	if (A_PROFILE && regs & BIT(LR) && !layout->ret_depth)
		layout->ret_depth = 4;
}

static void add_room(struct bs_layout *layout, u32 bytes)
{
	layout->depth = bytes +
			(layout->by_fp ? layout->fp_depth : layout->depth);
	if (layout->ret_depth)
		layout->ret_depth += bytes;
}

/* The registers that the instruction at @at pushes. */
static u32 thumb_pushes(const u16 *at)
{
	if (at[0] >> 9 == 0x5a)
		return (at[0] & 0xff) | (at[0] & 0x100) << 6;
	if (at[0] == 0xf84d && (at[1] & 0xfff) == 0xd04)
		return BIT(at[1] >> 12);
	return at[0] == 0xe92d ? at[1] : 0;
}

/* How far a str or a strd moves sp down. */
static u32 thumb_opens(u32 first, u32 second)
{
	if (A_PROFILE && first == 0xf84d && (second >> 8 & 15) == 0xd)
		return second & 0xff;
	return first == 0xe96d ? 4 * (second & 0xff) : 0;
}

static bool follow_narrow(struct bs_layout *layout, u32 insn)
{
	if (insn >> 7 == 0x161) /* sub sp, #n */
		layout->depth += 4 * (insn & 0x7f);
	else if (insn >> 8 == 0xaf) /* add r7, sp, #n */
		layout->fp_depth = layout->depth - 4 * (insn & 0xff);
	else if (insn == 0x466f) /* mov r7, sp */
		layout->fp_depth = layout->depth;
	else if ((insn & 0xfd87) == 0x4485) /* a mov or an add, to sp */
		layout->by_fp = true;
	else /* No branch, pop, or add to sp. The extensions and reversals lie among those. */
		return insn < 0xd000 && insn >> 8 != 0x47 &&
		       (insn >> 12 != 0xb || (insn >> 8 & 7) == 2 ||
			insn >> 8 == 0xbf);
	return true;
}

static bool follow_wide(struct bs_layout *layout, u32 first, u32 second)
{
	u32 n = (first << 1 & 0x800) | (second >> 4 & 0x700) | (second & 0xff);
	u32 rd = second >> 8 & 15;
	bool immediate = first >> 11 == 0x1e;

	layout->depth += (first & ~0x40) == 0xed2d ?
				 4 * (second & 0xff) : /* vpush */
				 thumb_opens(first, second);
	if ((first & 0xfe10) == 0xe800) /* strd, or stm */
		store(layout, first & 0x40 ? BIT(rd) : second);
	else if ((first & 0xff70) == 0xf840) /* str */
		store(layout, BIT(second >> 12));

	if (immediate && second >> 15) /* a branch */
		return false;
	if (immediate && (first & 15) == SP && rd == THUMB_FP)
		layout->fp_depth =
			layout->depth; /* only GCC's, which needs no more */
	if ((immediate || first >> 9 == 0x75) && rd == SP) {
		first &= ~0x400;
		if (first == 0xf2ad || (first == 0xf1ad && n < 0x100))
			layout->depth += n; /* subw, or sub.w */
		else if (first == 0xf1ad && n >= 0x400)
			layout->depth += (0x80 | (n & 0x7f)) << (32 - (n >> 7));
		else
			layout->by_fp = true;
	}
	return first != 0xe8bd && first != 0xf85d; /* pops */
}

static bool follow_thumb(const u16 *at, const u16 *end,
			 struct bs_layout *layout)
{
	for (begin(layout, at); at < end; at += 1 + (*at >= 0xe800)) {
		u32 regs = thumb_pushes(at);

		if (!(regs	   ? push(layout, regs) :
		      *at < 0xe800 ? follow_narrow(layout, *at) :
				     follow_wide(layout, at[0], at[1])))
			return false;
	}
	return at == end;
}

/*
 * Whether the function that @push begins gives a few words back after its pop, before
 * it first returns. One that has no push has one such addition anyway.
 */
static bool thumb_frees_room(const u16 *push, const u16 *at)
{
	bool popped = !A_PROFILE || thumb_pushes(push);

	for (const u16 *end = at + MAX_FUNCTION / 2;
	     at < end && (at[0] || at[1]) && at[0] >> 8 != 0xbd &&
	     at[0] != THUMB_RETURN;
	     at++) {
		if (popped && at[0] >> 3 == 0x1600 && at[1] >> 9 != 0x5e &&
		    at[1] != 0xe8bd)
			return true;
		popped |= at[0] >> 7 == 0x160;
		if (A_PROFILE && at[0] == 0xf85d &&
		    at[1] == 0xfb04) /* ldr pc */
			break;
	}
	return false;
}

/* The second half of an instruction can look like a push, but comes after r7 is set. */
static bool read_thumb(const u16 *ip, bool pushes_lr, struct bs_layout *layout)
{
	const u16 *end = ip - 2 - pushes_lr, *at = end;
	u32 before, room = 0;

	for (layout->fp_depth = 0; !layout->fp_depth;) {
		if (end - --at > MAX_PROLOGUE / 2 || *at == THUMB_RETURN ||
		    !(at[0] | at[1]))
			return false;
		if (!(thumb_pushes(at) & (BIT(THUMB_FP) | BIT(LR))) &&
		    !(A_PROFILE && thumb_opens(at[0], at[1])))
			continue;
		if (!follow_thumb(at, end, layout))
			return false;
		/* Where it can be no second half, the function has no frame pointer. */
		if (!layout->fp_depth && saves_registers(thumb_pushes(at)) &&
		    (begins_page(at) || at[-1] < 0xe800))
			return false;
	}

	before = !begins_page(at) || thumb_frees_room(at, ip) ? at[-1] : 0;
	if (before - 0xb081 < 4) /* sub sp, #n */
		room = 4 * (before & 7);
	if (before >> 3 == 0xb408 >> 3) /* a push that ends with r3 */
		room = 4 + 4 * ((before & 1) + (before >> 1 & 1) +
				(before >> 2 & 1));
	/* bic r1, r0, #7; mov sp, r1 */
	layout->sp_in_r0 = before == 0x468d && at[-2] == 0x0107;
	add_room(layout, room);
	/* Or else it is the high half of a constant, after another function. */
	return !room || (unsigned long)at % 4 || thumb_frees_room(at, ip);
}

static u32 arm_pushes(u32 insn)
{
	if ((insn & 0xffff0fff) == 0xe52d0004)
		return BIT(insn >> 12 & 15);
	return insn >> 16 == 0xe92d ? insn & 0xffff : 0;
}

/* How far a str or a strd moves sp down. */
static u32 arm_opens(u32 insn)
{
	if (insn >> 16 == 0xe52d)
		return insn & 0xfff;
	return insn >> 16 == 0xe16d ? (insn >> 4 & 0xf0) | (insn & 15) : 0;
}

static u32 arm_immediate(u32 insn)
{
	u32 value = insn & 0xff, turn = insn >> 7 & 30;

	return value >> turn | value << (-turn & 31);
}

/* Or pops, or is the zeros before a function. */
static bool arm_branches(u32 insn)
{
	return !insn || (insn >> 25 & 7) == 5 ||
	       (insn & 0x0fffffd0) == 0x012fff10 ||
	       (insn >> 16 & 0xfff) == 0x8bd || (insn >> 16 & 0xfff) == 0x49d;
}

static bool follow_arm(const u32 *at, const u32 *end, struct bs_layout *layout)
{
	for (begin(layout, at); at < end; at++) {
		u32 insn = *at, rd = insn >> 12 & 15;

		if (arm_pushes(insn)) {
			if (!push(layout, arm_pushes(insn)))
				return false;
		} else if (arm_opens(insn)) {
			layout->depth += arm_opens(insn);
		} else if ((insn & 0xfe100000) == 0xe4000000) { /* str */
			store(layout, BIT(rd));
		} else if ((insn & 0xfe100000) == 0xe8000000) { /* stm */
			store(layout, insn);
		} else if (insn >> 12 == 0xe24dd) { /* sub sp, sp, #n */
			layout->depth += arm_immediate(insn);
		} else if ((insn >> 16 & ~0x40) == 0xed2d) { /* vpush */
			layout->depth += 4 * (insn & 0xff);
		} else if (insn >> 12 == 0xe28db) { /* add r11, sp, #n */
			layout->fp_depth = layout->depth - arm_immediate(insn);
		} else if (insn == 0xe1a0b00d || /* mov r11, sp */
			   insn >> 12 ==
				   0xe24cb) { /* from ip, with -mapcs-frame */
			layout->fp_depth = layout->depth;
		} else if (insn >> 27 == 0x1c && rd == SP) {
			layout->by_fp = true;
		}
	}
	return true;
}

static bool arm_returns(u32 insn)
{
	return insn >> 15 == 0xe8bd8000 >> 15 || insn == 0xe49df004 ||
	       insn == 0xe12fff1e;
}

static bool arm_frees_room(const u32 *push, const u32 *at)
{
	bool popped = arm_pushes(*push);

	for (const u32 *end = at + MAX_FUNCTION / 4;
	     at < end && *at && !arm_returns(*at); at++) {
		if (popped && *at - 0xe28dd004 < 16 && at[1] >> 16 != 0xe8bd)
			return true;
		popped |= *at >> 12 == 0xe28dd;
	}
	return false;
}

static bool read_arm(const u32 *ip, bool pushes_lr, struct bs_layout *layout)
{
	const u32 *end = ip - 1 - pushes_lr, *at = end;
	u32 before, room = 0;

	for (layout->fp_depth = 0; !layout->fp_depth;) {
		if (end - --at > MAX_PROLOGUE / 4 || arm_branches(*at))
			return false;
		if (!arm_pushes(*at) && !arm_opens(*at))
			continue;
		if (!follow_arm(at, end, layout) ||
		    (saves_registers(arm_pushes(*at)) && !layout->fp_depth))
			return false;
	}

	before = !begins_page(at) || arm_frees_room(at, ip) ? at[-1] : 0;
	if (before - 0xe24dd004 < 16) /* sub sp, sp, #n */
		room = before & 31;
	if (arm_pushes(before) >> 3 == 1) /* a push that ends with r3 */
		for (u32 left = arm_pushes(before); left; left &= left - 1)
			room += 4;
	add_room(layout, room);
	return true;
}

bool bs_read_layout(unsigned long ip, bool pushes_lr, struct bs_layout *layout)
{
	return !A_PROFILE || ip & 1 ?
		       read_thumb((const u16 *)(ip - 1), pushes_lr, layout) :
		       read_arm((const u32 *)ip, pushes_lr, layout);
}
