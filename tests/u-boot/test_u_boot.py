# SPDX-License-Identifier: MIT
"""The traced U-Boot. "make test-u-boot" builds the images that these boot."""
import json
import os
import re
import shutil
import socket
import subprocess
from collections import Counter
from functools import cached_property
from pathlib import Path

import pytest

from harness import ENV, LEVELS, ROOT, Machine, Tool, make, make_command

STAGES = ["_start", "board_init_f", "relocate_code", "board_init_r",
          "main_loop", "booti"]
EARLIER = {"arm64": "firmware", "riscv": "OpenSBI"}
# Under ICOUNT=1, the instructions in a tick of each machine's counter.
TICK = {"arm64": 16, "riscv": 100}
PACKED = "trace_bootlevel ftrace=function_graph trace_dump=packed"
# U-Boot's own tracer takes 194 instructions for a call of the leaf.
BUDGET = 97


class Board(Machine):
    """A machine with its traced U-Boot, and one timeline of a boot."""

    def __init__(self, arch, build):
        super().__init__(arch, build)
        self.elf = self.build / arch / "u-boot.elf"
        self.log = self.build / arch / "timeline.log"
        self.bootscope = Tool(build)
        self.timeline = make("timeline", ARCH=arch, O=build)
        assert self.timeline.status == 0, self.timeline.err

    def read(self, *args, log=None):
        run = self.bootscope(*args, "--elf", self.elf, log or self.log)
        assert not run.err
        return run

    def export(self, form, folder, log=None):
        self.read("export", "--format", form, "-o", folder / form, log=log)
        return folder / form

    def spans(self, log=None):
        """The JSON export's spans: {track: [span, ...]}, in order of time."""
        path = self.export("json", self.build / "u-boot" / self.arch, log)
        events = json.loads(path.read_text())["traceEvents"]
        path.unlink()
        names = {(event["pid"], event["tid"]): event["args"]["name"]
                 for event in events if event["name"] == "thread_name"}
        tracks = {}
        for span in sorted((event for event in events if event["ph"] == "X"),
                           key=lambda span: span["ts"]):
            tracks.setdefault(names[span["pid"], span["tid"]], []).append(span)
        return tracks

    @cached_property
    def tracks(self):
        return self.spans()

    @cached_property
    def report(self):
        return json.loads(self.read("report", "--json").out)

    @cached_property
    def code(self):
        """{section: [(address, name, calls the tracer), ...]}"""
        parts = re.split(r"^Disassembly of section (\S+):$", self.tool(
            "objdump", "-d", "--no-show-raw-insn", self.elf), flags=re.M)
        return {section: [
            (int(address, 16), name, "<_mcount>" in body)
            for address, name, body in re.findall(
                r"^(\w+) <(\S+)>:\n((?:.+\n)*)", text, re.M)]
            for section, text in zip(parts[1::2], parts[2::2])}

    def boot_traced(self, cmdline=PACKED, **variables):
        return self.boot(cmdline, FIRMWARE="u-boot-traced", ICOUNT=1,
                         **variables)


@pytest.fixture(scope="session", params=["arm64", "riscv"])
def board(request, builds):
    return Board(request.param, builds)


def start_of(tracks, level):
    return next(span["ts"] for span in tracks["levels"]
                if span["name"] == level)


def plain(name):
    """Without what tells two functions of one name apart."""
    return name.split(" ")[0]


def test_timeline_reports_the_whole_boot(board):
    board.timeline.find(rf"^  {EARLIER[board.arch]} .* untraced\n"
                        r"  U-Boot .*\n  the kernel ")
    board.timeline.find(rf"^The page: {board.log.with_suffix('.html')}$")
    assert [level["name"] for level in board.report["levels"]
            if "(" not in level["name"]] == [
        *(f"U-Boot: {stage}" for stage in STAGES), *LEVELS]

    earlier, u_boot, kernel = board.report["programs"]
    assert earlier["start_ns"] == 0 and earlier["ns"] == u_boot["start_ns"]
    assert u_boot["start_ns"] + u_boot["ns"] < kernel["start_ns"]
    assert u_boot["records"] > 100_000 and kernel["records"] > 1000


def test_no_record_is_lost(board):
    assert set(board.report["lost"].values()) == {0}
    calls = board.tracks["U-Boot"]
    assert calls[0]["name"] == "board_init_f_alloc_reserve"
    assert "cleanup_before_linux" in [call["name"] for call in calls[-200:]]


def test_only_calls_that_never_return_are_unfinished(board):
    relocated = start_of(board.tracks, "U-Boot: board_init_r")
    early = {call["name"]: call for call in board.tracks["U-Boot"]
             if "unfinished" in call["args"] and call["ts"] < relocated}
    # On riscv, board_init_f() jumps to the copy instead of returning.
    assert set(early) == {"arm64": set(), "riscv": {
        "board_init_f", "jump_to_copy"}}[board.arch]
    for call in early.values():
        assert call["ts"] + call["dur"] >= relocated - 0.001


