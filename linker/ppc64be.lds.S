/* SPDX-License-Identifier: MIT */
#include <linker/ppc64.lds.S>

bs_descriptors_start = ADDR(.opd);
bs_descriptors_end = ADDR(.opd) + SIZEOF(.opd);
