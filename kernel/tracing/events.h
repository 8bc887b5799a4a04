/* SPDX-License-Identifier: MIT */
/* What the files under events/ share. */
#ifndef KERNEL_TRACING_EVENTS_H
#define KERNEL_TRACING_EVENTS_H

#include <kernel/tracing/tracing.h>

#define for_each_event(event)                               \
	for (const struct bs_event_type_info *event = NULL; \
	     (event = bs_next_event(event));)

/* A file covers everything, or the system or the event that it names. */
enum scope { ALL, SYSTEM, EVENT, NR_SCOPES };

/* A file's arg is its event's address, plus its scope. */
#define scope_of(file) ((enum scope)((file)->arg % sizeof(int)))
#define event_of(file) \
	((const struct bs_event_type_info *)((file)->arg - scope_of(file)))

bool covers(const struct file *file, const struct bs_event_type_info *event);

int add_layout_files(void);
void show_id(const struct file *file, struct bs_out *out);
void show_format(const struct file *file, struct bs_out *out);
void show_filter(const struct file *file, struct bs_out *out);
int write_filter(const struct file *file, const char *text, bool append,
		 struct bs_error *error);
/* After a filter, a list of pids or the events have changed. */
void follow_gates(void);

/* pids.c */
bool events_go_by_pid(void);
bool records_events_of(u32 pid);

#endif
