# SPDX-License-Identifier: MIT
"""Cortex-M's exceptions, which return to a magic value on another stack."""
import json
import re

import pytest

from foreign import built, own

pytestmark = pytest.mark.only("cortex-m")
every_way = built("exceptions mcount", "exceptions rom", "exceptions patched")
HIGH = ("on_high", None, [("leaf", "21", [])])
LOW = ("on_low", None, [("leaf", "11", []), HIGH, ("leaf", "31", [])])


def shapes(calls):
    """Unlike Call.shape(), with the interrupts."""
    return [(call.name, call.value, shapes(call.children))
            for call in own(calls)]


def lost(firmware, scene):
    return json.loads(firmware.read(scene, "report", "--json").out)[
        "lost"]["dropped"]


@every_way
@pytest.mark.parametrize("scene", ["main stack", "process stack"])
def test_handlers_nest_with_no_notice(machine, firmware, scene):
    assert firmware.values(scene) == {"result": 4}
    graph = firmware.graph(scene)
    assert shapes(graph.roots) == [
        ("interrupted", str(n + 2), [
            ("leaf", str(n + 1), []), LOW, ("leaf", str(n + 2), [])])
        for n in (0, 2)]
    assert [call.value for call in graph.named("leaf") if call.in_irq] == [
        "11", "21", "31"] * 2
    assert graph.named("on_high")[0].comments == ["high"]


@every_way
def test_a_handler_s_caller_is_the_magic_value(machine, firmware):
    assert re.findall(r": (on_\w+) <-0xffffff", firmware.read(
        "function", "graph").out) == ["on_low", "on_high"] * 2


@every_way
def test_a_handler_that_aligns_its_stack(machine, firmware):
    assert shapes(firmware.graph("misaligned").roots) == [HIGH]


@every_way
@pytest.mark.parametrize("scene, rounds", [("yielding", 20),
                                           ("preempted", 400)])
def test_threads_that_pendsv_switches(machine, firmware, scene, rounds):
    values, graph = firmware.values(scene), firmware.graph(scene)
    assert (values["main"], values["worker"]) == (rounds, 2 * rounds)
    assert not lost(firmware, scene) and not graph.open
    assert not any(call.abandoned for call in graph.calls)
    for step, call in enumerate(sorted(
            graph.named("count_up"), key=lambda call: call.thread), 1):
        assert call.thread == ("firmware-1", "worker-2")[step - 1]
        assert [child.value for child in call.children if not child.in_irq
                ] == [str(step * n) for n in range(1, rounds + 1)]
    switches = graph.named("pick_next")
    assert len(switches) >= 40 and all(call.in_irq for call in switches)
    assert len(graph.named("on_tick")) == values["ticks"]


@every_way
def test_ticks_that_arrive_inside_the_tracer(machine, firmware):
    values, graph = firmware.values("storm"), firmware.graph("storm")
    assert values["result"] == 3 * 8000
    assert [call.value for call in graph.named("add")] == [
        str(3 * n) for n in range(1, 8001)]
    ticks = graph.named("on_tick")
    assert all(call.in_irq for call in ticks)
    assert 20 < len(ticks) < values["ticks"] - 20
    assert lost(firmware, "storm") == 2 * (values["ticks"] - len(ticks))


@every_way
def test_handlers_ran_as_often_as_qemu_says(machine, firmware):
    """Three scenes nest twice, and one has on_high() alone."""
    assert firmware.entries_logged() == {
        "on_low": 6, "on_high": 7, "on_tick": sum(
            firmware.values(scene)["ticks"]
            for scene in ("preempted", "storm"))}
