# SPDX-License-Identifier: MIT
"""The installed library, in firmware that shares no code with the kernel."""
import json
import re
import zlib
from collections import Counter, defaultdict

import pytest

import costs
from foreign import EXAMPLE, built, execute, install, own, run_example
from graph import Graph
from harness import ROOT, TARGETS

RESERVED = {"x86": [], "arm64": ["x18"], "ppc64": ["r13"],
            "riscv": ["gp", "tp"], "riscv32": ["gp", "tp"]}
# Instructions that tracing may add to a call of a leaf.
BUDGET = {"x86": 133, "arm64": 97, "ppc64": 135, "riscv": 97, "riscv32": 107}
# For the graph tracer with stages and the packed dump.
CODE_KIB = {"x86": 18, "arm64": 19, "ppc64": 24, "riscv": 22, "riscv32": 24.5}
RAW_KIB = {"x86": 13.5, "arm64": 15, "ppc64": 17.5, "riscv": 17,
           "riscv32": 19}

for table in RESERVED, BUDGET, CODE_KIB, RAW_KIB:
    table["ppc64be"] = table["ppc64"]
RESERVED["ppc32"] = ["r2", "r13"]
BUDGET["ppc32"], CODE_KIB["ppc32"], RAW_KIB["ppc32"] = 117, 24, 18.5
RESERVED["loongarch"] = ["tp", "r21"]
BUDGET["loongarch"], CODE_KIB["loongarch"], RAW_KIB["loongarch"] = 82, 22, 17
RESERVED["i386"] = []
BUDGET["i386"], CODE_KIB["i386"], RAW_KIB["i386"] = 107, 20.5, 15.5

BUDGET.update({"arm": 101, "cortex-m": 116})
CODE_KIB.update({"arm": 15.5, "cortex-m": 14})
RAW_KIB.update({"arm": 12, "cortex-m": 10.75})

RESULTS = {"many": sum(n * n for n in range(1, 11)),
           "variadic": sum(n * 3 ** (11 - n) for n in range(1, 12)),
           "pair": 21, "big": 11, "two longs": 1521, "narrow": 78,
           "wide": 0x123456789abcdef0, "aligned": 42, "alloca": 8, "tail": 8}
FLOATS = {"real": 30, "imaginary": 115, "variadic floats": 18, "vectors": 835}
MESSAGES = ["plain", "nor0 has -3 blocks of 0x10000000000", "late 4"]


@pytest.fixture
def example(machine, bootscope):
    return run_example(machine.arch, machine.build, bootscope)


compiled_in = built("moving", "named", "user")
every_build = built("moving", "named", "user", "patched")


@pytest.mark.library
def test_the_example(machine, example, bootscope):
    run, elf, log = example
    graph = Graph(run.out)
    bad, good = (f"{zlib.crc32(text):#x}" for text in (
        b"Hello from versiom 2\n", b"Hello from version 1\n"))
    assert [call.shape() for call in graph.roots] == [
        ("test_ram", "true", [("ram_holds", "true", [])] * 2),
        ("choose_slot", "SLOT_FACTORY", [
            ("build_crc_table", None, []),
            ("verify", "-74", [("crc32", bad, [])]),
            ("verify", "0", [("crc32", good, [])])]),
        ("run", None, [])]
    assert "bs_vprintf" not in machine.tool("nm", elf)
    assert graph["choose_slot"].comments == ["slot 0 is damaged"]
    assert log.read_text().startswith("Hello from version 1\n")
    # It makes two passes over 4,096 words, at 3 to 10 instructions a word.
    assert 24 < graph.named("ram_holds")[0].us < 82
    report = bootscope("report", "--elf", elf, log).out
    assert re.findall(r"^  (\w+) .* us +[\d.]+%", report, re.M) == [
        "memory", "verify", "run"]


def test_the_port_is_short_and_the_docs_show_it():
    port = (EXAMPLE / "port.c").read_text()
    assert len(port.splitlines()) < 50
    assert port[port.index("#include"):] in (
        ROOT / "docs/library.md").read_text()
    assert {path.parent.name for path in EXAMPLE.glob("*/board.mk")} == set(
        TARGETS)


