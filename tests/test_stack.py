# SPDX-License-Identifier: MIT
"""The stack-depth tracer and the unwinder, judged by -fstack-usage."""
import re
from collections import defaultdict

import pytest

ROW = re.compile(r"^ *(\d+)\) +(\d+) +(\d+) +([\w.]+)\+0x\w+/0x\w+$", re.M)
BOOT = ["do_one_initcall", "do_initcall_level", "do_initcalls", "start_kernel",
        "boot_entry"]


def spilled_arguments(machine):
    """On arm, -fstack-usage leaves out a variadic function's first push."""
    if machine.arch != "arm":
        return {}
    return {name: 4 * (1 + pushed.count(",")) for name, pushed in re.findall(
        r"<(\w+)>:\n(?:.*(?:ip, lr|nop.w)\n)*.*\tpush\t\{((?:r[0-2], )*r3)\}",
        machine.tool("objdump", "-d", machine.elf))}


def frame_sizes(machine):
    sizes, spilled = defaultdict(set), spilled_arguments(machine)
    folder = machine.elf.parent
    linked = (folder / "link-flags").read_text()
    for report in folder.rglob("*.su"):
        if "/app-" in str(report) and str(report.parent) not in linked:
            continue
        for line in report.read_text().splitlines():
            place, size, _ = line.split("\t")
            name = place.split(":")[-1]
            sizes[name].add(int(size) + spilled.get(name, 0))
    return sizes


def check_table(machine, text, sizes=None):
    """Returns the names, after checking each size and that they add up."""
    sizes = sizes or frame_sizes(machine)
    rows = [(int(n), int(depth), int(size), name)
            for n, depth, size, name in ROW.findall(text)]
    assert f"({len(rows)} entries)" in text
    assert [row[0] for row in rows] == list(range(len(rows)))
    large = {size for size in sizes.get(rows[0][3], ()) if size > 512}
    assert rows[0][2] in (large or {
        machine.word if machine.arch in ("x86", "i386") else 0})
    assert rows[1][3] in sizes or rows[2][3] in sizes, "no -fstack-usage"
    interrupted = False
    for i, depth, size, name in rows:
        assert depth == sum(row[2] for row in rows[i:])
        assert not name.startswith("bs_") or name in sizes
        if i and name in sizes:
            # An interrupted function may be in its prologue or epilogue.
            assert size in sizes[name] or (
                interrupted and size < max(sizes[name])), (name, text)
        interrupted = name not in sizes
    return [row[3] for row in rows]


def test_every_frame_of_a_stock_boot(machine, app):
    # Restarting the search before each initcall has each report its own path.
    run = machine.boot("stacktrace", SMP=2, ICOUNT=1, app=app("""
        #include <kernel/console.h>
        #include <bootscope/trace.h>
        #define REPORT(level) \\
            static notrace int show_##level(void) \\
            { \\
                bs_mute(true); \\
                bs_show_deepest_stack(&console_out); \\
                bs_set_stack_max(0); \\
                bs_mute(false); \\
                return 0; \\
            } \\
            level##_initcall(show_##level);
        #include <initcalls/levels.h>
        INITCALL_LEVELS(REPORT)"""))
    tables = re.findall(r"Depth +Size.*\n.*\n(?: *\d+\) .*\n)+", run.out)
    assert len(tables) == 13
    sizes, seen = frame_sizes(machine), set()
    for table in tables:
        seen.update(check_table(machine, table, sizes))
    assert len(seen) > 35


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("graph", ["", "ftrace=function_graph trace_dump=off"])
def test_each_size_is_charged_to_its_own_function(machine, graph, level):
    run = machine.boot(f"stacktrace_filter=k_* {graph}", app="stack",
                       APP_CFLAGS=level)
    assert check_table(machine, run.out)[:11] == [
        "k_bottom", "k_variadic", "k_small", "k_large", "k_medium", "k_init",
        *BOOT]


