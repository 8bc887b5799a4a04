// SPDX-License-Identifier: MIT
#include "../x86/board.c" /* NOLINT(bugprone-suspicious-include) */
