/* SPDX-License-Identifier: MIT */
/* All that the tracer asks of the firmware that it is linked into. */
#ifndef BOOTSCOPE_PORT_H
#define BOOTSCOPE_PORT_H

#include <bootscope/types.h>

/*
 * RAM for the tracer, aligned to 8 bytes. Recording writes nowhere else, so with
 * a fixed address here it needs no .data or .bss, and outlasts a relocation.
 */
extern void *const bs_port_buffer;

/* Sends bytes to the console. Lines end in a bare \n. */
void bs_port_write(const char *text, bs_size size);

/* The rest are optional. */

/*
 * Called with interrupts masked. Until the second call, every other CPU must
 * wait where it had interrupts enabled or is outside the tracer, and run no
 * traced code. Each then calls bs_sync_core() before it goes on.
 */
void bs_port_stop_others(void);
void bs_port_resume_others(void);

/* Shows a debug message that has the p flag. By default, with bs_port_write(). */
void bs_port_log(const char *text);

#endif
