/* SPDX-License-Identifier: MIT */
/* All that the tracer asks of the firmware that it is linked into. */
#ifndef BOOTSCOPE_PORT_H
#define BOOTSCOPE_PORT_H

/*
 * Called with interrupts masked. Until the second call, every other CPU must
 * wait where it had interrupts enabled or is outside the tracer, and run no
 * traced code. Each then calls bs_sync_core() before it goes on.
 */
void bs_port_stop_others(void);
void bs_port_resume_others(void);

/* Shows a debug message that has the p flag. */
void bs_port_log(const char *text);

#endif
