// SPDX-License-Identifier: MIT
/* What stands for the per-CPU register. Only firmware that lends one links it. */
#include <lib/cpu.h>

struct bs_cpu *bs_lent_cpu;
