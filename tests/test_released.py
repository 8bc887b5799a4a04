# SPDX-License-Identifier: MIT
"""The promises to the release's users: its programs run, and its traces read.

Both come from archives in tests/released, so no git history is needed.
"""
import hashlib
import json
import lzma
import re
import subprocess
import sys

import pytest

from harness import ENV, ROOT

FOLDER = ROOT / "tests/released"
SOURCES = FOLDER / "ea8eb8d-sources.tar.xz"
TRACES = FOLDER / "ea8eb8d-traces.tar.xz"
MACHINES = ["x86", "arm64", "ppc64", "riscv"]

# For each program, a file of the release's own tests, and which of them.
PROGRAMS = {
    "examples/minimal": ("library", "test_the_example"),
    "examples/sensor": ("boot", "an_error_three_calls_deep"),
    "tests/apps/calls": ("packed", "serial_bytes_a_call and 1"),
    "tests/apps/clock": ("budgets", "trace_bootlevel_adds"),
    "tests/apps/conventions": ("hazards", "unusual_frames and O2"),
    "tests/apps/debug": ("dyndbg", "test_queries or the_t_flag"),
    "tests/apps/errors": ("tool", "why_is_not_fooled"),
    "tests/apps/faults": ("failures", "cause_registers and trap or "
                          "stack_overflow and interrupt or "
                          "a_fault_in_the_report and packed"),
    "tests/apps/flow": ("hazards", "longjmp_closes or threads_that_exit or "
                        "long_silence"),
    "tests/apps/irq_sweep": ("hazards", "at_each_instruction and graph and "
                             "not steps"),
    "tests/apps/probe": ("budgets", "instructions_added and function"),
    "tests/apps/stack": ("stack", "peaks or crosses_an_interrupt and graph"),
    "tests/apps/stress": ("files", "no_call_goes_missing"),
    "tests/apps/threads": ("hazards", "sleeps_or_migrates"),
    "tests/apps/types": ("types", "test_values or test_arguments"),
}
# Its own test reads the page's title and variables, which were not promised.
HOSTILE = "tests/apps/hostile"


def unpack(archive, folder):
    subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return unpack(SOURCES, tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="session")
def traces(tmp_path_factory):
    return unpack(TRACES, tmp_path_factory.mktemp("traces"))


@pytest.fixture
def replay(sources, builds):
    def run(file, chosen):
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "-p", "replay", "-q",
             "--tb=short", "-W", "ignore", f"tests/test_{file}.py",
             "-k", chosen], cwd=sources, capture_output=True, text=True,
            env={**ENV, "PYTHONPATH": FOLDER, "TEST_O": builds})
        if done.returncode or not re.search(
                r"^\d+ passed(, \d+ deselected)? in ", done.stdout, re.M):
            pytest.fail(done.stdout + done.stderr, pytrace=False)
    return run


def test_the_archives_are_the_releases_and_every_program_is_run(sources):
    # The first is that of "git archive ea8eb8d examples tests".
    assert [hashlib.sha256(lzma.decompress(path.read_bytes())).hexdigest()
            for path in (SOURCES, TRACES)] == [
        "6dae4f9db950ce52aa72fdc2748da69482e5e5de5ace772bb1587f1f1c3c01e6",
        "3225ac9976455620d74f08d02d0dd8d47d8ddff8372d6ca660eeab8d68a2bb70"]
    assert {*PROGRAMS, HOSTILE} == {
        str(path.relative_to(sources))
        for folder in ("examples", "tests/apps")
        for path in (sources / folder).iterdir()}


@pytest.mark.only(*MACHINES)
@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_runs_unchanged(machine, replay, program):
    file, chosen = PROGRAMS[program]
    replay(file, f"{machine.arch} and ({chosen})")


def test_the_hostile_program_is_the_one_that_today_s_tests_run(sources):
    subprocess.run(["diff", "-r", sources / HOSTILE, ROOT / HOSTILE],
                   check=True)


@pytest.mark.only(*MACHINES)
@pytest.mark.parametrize("build", ["moving", "named", "user", "patched"])
def test_the_firmware_runs_unchanged(machine, replay, build):
    replay("library", f"{machine.arch}-{build}")


def test_the_samples_read_the_same(replay):
    replay("packed", "opens_whole")
    replay("timeline", "opens_whole")


def differences(old, new, path=""):
    """Where new lacks or changes a value of old. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from differences(old[key], new.get(key, KeyError),
                                   f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and \
            len(old) == len(new):
        for i, pair in enumerate(zip(old, new)):
            yield from differences(*pair, f"{path}[{i}]")
    elif old != new:
        yield f"{path}: {old!r:.200} is now {new!r:.200}"


def changes(arguments, old, new):
    if "--json" in arguments:
        return differences(json.loads(old), json.loads(new))
    # The header may say more than it did.
    old = old.splitlines()
    return differences(old, [line for line in new.splitlines()
                             if not line.startswith("# ") or line in old])


@pytest.mark.parametrize("arch", MACHINES)
def test_dumps_and_memory_images_read_the_same(bootscope, traces, arch,
                                               monkeypatch):
    monkeypatch.chdir(traces / arch)
    answers = json.loads((traces / arch / "answers.json").read_text())
    assert len(answers) == 30
    wrong = [f"{' '.join(arguments)}: {change}" for arguments, old in answers
             for change in [*changes(arguments, old,
                                     bootscope(*arguments).out)][:5]]
    assert not wrong, "\n".join(wrong)
