# SPDX-License-Identifier: MIT
"""Prints the figures of docs/cost.md. Usage: bench.py FOLDER ARCH..."""
import sys
import time
from collections.abc import Callable
from pathlib import Path

import costs
from harness import Machine

BOOTS = {"no tracing": "", "trace_bootlevel": "trace_bootlevel",
         "everything traced": "ftrace=function_graph"}
SITES = [1000, 50000]
RUNS = 5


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


def main(folder: str, *arches: str) -> None:
    machines = [Machine(arch, Path(folder).resolve()) for arch in arches]
    print(f"{'':44}", *(f"{arch:>9}" for arch in arches))
    for measure in call_rows, boot_rows, patch_rows, stock_rows:
        columns = [measure(machine) for machine in machines]
        for row in columns[0]:
            print(f"{row:44}", *(f"{column[row]:9.1f}" for column in columns),
                  flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
