# SPDX-License-Identifier: MIT
"""Calling conventions, and what firmware does with its RAM and its stack."""
import pytest

from foreign import built
from harness import BY_GCC

WAYS = "mcount", "rom"


@pytest.mark.only(*BY_GCC)  # clang has no nested functions
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("way", WAYS)
def test_a_static_chain_survives(machine, build, way, level):
    build.compile("""
        KEEP unsigned long scene(void)
        {
            volatile long sum = 40;
            __attribute__((noinline)) long add(long n) { return sum += n; }
            add(1);
            return add(1) + sum;
        }""", build.flags(way), level).link(way=way)
    assert build.run() == 84
    inner = [(call.name[:3], call.value)
             for call in build.graph()["scene"].children]
    assert inner == [("add", "41"), ("add", "42")] * (way == "mcount")


@pytest.mark.only("x86")
@pytest.mark.parametrize("way", WAYS)
def test_what_an_ms_abi_function_keeps_is_kept(machine, build, way):
    build.compile("""
        #define MS __attribute__((ms_abi))
        KEEP MS long five(long a, long b, long c, long d, long e)
        { return a + 2 * b + 3 * c + 4 * d + 5 * e; }
        KEEP unsigned long scene(void)
        {
            register long si __asm__("rsi") = 1000, di __asm__("rdi") = 20000;
            register double x __asm__("xmm7") = 300000;
            long sum = 0;

            for (int i = 0; i < 600; i++) {
                __asm__ volatile("" : "+r"(si), "+r"(di), "+x"(x));
                sum = five(1, 2, 3, 4, 5);
                __asm__ volatile("" : "+r"(si), "+r"(di), "+x"(x));
            }
            return sum + si + di + (long)x;
        }""", build.flags(way)).link(way=way)
    assert build.run() == 321055
    assert [call.value for call in build.graph().named("five")] == ["55"] * 600
    assert build.graph("arguments").named("five")[0].args.startswith(
        "a=1, b=2, c=3, d=4")


@pytest.mark.parametrize("cc, way", [("gcc", "mcount"), ("gcc", "rom"),
                                     ("clang", "mcount.clang")])
def test_the_real_return_address(machine, build, cc, way):
    """scene() has to give the same whether or not it is traced."""
    build.compile("""
        static volatile int sink;
        KEEP void *where(void) { sink++; return bs_real_return_address(); }
        KEEP void *by_tail_call(void) { return where(); }
        #ifndef __clang__
        static void *jump[5];
        KEEP void fail(void) { __builtin_longjmp(jump, 1); }
        KEEP void parse(void) { volatile char b[512]; b[0] = 1; fail(); }
        KEEP void try(void) { if (!__builtin_setjmp(jump)) parse(); sink++; }
        #else
        #define try()
        #endif
        #if _CALL_ELF == 1
        #define CODE(function) (*(char **)function)
        #else
        #define CODE(function) ((char *)function)
        #endif
        KEEP void *after_a_call(void)
        {
            volatile char over_dead_calls[1024];
            over_dead_calls[0] = !where();
            return bs_real_return_address();
        }
        KEEP unsigned long scene(void)
        {
            char *places[] = { where(), by_tail_call(), 0 };
            unsigned long sum = 0;

            try();
            places[2] = after_a_call();
            for (int i = 0; i < 3; i++)
                sum = (sum << 10) + (places[i] - CODE(scene));
            return sum;
        }""", build.flags(way),
                  "-foptimize-sibling-calls", "-w", cc=cc)
    result = build.link(way=way.split(".")[0]).run()
    assert 0 < result >> 20 < result & 1023 < 400
    assert len(build.graph().named("where")) == 3


@built("late_ram mcount", "late_ram rom", "late_ram patched")
def test_the_buffer_is_not_touched_until_it_is_ready(machine, firmware):
    assert firmware.values("late") == dict.fromkeys(
        ["before", "first", "asleep", "second"], 219)
    run = firmware.read("late", "graph")
    assert len(run.lines(r" top\(\) \{")) == 2
    assert not run.lines("before|asleep")
