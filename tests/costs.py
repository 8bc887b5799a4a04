# SPDX-License-Identifier: MIT
"""The measurements that the budget tests and the benchmark share."""
import re
from pathlib import Path

from harness import Machine

ROWS = {
    "off": ("", "call"),
    "function": ("ftrace=function ftrace_filter=probe_leaf", "call"),
    "function_graph": ("ftrace=function_graph ftrace_filter=probe_leaf",
                       "call"),
    "stack": ("stacktrace stacktrace_filter=probe_leaf", "call"),
    "trace_printk": ("", "trace_printk"),
    "pr_debug off": ("", "pr_debug_off"),
}


def per_call(machine: Machine, row: str, extra: str = "",
             **variables: object) -> tuple[float, float]:
    """Nanoseconds and ring bytes added to a call, averaged over the CPUs."""
    cmdline, probe = ROWS[row]
    run = machine.boot(f"trace_dump=off {cmdline} {extra}", app="probe",
                       **variables)
    assert not run.warnings, run.warnings
    found = re.findall(rf"PROBE {probe} calls=(\d+) ns=(\S+) bytes=(\d+)",
                       run.out)
    calls, ns, size = (sum(map(int, column)) for column in zip(*found))
    return ns / calls, size / calls


def boot_time(machine: Machine, cmdline: str, **variables: object) -> int:
    """Nanoseconds from the kernel's entry to the last initcall."""
    run = machine.boot(f"trace_dump=off {cmdline}", app="clock", **variables)
    return int(run.find(r"BOOT ns=(\d+)")[1])


def write_many_functions(folder: Path, count: int) -> Path:
    """An APP with `count` patch sites, which times patching and matching."""
    folder.mkdir(parents=True, exist_ok=True)
    # Some linkers are slow on one huge object.
    files = {f"many{first:05}.c": "".join(
        f"void many_{i}(void) {{}}\n" for i in range(first, first + 500))
        for first in range(0, count, 500)}
    files["timing.c"] = """
        #include <bootscope.h>
        #include <bootscope/trace.h>
        void LAST(void);
        static notrace int timing(void)
        {
            struct bs_error error;
            u64 start = ktime_get_ns(), matched;

            bs_write_set(BS_SET_FILTER, "many_*", false, &error);
            matched = ktime_get_ns();
            bs_set_tracer("function_graph", &error);
            pr_info("MATCH %llu PATCH %llu\\n", matched - start,
                    ktime_get_ns() - matched);
            LAST();
            return 0;
        }
        late_initcall(timing);
        """.replace("LAST", f"many_{count - 1}")
    for name, text in files.items():
        if not (folder / name).exists() or (folder / name).read_text() != text:
            (folder / name).write_text(text)
    return folder


def patch_time(machine: Machine, count: int,
               **variables: object) -> tuple[int, int]:
    """Nanoseconds to match a filter against `count` sites, and to patch."""
    folder = write_many_functions(machine.build / f"many-{count}", count)
    run = machine.boot("initcall_blacklist=measure_image", app=folder,
                       APP_CFLAGS="-O0 -g0", **variables)
    run.find(rf"many_{count - 1}\(\);")
    found = run.find(r"MATCH (\d+) PATCH (\d+)")
    return int(found[1]), int(found[2])
