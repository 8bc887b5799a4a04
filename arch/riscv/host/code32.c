// SPDX-License-Identifier: MIT
#define WORD_SIZE 4
#include "code.c" /* NOLINT(bugprone-suspicious-include) */
