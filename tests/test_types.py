# SPDX-License-Identifier: MIT
"""Return values and arguments, shown by their real types."""
import pytest

from graph import Graph
from harness import ARCHES, BY_GCC

TRACE = "ftrace=function_graph ftrace_filter=t_* "
VALUES = {  # as typed, and with funcgraph-retval-hex
    "void": (None, None),
    "s8": ("-128", "0x80"),
    "u8": ("0xff", "0xff"),
    "short": ("-2", "0xfffe"),
    "u16": ("0xfffe", "0xfffe"),
    "int": ("-22", "0xffffffea"),
    "positive": ("1000", "0x3e8"),
    "u32": ("0xffffffea", "0xffffffea"),
    "long": ("-5000000000", "0xfffffffed5fa0e00"),
    "not_errno": ("4294967274", "0xffffffea"),
    "u64": ("0xffffffffffffffea", "0xffffffffffffffea"),
    "true": ("true", "0x1"),
    "false": ("false", "0x0"),
    "enum": ("GREEN", "0x7"),
    "negative_enum": ("BROKEN", "0xfffffffd"),
    "unnamed_enum": ("-9", "0xfffffff7"),
    "narrow_enum": ("HIGH", "0xc8"),
    "pointer": ("0x123456789a0", "0x123456789a0"),
    "null": ("0x0", "0x0"),
    "error_pointer": ("-12", "0xfffffffffffffff4"),
    "int128": (None, None),
    "pair": (None, None),
    "big": (None, None),
}
# What differs where a pointer has 32 bits.
NARROW = {
    "pointer": ("0x456789a0", "0x456789a0"),
    "error_pointer": ("-12", "0xfffffff4"),
}


def values(machine):
    return {**VALUES, **NARROW} if machine.word == 4 else VALUES


@pytest.mark.parametrize("hexadecimal", [False, True])
def test_values(machine, hexadecimal):
    option = "trace_options=funcgraph-retval-hex" * hexadecimal
    graph = Graph(machine.boot(TRACE + option, app="types").out)
    assert {name: graph[f"t_{name}"].value for name in VALUES} == {
        name: forms[hexadecimal] for name, forms in values(machine).items()}


def test_two_statics_of_one_name(machine):
    graph = Graph(machine.boot(TRACE, app="types").out)
    assert [call.value for call in graph.named("t_same_name")] == [
        "-1", "0xffff"]


def test_arguments(machine):
    graph = Graph(machine.boot(TRACE + "trace_options=funcgraph-args",
                               app="types").out)
    assert graph["t_args"].args == (
        "unit=3, wait=true, mask=0x81, colour=BROKEN"
        + ", where=-5" * (machine.arch != "arm"))  # it has four registers
    assert graph["t_big"].args == "first=-4, second=GREEN"
    assert graph["t_after_pair"].args == "before=-1, after=77"
    assert graph["t_wide_args"].args == "narrow=-1, wide=-5000000000"
    assert graph["t_wide_args"].value == "0xfffffffed5fa0dff"
    assert graph["t_int"].value == "-22"


@pytest.mark.parametrize("flags", ["-g0", "-g1"])
def test_no_debug_information_shows_the_register(machine, flags):
    graph = Graph(machine.boot(TRACE, app="types", APP_CFLAGS=flags).out)
    assert [graph[f"t_{name}"].value for name in ("void", "true", "pointer")] \
        == ["-22", "0x1", values(machine)["pointer"][0]]


def test_what_the_compiler_could_foresee_is_still_shown(machine, app):
    run = machine.boot(TRACE + "trace_options=funcgraph-args", app=app("""
        static int t_known(int fixed, int unused) { return fixed + 1; }
        static int t_ignored(const int *number) { return *number * 2; }
        static int foresee(void)
        {
            int number = t_known(6, 9);

            t_ignored(&number);
            return 0;
        }
        device_initcall(foresee);"""))
    graph = Graph(run.out)
    assert [call.shape() for call in graph.calls] == [
        ("t_known", "7", []), ("t_ignored", "14", [])]
    assert graph["t_known"].args == "fixed=6, unused=9"


CLONES = """
    struct dev { long pad[3]; int id; };
    volatile int sink;
    void __attribute__((cold, noipa)) notrace moan(int x) { sink = x; }

    static noinline int shrunk(struct dev *dev) { sink = dev->id; return -5; }
    static noinline int fixed(int x, int y) { return sink = x * y; }
    int split(int x)
    {
        if (__builtin_expect(x != 3, 1))
            return 0;
        for (int i = 0; i < x; i++)
            moan(i), moan(sink), moan(x), moan(i * x), moan(-i), moan(sink),
            moan(1), moan(2), moan(4), moan(5), moan(6), moan(7), moan(3);
        return 4;
    }
    noinline int chilly(int x)
    {
        if (x == 3) {
            moan(x), moan(x + 1);
            return -6;
        }
        return sink;
    }
    static int clones_init(void)
    {
        struct dev dev = { .id = sink };

        shrunk(&dev);
        sink = fixed(7, sink) + fixed(7, sink + 1);
        sink = split(sink + 100);
        sink = 3;
        sink = split(sink) + split(sink);
        return chilly(sink * 0 + 3);
    }
    device_initcall(clones_init);
"""


@pytest.mark.only(*filter(BY_GCC.count, ARCHES))  # these clones are GCC's
def test_clones_answer_to_their_parents_name(machine, app):
    run = machine.boot(
        "ftrace=function_graph ftrace_filter=shrunk,fixed,split,chilly",
        app=app(CLONES), APP_CFLAGS="-fipa-sra -fipa-cp -fipa-cp-clone "
        "-fpartial-inlining -finline-small-functions -finline-functions "
        "-freorder-blocks-and-partition")
    graph = Graph(run.out)
    clones = [call for call in graph.calls if "." in call.name]
    assert {call.name.split(".")[0] for call in clones} >= {
        "shrunk", "fixed", "split"}
    assert all(call.value is None for call in clones)
    assert [call.value for call in graph.calls
            if call.name.startswith("chilly")] in (["-6"], [None])
