/* SPDX-License-Identifier: MIT */
/* The ways in: how a call gets to the engine. */
#ifndef TRACE_HOOK_H
#define TRACE_HOOK_H

#include <trace/core/engine.h>

/* An architecture that can sign a return address has its own. */
#ifndef bs_signed
#define bs_signed(ret, sp, key) (ret)
#define bs_unsigned(ret) ({ ret; })
#define bs_keys_that_show(ret, sp) 0
#define BS_MAY_SIGN 0
#else
#define BS_MAY_SIGN 1
#endif

/* mktables names one of these in bs_way_in. Without tables it is the first. */
void bs_use_mcount(void);
void bs_use_linked_sites(void);
void bs_use_patched_sites(void);
/* start.c: sets the state up afresh, for that way in. */
void bs_open_way_in(unsigned int depth);

/* Where hooked calls return to. */
void bs_return_hook(void);
void bs_portable_return(void);

/* Called by the trampolines. Those for an exit give the real return address. */
void bs_masked_enter(struct bs_regs *regs, unsigned int hook);
unsigned long bs_masked_exit(u64 value, unsigned long sp, u32 mark);
void bs_portable_enter(struct bs_regs *regs);
unsigned long bs_portable_exit(u64 value, unsigned long sp, u32 mark);

/* For a CPU that is @held, if that was possible. */
void bs_try_to_enter(const struct bs_held *held, struct bs_regs *regs);

/* Sites that never change, for measuring a call's cost. All go on to the last. */
bs_probe bs_bare_probe, bs_portable_probe, bs_graph_probe, bs_general_probe;
bs_probe bs_cost_probe;

/* message2.c: what the shortcut leaves. */
void bs_message2_slowly(struct bs_message_site *site, u64 a, u64 b);

/* unwind.c */
void bs_walk_stack(const struct bs_cpu *cpu, const struct bs_context *at,
		   enum bs_from from, bs_visitor *visit, void *arg);

/* The architecture's. These run while no other CPU does, and clean the caches. */
void bs_patch_site(const struct bs_image *image, unsigned int index,
		   unsigned long site, unsigned int hook);
void bs_patch_jump(unsigned long nop, unsigned long target, bool taken);

/*
 * If an interrupt arrived in a trampoline that masks, where it has not yet or no
 * longer, rewrites @context as the traced code would see it: at the function's
 * entry, at the caller, or at bs_return_hook with the caller's stack pointer.
 */
void bs_leave_trampoline(struct bs_context *context);

#endif
