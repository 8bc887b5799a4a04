# SPDX-License-Identifier: MIT
"""Builds and boots through make, exactly as a user does."""
import functools
import os
import re
import subprocess
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
APPS = ROOT / "tests" / "apps"
LEVELS = ("console security early pure core postcore arch subsys fs rootfs "
          "device late").split()
TRACING = "/sys/kernel/tracing"

# Settings of an outer make must not leak into the runs.
ENV = {name: value for name, value in os.environ.items()
       if not name.startswith(("MAKE", "MFLAGS", "BOOT_"))
       and name not in ("ARCH", "APP", "O", "SMP", "MEM", "ICOUNT")}
# It changes no code, and spares the stack tests a build of their own.
ENV["KCFLAGS"] = "-fstack-usage"


@dataclass
class Run:
    status: int
    out: str
    err: str

    def lines(self, pattern):
        return [line for line in self.out.splitlines()
                if re.search(pattern, line)]

    def find(self, pattern):
        match = re.search(pattern, self.out, re.M)
        assert match, f"no {pattern!r} in:\n{self.out[-4000:]}"
        return match

    def section(self, name):
        """What a script printed between "echo @name" and the next mark."""
        return self.find(rf"^@{name}\n((?s:.*?))^(?:@|\[.*Power down)")[1]

    @property
    def warnings(self):
        return [line for line in self.lines("warning")
                if "Kernel command line" not in line]


def make_command(*goals, **variables):
    return ["make", "-s", "-j2", "-C", str(ROOT), *goals,
            *(f"{name}={value}" for name, value in variables.items())]


def make(*goals, stdin=b"", env=None, **variables):
    done = subprocess.run(make_command(*goals, **variables), input=stdin,
                          capture_output=True, env=env or ENV, timeout=300)
    return Run(done.returncode, done.stdout.decode(errors="replace"),
               done.stderr.decode(errors="replace"))


def ask_make(expression):
    run = make(f"--eval=ask: ; @echo {expression}", "ask")
    assert run.status == 0, run.err
    return run.out.split()


def facts(name):
    """{target: the words of that fact}"""
    text = " ".join(ask_make(f"$(foreach a,$(TARGETS),@@ $a $($a_{name}))"))
    return {target: words
            for target, *words in map(str.split, text.split("@@")[1:])}


def fact(name):
    """{target: its first word of that fact}"""
    return {target: "".join(words[:1])
            for target, words in facts(name).items()}


CROSS = {target: triple + "-" for target, triple in fact("triple").items()}
BINUTILS = fact("binutils")
DRIVER, LINKER = facts("driver"), facts("linker")
# The targets that have no GCC. There, "gcc" in a test is their own clang.
BY_CLANG = [target for target in DRIVER if "clang" in DRIVER[target][0]]
MAX_CPUS = fact("max_cpus")
TARGETS = list(CROSS)
ARCHES = ask_make("$(ARCHES)")  # those that have the kernel
HAVE_EDU = [arch for arch in ARCHES if arch != "loongarch"]  # in QEMU 7.2
BY_GCC = [target for target in TARGETS if target not in BY_CLANG]
PPC64 = "ppc64", "ppc64be"


@functools.cache
def word_size(target):
    """In bytes."""
    return int(ask_make(f"__SIZEOF_LONG__ | $({target}_cc) -E -P -")[-1])


@functools.cache
def byte_order(target):
    order = ask_make(f"__BYTE_ORDER__ | $({target}_cc) -E -P -")[-1]
    return {"1234": "little", "4321": "big"}[order]


def without_descriptors(listing, dump):
    """Gives nm's functions their code's addresses, by objdump's of .opd."""
    code = {}
    for at, words in re.findall(r"(?m)^ (\w+) ((?:\w{8} )+)", dump):
        for i, word in enumerate(re.findall(r"\w{8} \w{8}", words)):
            code[f"{int(at, 16) + 8 * i:016x}"] = word.replace(" ", "")
    return re.sub(r"(?m)^\w{16}", lambda at: code.get(at[0], at[0]), listing)


class Tool:
    """The host tool. Call it with its arguments."""

    def __init__(self, build):
        self.build = Path(build)
        self.path = self.build / "bootscope"
        built = make("tools", O=build)
        assert built.status == 0, built.err

    def __call__(self, *args, log=None, status=0):
        """log, text or bytes, goes to standard input. status may be None."""
        done = subprocess.run(
            [self.path, *map(str, args), *["-"] * (log is not None)], env=ENV,
            input=log.encode() if isinstance(log, str) else log or b"",
            capture_output=True, timeout=300)
        run = Run(done.returncode, done.stdout.decode(errors="replace"),
                  done.stderr.decode())
        assert status in (None, run.status), run.err
        return run