@pytest.mark.library
def test_what_the_library_asks_of_its_host(machine):
    lib = install(machine.arch, machine.build) / "lib/bootscope" / machine.arch
    rows = [line.split() for line in machine.tool(
        "nm", "-g", lib / "libbootscope.a").splitlines() if " " in line]
    names = {row[-1] for row in rows}
    defined = {row[2] for row in rows if len(row) == 3}
    # GCC gives any object that needs one a copy of its thunk.
    ours = "bs_", "__x86.get_pc_thunk."
    assert {name for name in defined if not name.startswith(ours)} == {
        "x86": {"__fentry__", "mcount"}, "arm64": {"_mcount", "mcount"},
        "ppc32": {"_mcount", "mcount"}, "i386": {"__fentry__", "mcount"},
        **dict.fromkeys(("arm", "cortex-m"), {"__gnu_mcount_nc", "mcount"}),
    }.get(machine.arch, {"_mcount"})
    assert len({name for name in names if name.startswith("bs_port_")}) <= 8

    bounds = re.findall(r"(\w+) = ", (lib / "bootscope.ld").read_text())
    bounds.append("bs_image_end")  # for bs_recover(), and for mktables
    tables = re.findall(r"^(\w+):", execute(lib / "mktables", "--empty").out,
                        re.M)
    by_linker = {name for name in names if re.match(
        r"\.TOC\.|_GLOBAL_OFFSET_TABLE_|_(save|rest)gpr", name)}
    assert names - defined - {*bounds, *tables, *by_linker} == {
        "bs_port_write", "memcmp", "memcpy", "memset"}


@pytest.mark.library
def test_recording_calls_nothing_that_may_be_traced(machine):
    """A compiler makes up calls to memset(), which would come back to us."""
    lib = install(machine.arch, machine.build) / "lib/bootscope" / machine.arch
    callees = defaultdict(set)
    for name, body in re.findall(
            r"section \.text\.(?:unlikely\.)?(\w+).*?:\n(.*?)(?=Disass|\Z)",
            machine.tool("objdump", "-dr", lib / "libbootscope.a"), re.S):
        callees[name] |= set(re.findall(r"R_\w+\s+(?:\.text\.)?(\w+)", body))
    reached = {"bs_masked_enter", "bs_masked_exit", "bs_portable_enter",
               "bs_portable_exit", "bs_walk_stack", "bs_find_args",
               "check_stack", "run_triggers", "site_sets", "persist_page",
               "note_switch", "bs_thread_name", "bs_set_in_irq", "send_page",
               "count_entry", "count_exit", "record_args"}
    assert reached <= set(callees) and "memcpy" in callees["bs_copy_page"]
    reached.add("bs_mcount")
    while more := set().union(*(callees[name] for name in reached)) - reached:
        reached |= more
    assert "bs_begin_context" in reached
    assert not {name for name in reached if name.startswith("mem")}


@pytest.mark.library
def test_code_size(machine):
    size, _ = costs.library_size(machine, "bs_dump")
    print(f"{machine.arch}: {size} bytes of code")
    assert 10000 < size <= CODE_KIB[machine.arch] * 1024


@pytest.mark.everywhere
@pytest.mark.library
def test_the_raw_dump_links_no_coder_and_no_ram(machine):
    """Its budget of 12 KiB is missed; this keeps the miss from growing."""
    size, ram = costs.library_size(machine, "bs_dump_raw")
    print(f"{machine.arch}: {size} bytes of code, {ram} of RAM")
    assert size <= RAW_KIB[machine.arch] * 1024 and ram <= 1024
    names = machine.tool("nm", machine.build / "bs_dump_raw.elf").split()
    assert "bs_enter" in names and not {
        "bs_code_page", "bs_measure_costs", "bs_vprintf", "bs_use_stream",
        "bs_use_profile", "bs_add_cpu", "bs_annex"} & set(names)


@pytest.mark.library
def test_the_header_fits_beside_a_firmware_s_own_names(machine, tmp_path):
    prefix = install(machine.arch, machine.build)
    (tmp_path / "own.c").write_text("""
        typedef unsigned long u8, u16, u32, u64, s64, size_t;
        typedef enum { false, true } bool;
        int BIT, min, max, likely, unlikely, barrier, ARRAY_SIZE, notrace;
        #include <bootscope/trace.h>
        int *all[] = { &BIT, &min, &max, &likely, &unlikely, &barrier,
                       &ARRAY_SIZE, &notrace };
        BS_EVENT(own, thing, "%d");
        bool f(u32 x)
        {
            bs_printk("%lu", x);
            bs_pr_debug("%lu", x);
            bs_event(thing, 1);
            return true;
        }""")
    for mode in "mcount", "patched":
        machine.tool("gcc", "-O2", "-Wall", "-Wextra", "-Wundef", "-Werror",
                     "-nostdinc", f"-I{prefix}/include", "-c",
                     f"@{prefix}/lib/bootscope/{machine.arch}/{mode}.flags",
                     tmp_path / "own.c", "-o", tmp_path / "own.o")