def test_calls_are_named_on_both_sides_of_relocation(board):
    relocated = start_of(board.tracks, "U-Boot: board_init_r")
    before, after = ({plain(call["name"]) for call in board.tracks["U-Boot"]
                      if (call["ts"] >= relocated) == side}
                     for side in (False, True))
    assert {"board_init_f", "dram_init", "setup_reloc"} <= before - after
    assert {"board_init_r", "main_loop", "do_booti"} <= after - before
    assert {"fdt_next_tag", "device_probe"} <= before & after
    traced = {address for section in board.code.values()
              for address, _, calls in section if calls}
    assert before | after <= {
        name for address, name in re.findall(
            r"^(\w+) . (\S+)$", board.tool("nm", board.elf), re.M)
        if int(address, 16) in traced}


def test_values_follow_their_types(board):
    def values(name):
        return {call["args"].get("retval") for call in board.tracks["U-Boot"]
                if call["name"] == name}

    assert "UCLASS_SERIAL" in values("device_get_uclass_id")
    assert values("get_effective_memsize") == {hex(256 << 20)}
    assert "-1" in values("fdt_subnode_offset_namelen")  # FDT_ERR_NOTFOUND
    assert "true" in values("ofnode_is_enabled")
    assert values("mem_malloc_init") == {None}


def test_efi_code_does_not_call_the_tracer(board):
    runtime = board.code[".efi_runtime"]
    assert "efi_reset_system" in [name for _, name, _ in runtime]
    # The linker script also puts ordinary functions with such names here.
    assert {name for _, name, traced in runtime if traced} <= {
        "efi_runtime_detach", "efi_runtime_relocate"}
    folder = board.build / "u-boot" / board.arch / "traced"
    programs = list(folder.glob("lib/efi_*/*_efi.so"))
    assert programs and "_mcount" not in board.tool("nm", *programs)


def relocation(board, folder):
    """How far U-Boot moves, from the registers that QEMU shows."""
    symbols = board.symbols()
    log = folder / "cpu.log"
    boot_with_log(board, folder, f"-d cpu,nochain -D {log} "
                  f"-dfilter {symbols['relocate_code'][0]:#x}+1")
    register = {"arm64": "X00=", "riscv": "x12/a2 +"}[board.arch]
    return (int(re.search(register + r"(\w+)", log.read_text())[1], 16)
            - symbols["_start"][0])


def boot_with_log(board, folder, flags):
    """QEMU's logging is slow, so it is turned off once the dump begins."""
    monitor = folder / "monitor"
    command = make_command(f"qemu-{board.arch}", **board.variables(
        PACKED, FIRMWARE="u-boot-traced", ICOUNT=1, TIMEOUT=300,
        QEMU_FLAGS=f"{flags} -monitor unix:{monitor},server=on,wait=off"))
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENV) as run, \
            socket.socket(socket.AF_UNIX) as client, \
            open(folder / "console.log", "wb") as console:
        for line in run.stdout:
            console.write(line)
            if line.startswith(b"~BS"):
                client.connect(str(monitor))
                client.sendall(b"log none\n")
                break
        console.write(run.stdout.read())
    assert run.returncode == 0
    return folder / "console.log"


def test_call_counts_equal_qemus(board, tmp_path):
    functions = [row for section in board.code.values() for row in section]
    copies = Counter(name for _, name, _ in functions)
    # The tracer's own calls of the mem*() functions are not U-Boot's.
    traced = [(address, name) for address, name, calls in functions
              if calls and copies[name] == 1 and not name.startswith("mem")]
    sample = traced[::25] + [row for row in traced if row[1] in (
        "board_init_f", "dram_init", "fdt_next_tag", "device_probe", "printf",
        "env_get", "board_init_r", "run_list_real", "cleanup_before_linux")]
    offset = relocation(board, tmp_path)
    starts = {address + offset * moved: (name, moved)
              for address, name in sample for moved in (False, True)}
    starts[board.symbols()["bs_dump"][0] + offset] = None
    ranges = ",".join(f"{address:#x}+1" for address in starts)
    console = boot_with_log(board, tmp_path, "-d exec,nochain "
                            f"-D {tmp_path}/exec.log -dfilter {ranges}")

    ran = Counter()
    for line in (tmp_path / "exec.log").read_text().splitlines():
        if match := re.match(r"Trace .*\[\w+/(\w+)/", line):
            if not starts[int(match[1], 16)]:
                break
            ran[starts[int(match[1], 16)]] += 1
        elif match := re.match(r"Stopped execution.*\[(\w+)\]", line):
            ran[starts[int(match[1], 16)]] -= 1

    tracks = board.spans(console)
    relocated = start_of(tracks, "U-Boot: board_init_r")
    names = {name for _, name in sample}
    assert Counter((plain(call["name"]), call["ts"] >= relocated)
                   for call in tracks["U-Boot"]
                   if plain(call["name"]) in names) == +ran
    for side in False, True:
        counts = [count for (_, moved), count in ran.items() if moved == side]
        assert len(counts) >= 10 and sum(counts) > 1000
    print(f"{board.arch}: {sum(ran.values())} calls of "
          f"{len({name for name, _ in ran})} functions agree, and "
          f"{len(names - {name for name, _ in ran})} more never ran")


