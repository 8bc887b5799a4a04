/* SPDX-License-Identifier: MIT */
#ifndef PORT_H
#define PORT_H

int start_tracing(void);

#endif
