// SPDX-License-Identifier: MIT
#define WORD_SIZE 4
#include <arch/riscv/trace/host.h>
