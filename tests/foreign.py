# SPDX-License-Identifier: MIT
"""Installs the library, and builds and runs firmware against it."""
import functools
import itertools
import re
import subprocess
from collections import Counter

import pytest

from graph import Graph
from harness import BY_CLANG, DRIVER, ENV, ROOT, Machine, Run, facts, make

EXAMPLE = ROOT / "examples" / "minimal"
SOURCES = ROOT / "tests" / "firmware"
RTOS = SOURCES / "rtos"
PC = "x86", "i386"
RISCV = "riscv", "riscv32"
# With noinline and used, what GCC's noipa does.
NO_IPA = facts("keep_calls_cflags")["loongarch"]
USER_QEMU = {"x86": "x86_64", "arm64": "aarch64", "ppc64": "ppc64le",
             "ppc64be": "ppc64", "riscv": "riscv64", "riscv32": "riscv32",
             "ppc32": "ppc", "loongarch": "loongarch64", "i386": "i386"}
USER_QEMU.update({"arm": "arm", "cortex-m": "arm"})
# For a GCC that knows of no operating system, and ignores -static-pie.
BARE_PIE = "-Wl,-pie,--no-dynamic-linker,-z,notext"


def as_process(arch, elf, *options):
    """The command that runs it."""
    if arch == "cortex-m":
        # QEMU 7.2 has no M profile for a process. IPSR and PRIMASK become what
        # they are in a thread without privilege: 0, whatever is written.
        image = re.sub(rb"\xef\xf3[\x05\x10]([\x80-\x8e])",
                       lambda mrs: b"\x4f\xf0\0%c" % (mrs[1][0] & 15),
                       elf.read_bytes())
        elf = elf.with_suffix(".process")
        elf.write_bytes(re.sub(rb"[\x80-\x8e]\xf3\x10\x88",
                               b"\xaf\xf3\0\x80", image))
        elf.chmod(0o755)
    return f"qemu-{USER_QEMU[arch]}", *options, elf


def execute(*command):
    done = subprocess.run(list(map(str, command)), env=ENV, timeout=30,
                          stdin=subprocess.DEVNULL, capture_output=True)
    run = Run(done.returncode, done.stdout.decode(errors="replace"),
              done.stderr.decode(errors="replace"))
    assert run.status == 0, run.err + run.out[-2000:]
    return run


def read_board(arch):
    """The variables of the example's board.mk, each as a list of words."""
    text = (EXAMPLE / arch / "board.mk").read_text().replace("\\\n", "")
    return {name: value.split()
            for name, value in re.findall(r"(\w+) .= (.*)", text)}


def board_compiler(arch):
    """It links too, with the linker that goes with it."""
    return [*DRIVER[arch],
            *["-fuse-ld=lld", "-Qunused-arguments", *NO_IPA] * (
                arch in BY_CLANG)]


