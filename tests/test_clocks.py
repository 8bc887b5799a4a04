# SPDX-License-Identifier: MIT
"""Counters that wrap, step, crawl or have no rate: right times, or a warning.

riscv's board can set its counter, and arm64's can run it at any rate. The
same small port shows what else only other firmware can do to a trace.
"""
import json
import re

import pytest

from foreign import EXAMPLE, board_compiler, execute, install, read_board
from graph import Graph
from harness import BY_CLANG, ROOT

STEPS = dict(START=0, STEP=0, STAGES=0, HZ=10**7, RESULT=0)
ANSWERS = ["report", "report --json", "graph", "export --format json",
           "export --format folded", "export --format html",
           "export --format trace.dat"]


@pytest.fixture
def boot(machine, bootscope, tmp_path):
    """Boots a file of tests/clocks, and returns what the tool is given."""
    prefix = install(machine.arch, machine.build)
    lib = prefix / "lib/bootscope" / machine.arch
    folder = EXAMPLE / machine.arch
    board = read_board(machine.arch)

    def run(name="steps", *qemu, shift=0, **defines):
        elf = tmp_path / f"{len(list(tmp_path.glob('*.elf')))}.elf"
        gcc = [*board_compiler(machine.arch), *board["BOARD_CFLAGS"], "-O2",
               "-g", "-ffreestanding", "-fno-pie", "-fno-stack-protector",
               *["-fno-ipa-vrp"] * (machine.arch not in BY_CLANG),
               f"-I{prefix}/include", f"-I{EXAMPLE}", f"-I{ROOT}",
               f"-I{ROOT}/include"]
        execute(*gcc, f"@{lib}/mcount.flags", "-c", "-o", tmp_path / "main.o",
                *(f"-D{k}={v}" for k, v in {**STEPS, **defines}.items()),
                ROOT / f"tests/clocks/{name}.c")
        execute(*gcc, "-nostdlib", "-static", "-no-pie", f"-L{lib}",
                f"-L{folder}", "-Wl,--build-id", "-T", EXAMPLE / "firmware.ld",
                folder / "reset.S", folder / "board.c", EXAMPLE / "runtime.c",
                tmp_path / "main.o", "-lbootscope", "-o", elf)
        machine.tool("objcopy", "-O", "binary", elf, tmp_path / "rom")
        log = elf.with_suffix(".log")
        log.write_text(execute(
            *board["QEMU"], *qemu, "-display", "none",
            "-nodefaults", "-serial", "stdio",
            "-icount", f"shift={shift},sleep=off",
            "-bios", elf if "IMAGE" in board else tmp_path / "rom").out)
        return ["--elf", elf, log]
    return run


def report(bootscope, files):
    return json.loads(bootscope("report", "--json", *files).out)


def assert_all_say(bootscope, files, words):
    for command in ANSWERS:
        assert words in bootscope(*command.split(), *files).out, command


def spans(bootscope, files):
    """(name, depth, microseconds), nested as a viewer would."""
    events = json.loads(bootscope("export", "--format", "json", *files).out)
    found, ends = [], []
    for start, length, name in sorted(
            ((round(e["ts"] * 1000), round(e["dur"] * 1000), e["name"])
             for e in events["traceEvents"]
             if e["ph"] == "X" and e["pid"] == 2),
            key=lambda span: (span[0], -span[1])):
        while ends and (ends[-1] < start + length or
                        ends[-1] == start and length):
            assert ends.pop() <= start
        found.append((name, len(ends), length / 1000))
        ends.append(start + length)
    return found


@pytest.mark.only("riscv", "riscv32")
@pytest.mark.parametrize("start, step, waits", [
    (0xffffff00, 0, 3000), (0xffffe000, -2**32, 3000), (10**8, -15, 2998.5),
    (10**8, -10**8, None), (10**8, -10**5, None),
], ids="carry wrap slip zeroed leap".split())
@pytest.mark.parametrize("stages", [0, 1])
def test_a_counter_that_steps(boot, bootscope, start, step, waits, stages):
    files = boot(START=start, STEP=step, STAGES=stages)
    found = [span for span in spans(bootscope, files)
             if span[0] != "set_timer"]
    assert [span[:2] for span in found] == [
        ("bring_up", 0), *[("wait", 1)] * 3]
    assert [us for name, _, us in found if name == "wait"] == pytest.approx(
        [1000] * 3, abs=1)
    answer = report(bootscope, files)
    if waits:
        assert found[0][2] == pytest.approx(waits, abs=15)
        assert answer["kernel_ns"] / 1000 == pytest.approx(waits, abs=60)
    assert [lack["kind"] for lack in answer["lacks"]] == \
        ["clock_steps"] * bool(step)
    if step:
        assert_all_say(bootscope, files, "wrapped or went backward")
    bootscope("diff", "--fail-over", 5, *files, files[-1],
              status=2 * bool(step))


