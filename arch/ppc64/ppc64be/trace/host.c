// SPDX-License-Identifier: MIT
#include <lib/base.h>

const u8 nop[4] = { 0x60, 0x00, 0x00, 0x00 };