@pytest.mark.only(*filter(RESERVED.get, RESERVED))
@compiled_in
def test_reserved_registers_survive(machine, firmware):
    assert firmware.values("registers") == {
        f"{name} changed": 0 for name in RESERVED[machine.arch]}


@compiled_in
def test_nothing_happens_before_tracing_starts(machine, firmware):
    assert firmware.values("cold") == {"too small": 2**64 - 1, "untraced": 2}
    assert len(firmware.scene("cold").out.splitlines()) == 2


@every_build
def test_results_are_unchanged_and_recorded(machine, firmware):
    scenes = ["graph"]
    if firmware.kind != "patched":
        scenes += ["graph and stack", "function", "nothing"]
    for scene in scenes:
        assert firmware.values(scene) == {
            **RESULTS, **(FLOATS if firmware.kind == "user" else {})}, scene
    for scene in scenes[:2]:
        graph = firmware.graph(scene)
        assert [call.shape() for call in own(graph.roots)][:10] == [
            ("many", str(RESULTS["many"]), []),
            ("variadic", str(RESULTS["variadic"]), []),
            ("swap", None, []), ("spread", None, []),
            ("triple", None if machine.word == 8 else str(15 << 32 | 21), []),
            ("wide", "0x123456789abcdef0", []), ("narrow", "-22", []),
            ("aligned", "42", [("leaf", "41", [])]),
            ("allocates", "8", [("leaf", "6", [])]),
            ("tail", "8", [("tail_middle", "8", [
                ("tail_end", "8", [("leaf", "4", [])])])])]
        assert not graph.open
    if firmware.kind != "named":
        code = machine.tool("objdump", "--disassemble=tail", firmware.elf)
        assert re.search(r"\s(jmp|b|j|b\.[nw])\s.*<tail_middle(\+0x8)?>", code)


@compiled_in
def test_the_function_tracer_names_callers(machine, firmware):
    calls = re.findall(r": (\w+) <-(\w+)$",
                       firmware.read("function", "graph").out, re.M)
    assert calls[0] == ("many", "conventions")
    assert [caller for name, caller in calls if name == "leaf"] == [
        "aligned", "allocates", "tail_end"]
    assert len(firmware.read("cost of function", "graph").lines(
        "leaf <-call_often$")) == 2000
    assert not firmware.graph("nothing").calls


@every_build
def test_longjmp_closes_the_calls_that_it_leaves(machine, firmware):
    assert firmware.values("longjmp") == {"returns": 7, "calls": 6, "deep": 6}
    graph = firmware.graph("longjmp")
    left = ("thrower", "abandoned", [("thrower", "abandoned", [])])
    returns, calls, deep = graph.roots
    assert returns.shape() == ("catcher", "7", [left])
    assert calls.shape() == ("catcher", "6", [left, ("roomy", "5", [])])
    assert [call.name for call in deep.children] == ["thrower", "roomy"]
    assert [call.abandoned for call in graph.named("thrower")] == [True] * 205


@compiled_in
def test_calls_that_seemed_abandoned_can_still_return(machine, firmware):
    assert firmware.values("coroutine") == {"sum": sum(range(100)) + 50 * 1000}
    graph = firmware.graph("coroutine")
    assert [call.value for call in graph.named("resume")] == [
        str(n + n % 2 * 1000) for n in range(100)]
    assert {call.abandoned for call in graph.named("yield")} == {True}


@compiled_in
def test_tracing_starts_again_under_open_calls(machine, firmware):
    """As after a warm reset, which leaves the last boot's tracer running."""
    assert firmware.values("restart") == {"result": 13}
    assert [call.shape() for call in firmware.graph("restart").roots] == [
        ("leaf", str(n), []) for n in (11, 12, 13)]


