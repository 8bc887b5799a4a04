# SPDX-License-Identifier: MIT
"""Every answer is the whole trace's, or says what it lacks."""
import json
import os
import random
import re

import pytest

from graph import Graph

GRAPH = "trace_dump=packed ftrace=function_graph "
EXPORTS = [f"export --format {form}"
           for form in ("json", "folded", "html", "trace.dat")]
ANSWERS = ["report", "report --json", "why", "why --json", "graph", *EXPORTS]
RECORDS = "records (are missing|were overwritten|were dropped)|# lost: [1-9]"
LACKS = f"{RECORDS}|lost part of the dump's description|may be of the same"


def answers(bootscope, log, whole):
    """What each command prints; None if it refuses, with a reason."""
    runs = {command: bootscope(*command.split(), log=log, status=None)
            for command in [*ANSWERS, f"diff {whole}", f"diff --json {whole}"]}
    assert all(run.status == 0 or run.status == 2 and run.err and not run.out
               for run in runs.values())
    return {command: None if run.status else run.out
            for command, run in runs.items()}


def stacks(folded):
    return {line.rsplit(" ", 1)[0] for line in folded.splitlines()
            if not line.startswith("warning: ")}


def callers(folded):
    """Each (caller, callee) that is not said to be unknown."""
    return {pair for stack in stacks(folded)
            for names in [stack.split(";")[1:]]
            for pair in zip(names, names[1:]) if "(lost)" not in pair}


def sure_origins(why):
    return set(re.findall(r"(?m)^(\w+) returned .*began in (\w+)$", why))


def check(got, whole):
    """Returns whether anything differs."""
    for command, out in got.items():
        assert out in (None, whole[command]) or re.search(LACKS, out), command
    if got["why"] and "description" not in got["why"]:
        assert sure_origins(got["why"]) <= sure_origins(whole["why"])
        assert not callers(got[EXPORTS[1]]) - callers(whole[EXPORTS[1]])
    return got != whole


def spoil(lines, rng):
    """Drops, doubles and damages lines: anywhere, or in both descriptions."""
    lines = list(lines)
    size = next(i for i, line in enumerate(lines) if line[8] in "EFGH")
    places = rng.sample(range(len(lines)), rng.choice([1, 1, 2, 5, 20]))
    if rng.random() < 0.3:
        first = rng.randrange(size)
        places[:1] = first, len(lines) - 1 - size + first
    for i in places:
        line = lines[i] or "?"
        at = rng.randrange(len(line))
        lines[i] = rng.choice([
            "", line * 2, line[:at], line[:at] + line[at + 1:],
            line[:at] + rng.choice("Az9+~ \n") + line[at + 1:],
            line + "".join(lines[max(i - rng.randrange(100), 0):i + 1])])
    if rng.random() < 0.1:
        del lines[rng.randrange(len(lines)):]
    return "".join(lines)


THREADS = """
static noinline int ask(long n) { udelay(3); return n % 7 ? 0 : -EAGAIN; }
static noinline int try(long n) { msleep(1); return ask(n) ?: ask(n + 1); }
static int work(void *first)
{
    for (long n = (long)first; n < 12; n++)
        try(n);
    return 0;
}
static int workers_init(void)
{
    for (long i = 0; i < 3; i++)
        kthread_run(work, (void *)i, "worker");
    msleep(10);
    return try(6);
}
late_initcall(workers_init);
"""