@pytest.mark.parametrize("graph", ["", "ftrace=function_graph trace_dump=off"])
def test_the_walk_crosses_an_interrupt(machine, graph):
    run = machine.boot(f"stacktrace_filter=k_* scene=is {graph}",
                       app="stack", ICOUNT=1)
    names = check_table(machine, run.out)
    entry = names.index("k_spin") - 1
    assert names[:4] == ["k_bottom", "k_handler", "on_timer", "irq_dispatch"]
    assert names[entry] not in frame_sizes(machine)
    assert names[entry + 2:entry + 6] == ["k_variadic", "k_small", "k_large",
                                          "k_medium"]
    # dump_stack() uses the same unwinder.
    shown = re.findall(r"\]  (\w+)\+0x", run.out)
    assert shown == ["dump_stack", *names]


def test_peaks_of_initcalls_and_threads(machine):
    run = machine.boot("stacktrace", app="stack")
    peaks = {name: int(peak) for peak, name in re.findall(
        r"^ *(\d+) +65536  (.*)$", run.out, re.M)}
    deepest = int(ROW.search(run.out)[2])
    assert peaks["initcall k_init"] == peaks["thread init-1"] == deepest
    assert deepest > 21100 and 0 < peaks["initcall crc32_init"] < 4000
    assert 5000 < peaks["thread deep-2"] < 9000


def test_stack_budget(machine):
    machine.shell("echo 99999 > stack_max_size", "stack_budget=32K",
                  app="stack")
    run = machine.boot("stack_budget=20000", app="stack", fails=True)
    run.find(r"stack_budget=20000 exceeded: 2\d{4} bytes(?s:.*) k_large\+")


@pytest.mark.parametrize("graph", ["", "ftrace=function_graph trace_dump=off"])
def test_a_leaf_s_own_frame_counts(machine, app, graph):
    """Each is entered well above the deepest call so far."""
    source = """
        static noinline int buffer(int at)
        {
            volatile char bytes[%d];

            bytes[at] = 0;
            return bytes[at];
        }
        static noinline int dive(int n) { return n ? dive(n - 1) / n : 0; }
        static int init(void)
        {
            int result = dive(9);

            return result + buffer(1);
        }
        late_initcall(init);"""
    folder = app(small=source % 3000, vast=source % 30000)
    run = machine.boot(f"stack_budget=8K {graph}", app=folder, ICOUNT=1,
                       fails=True)
    peak = int(run.find(r"stack_budget=8192 exceeded: (\d+) bytes")[1])
    table = run.out[run.out.index("exceeded"):]
    names = check_table(machine, table)
    assert names[:2] == ["buffer", "init"]
    # ELFv1 makes each caller's frame 80 bytes larger.
    padding = 80 * len(names[1:]) * (machine.arch == "ppc64be")
    assert 30000 < peak == int(ROW.search(table)[2]) < 31000 + padding
    peaks = re.findall(r"(\d+) +65536  initcall init\b", run.out)
    assert [(int(peak) - padding) // 1000 for peak in peaks] == [3, 30]


def test_the_files(machine):
    run = machine.shell("""echo @a; cat stack_max_size
        echo kfree > stack_trace_filter
        echo 1 > /proc/sys/kernel/stack_tracer_enabled; echo x > /note
        echo @b; cat stack_trace; echo @c; cat stack_max_size
        echo msleep wait_for > stack_trace_filter; echo 0 > stack_max_size
        sleep 0.001; echo 0 > /proc/sys/kernel/stack_tracer_enabled
        echo @d; cat stack_trace
        echo 0 > stack_max_size; sleep 0.001; echo @e; cat stack_max_size""",
                        ICOUNT=1)
    assert run.section("a") == run.section("e") == "0\n"
    _, depth, _, name = ROW.search(run.section("b")).groups()
    assert (name, f"{depth}\n") == ("kfree", run.section("c"))
    assert ROW.search(run.section("d"))[4] == "wait_for"
