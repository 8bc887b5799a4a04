/* SPDX-License-Identifier: MIT */
#include <linker/x86.lds.S>
