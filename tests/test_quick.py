# SPDX-License-Identifier: MIT
"""The short ways to an answer give the same answers, and keep to budgets."""
import gzip
import json
import re
import subprocess
from collections import defaultdict

import pytest

import costs
from harness import APPS, cpio

EXPORTS = [f"export --format {form}"
           for form in ("trace.dat", "json", "folded", "html")]
ANSWERS = ["report --json", "report --net", "graph", "why", *EXPORTS]


@pytest.fixture
def run(machine, bootscope, tmp_path):
    """Returns the log."""
    def boot(*args, status=0):
        bootscope("run", "--arch", machine.arch, "--build-dir", machine.build,
                  "--icount", "-o", tmp_path / "log", *args, status=status)
        return (tmp_path / "log").read_text()
    return boot


def last_time(log):
    return float(re.findall(r"^\[ *([\d.]+)\]", log, re.M)[-1])


def report_of(bootscope, log):
    report = bootscope("report", "--json", log=log)
    assert not report.err
    return json.loads(report.out)


def check_same_answers(bootscope, *logs):
    for answer in ANSWERS:
        first, second = (bootscope(*answer.split(), log=log) for log in logs)
        first.out = first.out.replace("dump=memory", "dump=packed")
        assert first == second, answer


@pytest.mark.parametrize("app, smp, cmdline, fails", [
    pytest.param("calls", 1, costs.short_calls(50000), False,
                 marks=pytest.mark.everywhere),
    ("threads", 3, "ftrace=function_graph trace_event=sched dyndbg=+T "
     "trace_options=funcgraph-args trace_buf_size=64K", False),
    ("faults", 1, "ftrace=function fault=panic stacktrace", True),
], ids=["calls", "overwritten", "panic"])
def test_a_ring_from_memory_is_the_one_on_the_line(machine, bootscope, run,
                                                   app, smp, cmdline, fails):
    taken = run("--app", APPS / app, "--smp", smp, "--cmdline", cmdline,
                status=int(fails))
    sent = machine.boot(f"{cmdline} trace_dump=packed", app=app, SMP=smp,
                        ICOUNT=1, fails=fails).out
    assert "trace_dump=memory" in taken
    assert fails or last_time(taken) < last_time(sent)
    assert report_of(bootscope, taken)["records"] > 1000
    check_same_answers(bootscope, taken, sent)


@pytest.mark.only("x86")
@pytest.mark.parametrize("flags, form", [
    (["--mem", "4G"], "memory"), (["--mem", "300"], "memory"),
    (["--serial"], "packed"), (["--mem", "5G"], "packed"),
    (["--mem", "300000K"], "packed"), (["--qemu-flags=-m 300M"], "packed"),
], ids=lambda value: "".join(value))
def test_run_shares_only_memory_that_it_can(bootscope, run, flags, form):
    log = run("--app", APPS / "calls", *flags, "--cmdline",
              costs.short_calls(1000))
    assert f" trace_dump={form}\n" in log
    assert report_of(bootscope, log)["records"] == 2000


def test_a_script_cannot_take_the_ring_from_under_run(bootscope, run,
                                                      tmp_path):
    (tmp_path / "cpio").write_bytes(cpio({
        "init": "echo 8 > /sys/kernel/tracing/buffer_size_kb\n"}))
    options = "--app", APPS / "calls", "--initrd", tmp_path / "cpio"
    taken, sent = (run(*options, *flags) for flags in ([], ["--serial"]))
    assert "trace_dump=memory" in taken
    assert last_time(taken) == pytest.approx(last_time(sent), rel=0.001)
    check_same_answers(bootscope, taken, sent)
    assert not report_of(bootscope, taken)["lacks"]


def test_a_log_whose_pages_nobody_took_says_so(machine, bootscope):
    log = machine.boot("ftrace=function trace_dump=memory", app="calls").out
    assert re.search("left in the guest's memory.*trace_dump=packed",
                     bootscope("report", log=log, status=2).err)


@pytest.mark.everywhere
def test_packing_a_call(machine, bootscope):
    instructions, size, log = costs.packing(machine, 50000)
    print(machine.arch, instructions, size)
    assert report_of(bootscope, log)["records"] == 100000
    # The results have six bits, and each character is sent by a few stores.
    assert 1 < size <= 6 and 20 < instructions <= 1200


@pytest.mark.only("x86")
def test_temporary_files(bootscope, run, tmp_path):
    log = run("--app", APPS / "calls", "--cmdline", costs.short_calls(300000))

    def report(setting):
        return subprocess.run(
            f"{setting}; {bootscope.path} report --json {tmp_path}/log",
            shell=True, capture_output=True, text=True)

    assert json.loads(report("export TMPDIR=/absent").stdout) == report_of(
        bootscope, log)
    refused = report(f"export TMPDIR={tmp_path}; ulimit -f 64")
    assert refused.returncode == 2 and not refused.stdout
    assert f"temporary file in {tmp_path} (TMPDIR): File too" in refused.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["log"]