@compiled_in
def test_recursion_beyond_the_return_stack(machine, firmware):
    assert firmware.values("recursion") == {"result": 299}
    run = firmware.read("recursion", "graph")
    run.find("# lost: 0 records, and 44 calls nested deeper than 256")
    assert [call.value for call in Graph(run.out).calls] == [
        str(299 - depth) for depth in range(256)]


@compiled_in
def test_a_full_ring_counts_what_it_loses(machine, firmware):
    graph = firmware.graph("flood")
    values = [int(call.value) for call in graph.named("leaf")]
    assert len(values) > 400 and graph.lost + graph.records == 10002
    assert values == list(range(5000 - len(values), 5000))
    assert not graph["flood"].entered and graph["flood"].value == "9"


@built("moving", "named")
def test_a_threshold_and_a_depth_limit(machine, firmware):
    assert [(call.name, call.value)
            for call in firmware.graph("threshold").calls] == [
        ("slow", "2"), ("slow_and_quick", "3")]
    graph = firmware.graph("depth")
    assert sorted(call.name for call in graph.calls) == [
        "large_frame", "leaf", "medium_frame"]


@built("moving")
def test_stages_beyond_the_limits(machine, firmware):
    report = json.loads(firmware.read("stages", "report", "--json").out)
    assert [level["name"] for level in report["levels"]] == [
        "a name that is ", *map(chr, range(ord("A"), ord("A") + 31))]


@every_build
def test_frame_sizes_agree_with_the_compiler(machine, firmware):
    text = (firmware.scene("stack") if firmware.kind == "patched"
            else firmware.read("stack", "report")).out
    rows = re.findall(r"\d+\) +\d+ +(\d+) +(\w+)\+0x", text)[:4]
    sizes = firmware.frame_sizes()
    assert rows[0][1] == "leaf", text
    assert [(name, int(size)) for size, name in rows[1:]] == [
        (name, sizes[name])
        for name in ("small_frame", "medium_frame", "large_frame")]


@compiled_in
def test_calls_on_another_stack_run_untraced(machine, firmware):
    assert firmware.values("other stack") == {"result": 5}
    graph = firmware.graph("other stack")
    assert [call.value for call in graph.named("leaf")] == ["11", "21"]
    assert graph.names <= {"leaf", "large_frame"} and not graph.open


@every_build
def test_messages_events_and_debug_sites(machine, firmware):
    scene = firmware.scene("messages")
    assert firmware.graph("messages")["messages"].comments == [
        *MESSAGES, "erase: block=7", "traced 2"]
    assert scene.lines(r"(printed|traced|silent) \d") == [
        "messages: printed 1"]
    if firmware.kind != "patched":
        assert firmware.values("messages") == {
            "query": 0, "events": 0, "bad query": 2**64 - 1}
        scene.find('^no debug site matches "func absent \\+p"$')
        assert sorted(re.findall(r'calls.c:\d+ \[firmware\]messages =(\w+) '
                                 r'"(\w+)', scene.out)) == [
            ("T", "traced"), ("_", "silent"), ("pf", "printed")]


@built("moving", "named")
def test_the_text_dump_agrees_with_the_packed_one(machine, firmware):
    text, packed = (
        run.lines(r"^ \d\)") for run in (firmware.scene("text"),
                                         firmware.read("messages", "graph")))
    assert len(text) == len(packed) > 8
    if firmware.kind == "named":
        assert text == packed
    else:
        assert [line.split("|")[0] for line in text] == [
            line.split("|")[0] for line in packed]
        firmware.scene("text").find(r"\|  0x\w+\(\) \{")


@compiled_in
def test_a_failure_is_reported_with_its_callers(machine, firmware):
    run = firmware.read("failure", "why", status=0)
    run.find("the flash is on fire")
    run.find("doomed")
    run.find(r"Backtrace\n  fail_deep\+0x.*\n  \.\.\. 2 more frames")


@built("moving")
def test_recording_needs_no_data_or_bss(machine, firmware):
    assert firmware.values("no data") == {"changed": 0}
    flood = firmware.graph("no data")["flood"]
    assert len(flood.children) == 1000 and 50 < flood.us < 200


