# SPDX-License-Identifier: MIT
"""Instruction and byte counts, which repeat exactly under ICOUNT=1."""
import pytest

import costs
from graph import Graph

FURTHER = "arm", "i386", "ppc32", "ppc64be", "loongarch"
BUDGETS = {  # for any machine, and for those that have their own
    "off": (2, {"x86": 1, "ppc64": 1, "ppc64be": 1}),
    "function": (32, dict.fromkeys(FURTHER, 48)),
    "function_graph": (64, dict.fromkeys(FURTHER, 96)),
    "arguments": (160, {}),
    "threshold": (100, {}),
    "stack": (16, {}),
    "trace_printk": (60, {}),
    "pr_debug off": (8, {"x86": 4, "arm64": 6, "ppc64": 6, "ppc64be": 6}),
}
# The least that can do each row's work, so that a tracer which is off does not
# pass for a cheap one: instructions, and bytes in the ring. A record needs a
# call, the time, its stores, a new head and a return.
FLOORS = {
    "off": (1, 0),
    "function": (8, 12),
    "function_graph": (16, 16),
    "arguments": (24, 64),
    "threshold": (16, 0),
    "stack": (4, 0),
    "trace_printk": (10, 20),
    "pr_debug off": (1, 0),
}


def check_cost(machine, row, extra=""):
    instructions, size = costs.per_call(machine, row, extra, ICOUNT=1)
    print(machine.arch, row, instructions, size)
    least, least_size = FLOORS[row]
    if (machine.arch, row) == ("arm", "arguments"):
        least_size = 52  # with only four registers
    usual, own = BUDGETS[row]
    most = own.get(machine.arch, usual)
    # The clock's own tick can put the last hundredth either way.
    assert least - .01 <= instructions <= most + .01
    assert size >= least_size and bool(size) == bool(least_size)
    if row == "function_graph":
        assert round(size) == 16
    return instructions


@pytest.mark.parametrize("row", BUDGETS)
@pytest.mark.everywhere
def test_instructions_added_to_a_call(machine, row):
    check_cost(machine, row)


@pytest.mark.everywhere
def test_a_full_ring_costs_no_more(machine):
    assert check_cost(machine, "function_graph", "trace_buf_size=8K") <= (
        96 if machine.arch in FURTHER else 64)


def test_trace_bootlevel_adds_under_half_a_percent(machine):
    # The same length, since the command line is itself printed.
    plain = costs.boot_time(machine, "trace_bootlevel=0", ICOUNT=1)
    traced = costs.boot_time(machine, "trace_bootlevel=1", ICOUNT=1)
    assert plain < traced < plain * 1.005


def test_patching_and_matching_are_linear(machine):
    small, large = (costs.patch_time(machine, count, ICOUNT=1)
                    for count in (1000, 4000))
    assert small[0] < large[0] < 4 * small[0]
    assert small[1] < large[1] < 4 * small[1]


def test_net_time_is_within_two_percent_of_untraced(machine):
    plain = machine.boot("trace_dump=off", app="probe", ICOUNT=1)
    untraced = int(plain.find(r"PARENT ns=(\d+)")[1])
    run = machine.boot("ftrace=function_graph ftrace_filter=probe_* "
                       "trace_options=funcgraph-nettime",
                       app="probe", ICOUNT=1)
    parent = Graph(run.out)["probe_parent"]
    assert sum(len(call.children) for call in parent.children) == 3000
    assert int(run.find(r"PARENT ns=(\d+)")[1]) > 4 * untraced
    print(machine.arch, parent.us * 1000, untraced)
    assert parent.us * 1000 == pytest.approx(untraced, rel=0.02)
