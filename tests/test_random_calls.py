# SPDX-License-Identifier: MIT
"""CALLTREE_SEEDS=N runs N programs at each level instead of one."""
import os

import pytest

from calltree import Program
from graph import Graph

LEVELS = ["-O0", "-Os", "-O2"]
TRACE = "ftrace=function_graph ftrace_filter=r_* "


@pytest.mark.parametrize("number",
                         range(int(os.environ.get("CALLTREE_SEEDS", 1))))
@pytest.mark.parametrize("level", LEVELS)
def test_random_call_trees(machine, app, level, number):
    program = Program(1 + number * len(LEVELS) + LEVELS.index(level),
                      machine.word)
    folder = app(program.source)

    def boot(cmdline):
        run = machine.boot(cmdline, app=folder,
                           APP_CFLAGS=f"{level} -foptimize-sibling-calls")
        run.find(f"trail {program.trail:#x}$")
        return run

    boot("")
    calls = boot("ftrace=function ftrace_filter=r_*").lines(r": r_\d+ <-")
    assert len(calls) == len(program.arguments)
    for mode in "", "stacktrace trace_options=funcgraph-args":
        graph = Graph(boot(TRACE + mode).out)
        assert [call.shape() for call in graph.roots] == program.shapes

    shown = [set(call.args.split(", ")) - {""} for call in graph.calls]
    assert all(map(set.issubset, shown, program.arguments))
    assert sum(map(len, shown)) > 20