def test_check_finds_no_problem(board):
    hooked = sum(calls and name != "traced_probe"
                 for section in board.code.values()
                 for _, name, calls in section)
    board.bootscope("check", board.elf).find(rf"\A{hooked} of ")


def test_why_names_the_program(board, tmp_path):
    log = tmp_path / "log"
    log.write_text(board.boot_traced(f"{PACKED} fail_function=pci_scan:5").out)
    run = board.read("why", log=log)
    run.find(r"^pci_ecam_init in the kernel returned -5 .*\n"
             r"  pci_ecam_init\(\) = -5")
    run.find(r"^No device .* cmos_rtc_init")
    run.find(r"in U-Boot: board_init_r\n(  .*\n)*.* fdt_next_property_offset"
             r"\(\) = -1 \(FDT_ERR_NOTFOUND\), .* at .*fdt_ro\.c:\d+")


def test_graph_shows_each_program(board):
    run = board.read("graph", "--depth", 1)
    run.find(r"(?s)^# program: U-Boot$.* board_init_r\(\) \{.*"
             r"^# program: the kernel$.*End late boot level")


def test_diff_finds_what_slowed_u_boot(board, tmp_path):
    # Each CPU is another node in the device tree that U-Boot keeps scanning.
    (tmp_path / "new.log").write_text(board.boot_traced(SMP=4).out)
    run = board.read("diff", board.log, log=tmp_path / "new.log")
    run.find(r"\+.*U-Boot: board_init_r|U-Boot: board_init_r.*\+")
    run.find(r"\+.*fdt_offset_ptr|fdt_offset_ptr.*\+")


def test_json_has_one_clock(board):
    levels = board.tracks["levels"]
    assert (levels[0]["name"], levels[0]["ts"]) == (EARLIER[board.arch], 0)
    assert levels[-1]["name"] == "late"
    for one, following in zip(levels, levels[1:]):
        assert one["ts"] + one["dur"] <= following["ts"] + 0.001
    assert levels[0]["dur"] <= board.tracks["U-Boot"][0]["ts"]
    assert max(call["ts"] + call["dur"] for call in board.tracks["U-Boot"]) \
        < board.tracks["init"][0]["ts"]


def test_folded_stacks_have_each_program(board, tmp_path):
    text = board.export("folded", tmp_path).read_text()
    assert f"{EARLIER[board.arch]} {board.report['firmware_ns']}\n" in text
    assert re.search(r"^U-Boot;board_init_f;initf_dm;", text, re.M)
    assert re.search(r"^U-Boot;board_init_r;.*;do_booti;", text, re.M)
    assert re.search(r"^init;.*measure_image", text, re.M)


def test_trace_cmd_reads_each_program(board, tmp_path):
    text = subprocess.run(
        ["trace-cmd", "report", "-R", "-t", "-i",
         board.export("trace.dat", tmp_path)],
        check=True, capture_output=True, text=True).stdout
    rows = re.findall(r"^ *(\S+)-\d+ +\[\d+\] +([\d.]+): funcgraph_entry: "
                      r"+func=(\w+)", text, re.M)
    assert Counter(name for task, _, name in rows if task == "U-Boot") == \
        Counter(plain(call["name"]) for call in board.tracks["U-Boot"])
    times = {name: float(time) for _, time, name in rows}
    assert times["board_init_f"] < times["do_booti"] < times["measure_image"]


def test_the_page_shows_reset_to_the_late_level(board, tmp_path):
    page = subprocess.run(
        [shutil.which("chromium"), "--headless", "--disable-gpu", "--dump-dom",
         "--disable-background-networking", "--disable-component-update",
         f"--user-data-dir={tmp_path}", *["--no-sandbox"] * (not os.geteuid()),
         board.log.with_suffix(".html").as_uri()],
        check=True, capture_output=True, text=True, timeout=300).stdout
    table = re.search(r'id="waterfall".*?</table>', page, re.S)[0]
    wanted = [EARLIER[board.arch], *(f"U-Boot: {name}" for name in STAGES),
              *LEVELS]
    assert [name for name in re.findall(r"<tr[^>]*><td[^>]*>([^<]*)", table)
            if name in wanted] == wanted