# With these, an instruction takes about a tick.
CARRY_SHIFTS = {"riscv32": 7, "ppc32": 1}


@pytest.mark.only(*CARRY_SHIFTS)
def test_a_carry_between_the_counter_s_halves(machine, boot, bootscope):
    """A torn time would make a brief call pass the threshold."""
    graph = Graph(bootscope("graph", *boot(
        "carry", shift=CARRY_SHIFTS[machine.arch])).out)
    assert not graph.calls and graph.comments == ["done"]


@pytest.mark.only("riscv32")
def test_a_latch_is_never_read_torn(boot, bootscope):
    assert Graph(bootscope("graph", *boot("latch")).out).comments == ["0 torn"]


@pytest.mark.only("riscv", "riscv32")
def test_an_unknown_rate_gives_ticks(boot, bootscope):
    files = boot(HZ=0)
    assert_all_say(bootscope, files, "in ticks")
    assert re.findall(r"(\d+)\d ticks *\|    wait", bootscope(
        "graph", *files).out) == ["1000"] * 3
    bootscope("report", *files).find(r"^ +3000\d ticks +3000\d ticks +3  wait")
    for command in ["diff", "--fail-over", 5, files[-1]], \
            ["graph", "--min-duration", 5]:
        assert "rate is not known" in bootscope(*command, *files,
                                                status=2).err


@pytest.mark.only("arm64")
def test_a_slow_counter_keeps_callers_on_top(boot, bootscope):
    files = boot("slow", "-cpu", "cortex-a57,cntfrq=32768")
    found = spans(bootscope, files)[1:]
    assert [span[:2] for span in found] == [("caller", 0), ("callee", 1)] * 10
    assert any(a[2] == b[2] for a, b in zip(found[::2], found[1::2]))
    assert_all_say(bootscope, files, "ticks only every 30.517 us")
    bootscope("diff", "--fail-over", 5, *files, files[-1])
    assert "ticks only every" in bootscope(
        "diff", "--fail-over", 0.1, *files, files[-1], status=2).err


@pytest.mark.only("arm64")
def test_a_counter_that_still_reads_0(boot, bootscope):
    files = boot("slow", "-cpu", "cortex-a57,cntfrq=100")
    assert {us for name, _, us in spans(bootscope, files)
            if name == "glance"} == {0}
    answer = report(bootscope, files)
    assert [(row["name"], row["ns"]) for row in answer["levels"]] == [
        ("brief", 0), ("long", answer["kernel_ns"])]
    assert answer["kernel_ns"] and not answer["setup_ns"]
    assert "unfinished" not in bootscope("report", *files).out


@pytest.mark.only("riscv", "riscv32")
def test_a_failure_in_firmware_fails_the_gate(boot, bootscope):
    good, bad = boot(), boot(RESULT=-5)
    assert "bring_up now fails with -5" in bootscope(
        "diff", "--fail-over", 5, *good, *bad, status=1).err
    assert "add --elf" in bootscope("diff", "--fail-over", 5, good[-1],
                                    bad[-1], status=2).err


def lacks(answer):
    return {lack["kind"]: lack["count"] for lack in answer["lacks"]}


@pytest.mark.only("riscv", "riscv32")
def test_the_dump_says_when_recording_stopped(boot, bootscope):
    files = boot("limits", SCENE="window")
    answer = report(bootscope, files)
    assert lacks(answer) == {"stopped": 1, "cut_off": 1}
    # It ran a hundredth of the program's rounds.
    assert answer["functions"][0]["total_ns"] == pytest.approx(
        answer["kernel_ns"] / 101, rel=0.05)


@pytest.mark.only("riscv", "riscv32")
def test_past_the_limits_of_levels_and_programs(boot, bootscope):
    files = boot("limits", SCENE="levels")
    assert lacks(report(bootscope, files)) == {"levels": 3}
    assert_all_say(bootscope, files, "3 levels are past the limit")
    files = boot("limits", SCENE="programs")
    for number, programs in (1, 8), (2, 1):
        answer = report(bootscope, ["--boot", number, *files])
        assert len(answer["programs"]) == 1 + programs
        assert lacks(answer) == {"programs": 1}


@pytest.mark.only("riscv", "riscv32")
def test_any_number_can_name_a_thread(boot, bootscope):
    files = boot("limits", SCENE="threads")
    answer = report(bootscope, files)
    # The idle thread's leaf does not count, and thread 0's do.
    assert not answer["lacks"] and {
        row["name"]: row["calls"] for row in answer["functions"]} == {
            "hand_over": 5, "leaf": 11}
    events = json.loads(bootscope("export", "--format", "json",
                                  *files).out)["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events
             if e["name"] == "thread_name" and e["pid"] == 2}
    assert len(names) == 7 and all(0 < tid < 2**31 for tid in names)
    assert {"zero", "reused"} <= set(names.values())
    # Only an exit whose entry was forgotten would be named.
    assert len(bootscope("graph", *files).lines(r"\}$")) == 5
