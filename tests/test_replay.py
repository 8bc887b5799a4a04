# SPDX-License-Identifier: MIT
"""What "why" reads from instructions, judged by what the machine did."""
import fcntl
import json
import os
import re
from collections import Counter

import pytest

import arithmetic
import error_paths
from foreign import execute
from harness import APPS, make
from oracle import is_decided

GRAPH = "ftrace=function_graph trace_dump=packed"
CASES = (APPS / "replayed/drivers.c").read_text()
each_seed = pytest.mark.parametrize(
    "seed", range(int(os.environ.get("ERROR_SEEDS", 1))))
each_compiler = pytest.mark.parametrize("cc, level", [
    ("gcc", "-O0"), ("gcc", "-O2"), ("gcc", "-Os"), ("clang", "-O2"),
    ("clang", "-Oz")])


@pytest.fixture(scope="session")
def replayer(bootscope, builds):
    program = bootscope.build / "host/replays"
    with open(builds / "tool.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        built = make(str(program), O=bootscope.build)
    assert not built.status, built.err
    return program


@pytest.fixture
def replay_all(replayer, tmp_path):
    """Gives how each call came out, and its function."""
    def replay(log, elf):
        (tmp_path / "all.log").write_text(log)
        return [line.split(" ", 1) for line in execute(
            replayer, tmp_path / "all.log", elf).out.splitlines()]
    return replay


def compile_random(build, source, cc, level):
    build.compile(source, level, "-w", "-fwrapv", build.flags(
        "mcount.clang" if cc == "clang" else "mcount"), cc=cc)
    build.objects += ["-lgcc"] * (build.arch == "ppc32")  # for epilogues


def run_random(build):
    """Among so many functions, one begins at a page. With arm64's keys on, its
    first call can count as lost."""
    return build.run(*["-cpu", "cortex-a57"] * (build.arch == "arm64"))


@each_seed
@each_compiler
def test_random_arithmetic_replays_as_it_ran(build, replay_all, cc, level,
                                             seed):
    compile_random(build, arithmetic.program(f"{cc}{level}{seed}", 150), cc,
                   level)
    run_random(build.link(by=cc))
    calls = replay_all(build.log.section("graph"), build.elf)
    assert [name for how, name in calls if how == "misfit"] == []
    sums = Counter(how for how, name in calls if name.startswith("sum_"))
    print(build.arch, cc, level, dict(sums))
    # Anything would fit a result that is not known.
    assert sums.total() == 150
    assert sums["exact"] >= 50


def test_a_whole_boot_replays_as_it_ran(machine, replay_all):
    run = machine.boot(GRAPH, ICOUNT=1)
    calls = replay_all(run.out, machine.elf)
    ways = Counter(how for how, _ in calls)
    print(machine.arch, dict(ways))
    assert {name for how, name in calls if how == "misfit"} == set()
    assert ways["unfollowed"] < 0.1 * len(calls) > 100


def judge(build, truth, *options):
    """Gives how many answers were certain, and how many right."""
    found = {finding["initcall"]: finding for finding in json.loads(
        build.read("graph", "why", "--json", *options).out)}
    certain = {name: found[name]["cause"] for name in truth
               if is_decided(found[name])}
    assert {name: cause for name, cause in certain.items()
            if cause != truth[name]} == {}
    for name in truth:
        assert truth[name] in found[name]["candidates"], found[name]
    return len(certain), sum(found[name]["cause"] == truth[name]
                             for name in truth)


@each_seed
@each_compiler
def test_random_error_paths(build, cc, level, seed):
    source, truth = error_paths.program(f"{cc}{level}{seed}", 120)
    compile_random(build, source, cc, level)
    assert run_random(build.link(by=cc, way="names")) == len(truth)
    for options in [], ["--elf", build.elf]:
        certain, right = judge(build, truth, *options)
        print(build.arch, cc, level, "ELF" if options else "log", certain,
              "certain, and", right, "right")
        assert certain >= 30


@each_seed
@each_compiler
def test_random_translations(build, cc, level, seed):
    source, truth = error_paths.program(
        f"{cc}{level}{seed}", 120,
        error_paths.STEPS + 6 * error_paths.TRANSLATIONS)
    compile_random(build, source, cc, level)
    assert run_random(build.link(by=cc)) == len(truth)
    certain, right = judge(build, truth)
    # A false or a NULL is never a certain cause.
    errnos = sum(f"int {cause}(void)" in source for cause in truth.values())
    print(build.arch, cc, level, certain, "certain of", errnos, "and", right,
          "right")
    assert certain >= errnos / 3 > 10


def causes(bootscope, run, *options):
    return {found["initcall"]: found for found in json.loads(
        bootscope("why", "--json", *options, log=run.out).out)}


def check_cases(found):
    cases = re.findall(r"^CASE\((\w+_(by|maybe)_(\w+))", CASES, re.M)
    assert len(cases) == 24
    for name, how, culprit in cases:
        finding = found[name]
        named = [finding["cause"]] if how == "by" else finding["candidates"]
        assert culprit.replace("itself", name) in named, finding
        assert is_decided(finding) == (how == "by"), finding


def test_what_a_replay_decides_and_leaves_open(machine, bootscope):
    run = machine.boot(GRAPH, app="replayed")
    check_cases(causes(bootscope, run, "--elf", machine.elf))
    assert not any(is_decided(finding) for name, finding in causes(
        bootscope, run).items() if name in CASES)


def test_a_filtered_trace_is_not_replayed(machine, bootscope):
    run = machine.boot(f"{GRAPH} ftrace_notrace=read_backup", app="replayed")
    found = causes(bootscope, run, "--elf", machine.elf)
    assert "leaves calls out" in found["fallback_maybe_read_id"]["doubt"]


def test_a_module_s_calls_are_replayed(machine, bootscope, app, tmp_path):
    modules = tmp_path / "modules"
    modules.mkdir()
    (modules / "m.c").write_text("""#include <bootscope.h>
        int read_id(void);
        static int start(void) { return read_id() ? -ENXIO : 0; }
        module_init(start);""")
    run = machine.shell(
        "insmod /lib/modules/m.ko; dump packed", "ftrace=function_graph",
        MODULES=modules, app=app("""static volatile int yes = 1;
            int read_id(void) { return yes ? -EIO : 0; }
            EXPORT_SYMBOL(read_id);"""))
    finding = causes(bootscope, run, "--elf", machine.elf)["start [m]"]
    assert (finding["cause"], finding["certain"]) == ("read_id", True)
