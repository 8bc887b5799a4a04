# SPDX-License-Identifier: MIT
"""zlib's source, unmodified, as an APP. "make test-zlib" fetches it."""
import json
import os
import shutil
import zlib
from pathlib import Path

import pytest

from foreign import as_process, execute
from harness import ROOT
from oracle import (EVERYDAY, Floors, ask_why, each_kind_of_errno, judge,
                    score, victims)

SOURCE = Path(os.environ["ZLIB_SRC"]).resolve()
TEXT = (ROOT / "README.md").read_bytes()
PACKED = "static const unsigned char packed[] = {%s};" % ",".join(
    map(str, zlib.compress(TEXT)))


def as_app(machine):
    app = machine.build / "zlib"
    shutil.copytree(SOURCE, app / "zlib", dirs_exist_ok=True)
    shutil.copy2(Path(__file__).with_name("main.c"), app)
    (app / "packed.h").write_text(PACKED)
    return {"app": app, "APP_CFLAGS": "-Izlib",
            "APP_EXCLUDE": "zlib/*/*,zlib/gz*.c"}


@pytest.mark.only("x86")
@each_kind_of_errno
def test_why_finds_the_function_that_was_made_to_fail(machine, bootscope,
                                                      errnos):
    judge(machine, bootscope, 4, errnos, "inflate_init", **as_app(machine))


@each_kind_of_errno
def test_and_so_it_does_in_other_firmware(build, bootscope, errnos):
    def inject(name, errno):
        build.elf.write_bytes(image.replace(
            blank, (bytes([errno]) + name.encode()).ljust(64, b"\0")))
        build.log = execute(*as_process(build.arch, build.elf))
        answers = ask_why(bootscope, build.log.section("filter"), build.elf)
        return {view: {"unpack": found["unpack"]}
                for view, found in answers.items() if "unpack" in found}

    (build.folder / "packed.h").write_text(PACKED)
    for source in (Path(__file__).with_name("firmware.c"), *(
            SOURCE / f"{name}.c" for name in
            "adler32 inffast inflate inftrees zutil".split())):
        build.compile(f'#include "{source}"', build.flags("patched"), "-w",
                      "-DZ_SOLO", "-DNO_GZIP", "-DNO_DIVIDE", f"-I{SOURCE}",
                      f"-I{build.folder}", "-fno-inline")
    assert build.link(way="patched").run() == 0
    image, blank = build.elf.read_bytes(), b"\1no victim".ljust(64, b"\0")
    assert image.count(blank) == 1
    names = set(victims(build.read("graph", "graph").out)) - {"unpack"}
    # On i386, -1 is among the constants of more of its functions.
    is_harder = (build.arch, errnos) == ("i386", EVERYDAY)
    score(sorted(names), inject, {"log": {}, "ELF": {}}, 4, errnos,
          Floors(certain_by_log=0.4 if is_harder else 0.5))


def test_zlib_inflates_and_its_calls_are_in_the_report(machine, bootscope):
    run = machine.boot(
        "ftrace=function_graph ftrace_graph_filter=inflate_init "
        "trace_dump=packed", **as_app(machine))
    run.find(f"zlib: 0, {len(TEXT)} bytes, crc {zlib.crc32(TEXT):08x}")
    report = json.loads(bootscope("report", "--json", log=run.out).out)
    assert {"inflate", "inflate_fast", "inflate_table", "adler32_z",
            "malloc"} <= {row["name"] for row in report["functions"]}
