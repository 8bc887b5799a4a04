# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

# What classic and Book E cores have in common. The back chain does a frame pointer's job.
ppc32.cflags := -mcpu=powerpc -msoft-float -fomit-frame-pointer
ppc32.site_nops := 2

ppc32be.triple := powerpc-linux-gnu
