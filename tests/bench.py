# SPDX-License-Identifier: MIT
"""Prints the figures of docs/cost.md. Usage: bench.py FOLDER ARCH..."""
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import costs
from foreign import Firmware, install
from harness import APPS, ENV, Machine, Tool, make_command
from page import Page

BOOTS = {"no tracing": "", "trace_bootlevel": "trace_bootlevel",
         "everything traced": "ftrace=function_graph"}
SITES = [1000, 50000]
RUNS = 5
MANY = 3000000
PACKED = "ftrace=function_graph trace_dump=packed"
FEATURES = {
    "raw dump, stream": "bs_use_stream bs_dump_raw",
    "raw dump, profile": "bs_use_profile bs_dump_raw",
    "packed dump": "bs_dump",
    "and the stack tracer": "bs_set_stack_tracer bs_dump",
    "or bs_printk()": "bs_message bs_dump",
    "or threads": "bs_thread_switch bs_dump",
    "or filters": "bs_write_set bs_dump",
    "or debug messages": "bs_debug_query bs_message bs_dump",
    "or the text dump": "bs_dump_text bs_dump",
}


def best(measure: Callable[[], float]) -> float:
    return min(measure() for _ in range(RUNS))


def call_rows(machine: Machine) -> dict[str, float]:
    rows = {}
    for row in costs.ROWS:
        instructions, size = costs.per_call(machine, row, ICOUNT=1)
        rows[f"{row}: instructions"] = instructions
        if size:
            rows[f"{row}: ring bytes"] = size
    for row in "function", "function_graph", "stack", "trace_printk":
        for smp in [1, 2] if row.startswith("function") else [1]:
            rows[f"{row}: host ns, SMP={smp}"] = costs.per_call(
                machine, row, "probe_wall_clock", SMP=smp)[0]
    return rows


def boot_rows(machine: Machine) -> dict[str, float]:
    rows = {}
    for name, cmdline in BOOTS.items():
        rows[f"boot, {name}: k instructions"] = costs.boot_time(
            machine, cmdline, ICOUNT=1) / 1e3
        rows[f"boot, {name}: host ms"] = best(
            lambda: costs.boot_time(machine, cmdline) / 1e6)
    return rows


def patch_rows(machine: Machine) -> dict[str, float]:
    rows = {}
    for count in SITES:
        match, patch = costs.patch_time(machine, count, ICOUNT=1)
        rows[f"match {count} sites: k instructions"] = match / 1e3
        rows[f"patch {count} sites: k instructions"] = patch / 1e3
        rows[f"patch {count} sites: host ms"] = (
            costs.patch_time(machine, count)[1] / 1e6)
    return rows


def stock_rows(machine: Machine) -> dict[str, float]:
    def run() -> float:
        start = time.monotonic()
        machine.boot()
        return (time.monotonic() - start) * 1e3

    rows = {"make qemu-<arch>, once built: host ms": best(run)}
    at = {name: address for name, (address, _) in machine.symbols().items()}
    sizes = machine.tool("size", "-t", machine.elf.with_name("libbootscope.a"))
    rows["image: KiB"] = (at["bss_start"] - at["bs_image_start"]) / 1024
    rows["of which tables: KiB"] = (at["bss_start"] - at["init_end"]) / 1024
    rows["of which the tracer: KiB"] = int(sizes.split()[-6]) / 1024
    return rows


def serial_rows(machine: Machine) -> dict[str, float]:
    tool = Tool(machine.build)
    rows = {}
    for name, app, cmdline in [
            ("100,000 calls", "calls", "ftrace_filter=short_* calls=100000"),
            ("stock boot", None, "")]:
        for icount in 1, 0:
            run = machine.boot(f"{PACKED} {cmdline}", app=app, ICOUNT=icount)
            report = json.loads(tool("report", "--json", log=run.out).out)
            rows[f"serial bytes a call, {name}, ICOUNT={icount}"] = (
                sum(len(line) + 2 for line in run.lines("^~BS")) /
                sum(row["calls"] for row in report["functions"]))
    return rows


def packing_rows(machine: Machine) -> dict[str, float]:
    return {"packing a call: instructions": costs.packing(machine, 100000)[0]}


def small_rows(machine: Machine) -> dict[str, float]:
    code, ram = costs.library_size(machine, "bs_dump_raw")
    rows = {"with the raw dump: KiB of code": code / 1024,
            "with the raw dump: bytes of other RAM": ram}
    for name, calls in FEATURES.items():
        rows[f"{name}: KiB of code"] = costs.library_size(
            machine, *calls.split())[0] / 1024
    firmware = Firmware(machine, install(machine.arch, machine.build),
                        Tool(machine.build), "small mcount")
    for scene in "ring", "stream", "profile":
        report = json.loads(firmware.read(scene, "report", "--json").out)
        rows[f"4 KiB, {scene}: calls reported"] = sum(
            row["calls"] for row in report["functions"])
    return rows


