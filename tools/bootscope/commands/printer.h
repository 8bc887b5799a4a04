/* SPDX-License-Identifier: MIT */
/* Turns events into text on another core, while the walk goes on. */
#ifndef BOOTSCOPE_COMMANDS_PRINTER_H
#define BOOTSCOPE_COMMANDS_PRINTER_H

#include <tools/lib/output.h>
#include <trace/format/layout.h>

struct printer;

/* Until it is closed, @layout and @file are the printer's alone. */
struct printer *open_printer(struct bs_layout *layout, FILE *file);
void close_printer(struct printer *printer);

/* As the layout's functions of these names. */
void print_event(struct printer *printer, const struct bs_event *event,
		 const struct bs_event *exit);
void charge_event(struct printer *printer, const struct bs_event *event);
void print_lost(struct printer *printer, unsigned int cpu, u64 count);

#endif
