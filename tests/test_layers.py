# SPDX-License-Identifier: MIT
"""Each folder includes only what its row allows."""
import os
import re

import pytest

from foreign import execute, install
from harness import ROOT

FORMAT = "lib include trace/format"
CORE = f"{FORMAT} arch/*/lib arch/*/trace/arch.h trace/image trace/core"
KERNEL = ("lib include kernel boot drivers initcalls arch/*/lib arch/*/asm "
          "arch/common")
HOST = f"{FORMAT} tools/lib"
TOOL = "tools/bootscope"

# A file belongs to the longest folder that holds it, and may include from
# that one and from the folders and files in its row. * is any one name.
MAY_USE = {
    "lib": "include",
    "trace/format": FORMAT,
    "trace/image": f"{FORMAT} arch/*/lib",
    "trace/core": CORE,
    "trace/hook": CORE,
    "arch/common/powerpc": "lib trace/hook/prologue.h tools/lib/prologue.h",
    "arch/*/lib": "lib arch/common/powerpc/cache.h",
    "arch/*/trace": f"{CORE} trace/hook tools/mktables arch/common/powerpc",
    "arch/*/*/trace": f"{CORE} trace/hook tools/mktables arch/*/trace",
    "trace/features": f"{CORE} trace/hook",
    "trace/dump": f"{CORE} trace/hook trace/features",
    "trace/crash": f"{CORE} trace/dump",
    **dict.fromkeys("kernel boot drivers initcalls arch".split(), KERNEL),
    "tools/lib": f"{FORMAT} trace/hook/prologue.h",
    "arch/*/host": "lib tools/lib arch/*/trace/prologue.c "
                   "arch/*/*/trace/prologue.c arch/common/powerpc",
    f"{TOOL}/input": HOST,
    f"{TOOL}/model": f"{HOST} {TOOL}/input",
    f"{TOOL}/export": f"{HOST} {TOOL}/model/text.h {TOOL}/model/results.h",
    f"{TOOL}/commands": f"{HOST} {TOOL}/export {TOOL}/model/load.h "
                        f"{TOOL}/model/text.h {TOOL}/model/causes.h "
                        f"{TOOL}/model/path.h {TOOL}/model/work.h "
                        f"{TOOL}/model/results.h "
                        f"{TOOL}/input/fetch.h {TOOL}/input/search.h",
    TOOL: f"{HOST} {TOOL}/input/file.h {TOOL}/commands",
}


def part_in(folder, path):
    """The start of path that folder stands for, or ""."""
    pattern = re.escape(folder).replace(r"\*", "[^/]+")
    match = re.match(f"{pattern}(?=/|$)", path)
    return match[0] if match else ""


def row_of(path):
    row = max(MAY_USE, key=lambda folder: len(part_in(folder, path)))
    return row if part_in(row, path) else None


def includes(path):
    """The tree's own files that path names, found as the compiler would."""
    for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]',
                           (ROOT / path).read_text(), re.M):
        for folder in (os.path.dirname(path), "", "include",
                       part_in("arch/*", path), "arch/riscv"):
            if (ROOT / folder / name).is_file():
                yield os.path.normpath(os.path.join(folder, name))
                break


def may_include(path, header):
    row = row_of(path)
    return (row_of(header) == row
            and part_in(row, header) == part_in(row, path)
            or any(part_in(allowed, header)
                   for allowed in MAY_USE[row].split()))


@pytest.mark.parametrize("row", MAY_USE)
def test_a_folder_includes_only_what_it_may(row):
    paths = [str(path.relative_to(ROOT))
             for path in ROOT.glob(f"{row}/**/*.[chS]")]
    uses = [(path, header) for path in paths if row_of(path) == row
            for header in includes(path)]
    assert uses
    assert [use for use in uses if not may_include(*use)] == []


def feature_of(path):
    match = re.match(r"trace/features/(\w+)", path)
    return match and match[1]


@pytest.mark.library
def test_the_library_s_objects_call_only_what_they_may(machine):
    """The public header declares all layers' calls, so includes miss some."""
    install(machine.arch, machine.build)
    folder = machine.build / machine.arch
    objects = [path for part in ("lib", "trace", "arch/**/trace")
               for path in folder.glob(f"{part}/**/*.o")
               if (ROOT / path.relative_to(folder).with_suffix("")).exists()]
    rows = re.findall(rf"{re.escape(str(folder))}/(\S+)\.o: ?\w* +(\w) (\w+)",
                      machine.tool("nm", "-Ag", *objects))
    homes = {name: path for path, kind, name in rows if kind != "U"}
    uses = [(path, homes[name], name) for path, kind, name in rows
            if kind == "U" and name in homes]
    assert len(uses) > 300
    # The hook layer has a part in each architecture.
    upward = {name for path, home, name in uses if not may_include(
        path, re.sub(r"arch/.+/trace", "trace/hook", home))}
    # printf asks its program for %ps; the second only has a file linked; and
    # the default of the port's bs_port_ready() has to be in assembly.
    upward -= {"bs_lent_cpu"}  # cortex-m's stand-in for a register
    assert upward == {"bs_print_pointer", "bs_use_names", "bs_port_ready",
                      "bs_asks_port"}
    assert not [use for use in uses if feature_of(use[0]) and feature_of(
        use[1]) not in (None, feature_of(use[0]))]


@pytest.mark.parametrize("target", ["thumbv7m-none-eabi", "powerpc-none-elf"])
def test_the_portable_layers_compile_for_32_bits_in_either_order(target):
    """With any architecture's constants, and so only as far as assertions."""
    execute("env", "-C", ROOT, "clang", f"--target={target}",
            "-ffreestanding", "-fsyntax-only", "-Wall", "-Werror",
            "-Wno-unknown-attributes", "-I.", "-Iinclude", "-Iarch/riscv",
            *ROOT.glob("lib/*.c"), *ROOT.glob("trace/**/*.c"))
