# SPDX-License-Identifier: MIT
"""Prints the figures of docs/cost.md. Usage: bench.py FOLDER ARCH..."""
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import costs
from harness import Machine, Tool

BOOTS = {"no tracing": "", "trace_bootlevel": "trace_bootlevel",
         "everything traced": "ftrace=function_graph"}
SITES = [1000, 50000]
RUNS = 5
PACKED = "ftrace=function_graph trace_dump=packed"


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


def time_report(machine: Machine, calls: int) -> None:
    """Without ICOUNT, since noisy times are the slowest to decode."""
    log, tool = machine.build / "large.log", Tool(machine.build)
    log.write_text(machine.boot(
        f"{PACKED} ftrace_filter=short_* calls={calls} trace_buf_size=200M",
        app="calls", MEM="1G").out)
    seconds, kib = min(tuple(map(float, subprocess.run(
        ["time", "-f", "%e %M", tool.path, "report", log], text=True,
        check=True, capture_output=True).stderr.split())) for _ in range(3))
    print(f"report of {calls:,} calls from {machine.arch}: {seconds} s, "
          f"{kib / 1024:.0f} MiB", flush=True)


def main(folder: str, *arches: str) -> None:
    machines = [Machine(arch, Path(folder).resolve()) for arch in arches]
    print(f"{'':46}", *(f"{arch:>9}" for arch in arches))
    for measure in call_rows, boot_rows, serial_rows, patch_rows, stock_rows:
        columns = [measure(machine) for machine in machines]
        for row in columns[0]:
            print(f"{row:46}", *(f"{column[row]:9.1f}" for column in columns),
                  flush=True)
    for calls in 10 ** 6, 10 ** 7:
        time_report(machines[0], calls)


if __name__ == "__main__":
    main(*sys.argv[1:])