def seconds(*command: object) -> float:
    start = time.monotonic()
    subprocess.run(list(map(str, command)), check=True, env=ENV,
                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def compare(name: str, first: Sequence[object],
            second: Sequence[object]) -> None:
    """In turns, so that both meet the same load."""
    turns = [(seconds(*first), seconds(*second)) for _ in range(RUNS)]
    above, below = (min(turn[i] for turn in turns) for i in (0, 1))
    print(f"{name:46} {above / below:9.2f}  ({above:.2f} s / {below:.2f} s)",
          flush=True)


def record_with_uftrace(folder: Path) -> list[object]:
    """The same calls in a Linux program. Returns the flags that read them."""
    source = (APPS / "calls/calls.c").read_text()
    functions = source[source.index("#define opaque"):
                       source.index("static int __init")]
    subprocess.run(
        ["gcc", "-O2", "-pg", "-w", "-xc", "-", "-o", "calls"], text=True,
        cwd=folder, check=True, input=f"""typedef long u64;\n{functions}
        int main(void) {{ for (int i = 0; i < {MANY}; i += 100) short_batch(i);
        return 0; }}""")
    subprocess.run(["uftrace", "record", "--no-libcall", "--no-event",
                    "./calls"], cwd=folder, check=True)
    return ["--no-pager", "-d", folder / "uftrace.data"]


def time_the_tool(machine: Machine) -> None:
    tool, log = Tool(machine.build).path, machine.build / "large.log"
    few = log.with_name("small.log")

    def run(calls: int, to: Path) -> list[object]:
        return [tool, "run", "--arch", machine.arch, "--icount", "--app",
                APPS / "calls", "--build-dir", machine.build, "-o", to,
                "--cmdline", costs.short_calls(calls)]

    print(f"\n{MANY:,} calls on {machine.arch}, under ICOUNT=1")
    seconds(*run(MANY // 10, few))
    compare("run -o LOG / the boot with trace_dump=off", run(MANY, log),
            make_command(f"qemu-{machine.arch}", **machine.variables(
                f"{costs.short_calls(MANY)} trace_dump=off", app="calls",
                ICOUNT=1)))
    data = record_with_uftrace(machine.build)
    for theirs, ours in ("report", "report"), ("replay", "graph"):
        compare(f"uftrace {theirs} / bootscope {ours}",
                ["uftrace", theirs, *data], [tool, ours, log])
    for command in ["report", "graph", *(
            f"export --format {form}"
            for form in ("trace.dat", "json", "folded", "html"))]:
        less, more = (costs.peak_kib(tool, *command.split(), path) / 1024
                      for path in (few, log))
        print(f"{command + ': MiB':46} {more:9.1f}  ({less:.1f} for a tenth)",
              flush=True)
    time_page(tool, log)
    for initcalls in 400, 4000:
        time_why(machine, tool, initcalls)


def time_why(machine: Machine, tool: Path, initcalls: int) -> None:
    """Each initcall fails, after 250 calls that do."""
    app, log = machine.build / "failing", machine.build / "failing.log"
    app.mkdir(exist_ok=True)
    (app / "main.c").write_text("""#include <bootscope.h>
        static __attribute__((noipa)) int ask(void) { return -EIO; }
        static __attribute__((noipa)) int insist(void)
        { for (int i = 1; i < 250; i++) ask(); return ask(); }\n""" + "".join(
        f"static int init_{n}(void) {{ return insist(); }}\n"
        f"late_initcall(init_{n});\n" for n in range(initcalls)))
    seconds(tool, "run", "--arch", machine.arch, "--icount", "--app", app,
            "--build-dir", machine.build, "-o", log,
            "--cmdline", "ftrace=function_graph trace_buf_size=64M")
    print(f"{f'why, {initcalls} failed initcalls: s':46}",
          f"{best(lambda: seconds(tool, 'why', log)):9.2f} ",
          f"({costs.peak_kib(tool, 'why', log) / 1024:.0f} MiB)", flush=True)


def time_page(tool: Path, log: Path) -> None:
    path = log.with_suffix(".html")
    seconds(tool, "export", "-o", path, log)
    with Page() as page:
        start = time.monotonic()
        page.open(path)
        rows = {"bytes a call": path.stat().st_size / MANY,
                "seconds to open": time.monotonic() - start,
                "ms a frame, zooming in": 1000 / 30 * page.timed(
                    "for (let i = 0; i < 30; i++) zoom(0.6), draw(), "
                    "pen.getImageData(0, 0, 1, 1)")}
    for name, figure in rows.items():
        print(f"{'The page: ' + name:46} {figure:9.1f}", flush=True)


def main(folder: str, *arches: str) -> None:
    machines = [Machine(arch, Path(folder).resolve()) for arch in arches]
    print(f"{'':46}", *(f"{arch:>9}" for arch in arches))
    for measure in (call_rows, boot_rows, serial_rows, packing_rows,
                    small_rows, patch_rows, stock_rows):
        columns = [measure(machine) for machine in machines]
        for row in columns[0]:
            print(f"{row:46}", *(f"{column[row]:9.1f}" for column in columns),
                  flush=True)
    time_the_tool(machines[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
