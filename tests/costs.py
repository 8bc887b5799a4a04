# SPDX-License-Identifier: MIT
"""The measurements that the budget tests and the benchmark share."""
import re
import subprocess
from pathlib import Path

from foreign import install
from harness import Machine, facts

ROWS = {
    "off": ("", "call"),
    "function": ("ftrace=function ftrace_filter=probe_leaf", "call"),
    "function_graph": ("ftrace=function_graph ftrace_filter=probe_leaf",
                       "call"),
    "arguments": ("ftrace=function_graph ftrace_filter=probe_leaf "
                  "trace_options=funcgraph-args", "call"),
    "threshold": ("ftrace=function_graph ftrace_filter=probe_leaf "
                  "tracing_thresh=1000", "call"),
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


def short_calls(count: int) -> str:
    """The parameters with which tests/apps/calls keeps `count` calls."""
    return (f"ftrace=function_graph ftrace_filter=short_* calls={count} "
            f"trace_buf_size={count // 58000 + 1}M")


def packing(machine: Machine, count: int) -> tuple[float, float, str]:
    """Instructions and serial bytes that a dump takes a call, and the log."""
    off, packed = (machine.boot(f"{short_calls(count)} trace_dump={form}",
                                app="calls", ICOUNT=1)
                   for form in ("off", "packed"))
    before, after = (float(run.find(r"([\d.]+)\] reboot: Power down")[1])
                     for run in (off, packed))
    size = sum(len(line) + len("\r\n") for line in packed.lines("^~BS"))
    return (after - before) * 1e9 / count, size / count, packed.out


def library_size(machine: Machine, *calls: str) -> tuple[int, int]:
    """Bytes of code and of RAM for the graph tracer, stages and `calls`."""
    lib = install(machine.arch, machine.build) / "lib/bootscope" / machine.arch
    host = ["bs_image_start", "bs_port_write", "memcpy", "memset", *(
        f"bs_{table}_{end}" for end in ("start", "end")
        for table in ("classes", "debug_notes", "debug_keys", "keys"))]
    linked = machine.build / f"{calls[-1]}.elf"
    # For a --defsym, lld would still bring in the library's own buffer.
    port = machine.build / "port.s"
    port.write_text(".section .rodata; .balign 8\n"
                    ".globl bs_port_buffer; bs_port_buffer: .space 8\n")
    machine.tool("gcc", *facts("cflags")[machine.arch], "-c", port,
                 "-o", port.with_suffix(".o"))
    machine.tool("ld", "--gc-sections", "-e", "bs_trace", "-u", "bs_stage",
                 *(f"-u{name}" for name in calls),
                 *(f"--defsym={name}=bs_trace" for name in host),
                 port.with_suffix(".o"), lib / "libbootscope.a", "-o", linked)
    sizes = {name: int(size) for name, size in re.findall(
        r"^\.(\w+) +(\d+)", machine.tool("size", "-A", linked), re.M)}
    return sizes["text"], sum(sizes.get(name, 0) for name in (
        "data", "sdata", "bss", "sbss"))


def peak_kib(*command: object) -> int:
    """The most memory that a command has at once."""
    done = subprocess.run(
        ["time", "-f", "%M", *map(str, command)], check=True,
        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(done.stderr.split()[-1])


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