@pytest.mark.parametrize("smp", [1, 2])
def test_spoilt_logs_and_small_rings(machine, bootscope, tmp_path, app, smp):
    source = app(THREADS) if smp > 1 else "errors"

    def boot(cmdline):
        return machine.boot(GRAPH + cmdline, app=source, SMP=smp,
                            ICOUNT=1).out

    rng = random.Random(int(os.environ.get("PROPERTY_SEED", "1")) * smp)
    log, path = boot("trace_buf_size=4M"), tmp_path / "whole.log"
    path.write_text(log)
    whole = answers(bootscope, log, path)
    assert not any(re.search(LACKS, out) for out in whole.values())

    lines = re.findall(r"~BS.*\n", log)
    differed = 0
    cases = int(os.environ.get("PROPERTY_CASES", "2000")) // 100
    for _ in range(cases):
        spoilt = spoil(lines, rng)
        differed += check(answers(bootscope, spoilt, path), whole)
        assert bootscope("diff", "--fail-over", 0, "--each", path, log=spoilt,
                         status=None).status in (0, 2)
    assert differed > cases / 3

    # No record is under 8 bytes, so a smaller ring cannot hold them all.
    kib = min(64, report(bootscope, log)["records"] * 8 // 1024 // smp)
    for option in "overwrite", "nooverwrite":
        small = answers(bootscope, boot(
            f"trace_buf_size={rng.randrange(8, kib, 4)}K "
            f"trace_options={option}"), path)
        assert all(re.search(RECORDS, out) for out in small.values())
        assert sure_origins(small["why"]) <= sure_origins(whole["why"])


ROAMING = """
static noinline void north_leaf(void) { udelay(700); }
static noinline void south_leaf(void) { udelay(430); }
static noinline void north(void) { msleep(1); north_leaf(); msleep(1); }
static noinline void south(void) { msleep(1); south_leaf(); msleep(1); }
static int roam(void *unused)
{
    for (int i = 0; i < 12; i++)
        i % 2 ? north() : south();
    return 0;
}
static int roaming_init(void)
{
    for (int i = 0; i < 5; i++)
        kthread_run(roam, NULL, "roamer");
    msleep(40);
    return 0;
}
late_initcall(roaming_init);
"""


def test_a_stay_on_another_cpu_is_lost_whole(machine, bootscope, app):
    log = machine.boot(GRAPH + "trace_buf_size=4M", app=app(ROAMING), SMP=3,
                       ICOUNT=1).out
    whole = callers(bootscope(*EXPORTS[1].split(), log=log).out)
    assert ("north", "north_leaf") in whole
    lines = re.findall(r"~BS.*\n", log)
    data = [i for i, line in enumerate(lines) if line[8] in "EFGH"]
    rng = random.Random(int(os.environ.get("PROPERTY_SEED", "1")))
    for _ in range(40):
        lost = rng.sample(data, 12)
        assert not callers(bootscope(*EXPORTS[1].split(), log="".join(
            line for i, line in enumerate(lines) if i not in lost)).out
        ) - whole


def report(bootscope, log):
    return json.loads(bootscope("report", "--json", log=log).out)


def kinds(answer):
    return [lack["kind"] for lack in answer["lacks"]]


def spans(bootscope, log):
    return [event for event in json.loads(bootscope(
        *EXPORTS[0].split(), log=log).out)["traceEvents"]
        if event["ph"] == "X" and event["pid"] == 2]


@pytest.mark.parametrize("later", ["", "tracing_on();"], ids=["off", "on"])
def test_a_call_is_cut_off_where_recording_stops(machine, bootscope, app,
                                                 later):
    log = machine.boot(GRAPH, ICOUNT=1, app=app("""
        static noinline void glance(void) { udelay(70); tracing_off(); }
        static int first_init(void) { glance(); return 0; }
        static int last_init(void) { msleep(200); %s udelay(1); return 0; }
        subsys_initcall(first_init);
        late_initcall(last_init);""" % later)).out
    answer = report(bootscope, log)
    assert kinds(answer) == ["stopped"] * (not later) + ["cut_off"]
    (row,) = (row for row in answer["functions"] if row["name"] == "glance")
    assert 70000 <= row["total_ns"] < 80000
    (span,) = (s for s in spans(bootscope, log) if s["name"] == "glance")
    assert span["args"]["cut_off"] and span["dur"] < 80
    for command in ANSWERS:
        assert "calls were cut off" in bootscope(*command.split(), log=log).out


@pytest.mark.parametrize("body, origin", [
    ("sweep(); return refuse();", "refuse"),
    ("int error = refuse(); sweep(); return error;",
     "probe, or in a call that the trace lost"),
], ids=["last", "first"])
def test_exits_stand_in_for_overwritten_entries(machine, bootscope, app, body,
                                                origin):
    log = machine.boot(GRAPH + "trace_buf_size=32K", ICOUNT=1, app=app("""
        static volatile int sink;
        static noinline void poke(void) { sink++; }
        static noinline int refuse(void) { return -EBUSY; }
        static void sweep(void) { for (int i = 0; i < 9000; i++) poke(); }
        static noinline int probe(void) { %s }
        static int bus_init(void) { return probe(); }
        late_initcall(bus_init);""" % body)).out
    bootscope("why", log=log).find(
        rf"^bus_init returned -16 \(EBUSY\), which began in {origin}$")
    assert {stack for stack in stacks(bootscope(
        *EXPORTS[1].split(), log=log).out) if stack.endswith("poke")} == {
            "init;start_kernel;bus_init;probe;sweep;poke"}

    def pokes(*flags):
        return len(bootscope("graph", *flags, log=log).lines(r"poke\(\)"))
    assert pokes("--function", "sweep") == pokes() > 1000


def test_a_threshold_keeps_callers(machine, bootscope):
    log = machine.boot(GRAPH + "tracing_thresh=100", ICOUNT=1).out
    assert not kinds(report(bootscope, log))
    found = spans(bootscope, log)
    names = [span["name"] for span in found]
    assert names[0] == "start_kernel" and names.index(
        "measure_image") < names.index("sha256_blocks")
    assert "sha256_blocks" in {call.name for call in Graph(bootscope(
        "graph", "--function", "measure_image", log=log).out).calls}


@pytest.mark.slow
def test_past_the_limit_of_initcalls(machine, bootscope, app, tmp_path):
    log = machine.boot(GRAPH, ICOUNT=1, app=app(
        "static int odd_one(void) { static int n; return ++n % 2 ? -EIO : 0; }"
        + "".join(f"static int n{i}(void) {{ return odd_one(); }}\n"
                  f"late_initcall(n{i});\n" for i in range(4200)))).out
    answer = report(bootscope, log)
    unlisted = sum(row["initcalls"] for row in answer["levels"]) - 4096
    assert len(answer["initcalls"]) == 4096 and unlisted > 104
    for command in set(ANSWERS) - {"graph"}:
        assert f"{unlisted} initcalls are past the limit" in bootscope(
            *command.split(), log=log).out
    found = [row for row in json.loads(bootscope("why", "--json", log=log).out)
             if row["errno"] == -5]
    assert len(found) > 2000
    assert all(row["chain"] == [row["initcall"], "odd_one"] for row in found)
    (tmp_path / "log").write_text(log)
    assert "past the limit" in bootscope(
        "diff", "--fail-over", 5, tmp_path / "log", log=log, status=2).err


def test_past_the_limit_of_depth(machine, bootscope, app):
    log = machine.boot(GRAPH + "stacktrace", app=app("""
        static noinline int dive(int n) { return n ? dive(n - 1) ^ n : 0; }
        static int deep_init(void) { dive(350); return 0; }
        late_initcall(deep_init);""")).out
    assert kinds(report(bootscope, log)) == ["too_deep", "stack_rows"]
    for command in set(ANSWERS) - {"graph"}:
        assert "nested too deep" in bootscope(*command.split(), log=log).out
