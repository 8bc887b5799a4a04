# SPDX-License-Identifier: MIT
"""zlib's source, unmodified, as an APP. "make test-zlib" fetches it."""
import json
import os
import shutil
import zlib
from pathlib import Path

import pytest

from harness import ROOT
from oracle import judge

SOURCE = Path(os.environ["ZLIB_SRC"])
TEXT = (ROOT / "README.md").read_bytes()


def as_app(machine):
    app = machine.build / "zlib"
    shutil.copytree(SOURCE, app / "zlib", dirs_exist_ok=True)
    shutil.copy2(Path(__file__).with_name("main.c"), app)
    (app / "packed.h").write_text("static const unsigned char packed[] = {%s};"
                                  % ",".join(map(str, zlib.compress(TEXT))))
    return {"app": app, "APP_CFLAGS": "-Izlib",
            "APP_EXCLUDE": "zlib/*/*,zlib/gz*.c"}


@pytest.mark.only("x86")
def test_why_finds_the_function_that_was_made_to_fail(machine, bootscope):
    judge(machine, bootscope, 4, "inflate_init", **as_app(machine))


def test_zlib_inflates_and_its_calls_are_in_the_report(machine, bootscope):
    run = machine.boot(
        "ftrace=function_graph ftrace_graph_filter=inflate_init "
        "trace_dump=packed", **as_app(machine))
    run.find(f"zlib: 0, {len(TEXT)} bytes, crc {zlib.crc32(TEXT):08x}")
    report = json.loads(bootscope("report", "--json", log=run.out).out)
    assert {"inflate", "inflate_fast", "inflate_table", "adler32_z",
            "malloc"} <= {row["name"] for row in report["functions"]}
