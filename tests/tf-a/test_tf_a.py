# SPDX-License-Identifier: MIT
"""The traced Trusted Firmware-A, which "make test-tf-a" builds."""
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from functools import cached_property
from itertools import takewhile

import pytest

from harness import LEVELS, ROOT, Machine, Tool, make

STAGES = {"BL1": ["setup", "main"],
          "BL2": ["setup", "main", "load_images", "exit"],
          "BL31": ["setup", "main", "services", "exit"]}
PACKED = "trace_bootlevel ftrace=function_graph trace_dump=packed"


class Board(Machine):
    """The machine with its traced firmware, and one timeline of a boot."""

    def __init__(self, build):
        super().__init__("arm64", build)
        self.bootscope = Tool(build)
        self.log = self.build / "arm64/timeline.log"
        self.timeline = make("timeline", ARCH="arm64", O=build,
                             FIRMWARE="tf-a-traced")
        assert self.timeline.status == 0, self.timeline.err

    def elf_of(self, program):
        return self.build / "arm64" / f"{program.lower()}.elf"

    def read(self, *args, log=None):
        """Another log than the timeline's ends before U-Boot."""
        run = self.bootscope(*args, *(
            f"--elf={self.elf_of(program)}"
            for program in (*STAGES, *["U-Boot"] * (not log))),
            log or self.log)
        assert not run.err
        return run

    def calls(self, log):
        """{program: its calls by name}"""
        calls = {program: Counter() for program in STAGES}
        for stage in set().union(*STAGES.values()):
            parts = re.split(r"^# program: (.*)", self.read(
                "graph", "--level", stage, log=log).out, flags=re.M)
            for program, text in zip(parts[1::2], parts[2::2]):
                calls[program].update(re.findall(r"\|  +([\w.]+)\(\)", text))
        return calls

    @cached_property
    def report(self):
        return json.loads(self.read("report", "--json").out)

    def symbols_of(self, program):
        rows = map(str.split,
                   self.tool("nm", self.elf_of(program)).splitlines())
        return {row[2]: int(row[0], 16) for row in rows if len(row) == 3}

    def code(self, program):
        return re.findall(r"^(\w+) <(\S+)>:\n((?:.+\n)*)", self.tool(
            "objdump", "-d", self.elf_of(program)), re.M)

    def hooked(self, program):
        """{address: name} of the functions that call the tracer."""
        return {int(address, 16): name
                for address, name, body in self.code(program)
                if "<_mcount>" in body and name != "traced_probe"}

    def tracer_s_calls(self, program):
        """{return address: callee} of the library's own calls of mem*()."""
        own = re.findall(r" [Tt] (\S+)", self.tool(
            "nm", self.build / "arm64/libbootscope.a"))
        return {int(address, 16) + 4: callee
                for _, name, body in self.code(program) if name in own
                for address, callee in re.findall(
                    r"(\w+):.*\sbl\s.*<(mem\w+)>", body)}

    def boot_to_u_boot(self, *options):
        """With QEMU's log on, the rest would take minutes."""
        with subprocess.Popen([
                "timeout", "200", "qemu-system-aarch64", "-m", "1G",
                "-M", "virt,secure=on", "-cpu", "cortex-a57", "-nodefaults",
                "-display", "none", "-serial", "stdio", "-icount", "shift=0",
                "-bios", self.build / "arm64/tf-a.bin", *options], text=True,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as qemu:
            text = "".join(takewhile(
                lambda line: not line.startswith("U-Boot"), qemu.stdout))
            qemu.terminate()
        return text

    def boot_traced(self, cmdline=PACKED, **variables):
        return self.boot(cmdline, FIRMWARE="tf-a-traced", **variables)


@pytest.fixture(scope="session")
def board(builds):
    return Board(builds)


def test_one_page_from_reset_to_the_late_level(board):
    assert [level["name"] for level in board.report["levels"]
            if "(" not in level["name"] and "U-Boot" not in level["name"]] == [
        *(f"{program}: {stage}" for program in STAGES
          for stage in STAGES[program]), *LEVELS]
    earlier, *programs = board.report["programs"]
    assert [program["name"] for program in programs[:4]] == [*STAGES, "U-Boot"]
    assert earlier["start_ns"] == 0 and earlier["ns"] < 100_000
    for one, following in zip(programs, programs[1:]):
        assert one["start_ns"] + one["ns"] < following["start_ns"]
    assert set(board.report["lost"].values()) == {0}

    page = board.log.with_suffix(".html")
    board.timeline.find(f"^The page: {page}$")
    for name in ("bl1_main", "bl2_load_images", "psci_setup", "board_init_r",
                 "BL31: services", "late"):
        assert name in page.read_text()


def test_values_have_types(board):
    text = board.read("graph", "--function", "load_auth_image").out
    assert re.findall(r"load_auth_image = (\S+)", text) == ["0"] * 3
    board.read("graph", "--function", "dt_add_psci_node").find(
        "fdt_path_offset = -1 ")


def test_bl1_runs_from_rom_within_the_platform_s_limits(board):
    symbols = board.symbols_of("BL1")
    assert symbols["_mcount"] < symbols["__BL1_ROM_END__"] <= 128 << 10
    ram = range(symbols["__BL1_RAM_START__"], symbols["__BL1_RAM_END__"])
    assert symbols["buffer"] in ram
    assert ram.start == 0x0e100000 - (72 << 10) and len(ram) <= 72 << 10
    print(f"BL1 takes {symbols['__BL1_ROM_END__']} bytes of ROM and "
          f"{len(ram)} of RAM")


def test_call_counts_equal_qemus(board, tmp_path):
    """Of every traced function, from a stage's start to its dump.

    What the tracer calls while it streams is not the firmware's work.
    """
    starts = {}
    for program in STAGES:
        symbols = board.symbols_of(program)
        starts |= {address: (program, name, 1)
                   for address, name in board.hooked(program).items()}
        starts |= {address: (program, name, -1)
                   for address, name in board.tracer_s_calls(program).items()}
        starts[symbols["bs_stage"]] = program, True, 0
        starts[symbols["bs_dump_raw"]] = program, False, 0
    console = tmp_path / "console.log"
    console.write_text(board.boot_to_u_boot(
        "-d", "exec,nochain", "-D", tmp_path / "exec.log",
        "-dfilter", ",".join(f"{address:#x}+1" for address in starts)))

    ran, tracing = {program: Counter() for program in STAGES}, {}
    for line in (tmp_path / "exec.log").read_text().splitlines():
        match = re.match(r"Trace .*\[\w+/(\w+)/|Stopped exec.*\[(\w+)\]", line)
        if not match:
            continue
        program, name, step = starts[int(match[1] or match[2], 16)]
        if isinstance(name, bool):
            tracing[program] = name and tracing.get(program, True)
        elif tracing.get(program):
            ran[program][name] += step if match[1] else -step
    for program, traced in board.calls(console).items():
        assert traced == +ran[program], program
        assert len(ran[program]) > 40
        print(f"{program}: {sum(ran[program].values())} calls of "
              f"{len(ran[program])} functions agree")


def test_check_passes_each_stage(board):
    for program in STAGES:
        board.bootscope("check", board.elf_of(program)).find(
            rf"\A{len(board.hooked(program))} of ")


def test_bl31_starts_other_cpus_after_its_dump(board):
    run = board.boot_traced("trace_bootlevel", SMP=2)
    run.find(r"\b2 CPUs")
    assert not run.warnings


@pytest.mark.parametrize("variables, message", [
    ({"MEM": "512M"}, "needs 576M or more"), ({"SMP": 9}, "its 8 CPUs"),
    ({"TFA_SRC": "/absent"}, "is not a folder"),
    ({"TFA_SRC": ROOT}, "is not the top of a Trusted Firmware-A tree"),
    ({"ARCH": "riscv"}, "is built for arm64")])
def test_what_is_refused(board, variables, message):
    assert message in board.boot_traced(fails=True, **variables).err


def test_the_port_is_short_and_the_docs_show_it():
    port = (ROOT / "ports/tf-a/port.c").read_text()
    assert len(port.splitlines()) < 50
    assert port[port.index("static long"):] in (
        ROOT / "docs/tf-a.md").read_text()


def test_a_tree_of_one_s_own_is_built_and_left_alone(board, tmp_path):
    tree = tmp_path / "tree"
    shutil.copytree(os.environ.get("TFA_SRC") or board.build / "tf-a/source",
                    tree, symlinks=True)
    main = tree / "bl1/bl1_main.c"
    main.write_text(main.read_text().replace("BL1: %s", "Mine: %s"))

    def files():
        return {path: path.lstat().st_mtime_ns for path in tree.rglob("*")}

    before, own = files(), tmp_path / "build"
    run = make(f"{own}/arm64/bl1.elf", O=own, TFA_SRC=tree)
    assert run.status == 0, run.err
    assert b"Mine: %s" in (own / "arm64/bl1.elf").read_bytes()
    assert files() == before
