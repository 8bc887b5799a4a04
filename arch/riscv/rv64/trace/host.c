// SPDX-License-Identifier: MIT
#define WORD_SIZE 8
#include <arch/riscv/trace/host.h>
