# SPDX-License-Identifier: MIT
"""Tracing must not change the program, and must tell the truth about it."""
import re

import pytest

from graph import Graph
from harness import PPC64

FLOW = ("ftrace=function_graph ftrace_filter=f_* "
        "trace_options=funcgraph-proc ")


@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
def test_unusual_frames_and_tail_calls(machine, level):
    flags = f"{level} -foptimize-sibling-calls"
    variadic = sum(n * 3 ** (11 - n) for n in range(1, 12))
    for mode in "", "trace_options=funcgraph-args stacktrace":
        run = machine.boot(f"ftrace=function_graph ftrace_filter=c_* {mode}",
                           app="conventions", APP_CFLAGS=flags)
        assert re.findall(r"\] (?:variadic|aligned|alloca|tail) (\d+)",
                          run.out) == [str(variadic), "42", "8", "8"]
        assert [call.shape() for call in Graph(run.out).roots] == [
            ("c_variadic", str(variadic), []),
            ("c_aligned", "42", [("c_leaf", "42", [])]),
            ("c_alloca", "8", [("c_leaf", "6", [])]),
            ("c_tail", "8", [("c_tail_middle", "8", [
                ("c_tail_end", "8", [("c_leaf", "4", [])])])])]
    if level != "-O0":
        code = machine.tool("objdump", "--disassemble=c_tail", machine.elf)
        assert re.search(r"\s(jmp|b|j|b\.[nw])\s.*<c_tail_middle>", code)


def test_longjmp_closes_the_calls_that_it_leaves(machine):
    run = machine.boot(FLOW + "scene=longjmp", app="flow")
    run.find("result 76$")
    left = ("f_middle", "abandoned", [("f_throw", "abandoned", [])])
    assert sorted(call.shape() for call in Graph(run.out).roots) == [
        ("f_catch", "6", [left, ("f_leaf", "5", [])]),
        ("f_catch", "7", [left])]


def test_a_longjmp_across_more_calls_than_a_page_holds(machine):
    graph = Graph(machine.boot(FLOW + "scene=deep_longjmp", app="flow").out)
    assert graph["f_catch_deep"].value == "3" and not graph.lost
    assert [call.abandoned for call in graph.named("f_dive")] == [True] * 250


def test_threads_that_exit_or_never_return(machine):
    graph = Graph(machine.boot(FLOW + "scene=threads", app="flow",
                               ICOUNT=1).out)
    quitter, stayer = graph.named("f_thread")
    assert quitter.shape() == ("f_thread", "abandoned",
                               [("f_quit", "abandoned", [])])
    assert graph.open == [stayer]


def test_recursion_beyond_the_return_stack(machine):
    run = machine.boot(FLOW + "scene=recurse", app="flow")
    run.find("result 299$")
    run.find("# lost: 0 records, and 44 calls nested deeper than 256")
    assert [call.value for call in Graph(run.out).calls] == [
        str(299 - depth) for depth in range(256)]


@pytest.mark.parametrize("scene", ["off", "nop", "function"])
def test_the_tracer_changes_under_open_calls(machine, scene):
    run = machine.boot(FLOW + f"scene={scene}", app="flow")
    run.find("result 103$")
    assert bool(run.lines("f_leaf <-f_change")) == (scene == "function")
    assert re.findall(r"^# tracer: (\w+)", run.out, re.M) == {
        "off": ["function_graph"], "nop": [], "function": ["function"]}[scene]
    assert len(Graph(run.out).open) == (4 if scene == "off" else 0)


def test_time_survives_a_long_silence(machine):
    run = machine.boot(FLOW + "scene=silence", app="flow", ICOUNT=1)
    graph = Graph(run.out)
    call = graph["f_silence"]
    assert 0 < call.us - int(call.value) * 1000 < 100
    assert graph["f_leaf"].us < 1