class Cost:
    """What tests/u-boot/probe.c printed in one of the three U-Boots."""

    def __init__(self, board, tracer):
        image = board.build / "u-boot" / board.arch / f"{tracer}.bin"
        self.run = board.boot("trace_dump=off", FIRMWARE="u-boot", ICOUNT=1,
                              MEM="512M",
                              **{f"{board.arch}_firmware_u-boot": image})
        relocated, end, self.boot_bytes = self.numbers(
            r"PROBE boot relocated=(\d+) end=(\d+) bytes=(\d+)")
        calls, ticks, size = self.numbers(
            r"PROBE leaf calls=(\d+) ticks=(-?\d+) bytes=(\d+)")
        self.boot = end * TICK[board.arch]
        self.relocated = (end - relocated) * TICK[board.arch]
        self.call = ticks * TICK[board.arch] / calls
        if tracer == "theirs":
            # It counts records, of 12 bytes, and also traces its own printing.
            first, before, after = (
                12 * int(count.replace(",", "")) for count in re.findall(
                    r"([\d,]+) traced function calls\r?$", self.run.out, re.M))
            self.boot_bytes, size = first, after - before - (before - first)
        self.call_bytes = size / calls

    def numbers(self, pattern):
        return map(int, self.run.find(pattern).groups())


def test_cost_beside_u_boots_own_tracer(board):
    costs = {name: Cost(board, name) for name in ("none", "ours", "theirs")}
    none, ours, theirs = costs.values()
    for name, cost in costs.items():
        print(f"{board.arch} {name}: leaf {cost.call:.1f} instructions, "
              f"{cost.call_bytes:.1f} bytes; boot {cost.boot:,} instructions, "
              f"{cost.relocated:,} after relocation, "
              f"{cost.boot_bytes:,} bytes")

    # Both tracers recorded all of the loop, and of the boot before it.
    assert round(ours.call_bytes) == 16 and round(theirs.call_bytes) == 24
    assert len(theirs.run.lines(r" 0 calls not traced due to depth")) == 3
    assert abs(none.call) < 0.1
    assert ours.call <= BUDGET
    assert ours.call <= theirs.call / 2
    assert ours.relocated - none.relocated <= \
        (theirs.relocated - none.relocated) / 2


def test_too_little_memory_is_refused(board):
    run = board.boot_traced(MEM="64M", fails=True)
    assert "MEM=64M: U-Boot's load addresses" in run.err and not run.out


def test_the_least_memory_loses_nothing(board, tmp_path):
    least = {"arm64": "96M", "riscv": "256M"}[board.arch]
    (tmp_path / "log").write_text(
        board.boot_traced(MEM=least, script="echo from the initrd\n").out)
    assert "\nfrom the initrd" in (tmp_path / "log").read_text()
    report = json.loads(board.read("report", "--json",
                                   log=tmp_path / "log").out)
    assert len(report["programs"]) == 3
    assert set(report["lost"].values()) == {0}


def test_a_kernel_that_reaches_the_buffer_is_refused(board, app):
    run = board.boot_traced(fails=True, app=app("char large[16 << 20];\n"))
    assert "would run into U-Boot's trace" in run.err and not run.out


def test_a_second_build_does_nothing(board):
    image = board.elf.with_suffix(".bin")
    built = image.stat().st_mtime_ns
    run = make("u-boot", ARCH=board.arch, O=board.build)
    assert (run.status, run.out, run.err) == (0, "", "")
    assert image.stat().st_mtime_ns == built


def test_a_wrong_source_is_refused(builds, tmp_path):
    def error(source, arch="riscv"):
        run = make("u-boot", ARCH=arch, O=tmp_path / "build", UBOOT_SRC=source)
        assert run.status and not run.out
        return run.err

    assert "is not a folder" in error(tmp_path / "missing")
    assert "is not the top of a U-Boot tree" in error(ROOT)
    assert "U-Boot is built for arm64 and riscv" in error(ROOT, "x86")

    real = Path(os.environ.get("UBOOT_SRC") or builds / "u-boot/source")
    tree = tmp_path / "tree"
    for folder in "common", "configs", "arch/riscv":
        shutil.copytree(real / folder, tree / folder, symlinks=True)
    assert "has no board_init_f_alloc_reserve() for the port" in error(tree)
    (tree / "configs/qemu-riscv64_smode_defconfig").unlink()
    assert "has no configs/qemu-riscv64_smode_defconfig" in error(tree)


def test_a_hook_that_is_never_called_is_refused(board):
    done = subprocess.run([ROOT / "ports/u-boot/check", "image", board.elf,
                           "nm", "main_loop", "dram_init"],
                          capture_output=True, text=True)
    assert done.returncode and "never calls dram_init()" in done.stderr