RECURSION = """#define opaque __attribute__((noipa))
    static long odd(int n);
    static opaque long even(int n) { return n ? odd(n - 1) + odd(n / 4) : -1; }
    static opaque long odd(int n)
    {
        if (n % 16 == 9)
            trace_printk("%d\\n", n);
        return n ? even(n - 1) * 4099 : 1L << 40;
    }
    static int count(void *unused) { return even(140) & 1; }
    static int recursion_init(void)
    {
        kthread_run(count, NULL, "other");
        count(NULL);
        msleep(50);
        return 0;
    }
    late_initcall(recursion_init);"""


@pytest.mark.only("x86")
@pytest.mark.parametrize("ring", ["4M", "64K"])
def test_the_report_s_shortcut_totals_what_the_exports_show(bootscope, run,
                                                            app, ring):
    log = run("--app", app(RECURSION), "--smp", 2, "--append",
              f"ftrace_filter=even,odd,count trace_buf_size={ring}")
    events = json.loads(bootscope(*EXPORTS[1].split(), log=log).out)
    rows = defaultdict(lambda: dict(calls=0, self_ns=0, total_ns=0))
    stacks = defaultdict(list)
    for event in events["traceEvents"]:
        if event["ph"] != "X" or "cpu" not in event["args"]:
            continue
        start, ns = (round(event[key] * 1000) for key in ("ts", "dur"))
        stack, name = stacks[event["tid"]], event["name"]
        while stack and stack[-1][1] <= start:
            stack.pop()
        rows[name]["calls"] += 1
        rows[name]["total_ns"] += ns * all(name != row[0] for row in stack)
        stack.append((name, start + ns))
    for line in bootscope(*EXPORTS[2].split(), log=log).lines("^[^ ]+ \\d+$"):
        path, ns = line.split()
        rows[path.split(";")[-1]]["self_ns"] += int(ns)
    assert rows["odd"]["calls"] > 1000
    assert rows == {row["name"]: {key: row[key] for key in rows["odd"]}
                    for row in report_of(bootscope, log)["functions"]}


WAITS = """#include <lib/text.h>
    static u64 calls;
    static int set(char *n) { return bs_parse_number(bs_span(n), &calls); }
    __setup("calls=", set);
    static __attribute__((noipa)) void short_wait(void)
    {
        for (int i = 0; i < 700; i++)
            barrier();
    }
    static int wait_init(void)
    {
        for (; calls--; short_wait())
            if (calls % 1000 == 0)
                pr_info("not hung yet\\n");
        for (;;);
    }
    late_initcall(wait_init);"""


def check_memory(bootscope, paths, exports):
    """Whatever would grow takes 3 MiB more for the second, at the least."""
    for export in exports:
        few, many = (costs.peak_kib(bootscope.path, *export.split(), path)
                     for path in paths)
        print(export, few, many)
        assert many < few + 1536


@pytest.mark.only("x86")
def test_an_export_s_memory_does_not_grow(machine, bootscope, tmp_path):
    logs = tmp_path / "few", tmp_path / "many"
    for log, count in zip(logs, (100000, 1200000)):
        # In host time, whose noise makes the pages large.
        bootscope("run", "--arch", "x86", "--build-dir", machine.build,
                  "--app", APPS / "calls", "-o", log, "--cmdline",
                  costs.short_calls(count))
    assert logs[1].stat().st_size - logs[0].stat().st_size > 3 << 20
    check_memory(bootscope, logs, EXPORTS)

    for log in logs:
        lines = log.read_bytes().splitlines(keepends=True)
        del lines[200::1000]
        log.write_bytes(gzip.compress(b"".join(lines), 1))
    check_memory(bootscope, logs, EXPORTS[2:3])


@pytest.mark.only("riscv")
@pytest.mark.slow
def test_nor_for_an_image_of_exits_alone(machine, bootscope, app, tmp_path):
    folder = app(WAITS)
    cores = tmp_path / "few", tmp_path / "many"
    for core, count in zip(cores, (30000, 200000)):
        machine.boot(f"{costs.short_calls(count)} trace_buf_size=16M "
                     "tracing_thresh=1", app=folder, MEM="64M", CORE=core,
                     ICOUNT=1, TIMEOUT=2, fails=True)
        report = json.loads(bootscope("report", "--json", core).out)
        assert report["records"] == count
    check_memory(bootscope, cores, EXPORTS[:2])