@pytest.mark.parametrize("overwrite", [True, False])
def test_a_full_ring_counts_what_it_loses(machine, overwrite):
    run = machine.boot(FLOW + "scene=flood trace_buf_size=16K" +
                       " trace_options=nooverwrite" * (not overwrite),
                       app="flow")
    graph = Graph(run.out)
    run.find(rf"entries-written: {graph.records}/10002 ")
    run.find(rf"# lost: {10002 - graph.records} records")
    values = [int(call.value) for call in graph.named("f_leaf")]
    assert len(values) > 700
    assert values == list(range(values[0], values[0] + len(values)))
    flood = graph["f_flood"]
    if overwrite:
        assert values[-1] == 4999 and graph.lost == 10002 - graph.records
        assert not flood.entered and flood.value == "9" and flood.us
    else:
        assert values[0] == 0 and flood in graph.open


@pytest.mark.parametrize("narrow, written", [
    ("ftrace_graph_filter=f_flood", 10002),
    ("ftrace_filter=flow_init ftrace_graph_max_depth=2", 4)])
def test_a_stopped_ring_counts_only_what_was_wanted(machine, narrow, written):
    run = machine.boot(FLOW + f"scene=flood trace_buf_size=8K {narrow} "
                       "trace_options=nooverwrite", app="flow")
    run.find(rf"entries-written: \d+/{written} ")


def test_a_full_ring_counts_function_records(machine):
    run = machine.boot("ftrace=function ftrace_filter=f_* scene=flood "
                       "trace_bootlevel trace_buf_size=8K", app="flow")
    kept = len(run.lines(r"\[000\]"))
    run.find(rf"entries-written: {kept}/{5001 + 24} ")


@pytest.mark.parametrize("tracer", [
    "ftrace=function_graph", "ftrace=function", "stacktrace_filter=s_*",
    "ftrace=function_graph stacktrace_filter=s_* steps=14"])
def test_an_interrupt_at_each_instruction(machine, bootscope, tracer):
    if machine.arch == "ppc32":  # a tick of 2.5 instructions blurs the aim
        tracer = tracer.replace("steps=14", "steps=28")
    run = machine.boot(f"{tracer} ftrace_filter=s_* trace_dump=packed",
                       app="irq_sweep", ICOUNT=1)
    trials, calls = map(int, run.find(
        r"(\d+) trials, (\d+) calls, 0 wrong").groups())
    run = bootscope("graph", log=run.out)
    hits = re.findall(r"at (0x\w+) Call Trace:(.*)", run.out)

    symbols = machine.symbols()
    start, size = symbols["s_leaf"]
    places = {int(pc, 16) for pc, _ in hits}
    leaf = machine.tool("objdump", "--no-show-raw-insn",
                        "--disassemble=s_leaf", machine.elf)
    wanted = {int(at, 16) for at in re.findall(r"^ *(\w+):\t", leaf, re.M)
              if int(at, 16) < start + size - 12 * (machine.arch in PPC64)}
    assert start in wanted and places >= wanted and calls > trials
    assert any(name.startswith("bs_") and start <= pc < start + size
               for name, (start, size) in symbols.items() for pc in places)
    for _, trace in hits:
        names = re.findall(r"(\w+)\+0x", trace)
        assert not [name for name in names if name.startswith("bs_")], trace
        assert "s_loop sweep_init do_one_initcall" in " ".join(names), trace

    if "graph" in tracer:
        graph = Graph(run.out)
        assert len(graph.named("s_leaf")) == calls + trials
        assert not graph.open and not graph.lost
        for call in graph.calls:
            assert sum(child.us for child in call.children) <= call.us < 1e4
    elif "ftrace" in tracer:
        assert len(run.lines("s_leaf <-s_loop")) == calls


