# SPDX-License-Identifier: MIT
"""Each export, judged by a program that reads its format."""
import json
import re
import subprocess
from collections import Counter

import pytest

from graph import Graph
from harness import LEVELS, ROOT

SAMPLE = ROOT / "tests/samples/v1.log"
CALLS = Graph(SAMPLE.with_suffix(".txt").read_text()).calls
FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"
PACKED = "trace_dump=packed ftrace=function_graph "


@pytest.fixture
def export(bootscope, tmp_path):
    def write(form, log=SAMPLE.read_text()):
        bootscope("export", "--format", form, "-o", tmp_path / f"boot.{form}",
                  log=log)
        return tmp_path / f"boot.{form}"
    return write


def output(*command):
    done = subprocess.run(command, capture_output=True, check=True)
    assert not done.stderr
    return done.stdout.decode(errors="replace")


def test_trace_cmd_reads_trace_dat(export):
    text = output("trace-cmd", "report", "-R", "-t", "-i", export("trace.dat"))
    exits = re.findall(r"funcgraph_exit: +func=(\w+) retval=(\w+) depth=(\d+) "
                       r".*calltime=(\w+) rettime=(\w+)", text)
    assert Counter((name, int(depth)) for name, _, depth, _, _ in exits) == \
        Counter((call.name, call.depth) for call in CALLS
                if call.us is not None)
    assert Counter(re.findall(r"funcgraph_entry: +func=(\w+)", text)) == \
        Counter(call.name for call in CALLS)
    (_, value, _, start, end), = (row for row in exits
                                  if row[0] == "sensor_init")
    assert int(value, 0) == 2 ** 64 - 22
    assert f" {int(end, 0) / 1e9:.9f}: funcgraph_exit" in text
    assert (int(end, 0) - int(start, 0)) / 1000 == pytest.approx(
        next(call.us for call in CALLS if call.name == "sensor_init"), abs=.02)
    assert re.search(r"init-1 +\[000\].*Start device boot level", text)


@pytest.mark.only("x86")
def test_trace_dat_keeps_long_gaps_and_losses(machine, export):
    def report(cmdline):
        log = machine.boot(f"trace_dump=packed ftrace_filter=f_* {cmdline}",
                           app="flow", ICOUNT=1).out
        return output("trace-cmd", "report", "-t", "-i",
                      export("trace.dat", log))

    first, second = re.findall(r" ([\d.]+): function: +f_",
                               report("ftrace=function scene=silence"))
    assert float(second) - float(first) == pytest.approx(1.610, abs=0.001)
    assert "EVENTS DROPPED" in report("ftrace=function_graph scene=flood "
                                      "trace_buf_size=8K")


def devtools_rows(builds, path):
    return json.loads(output("node", ROOT / "tests/read_chrome_json.mjs",
                             builds / "node", path))


def test_devtools_reads_the_json(export, builds):
    rows = devtools_rows(builds, export("json"))
    assert [name for track, _, name, _ in rows if track == "levels"] == [
        "firmware", *LEVELS]
    found = [row[1:] for row in rows
             if row[0] == "init" and row[3] is not None]
    calls = [call for call in CALLS if call.thread == "init-1"]
    assert [row[:2] for row in found] == [[call.depth, call.name]
                                          for call in calls]
    assert [row[2] for row in found] == pytest.approx(
        [call.us for call in calls], abs=0.02)


@pytest.mark.only("arm64")
def test_an_overwritten_trace_still_nests(machine, export):
    log = machine.boot(PACKED + "trace_buf_size=16K", app="threads", SMP=4,
                       ICOUNT=1).out
    trace = json.loads(export("json", log).read_text())
    spans = sorted((event["pid"], event["tid"], round(event["ts"] * 1000),
                    -round(event["dur"] * 1000))
                   for event in trace["traceEvents"] if event["ph"] == "X")
    assert trace["otherData"]["lost_records"] and len(spans) > 1000
    open_ends = {}
    for *track, start, minus_length in spans:
        ends = open_ends.setdefault(tuple(track), [])
        while ends and ends[-1] <= start:
            ends.pop()
        assert not ends or start - minus_length <= ends[-1]
        ends.append(start - minus_length)


def test_flamegraph_reads_folded_stacks(export):
    svg = output("perl", FLAMEGRAPH, export("folded"))
    ns = re.search(r"<title>sensor_init \(([\d,]+) samples", svg)[1]
    assert int(ns.replace(",", "")) / 1000 == pytest.approx(
        next(call.us for call in CALLS if call.name == "sensor_init"), abs=.02)


@pytest.mark.only("ppc64")
def test_hostile_text_stays_text(machine, bootscope, export):
    log = machine.boot(PACKED + "ftrace_filter=h_*", app="hostile").out
    for command in "report", "graph", "why":
        out = bootscope(command, log=log).out
        assert "h_<b>;x" in out and "\x1b" not in out
    names = {event["name"] for event in json.loads(
        export("json", log).read_text())["traceEvents"]}
    assert {"h_<b>;x", "h_talk: \"q\";</script><script>document.title='hit'"
            "</script>\\x1b[2J\ufffd"} <= names
    assert {line.count(";") for line in export(
        "folded", log).read_text().splitlines()} == {1, 2}
