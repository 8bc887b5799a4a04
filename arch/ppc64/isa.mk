# SPDX-License-Identifier: MIT
# The instruction set, as any compiler must use it.

# The back chain does a frame pointer's job.
ppc64.cflags := -mcpu=power8 -mcmodel=medium -msoft-float -mno-altivec -mno-vsx \
	-fomit-frame-pointer
ppc64.site_nops := 1
ppc64.link_env := PPC64_OOL_RESERVE=$(call quote,$(value PPC64_OOL_RESERVE))

ppc64le.triple := powerpc64le-linux-gnu
ppc64le.cflags := -mabi=elfv2

ppc64be.triple := powerpc64-linux-gnu
ppc64be.cflags := -mabi=elfv1

# A module uses the kernel's TOC, at a distance that the link cannot know.
ppc64.module_ldflags := -Wl,--no-toc-optimize,--no-toc-sort