@built("moving")
def test_names_are_right_before_and_after_relocation(machine, firmware):
    places = firmware.values("relocation")
    assert places["after"] - places["before"] >= 16 << 20
    graph = firmware.graph("relocation")
    assert [call.value for call in graph.named("leaf")] == ["2", "3"]
    assert len(graph.named("copy")) == 2
    assert "recurse" not in graph.names, "a filter outlasts the move"
    assert [call.comments for call in graph.named("messages")] == [
        MESSAGES, MESSAGES]
    assert [line for line in graph.comments if "boot level" in line] == [
        f"{edge} {name} boot level" for name in ("rom", "ram")
        for edge in ("Start", "End")]


@built("named")
def test_call_counts_agree_with_qemu(machine, firmware):
    ran = firmware.entries_logged()
    traced = Counter(call.name for call in firmware.graph("counts").calls)
    assert len(ran) == 5 and sum(ran.values()) > 300
    # Four other scenes make these calls once each.
    traced.update(["tail", "tail_middle", "tail_end"] * 4)
    assert {name: traced[name] for name in ran} == ran


@built("moving", "patched")
def test_instructions_a_call(machine, firmware):
    run = firmware.read("cost", "graph")
    bare, traced = Graph(run.out).named("call_often")
    assert len(traced.children) == 2000 and not bare.children
    added = (traced.us - bare.us) * 1000 / 2000
    print(f"{machine.arch} {firmware.kind}: {added:.1f} instructions a call")
    assert 40 < added <= BUDGET[machine.arch]
    # The dump's own figure leaves out the frame that -pg forces on a leaf.
    assert -1 < added - 2 * float(run.find(r"cost: ([\d.]+) ns")[1]) < 8


@built("moving")
def test_instructions_a_call_without_the_graph(machine, firmware):
    for tracer, most in ("function", 130), ("nothing", 100):
        bare, traced = json.loads(firmware.read(
            f"cost of {tracer}", "report", "--json").out)["levels"]
        added = (traced["ns"] - bare["ns"]) / 2000
        print(f"{machine.arch} {tracer}: {added:.1f} instructions a call")
        assert 10 < added <= most


@built("moving")
def test_the_stack_that_a_dump_needs(machine, firmware):
    used = firmware.values("dump's stack")["bytes"]
    print(f"{machine.arch}: {used} bytes of stack")
    # ELFv1 makes each frame 80 bytes larger.
    assert 600 < used <= {"ppc64be": 2688}.get(machine.arch, 2048)


@pytest.mark.only("riscv", "riscv32")
@built("moving")
def test_interrupts_that_arrive_inside_the_tracer(machine, firmware):
    values = firmware.values("interrupts")
    run = firmware.read("interrupts", "graph")
    graph = Graph(run.out)
    assert values["sum"] == 2 * values["calls"]
    assert [call.shape() for call in graph.named("work")] == [
        ("work", str(n + 2), [("leaf", str(n + 1), [])])
        for n in range(0, values["sum"], 2)]
    ticks = graph.named("tick")
    assert all(call.in_irq and call.comments == ["tick"] for call in ticks)
    # A tick that is turned away loses its entry, its message and its exit.
    assert 50 < len(ticks) < values["ticks"] - 50
    run.find(f"# lost: {3 * (values['ticks'] - len(ticks))} records")
    assert len(set(firmware.scene("interrupts").lines("^place"))) > 150


@built("patched")
def test_a_filter_in_other_firmware(machine, firmware):
    assert [call.shape() for call in Graph(firmware.scene("filter").out).roots
            ] == [("large_frame", "5", [("medium_frame", "3", [
                ("small_frame", "2", [])])])]


@pytest.mark.only("riscv")
@built("moving")
def test_a_wrong_elf_is_named(machine, example, firmware, bootscope, tmp_path):
    _, elf, log = example
    machine.tool("strip", "-o", tmp_path / "stripped", elf)
    machine.tool("strip", "-g", "-o", tmp_path / "untyped", elf)
    for path, message in [
            (firmware.elf, "does not match the dump: its build ID is"),
            (tmp_path / "stripped", "is stripped"),
            (tmp_path / "absent", "No such file"), (log, "not an ELF file")]:
        run = bootscope("graph", "--elf", path, log, status=2)
        assert message in run.err and str(path) in run.err and not run.out
    run = bootscope("graph", "--elf", tmp_path / "untyped", log)
    assert "no debug information" in run.err
    assert Graph(run.out).named("verify")[0].value == "-74"
    run = bootscope("graph", log)
    assert "add --elf FILE" in run.err and "verify(" not in run.out
