# SPDX-License-Identifier: MIT
"""Builds a program as other people's firmware is built, and runs it.

NEWER_GCC names another GCC for the traced files, with {} for the machine's
name in a triple, as in /opt/{}/bin/{}-conda-linux-gnu-gcc.
"""
import functools
import json
import os
import re

from foreign import BARE_PIE, NO_IPA, SOURCES, as_process, execute, install
from graph import Graph
from harness import BY_CLANG, CROSS, DRIVER, LINKER, ROOT

BUILDS = SOURCES / "builds"
PLAIN = ["-ffreestanding", "-fno-stack-protector", "-Wall", "-Werror"]
# What has to be the same in all of a program's files.
ABI = {"loongarch": ["-mabi=lp64d"],
       "riscv": ["-mabi=lp64", "-mcmodel=medany", "-mno-relax"],
       "riscv32": ["-mabi=ilp32", "-mcmodel=medany", "-mno-relax"]}
ISA = {"loongarch": ["-mno-lsx"],  # QEMU 7.2 has no vectors
       "riscv": ["-march=rv64imac"], "riscv32": ["-march=rv32imc"]}
WITHOUT_LLD = ["ppc64be"]  # it does not link ELFv1
# For plain ld, where the as beside it is for another word size.
ASSEMBLER = {"riscv32": [f"AS={CROSS['riscv32']}as -march=rv32i"]}
ISA["cortex-m"] = ["-mthumb", "-mcpu=cortex-m3"]
ASSEMBLER["loongarch"] = [f"AS={' '.join(DRIVER['loongarch'])} -c"]
LIBRARY = {"loongarch": "bootscope-lp64d"}
KEEP = """
#include <bootscope/trace.h>
#ifdef __clang__
#define KEEP __attribute__((noinline, used))
#else
#define KEEP __attribute__((noipa))
#endif
"""


def compiler(arch, name):
    if arch in BY_CLANG:
        return [*DRIVER[arch], "-Qunused-arguments",
                *NO_IPA * (name in ("gcc", "g++")),
                *["--driver-mode=g++"] * ("++" in name)]
    if name.startswith("clang"):
        return [name, f"--target={CROSS[arch][:-1]}"]
    return [CROSS[arch] + name]


def newer_gcc(arch):
    machine = CROSS[arch].split("-")[0]
    return [os.environ["NEWER_GCC"].replace("{}", machine)]


@functools.cache
def board(arch, build, flags):
    """The objects that every program has."""
    folder = build / "board" / re.sub(r"\W", "", "".join(("x", *flags)))
    folder.mkdir(parents=True, exist_ok=True)
    sources = BUILDS / "main.c", SOURCES / "linux.c", SOURCES / "report.c"
    execute("env", "-C", folder, *compiler(arch, "gcc"), *PLAIN, "-O1",
            *ISA.get(arch, []), *ABI.get(arch, []), "-fno-pie", *flags,
            "-include", SOURCES / "hidden.h", f"-I{ROOT}",
            f"-I{install(arch, build)}/include", "-c", *sources)
    return [folder / f"{source.stem}.o" for source in sources]


class Build:
    """compile() each file, link(), and then run() or check()."""

    def __init__(self, machine, bootscope, folder):
        self.machine, self.bootscope, self.folder = machine, bootscope, folder
        self.arch = machine.arch
        self.prefix = install(self.arch, machine.build)
        self.lib = self.prefix / "lib/bootscope" / self.arch
        self.elf = folder / "firmware.elf"
        self.objects, self.tables = [], False

    def flags(self, name="mcount"):
        return f"@{self.lib}/{name}.flags"

    def compile(self, text, *flags, cc="gcc", name=None):
        suffix = "cc" if "++" in cc else "c"
        source = self.folder / f"{name or len(self.objects)}.{suffix}"
        source.write_text(KEEP + text)
        self.objects.append(source.with_suffix(".o"))
        execute(*(newer_gcc(self.arch) if cc == "newer"
                  else compiler(self.arch, cc)),
                *PLAIN, "-O2", "-fno-pie", *ISA.get(self.arch, []),
                *ABI.get(self.arch, []), *flags, f"-I{self.prefix}/include",
                "-c", source, "-o", self.objects[-1])
        return self

    def link(self, *flags, by="gcc", way="mcount", shared=(), script=None,
             library=None):
        """Flags are the linker's. Those in shared are for every file.

        The way "names" is -pg with tables.
        """
        self.tables = way != "mcount"
        library = library or LIBRARY.get(self.arch, "bootscope")
        (self.folder / "notes.ld").write_text(
            "INCLUDE patched.ld" * self.tables)
        flags = ["--build-id", "--gc-sections", "-z", "noexecstack", *flags]
        if by == "ld":
            command = [*LINKER[self.arch], "-static", *flags]
        else:
            command = [*compiler(self.arch, by), *ISA.get(self.arch, []),
                       *ABI.get(self.arch, []), *shared, "-nostdlib",
                       *([BARE_PIE if self.arch == "cortex-m" else
                          "-static-pie"] if "-fPIE" in shared else
                         ["-static", "-no-pie"] if by == "gcc" else
                         ["-static"]),
                       *["-fuse-ld=lld"] * (
                           by == "clang" and self.arch not in WITHOUT_LLD
                           or self.arch in BY_CLANG),
                       "-Wl," + ",".join(flags)]
        command += [f"-L{self.folder}", f"-L{self.lib}",
                    "-T", script or BUILDS / "process.ld", *self.objects,
                    *board(self.arch, self.machine.build, tuple(
                        flag for flag in shared
                        if flag.startswith(("-m", "-fPIE"))
                        or flag.endswith("-enums"))), f"-l{library}"]
        if self.tables:
            self.linked = execute(
                "env", *ASSEMBLER.get(self.arch, []),
                self.lib.parent / "link-image",
                *["--rom"] * (way != "patched"),
                self.lib / "mktables", self.elf, *command)
        else:
            self.linked = execute(*command, "-o", self.elf)
        if way == "patched":
            self.make_writable()
        return self

    def make_writable(self):
        """Sets PF_W in each of the ELF file's segments."""
        image = bytearray(self.elf.read_bytes())
        header, size, flags = ((64, 56, 4) if self.machine.word == 8
                               else (52, 32, 24))
        big_endian = image[5] == 2
        for segment in range(image[header - 8 + big_endian]):
            image[header + size * segment + flags + 3 * big_endian] |= 2
        self.elf.write_bytes(image)

    def run(self, *options):
        """Returns what scene() does, which no tracer may change."""
        self.log = execute(*as_process(self.arch, self.elf, *options))
        results = re.findall(r"^result is (\w+)", self.log.out, re.M)
        assert len(results) == 6 and len(set(results)) == 1, results
        return int(results[0], 16)

    def read(self, scene, *command, **options):
        elf = ["--elf", self.elf] * (not self.tables)
        return self.bootscope(*command, *elf, log=self.log.section(scene),
                              **options)

    def graph(self, scene="graph"):
        run = self.read(scene, "graph")
        run.find("^# lost: 0 records")
        assert not run.err
        return Graph(run.out)

    def shapes(self, scene="graph"):
        return [call.shape() for call in self.graph(scene).roots]

    def check(self, elf=None):
        """Returns how many functions can be traced, and {problem: names}."""
        run = self.bootscope("check", "--json", elf or self.elf, status=None)
        answer = json.loads(run.out)
        assert run.status == bool(answer["problems"])
        return answer["traceable"], {problem["kind"]: problem["names"]
                                     for problem in answer["problems"]}