class Firmware:
    """One build of tests/firmware on one of the example's boards, once run.

    moving   -O2, a PIE that leaves ROM, with --gc-sections
    named    -O0, in ROM, nothing collected, with a symbol table of its own
    user     -Os, a Linux process with the compiler's floating point
    patched  -O2, in RAM, with patched sites

    The rest are a program and a way in, as in "features rom": see any_way().
    """

    def __init__(self, machine, prefix, bootscope, kind):
        self.machine, self.bootscope, self.kind = machine, bootscope, kind
        self.arch = machine.arch
        self.prefix, self.lib = prefix, prefix / "lib/bootscope" / self.arch
        self.folder = machine.build / "firmware" / kind.replace(" ", "-")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.elf = self.folder / "firmware.elf"
        self.board = read_board(self.arch)
        self.memory = (EXAMPLE / self.arch / "memory.ld").read_text()
        self.ram = int(re.search(r"RAM .* ORIGIN = (\w+)", self.memory)[1], 0)
        self.timing = ["-icount", "shift=0,sleep=off"]
        self.runtime, self.execute = [], execute
        self.library = "bootscope"
        method, *arguments = kind.split()
        getattr(self, method)(*arguments)
        assert self.run.out.endswith("@end\n"), self.run.out[-2000:]

    def moving(self):
        distance = {"arm64": 0x48000000, "arm": 0x48000000,
                    "loongarch": 0x90000000}.get(self.arch, 16 << 20)
        buffer, memory, pie = self.ram + (8 << 20), ["-m", "2G"], "-static-pie"
        if self.arch == "cortex-m":  # all of it moves to the 16 MiB of PSRAM
            self.memory = self.memory.replace(hex(self.ram), "2M")
            distance, buffer, memory, pie = 0x21000000, self.ram, [], BARE_PIE
        self.build(["-O2", "-fPIE", "-ffunction-sections", "-fdata-sections",
                    f"-DMOVE_BY={distance}UL",
                    *["-mno-readonly-in-sdata"] * (self.arch == "ppc32"),
                    f"-DBUFFER={buffer}UL"],
                   [pie, "-Wl,--gc-sections,-z,notext",
                    *["-Wl,--wrap=start"] * (self.arch == "ppc32")],
                   traced=["calls.c", "relocate.c",
                           *["interrupts.c"] * (self.arch in RISCV)])
        self.boot(*memory, "-bios", self.binary())

    def named(self):
        # Pushed arguments would give a frame more than one size.
        stored = ["-maccumulate-outgoing-args"] * (self.arch == "i386")
        # The whole library, with its names, is more than its 128 KiB of ROM.
        collected = ["-Wl,--gc-sections"] * (self.arch == "i386")
        self.build(["-O0", "-fno-pie", *stored],
                   ["-static", "-no-pie", *collected], tables=True)
        self.boot("-bios", self.binary(), *self.log_entries("branch_", "tail"))

    def user(self):
        self.board["BOARD_CFLAGS"] = [
            "-march=rv32imafdc", "-mabi=ilp32d"] * (self.arch == "riscv32")
        if self.arch == "loongarch":  # lld allows no mismatch
            self.library += "-lp64d"
            self.board["BOARD_CFLAGS"] = ["-mno-lsx"]  # QEMU 7.2 has none
        if cpu := {"arm": "a15", "cortex-m": "m7"}.get(self.arch):
            self.board["BOARD_CFLAGS"] = [f"-mcpu=cortex-{cpu}", "-mthumb",
                                          "-mfloat-abi=hard"]
        self.memory = ("MEMORY { ROM : ORIGIN = 4M, LENGTH = 1M\n"
                       "RAM : ORIGIN = 5M, LENGTH = 1M }")
        self.build(["-Os", "-fno-pie", "-DFLOATS", "-Wno-psabi",
                    *["-msse2"] * (self.arch == "i386")],
                   ["-static", "-no-pie", "-Wl,--no-warn-mismatch",
                    # Or lld takes execution from the last page of code.
                    *["-Wl,--no-rosegment"] * (self.arch == "loongarch")],
                   board=[SOURCES / "linux.c"])
        self.run = execute(*as_process(self.arch, self.elf))

    def late_ram(self, way):
        self.process(way, "late_ram.c")

    def preempted(self, way, *defines):
        """QEMU delivers a signal only between blocks of instructions."""
        self.process(way, "preempted.c", ["-singlestep"], defines)

    def process(self, way, main, options=(), defines=()):
        self.memory = ("MEMORY { ROM : ORIGIN = 4M, LENGTH = 1M\n"
                       "RAM : ORIGIN = 5M, LENGTH = 1M }")
        self.build(["-O2", "-fno-pie", *defines],
                   ["-static", "-no-pie", "-Wl,--gc-sections"],
                   [SOURCES / "linux.c"], way != "mcount", way,
                   ["calls.c", "work.c"], [main])
        self.run = execute(*as_process(self.arch, self.elf, *options))

    def patched(self):
        self.any_way("patched", ["calls.c"], ["patched.c"])

    def features(self, way, *cflags):
        self.any_way(way, ["calls.c", "work.c"], ["features.c"], cflags,
                     ["-DWAY_" + way.upper()])

    def small(self, way):
        self.any_way(way, ["calls.c", "work.c"], ["small.c"],
                     counted="branch_")

    def wide(self, way):
        """An instruction takes a microsecond, so any counter soon wraps."""
        self.timing = ["-icount", "shift=10,sleep=off"]
        self.any_way(way, ["wide_calls.c"], ["wide.c"],
                     defines=["-DWAY_" + way.upper()])

    def hung(self, way):
        self.execute = self.save_memory
        self.any_way(way, ["wide_calls.c"], ["hung.c"])

    def blocking(self, way):
        self.any_way(way, ["blocking/drivers.c"],
                     ["blocking/main.c", "blocking/os.c"])

    def save_memory(self, *qemu):
        """Once it says so, as the files "core", of all, and "ram"."""
        symbols = self.symbols()
        rom, ram, end = map(symbols.get,
                            ("rom_start", "data_start", "stack_end"))
        qemu = [str(word).replace("stdio", "mon:stdio") for word in qemu]
        with subprocess.Popen(["timeout", "30", *qemu], cwd=self.folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              text=True) as guest:
            out = "".join(itertools.takewhile("@end\n".__ne__, guest.stdout))
            guest.communicate(
                f"\x01cstop\ndump-guest-memory core {rom} {end - rom}\n"
                f'pmemsave {ram} {end - ram} "ram"\nquit\n')
        assert guest.returncode == 0
        return Run(0, out + "@end\n", "")

    def exceptions(self, way, *cflags):
        self.any_way(way, ["exceptions/handlers.c"], ["exceptions/main.c"],
                     cflags, counted="on_")

    def rtos(self, way, *cflags):
        if self.arch == "cortex-m":
            pytest.skip("its board has one CPU")
        board = [EXAMPLE / self.arch / "board.c", RTOS / f"{self.arch}.c"]
        if self.arch not in (*RISCV, "loongarch"):
            board.append(EXAMPLE / self.arch / "reset.S")
        self.timing = ["-smp", "2"]
        if self.arch == "ppc32":  # the other runs spinning CPUs in slow turns
            self.board["QEMU"][0] = "qemu-system-ppc64"
        if self.arch == "riscv32":  # this scheduler needs atomics
            cflags += ("-march=rv32imac_zicsr",)
            self.timing += ["-cpu", "rv32"]
        self.runtime = ["-Dstart=unused_start", "-Dmain=current"]
        self.any_way(way, [RTOS / "sensors.c"],
                     [RTOS / name for name in ("main.c", "sched.c", "port.c")],
                     [*cflags,
                      *["-mno-outline-atomics"] * (self.arch == "arm64")],
                     ["-DSTOPS_OTHERS"] * (way == "patched"), board,
                     counted="sensor_")

    def any_way(self, way, traced, plain, cflags=(), defines=(), board=None,
                counted=None):
        """Patched code moves up into RAM, where the board has a true ROM."""
        self.memory = re.sub(r"(RAM .*)1M", r"\g<1>4M", self.memory)
        in_ram = way == "patched" and self.arch in (*PC, "arm64", "arm",
                                                    "loongarch")
        if in_ram:
            origins = iter([self.ram, self.ram + 2**20])
            self.memory = re.sub(r"(?<=ORIGIN = )\w+",
                                 lambda _: str(next(origins)), self.memory, 2)
        self.build(["-O2", "-fno-pie", *cflags, *defines],
                   ["-static", "-no-pie", "-Wl,--gc-sections",
                    "-Wl,--defsym=stack_size=512K"], board=board,
                   tables=way != "mcount", way=way, traced=traced, plain=plain)
        log = self.log_entries(counted) if counted else []
        if in_ram and self.arch in PC:
            bios = self.binary("-j", ".real_mode").read_bytes()
            (self.folder / "bios").write_bytes(bios.rjust(1 << 16, b"\0"))
            self.boot("-bios", self.folder / "bios", "-device",
                      f"loader,addr={self.ram},"
                      f"file={self.binary('-R', '.real_mode')}", *log)
        else:
            self.boot("-kernel" if in_ram else "-bios",
                      self.elf if in_ram else self.binary(), *log)

    def log_entries(self, *prefixes):
        """QEMU's options to log each entry into the functions so named."""
        # On ppc64, a local call may skip two instructions that find the TOC.
        far = re.findall(r"\[<localentry>: 8\] +\d+ (\w+)",
                         self.machine.tool("readelf", "-sW", self.elf))
        self.starts = {address + 8 * (name in far): name
                       for name, address in self.symbols().items()
                       if name.startswith(prefixes)}
        return ["-d", "exec,nochain", "-D", self.folder / "exec.log",
                "-dfilter",
                ",".join(f"{address:#x}+1" for address in self.starts)]

    def entries_logged(self):
        ran = Counter()
        for line in (self.folder / "exec.log").read_text().splitlines():
            if match := re.match(r"Trace .*\[\w+/(\w+)/", line):
                ran[self.starts[int(match[1], 16)]] += 1
            elif match := re.match(r"Stopped execution.*\[(\w+)\]", line):
                ran[self.starts[int(match[1], 16)]] -= 1
        return ran

    def build(self, cflags, ldflags, board=None, tables=False, way="mcount",
              traced=("calls.c",), plain=("main.c",)):
        self.tables = tables
        gcc = [*board_compiler(self.arch), *self.board["BOARD_CFLAGS"],
               *cflags, "-Wall", "-Werror", "-g", "-ffreestanding",
               "-fno-stack-protector", f"-I{ROOT}", f"-I{self.prefix}/include",
               "-include", SOURCES / "hidden.h",
               *["-ffixed-x18"] * (self.arch == "arm64")]
        flags = self.lib / f"{way}.flags"
        # memcpy() and memset() are traced too, as in most firmware.
        traced = [SOURCES / name for name in traced]
        traced.append(EXAMPLE / "runtime.c")
        for source in traced:
            execute(*gcc, f"@{flags}", "-foptimize-sibling-calls",
                    *self.runtime * (source.stem == "runtime"),
                    "-fstack-usage", "-c", source,
                    "-o", self.folder / f"{source.stem}.o")
        plain = [*(board or [EXAMPLE / self.arch / "reset.S",
                             EXAMPLE / self.arch / "board.c"]),
                 *(SOURCES / name for name in (*plain, "report.c"))]
        execute("env", "-C", self.folder, *gcc, "-c", *plain)

        (self.folder / "memory.ld").write_text(self.memory)
        (self.folder / "notes.ld").write_text("INCLUDE patched.ld" * tables)
        link = [*gcc, *ldflags, "-nostdlib", "-Wl,--build-id,-z,noexecstack",
                f"-L{self.folder}", f"-L{self.lib}",
                "-T", SOURCES / "firmware.ld",
                *(self.folder / f"{s.stem}.o" for s in plain + traced),
                f"-l{self.library}",
                # The firmware's own functions end in libgcc there.
                *["-lgcc"] * (self.arch == "ppc32" and "-Os" in cflags)]
        if tables:
            execute(self.lib.parent / "link-image",
                    *["--rom"] * (way == "rom"),
                    self.lib / "mktables", self.elf, *link)
        else:
            execute(*link, "-o", self.elf)

    def binary(self, *options):
        if "IMAGE" in self.board:
            return self.elf
        path = self.elf.with_suffix(".bin")
        self.machine.tool("objcopy", "-O", "binary", *options, self.elf, path)
        return path

    def boot(self, *options):
        options = [self.board.get("LOAD", [word])[0] if word == "-bios"
                   else word for word in options]
        self.run = self.execute(*self.board["QEMU"], "-display", "none",
                                "-nodefaults", "-serial", "stdio",
                                *self.timing, *options)

    def symbols(self):
        return {row[2]: int(row[0], 16) for row in map(
            str.split, self.machine.tool("nm", self.elf).splitlines())
            if len(row) == 3}

    def scene(self, name):
        return Run(0, self.run.section(name), "")

    def values(self, scene):
        return {name: int(value, 16) for name, value in re.findall(
            r"^(.*) is (0x\w{16})$", self.scene(scene).out, re.M)}

    def read(self, scene, *command, status=0):
        """With tables of its own, a dump must need no ELF."""
        elf = ["--elf", self.elf] * (not self.tables)
        return self.bootscope(*command, *elf, log=self.scene(scene).out,
                              status=status)

    def graph(self, scene):
        return Graph(self.read(scene, "graph").out)

    def frame_sizes(self):
        return {name: int(size) for name, size in re.findall(
            r"(\w+)\t(\d+)", (self.folder / "calls.su").read_text())}


@functools.cache
def install(arch, build):
    prefix = build / "prefix"
    run = make("install-lib", ARCH=arch, O=build, PREFIX=prefix)
    assert run.status == 0, run.err
    return prefix


@functools.cache
def run_once(arch, build, bootscope, kind):
    """A build that fails or hangs is not tried again for each test."""
    try:
        return Firmware(Machine(arch, build), install(arch, build), bootscope,
                        kind)
    except (AssertionError, subprocess.TimeoutExpired) as error:
        return error


@functools.cache
def run_example(arch, build, bootscope):
    run = make("-C", str(EXAMPLE), "run", ARCH=arch, O=build / "example",
               BOOTSCOPE=install(arch, build), TOOL=bootscope.path)
    assert run.status == 0 and not run.err, run.err
    return run, build / "example/firmware.elf", build / "example/boot.log"


def built(*kinds):
    return pytest.mark.parametrize("firmware", kinds, indirect=True)


def own(calls):
    """Leaves out what the compiler and the tracer call of their own accord."""
    return [call for call in calls if not call.name.startswith("mem")]
