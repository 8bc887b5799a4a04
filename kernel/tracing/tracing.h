/* SPDX-License-Identifier: MIT */
/* The glue that offers the tracer as boot parameters and files. */
#ifndef KERNEL_TRACING_TRACING_H
#define KERNEL_TRACING_TRACING_H

#include <bootscope/trace.h>
#include <kernel/fs/fs.h>

#define TRACING "/sys/kernel/tracing"
#define MAX_THRESHOLD_US 1000000000ULL

struct cpu;
struct task_struct;

extern enum trace_dump { DUMP_TEXT, DUMP_PACKED, DUMP_OFF } trace_dump;
extern bool trace_persists;

/* Before bs_init(), on @thread. */
void dump_previous_boot(struct bs_thread *thread);
void tracing_early_init(void);
void tracing_allocate_buffer(struct cpu *cpu);
void tracing_allocate_profile(struct cpu *cpu);
/* Applies fail_function= to one that has just been loaded. */
void fail_functions_of(const char *module);
/* If a trigger wants one. It is for when every CPU has its ring. */
void tracing_allocate_snapshot(void);
void add_actions(void);
/* After the triggers have changed. */
int prepare_actions(struct bs_error *error);
int allocate_snapshot(struct bs_error *error);
void empty_snapshot(void);
/* For the lists of pids: this thread has started @pid, or @pid has ended. */
void follow_thread(u32 pid);
void forget_thread(u32 pid);
/* After a module has come or gone. */
void follow_events(void);
void show_profiles(struct bs_out *out);

/* Prints all that the command line asked for, at the boot's end or a panic. */
/* It @is_last if the machine then powers off. */
void tracing_report(bool is_last);

void note_initcall_stack(initcall_t fn, unsigned long peak);
void note_thread_stack(const struct task_struct *task);
void show_stack_report(struct bs_out *out);
/* Fails the run if a stack passed stack_budget. */
void check_stack_budget(void);

#endif