@pytest.mark.parametrize("smp", [1, 4])
def test_a_call_that_sleeps_or_migrates_stays_whole(machine, smp):
    run = machine.boot("ftrace=function_graph ftrace_filter=w_* "
                       "trace_options=funcgraph-proc", app="threads", SMP=smp,
                       ICOUNT=1)
    graph = Graph(run.out)
    workers = graph.named("w_worker")
    assert len(workers) == smp + 2 and graph.switches and not graph.open
    for worker in workers:
        assert worker.thread.startswith(f"worker{worker.value}-")
        assert len(worker.children) == 8
        assert all(nap.us >= int(nap.value) * 1000 for nap in worker.children)
    assert any(len(set(call.cpus)) > 1 for call in graph.calls) == (smp > 1)


def test_uneven_overwriting_across_cpus(machine):
    run = machine.boot("ftrace=function trace_buf_size=16K", app="threads",
                       SMP=4, ICOUNT=1)
    kept, written = map(int, run.find(r"written: (\d+)/(\d+)").groups())
    lost = [int(n) for n in re.findall(r"LOST (\d+) EVENTS", run.out)]
    times = re.findall(r"\[00\d\] +([\d.]+): \w+ <-", run.out)
    assert len(lost) > 1 and max(lost) > 2 * min(lost)
    assert sum(lost) == written - kept
    assert len(times) == kept and times == sorted(times, key=float)


def test_freed_init_code_is_not_patched(machine, app):
    run = machine.shell("""cat /proc/freed
        echo function_graph > current_tracer; echo nop > current_tracer
        echo '*:*' > set_event; echo +T > /proc/dynamic_debug/control
        cat /proc/freed; echo ramfs_init > set_ftrace_filter""",
                        "ftrace=function", app=app("""
        #include <kernel/fs/fs.h>
        static void show(const struct file *file, struct bs_out *out)
        {
            size_t changed = 0;

            /* The allocator keeps its own header at the start. */
            for (char *p = init_start + 16; p < init_end; p++)
                changed += *p != (char)0xcc;
            bs_printf(out, "%zu of %td changed\\n", changed,
                      init_end - init_start);
        }
        DEFINE_FILE(freed, "/proc", .show = show);"""))
    assert len(run.lines(r"^0 of \d{5,} changed")) == 2
    run.find('no traceable function matches "ramfs_init"')


def test_nested_and_overridden_functions_are_left_alone(machine, app):
    run = machine.boot("ftrace=function_graph ftrace_filter=n_*", app=app(
        a="__attribute__((weak)) int n_weak(void) { return 1; }",
        b="""int n_weak(void) { return 2; }
        static int n_outer(void)
        {
            volatile int base = n_weak();
        #ifdef __clang__ /* which has no nested functions */
            return base + 40;
        #else
            noinline int n_nested(int x) { return base + x; }

            return n_nested(40);
        #endif
        }
        late_initcall(n_outer);"""))
    assert Graph(run.out)["n_outer"].shape() == (
        "n_outer", "42", [("n_weak", "2", [])])


def test_an_unexpected_prologue_stops_the_build(machine, app):
    run = machine.make(app("""__attribute__((patchable_function_entry(3, 2)))
        int odd_one(void) { return 1; }"""))
    assert run.status and not machine.elf.with_suffix(".elf.new").exists()
    assert "odd_one does not begin with the patch site" in run.err


REACH_MIB = {"arm": 16, "arm64": 128, "ppc32": 32}


@pytest.mark.only(*REACH_MIB)
def test_a_site_out_of_reach_stops_the_build(machine, app):
    reach = REACH_MIB[machine.arch]
    run = machine.make(app(
        a=f'__asm__(".text; .space {reach + 1} << 20");',
        b="int far_away(void) { return 1; }"))
    assert run.status and f"far_away is more than {reach} MiB" in run.err


@pytest.mark.only("x86", "i386", "arm64", "arm", "riscv", "loongarch", "ppc32")
def test_a_distant_site_is_traced(machine, app):
    run = machine.boot(
        "ftrace=function_graph ftrace_filter=far_away "
        "initcall_blacklist=measure_image", app=app(
            a='__asm__(".text; .space 9 << 20");',
            b="int far_away(void) { return -7; } late_initcall(far_away);"))
    assert Graph(run.out)["far_away"].value == "-7"
