# SPDX-License-Identifier: MIT
"""zlib's source, unmodified, as an APP. "make test-zlib" fetches it."""
import json
import os
import shutil
import zlib
from pathlib import Path

from harness import ROOT

SOURCE = Path(os.environ["ZLIB_SRC"])


def test_zlib_inflates_and_its_calls_are_in_the_report(machine, bootscope):
    text = (ROOT / "README.md").read_bytes()
    app = machine.build / "zlib"
    shutil.copytree(SOURCE, app / "zlib", dirs_exist_ok=True)
    shutil.copy2(Path(__file__).with_name("main.c"), app)
    (app / "packed.h").write_text("static const unsigned char packed[] = {%s};"
                                  % ",".join(map(str, zlib.compress(text))))
    run = machine.boot(
        "ftrace=function_graph ftrace_graph_filter=inflate_init "
        "trace_dump=packed", app=app, APP_CFLAGS="-Izlib",
        APP_EXCLUDE="zlib/*/*,zlib/gz*.c")
    run.find(f"zlib: 0, {len(text)} bytes, crc {zlib.crc32(text):08x}")
    report = json.loads(bootscope("report", "--json", log=run.out).out)
    assert {"inflate", "inflate_fast", "inflate_table", "adler32_z",
            "malloc"} <= {row["name"] for row in report["functions"]}