def cpio(files):
    """A newc archive of {name: content}."""
    archive = b""
    for name, content in [*files.items(), ("TRAILER!!!", b"")]:
        content = content.encode() if isinstance(content, str) else content
        fields = [0, 0o100644, 0, 0, 1, 0, len(content), 0, 0, 0, 0,
                  len(name) + 1, 0]
        archive += b"070701" + b"".join(b"%08x" % n for n in fields)
        for part in name.encode() + b"\0", content:
            archive += part
            archive += bytes(-len(archive) % 4)
    return archive


class Machine:
    """One architecture, with a build folder of its own."""

    def __init__(self, arch, build, tool=None):
        """tool is a bootscope that is built already."""
        self.shared = {"tool": tool} if tool else {}
        self.arch = arch
        self.word = word_size(arch)
        self.order = byte_order(arch)
        self.max_cpus = int(MAX_CPUS[arch] or 1)
        self.build = Path(build)
        self.elf = self.build / arch / "kernel.elf"
        self.build.mkdir(parents=True, exist_ok=True)
        home = self.build / "host-home"
        if tool and not home.is_symlink():
            home.symlink_to(os.path.relpath(Path(tool).parent, self.build))

    def variables(self, cmdline=None, app=None, script=None, **variables):
        """app is a folder, or the name of one in tests/apps."""
        if cmdline is not None:
            variables["CMDLINE"] = cmdline
        if app:
            variables["APP"] = APPS / app
        if script is not None:
            variables["INITRD"] = self.build / "init.cpio"
            variables["INITRD"].write_bytes(cpio({"init": script}))
        return {"O": self.build, **self.shared, **variables}

    def make(self, app=None, **variables):
        return make(str(self.elf), **self.variables(app=app, **variables))

    def boot(self, cmdline=None, fails=False, stdin=b"", env=None,
             **variables):
        run = make(f"qemu-{self.arch}", stdin=stdin, env=env,
                   **self.variables(cmdline, **variables))
        if bool(run.status) != fails:
            raise AssertionError(f"status {run.status}\n{run.out[-3000:]}"
                                 f"{run.err}")
        return run

    def shell(self, script, cmdline="", **variables):
        """Runs commands in the tracing folder, as the init script."""
        return self.boot(f"trace_dump=off {cmdline}",
                         script=f"cd {TRACING}\n{script}", **variables)

    def tool(self, name, *args):
        """Takes GNU's names and options, and answers in its layout."""
        program = {"gcc": DRIVER[self.arch], "ld": LINKER[self.arch]}.get(
            name, [BINUTILS[self.arch] + name])
        is_llvm_objdump = program[0].endswith("llvm-objdump")
        if is_llvm_objdump:
            args = [str(arg).replace("--disassemble=",
                                     "--disassemble-symbols=") for arg in args]
        has_descriptors = self.arch == "ppc64be"
        if has_descriptors:
            args = [str(arg).replace("--disassemble=", "--disassemble=.")
                    for arg in args]
        out = subprocess.run([*program, *map(str, args)], check=True,
                             capture_output=True, text=True).stdout
        if has_descriptors and name == "nm" and args[-1].endswith(".elf"):
            return without_descriptors(
                out, self.tool("objdump", "-sj.opd", args[-1]))
        if has_descriptors:
            # There, binutils call a function's code .name.
            return re.sub(r"<\.(?!text)", "<", out)
        return (re.sub(r"(?m)^( +\w+:) +\t?", r"\1\t", out)
                if is_llvm_objdump else out)

    def need_gdb(self):
        """Skips the test, as Debian 12's gdb is built without LoongArch."""
        if self.arch == "loongarch" and subprocess.run(
                ["gdb-multiarch", "-batch", "-nx", "-ex",
                 "set architecture Loongarch64"],
                capture_output=True).returncode:
            raise unittest.SkipTest("this gdb does not know the machine")

    def debug(self, guest, socket, *script):
        """Runs gdb once guest, a Popen, listens on socket; then detaches."""
        while not socket.exists() and guest.poll() is None:
            time.sleep(0.01)
        lines = f"target remote {socket}", *script, "delete", "detach"
        return subprocess.run(
            ["gdb-multiarch", "-batch", "-nx", self.elf,
             *(f"--ex={line}" for line in lines)],
            capture_output=True, text=True, timeout=120)

    def symbols(self):
        """{name: (address, size)} of the image that was built last."""
        rows = map(str.split, self.tool("nm", "-S", self.elf).splitlines())
        return {row[-1]: (int(row[0], 16), int(row[1], 16)
                          if len(row) == 4 else 0)
                for row in rows if len(row) >= 3}
