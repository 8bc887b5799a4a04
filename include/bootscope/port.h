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
 * This CPU's number, from 0; and the time, in place of the CPU's counter. These
 * run while a traced call's arguments are in its registers, so they must use no
 * floating-point or vector register, and call nothing that is traced.
 */
BS_NOTRACE unsigned int bs_port_cpu(void);
BS_NOTRACE bs_u64 bs_port_clock(void);

/*
 * False while the buffer's RAM must not be touched; traced code then runs untraced.
 * It is asked at every call, and keeps to the same rules.
 */
BS_NOTRACE bs_bool bs_port_ready(void);

/*
 * For patching code on several CPUs. Until the second call, every other CPU must
 * wait outside the tracer, and run no traced code. Each then calls bs_sync_core()
 * before it goes on.
 */
void bs_port_stop_others(void);
void bs_port_resume_others(void);
/* The tracer's: makes this CPU fetch code that another has patched. */
void bs_sync_core(void);

/* Shows a debug message that has the p flag. By default, with bs_port_write(). */
void bs_port_log(const char *text);

#endif
