// SPDX-License-Identifier: MIT
#include <arch/common/powerpc/prologue.c> /* NOLINT(bugprone-suspicious-include) */
