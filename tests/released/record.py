# SPDX-License-Identifier: MIT
"""Writes the two archives of a release: python3 record.py COMMIT

It builds that commit, and keeps what its kernel and its example leave behind,
with its own tool's answers. Nothing of the working tree is used.
"""
import json
import lzma
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
GRAPH = "ftrace=function_graph ftrace_levels=device "
DUMPS = {  # the command line, the app and the CPUs
    "boot": ("ftrace=function_graph trace_bootlevel trace_event=initcall "
             "stacktrace dyndbg=+T", "errors", 1),
    "types": ("ftrace=function_graph ftrace_filter=t_*,types_init:stacktrace "
              "trace_options=funcgraph-args,funcgraph-abstime", "types", 1),
    "threads": ("ftrace=function_graph ftrace_filter=w_*,*irq* "
                "trace_event=sched trace_options=funcgraph-proc",
                "threads", 2),
    "overwritten": ("ftrace=function trace_buf_size=8K", "threads", 2),
    "panic": (GRAPH + "fault=trap", "faults", 2),
    "reset": (GRAPH + "fault=reset trace_persist", "faults", 1),
}


def git_archive(*arguments):
    return subprocess.check_output(["git", "archive", *arguments],
                                   cwd=HERE.parents[1])


def stop_and_save(machine, command, folder, place, *script):
    """command has QEMU wait for gdb on the socket folder/gdb."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as guest:
        machine.debug(guest, folder / "gdb", f"hbreak {place}", "continue",
                      *script)
    (folder / "gdb").unlink(missing_ok=True)


def record(arch, tree, tool, folder):
    import foreign
    import harness

    machine = harness.Machine(arch, tree / "build" / arch, tool.path)
    wait = f"-S -gdb unix:{folder}/gdb,server=on,wait=off"
    for name, (cmdline, app, smp) in DUMPS.items():
        (folder / f"{name}.log").write_text(machine.boot(
            f"{cmdline} trace_dump=packed", app=app, SMP=smp, ICOUNT=1,
            fails=app == "faults").out)
    stop_and_save(machine, harness.make_command(
        f"qemu-{arch}", **machine.variables(
            GRAPH + "trace_buf_size=16K trace_event=initcall stacktrace "
            "trace_options=funcgraph-args", app="faults", SMP=2,
            QEMU_FLAGS=wait)), folder, "go_wrong",
        f"source {tree}/tools/save-trace.gdb",
        f"save-trace {folder}/kernel.ram")

    _, machine.elf, log = foreign.run_example(arch, machine.build, tool)
    shutil.copy(machine.elf, folder / "firmware.elf")
    shutil.copy(log, folder / "firmware.log")
    example = "-C", foreign.EXAMPLE, f"ARCH={arch}"
    qemu = harness.make(*example, "--eval=ask: ; @echo $(QEMU)", "ask").out
    stop_and_save(machine, harness.make_command(
        *example, "run", O=log.parent, BOOTSCOPE=machine.build / "prefix",
        TOOL="true", QEMU=f"{qemu.strip()} {wait}"), folder, "crc32",
        f"dump binary memory {folder}/firmware.ram "
        "bs_port_buffer (char*)bs_port_buffer+0x10000")


def answers(tool, folder):
    """A row of arguments and output for each question about each trace."""
    for trace in sorted([*folder.glob("*.log"), *folder.glob("*.ram")]):
        questions = ["graph", "report --json"]
        if trace.suffix == ".ram" or trace.stem in ("panic", "reset"):
            questions.append("last --json")
        elif trace.stem != "overwritten":
            questions += ["graph --net", "export --format folded"]
        elf = ["--elf", "firmware.elf"] * (trace.stem == "firmware")
        for question in questions:
            arguments = [*question.split(), *elf, trace.name]
            yield arguments, subprocess.check_output(
                [tool.path, *arguments], cwd=folder, text=True)


def main(commit, tree):
    (HERE / f"{commit}-sources.tar.xz").write_bytes(
        lzma.compress(git_archive(commit, "examples", "tests")))
    subprocess.run(["tar", "-xC", tree], input=git_archive(commit), check=True)
    sys.path.insert(0, str(tree / "tests"))
    import harness

    tool = harness.Tool(tree / "build/tool")
    for arch in harness.ARCHES:
        folder = tree / "traces" / arch
        folder.mkdir(parents=True)
        record(arch, tree, tool, folder)
        (folder / "answers.json").write_text(
            json.dumps(list(answers(tool, folder))))
    subprocess.run(["tar", "-cSJf", HERE / f"{commit}-traces.tar.xz",
                    "-C", tree / "traces", *harness.ARCHES], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
