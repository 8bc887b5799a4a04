# SPDX-License-Identifier: MIT
"""Several programs' dumps in one log.

The sample is examples/minimal's dump and then that of a kernel which trapped,
both from riscv. "make test-u-boot" has a chain that really ran as one.
"""
import json

import pytest

from harness import ROOT

SAMPLE = ROOT / "tests/samples/chain-v1.log"
LOADER, KERNEL = SAMPLE.read_text().split("bootscope on")


def programs(bootscope, log, *flags):
    report = json.loads(bootscope("report", "--json", *flags, log=log).out)
    return [row["name"] for row in report["programs"]][1:]


def test_it_opens_whole(bootscope):
    run = bootscope("graph", SAMPLE)
    assert run.out == SAMPLE.with_suffix(".txt").read_text()
    assert run.err.count("\n") == 1 and "minimal's dump has no" in run.err


@pytest.mark.parametrize("log, flags, expected", [
    (LOADER + KERNEL, [], ["minimal", "the kernel"]),
    (LOADER + KERNEL + LOADER, [], ["minimal"]),
    (LOADER + KERNEL + LOADER, ["--boot", 1], ["minimal", "the kernel"]),
    (LOADER + LOADER + KERNEL, ["--boot", 1], ["minimal"]),
    (LOADER + KERNEL + KERNEL, [], ["the kernel"]),
], ids=["one", "last", "first", "loader_twice", "kernel_twice"])
def test_which_dumps_make_one_boot(bootscope, log, flags, expected):
    assert programs(bootscope, log, *flags) == expected


def test_each_program_keeps_its_own_times_and_names(bootscope):
    def functions(log):
        report = json.loads(bootscope("report", "--json", log=log).out)
        return {(row["program"], row["name"], row["calls"], row["self_ns"])
                for row in report["functions"]}

    assert functions(LOADER) and functions(KERNEL)
    assert functions(LOADER + KERNEL) == functions(LOADER) | functions(KERNEL)
    run = bootscope("why", SAMPLE)
    assert run.out.startswith("The boot stopped in initcall faults_init")
    run.find(r"^0x\w+ in minimal returned -74")

    events = json.loads(bootscope("export", "--format", "json", SAMPLE).out)
    spans = [event for event in events["traceEvents"]
             if event["ph"] == "X" and event["pid"] == event["tid"] == 1]
    assert [span["ts"] for span in spans] == sorted(s["ts"] for s in spans)
    names = [span["name"] for span in spans]
    assert names.index("minimal: verify") < names.index("device")
