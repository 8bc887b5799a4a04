# SPDX-License-Identifier: MIT
"""What 32-bit PowerPC's ABI, cores and compilers have that no other's do."""
import re

import pytest

from test_compilers import SMALL, SMALL_SHAPE

pytestmark = pytest.mark.only("ppc32")
WAYS = "mcount", "rom"


def test_the_library_s_code_has_nothing_to_fix_up(machine, build):
    listing = machine.tool("objdump", "-dr", build.lib / "libbootscope.a")
    assert set(re.findall(r"R_PPC_(\w+)", listing)) <= {
        "REL14", "REL24", "REL32", "REL16_HA", "REL16_LO", "PLTREL24"}
    assert ".got" not in machine.tool("size", "-A",
                                      build.lib / "libbootscope.a")
    # QEMU takes both, but an e500v2 takes neither.
    assert not re.search(r"\blwsync|:\t7. .. .2 e6", listing)


@pytest.mark.parametrize("cpu", ["603e", "750", "e500v2"])
@pytest.mark.parametrize("way", WAYS)
def test_classic_and_book_e_cores(machine, build, way, cpu):
    build.compile(SMALL, build.flags(way)).link(way=way)
    assert build.run("-cpu", cpu) == 91 and build.shapes() == SMALL_SHAPE


@pytest.mark.parametrize("in_c", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_hard_float_firmware_keeps_what_is_live(machine, build, way, in_c):
    """A port's clock has every call go through C, and may change these."""
    build.compile("""
        #include <stdarg.h>
        KEEP int first_float(int count, ...)
        {
            va_list list;
            va_start(list, count);
            return va_arg(list, double);
        }
        KEEP _Complex long double fills_r3_to_r10(int n)
        {
            union { int words[8]; _Complex long double value; } all = {
                { n, 2 * n, 3 * n, 4 * n, 5 * n, 6 * n, 7 * n, 8 * n } };
            return all.value;
        }
        KEEP unsigned long scene(void)
        {
            static int runs;
            int n = ++runs, sum = first_float(1, 100.0 + n) - n;
            union { _Complex long double value; int words[8]; } all = {
                fills_r3_to_r10(n) };

            for (int i = 0; i < 8; i++)
                sum += all.words[i] == (i + 1) * n;
            return sum;
        }""" + """
        BS_NOTRACE bs_u64 bs_port_clock(void)
        {
            static bs_u32 now;
            __asm__ volatile("crxor 6, 6, 6; li 9, 0; li 10, 0"
                             ::: "cr1", "r9", "r10");
            return ++now;
        }""" * in_c, build.flags(way), "-mhard-float")
    assert build.link("--fatal-warnings", way=way).run() == 108
    assert len(build.graph().calls) == 3


def test_the_call_that_gcc_makes_for_bare_metal(machine, build):
    """It also passes the address of a counter."""
    build.compile(r"""
        __asm__(".text; .globl add; .type add, @function;"
                "add: mflr 0; lis 12, counter@ha; stw 0, 4(1);"
                "la 0, counter@l(12); bl _mcount; add 3, 3, 4; blr;"
                ".size add, . - add; .lcomm counter, 4");
        int add(int, int);
        KEEP unsigned long scene(void) { return add(3, 4) + 1; }""",
                  build.flags())
    assert build.link().run() == 8
    assert [call.name for call in build.graph().calls] == ["scene", "add"]
