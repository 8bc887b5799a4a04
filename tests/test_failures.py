# SPDX-License-Identifier: MIT
"""Boots that do not finish."""
import json
import os
import random
import re
import signal
import subprocess
import termios
import time

import pexpect
import pytest

from graph import Graph
from harness import APPS, ENV, ROOT, make_command

GRAPH = "ftrace=function_graph ftrace_levels=device"
RAM = {"x86": 0, "arm64": 0x40000000, "ppc64": 0, "riscv": 0x80000000,
       "ppc64be": 0, "ppc32": 0, "loongarch": 0, "i386": 0}
RAM["arm"] = RAM["arm64"]
CALLERS = ["go_wrong", "faults_init", "do_one_initcall"]


def fail(machine, fault, cmdline=GRAPH, **variables):
    return machine.boot(f"fault={fault} {cmdline}", app="faults", fails=True,
                        **variables)


def backtrace(machine, run):
    """Its functions, each checked to be as long as the ELF says."""
    text = run.find(r"Call Trace:\n((?:\[.*\]  .*\n)+)")[1]
    rows = re.findall(r"(\w+)\+0x(\w+)/0x(\w+)", text)
    symbols = machine.symbols()
    for name, offset, size in rows:
        assert int(offset, 16) <= int(size, 16) == symbols[name][1]
    return [name for name, _, _ in rows]


def still_open(text):
    """Those of the thread that failed, which comes last."""
    last = re.findall(r"(?m)^(( \d\)).*still open.*\n(\2.*still open.*\n)*)",
                      text)[-1][0]
    return re.findall(r"/\* still open: (\w+)\(\) \*/", last)


@pytest.mark.parametrize("fault, cause, inner", [
    ("panic", "not syncing: as asked: 42$", ["panic"]),
    ("trap", "CPU exception: .* at trap_with", ["trap_with"]),
    ("address", "CPU exception: .* at go_wrong", []),
    ("null", "CPU exception: .* at go_wrong", []),
])
def test_cause_registers_backtrace_and_trace(machine, fault, cause, inner):
    run = fail(machine, fault, GRAPH + " trace_options=funcgraph-proc", SMP=2)
    run.find(f"Kernel panic - {cause}")
    run.find("In initcall faults_init, in the device level")
    assert backtrace(machine, run)[:len(inner) + 3] == inner + CALLERS
    assert still_open(run.out) == inner + CALLERS[:2]
    assert [call.name for call in Graph(run.out).open
            if call.thread == "init-1"] == CALLERS[1::-1] + inner

    digits = 2 * machine.word
    registers = dict(re.findall(rf"(\w+): ([0-9a-f]{{{digits}}})\b", run.out))
    assert len(registers) >= (17 if machine.arch == "arm" else 18)
    if fault == "trap":
        assert "00001badc0de5eed"[-digits:] in registers.values()
        start, size = machine.symbols()["trap_with"]
        pc = int(registers.get("pc") or registers.get("rip")
                 or registers["eip"], 16)
        assert start <= pc < start + size


def test_a_smashed_canary_names_its_function(machine):
    run = fail(machine, "canary")
    run.find("stack-protector: smash_stack overran")
    assert backtrace(machine, run)[1:3] == ["__stack_chk_fail", "smash_stack"]
    assert still_open(run.out)[1:] == ["smash_stack", *CALLERS[:2]]


@pytest.mark.parametrize("fault, cmdline, thread, outer", [
    ("overflow", "", "init-1", "go_wrong"),
    ("overflow", GRAPH + " trace_buf_size=8K", "init-1", "go_wrong"),
    ("leap", "", "init-1", "leap"),
    ("full", "", "init-1", "fill_stack"),
    ("full_sleep", "", "init-1", "fill_stack"),
    ("thread_overflow", "", "deep-2", "recurse_in_thread"),
], ids=["plain", "traced", "one_frame", "interrupt", "switch", "thread"])
def test_a_stack_overflow_is_called_one(machine, fault, cmdline, thread,
                                        outer):
    run = fail(machine, fault, cmdline, SMP=2)
    run.find(f"Kernel panic - stack overflow: thread {thread} ")
    assert outer in backtrace(machine, run)
    assert len(run.lines(r"\]  recurse\+")) in (
        (1, 2) if "overflow" in fault else (0,))
    run.find("^# stopped by: stack overflow")


@pytest.mark.parametrize("fault", ["early", "early_trap"])
def test_a_fault_before_the_console(machine, fault):
    run = fail(machine, fault, "ftrace=function_graph "
               "ftrace_filter=start_kernel,parse_params,set_fault")
    run.find("Kernel command line")
    run.find("Before the first level")
    assert "set_fault" in backtrace(machine, run)[:2]
    assert still_open(run.out) == ["set_fault", "parse_params", "start_kernel"]


def test_a_fault_in_an_interrupt(machine):
    run = fail(machine, "interrupt")
    run.find("Comm: init, in an interrupt")
    names = backtrace(machine, run)
    assert names[:2] == ["bad_handler", "irq_dispatch"]
    assert "go_wrong" in names and still_open(run.out)[0] == "bad_handler"


def test_a_fault_with_the_console_lock_held(machine):
    run = fail(machine, "locked", SMP=2)
    assert {"printk", "go_wrong"} <= set(backtrace(machine, run))
    assert "printk" in still_open(run.out)


@pytest.mark.parametrize("fault, form", [
    ("dump", "text"), ("dump", "packed"), ("broken_console", "text")])
def test_a_fault_in_the_report_loses_nothing(machine, bootscope, fault, form):
    run = fail(machine, fault, f"{GRAPH} trace_dump={form}")
    run.find("Kernel panic - not syncing: as asked: 42")
    run.find("Kernel panic - while reporting that: CPU exception")
    assert backtrace(machine, run)[:2] == ["panic", "go_wrong"]
    text = run.out if form == "text" else bootscope("graph", log=run.out).out
    assert still_open(text) == ["panic", "go_wrong", "faults_init"]


@pytest.mark.parametrize("fault, cmdline, place", [
    ("hang", GRAPH + " trace_buf_size=8K", "poll_device"),
    ("sleep", "", "sleep_for_ever"),
])
def test_a_hung_initcall(machine, fault, cmdline, place):
    run = fail(machine, fault, f"initcall_timeout=30 {cmdline}", ICOUNT=1)
    stamp = run.find(r"([\d.]+)\] Kernel panic - .*initcall faults_init is "
                     "stuck.* 30 ms")[1]
    began = run.find(r"([\d.]+)\] the last words")[1]
    assert 0.029 < float(stamp) - float(began) < 0.036
    names = backtrace(machine, run)
    assert names[names.index(place):][:4] == [place, *CALLERS]


def test_the_default_timeout_and_none(machine):
    """Idle time passes at once under ICOUNT=1."""
    fail(machine, "sleep", "", ICOUNT=1).find("after 300000 ms")
    run = machine.boot("fault=nap initcall_timeout=0", app="faults", ICOUNT=1)
    run.find(r"\[ *400\.\d+\] reboot: Power down")


def test_a_long_dump_is_no_hang(machine):
    run = machine.boot("fault=long_dump initcall_timeout=20 initcall_debug",
                       app="faults", ICOUNT=1)
    assert int(run.find(r"faults_init\S* returned 0 after (\d+)")[1]) > 30000


def test_report_and_why_lead_with_the_failure(machine, bootscope):
    log = fail(machine, "trap", GRAPH + " trace_dump=packed").out
    for command in "report", "why":
        run = bootscope(command, log=log)
        assert run.out.startswith("The boot stopped in initcall faults_init, "
                                  "in the device level\n  Cause: CPU exce")
        run.find(r"^Backtrace\n  trap_with\+.*\n  go_wrong\+")
        run.find(r"trap_with\(\) {\n\nLast messages in the trace\n"
                 "  go_wrong: about to go wrong: trap\n\n"
                 r"Last messages on the console\n(.*\n){4}.*the last words\n")
    stop = json.loads(bootscope("why", "--json", log=log).out)[0]["stopped"]
    assert stop == json.loads(bootscope("last", "--json", log=log).out)
    assert (stop["level"], stop["initcall"]) == ("device", "faults_init")
    assert stop["cpus"][0]["last_calls"][-1] == "trap_with"
    assert still_open(bootscope("graph", log=log).out) == [
        "trap_with", *CALLERS[:2]]


def test_make_shows_each_cpu_of_a_masked_hang(machine, bootscope, tmp_path):
    core, scratch = tmp_path / "the core", tmp_path / "tmp"
    scratch.mkdir()
    run = fail(machine, "masked", GRAPH + " trace_buf_size=8K", SMP=2,
               TIMEOUT=2, CORE=core, env={**ENV, "TMPDIR": str(scratch)})
    assert "timed out" in run.err and run.out.endswith("the last words\n")
    assert not list(scratch.iterdir())
    assert "stopped in initcall faults_init, in the device level" in run.err
    # The ring has long since overwritten the entries of these calls.
    for cpu, outer in enumerate(("go_wrong", "poll_in_thread")):
        assert re.search(rf"CPU {cpu} was\n  at \w+\+.*\n(.*\n)?"
                         rf"  in poll_device\(\)\n  in {outer}\(\)", run.err)
        assert re.search(rf"Last calls on CPU {cpu}\n(.*\n){{1,2}}"
                         r".*device_ready\(\); /\* = false", run.err)
    assert core.stat().st_blocks * 512 < core.stat().st_size / 4
    last = bootscope("last", core).out
    assert "poll_device" in last and last in run.err
    packed = bootscope("pack", core).out
    assert bootscope("graph", log=packed).out == bootscope("graph", core).out


def test_run_reads_a_panic_behind_a_dead_console(machine, bootscope, tmp_path):
    log = tmp_path / "log"
    run = bootscope("run", "--arch", machine.arch, "--build-dir",
                    machine.build, "--app", APPS / "faults", "--timeout", 2,
                    "-o", log, "--", "fault=dead_console", GRAPH, status=1)
    assert "Kernel panic" not in log.read_text()
    run.find(r"Cause: not syncing: as asked: 42\n(.*\n){3}  panic\+.*\n  go_w")
    assert still_open(bootscope("graph", log).out) == ["panic", *CALLERS[:2]]


def under_gdb(machine, tmp_path, cmdline, *script, fails=False, **variables):
    machine.need_gdb()
    socket = tmp_path / "gdb"
    command = make_command(f"qemu-{machine.arch}", **machine.variables(
        cmdline, app="faults", **variables,
        QEMU_FLAGS=f"-S -gdb unix:{socket},server=on,wait=off"))
    with open(tmp_path / "out", "w") as out, \
            subprocess.Popen(command, stdout=out, env=ENV) as run:
        machine.debug(run, socket, *script)
    assert bool(run.returncode) == fails
    return (tmp_path / "out").read_text()


def test_a_raw_image_reads_as_the_guests_own_dump(machine, bootscope,
                                                  tmp_path):
    image, start = tmp_path / "ram", RAM[machine.arch]
    text = under_gdb(
        machine, tmp_path, f"{GRAPH} trace_persist trace_event=initcall "
        "trace_options=funcgraph-args stacktrace", "hbreak tracing_report",
        "continue", f'monitor pmemsave {start} {64 << 20} "{image}"',
        f"source {ROOT}/tools/save-trace.gdb", f"save-trace {tmp_path}/least")
    lines = bootscope("graph", image).out.splitlines()
    assert "memory was saved" in lines[2] and len(lines) > 100
    calls = [line for line in lines if "|" in line and "still" not in line]
    assert calls == re.findall(r"(?m)^(?:#| \d\)).*\|.*", text)
    assert bootscope("graph", tmp_path / "least").out.splitlines() == lines
    bootscope("report", image).find(r"Deepest stack\n.*\(\d+ entries\)")

    memory = bytearray(image.read_bytes())
    anchor = memory.index(b"bootscope rings\0"
                          + (1).to_bytes(4, machine.order))
    for name, (content, message) in {
        "cut": (memory[:anchor + 4096], "too small a part|not in the image"),
        "damaged": (memory[:anchor + 40] + b"?" + memory[anchor + 41:],
                    "description of its rings is damaged"),
        "cold": (random.Random(1).randbytes(1 << 20), "no tracer had started"),
    }.items():
        (tmp_path / name).write_bytes(content)
        run = subprocess.run([bootscope.path, "graph", tmp_path / name],
                             capture_output=True, text=True)
        assert re.search(message, run.stderr) and "go_wrong" not in run.stdout


def previous_boot(text):
    return re.findall(r"(?s)---- The previous boot's trace .*?\n(.*?)---- End",
                      text)


def test_a_reset_is_traced_by_the_next_boot(machine):
    run = fail(machine, "reset", f"{GRAPH} trace_persist "
               "trace_options=funcgraph-proc", SMP=2)
    assert "reset unexpectedly" in run.err
    # The second boot resets too, and there the loop is cut.
    assert len(run.lines("the last words")) == 2
    assert len(run.lines("no trace of a previous boot: none was kept")) == 1
    (text,) = previous_boot(run.out)
    assert text.startswith("In initcall faults_init, in the device level")
    assert "# previous boot, ended by: an unexpected reset" in text
    assert "# lost: 0 records" in text and "about to go wrong: reset" in text
    assert still_open(text)[-2:] == CALLERS[:2]


def test_a_reboot_is_traced_and_no_failure(machine, bootscope):
    run = machine.boot(f"shell {GRAPH} trace_persist trace_dump=packed",
                       app="faults", stdin=b"reboot\n", TIMEOUT=30)
    first, again = (bootscope("graph", "--boot", boot, log=run.out).out
                    for boot in (1, 2))
    assert "# previous boot, ended by: a reboot" in again
    assert first.split("|\n", 1)[1] in again and "go_wrong" in first
    assert "--boot 2 is a boot that was ended by: a reboot" in \
        bootscope("report", log=run.out).err


def test_without_trace_persist_nothing_is_kept(machine):
    run = fail(machine, "reset", QEMU_FLAGS="-no-reboot" * (
        machine.arch in ("x86", "i386", "riscv")))
    assert not previous_boot(run.out) and "trace_persist" in run.err


@pytest.mark.only("x86", "i386")
def test_a_silent_boot_loop_is_cut(machine):
    run = fail(machine, "early_reset")
    assert not run.out and "reset unexpectedly" in run.err


CPU = "((struct bs_cpu *)cpus)"
STATE = "((struct bs_globals *)*(long *)&bs_port_buffer)"


@pytest.mark.parametrize("damage, outcome", [
    (f"{CPU}->ring.pages[1].data[501] ^= 64", "1 damaged pages"),
    (f"{CPU}->ring.pages += 1", "memory is damaged"),
    (f"{STATE}->build_id[3] ^= 1", "another build's"),
], ids=["page", "ring", "foreign"])
def test_bad_memory_is_never_decoded(machine, tmp_path, damage, outcome):
    text = under_gdb(machine, tmp_path, "ftrace=function_graph trace_persist "
                     "ftrace_levels=console,core,postcore,arch,subsys,fs "
                     "trace_dump=off", "hbreak go_wrong", "continue",
                     f"set var {damage}", "monitor system_reset", fails=True)
    assert outcome in text
    assert len(previous_boot(text)) == ("pages" in outcome)
    for trace in previous_boot(text):
        graph = Graph(trace)
        assert 400 < graph.lost <= 512 and graph.calls


@pytest.mark.only("arm64")
@pytest.mark.parametrize("place, damage, outcome", [
    # The site of the message that go_wrong() has just recorded.
    ("printk", f"{CPU}->head[-2] ^= 1 << 28", "1 damaged pages"),
    ("bs_cost_probe", "$unused = 0", "about to go wrong"),
], ids=["site", "while_measuring"])
def test_a_reset_at_an_awkward_moment(machine, tmp_path, place, damage,
                                      outcome):
    text = under_gdb(machine, tmp_path, f"{GRAPH} trace_persist fault=abc "
                     "ftrace_filter=go_wrong", "thbreak go_wrong", "continue",
                     f"hbreak {place}", "continue", f"set var {damage}",
                     "monitor system_reset", fails=True)
    assert outcome in previous_boot(text)[0] and "Kernel panic" not in text


@pytest.mark.only("arm64")
@pytest.mark.parametrize("ending", ["timeout", "kill"])
def test_the_terminal_is_restored(machine, ending):
    assert machine.make(app="faults").status == 0
    command = make_command("qemu-arm64", **machine.variables(
        "shell fault=masked", app="faults", TIMEOUT=2))
    child = pexpect.spawn("sh", ["-c", 'read go; "$@"; echo over; read go',
                                 "sh", *command], env=ENV)
    before = termios.tcgetattr(child.child_fd)
    child.sendline()
    child.expect("the last words")
    assert termios.tcgetattr(child.child_fd) != before
    if ending == "kill":
        (make,) = open(f"/proc/{child.pid}/task/{child.pid}/children").read(
        ).split()
        os.kill(int(make), signal.SIGTERM)
    child.expect("over")
    assert termios.tcgetattr(child.child_fd) == before
    child.close(force=True)


@pytest.mark.only("riscv")
@pytest.mark.parametrize("kill", [os.killpg, os.kill], ids=["ctrl_c", "term"])
def test_an_interrupted_run_leaves_nothing(machine, bootscope, tmp_path, kill):
    pid_file, socket = tmp_path / "pid", tmp_path / "socket"
    with subprocess.Popen(
            [bootscope.path, "run", "--arch", "riscv", "--build-dir",
             machine.build, "--app", APPS / "faults", "--qemu-flags",
             f"-pidfile {pid_file} -gdb unix:{socket},server=on,wait=off",
             "--", "fault=masked"], env={**ENV, "TMPDIR": str(tmp_path)},
            start_new_session=True, stderr=subprocess.PIPE) as run:
        while not socket.exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.01)
        qemu = int(pid_file.read_text())
        time.sleep(0.5)
        kill(run.pid, signal.SIGINT if kill is os.killpg else signal.SIGTERM)
        run.stderr.read()  # until everything that shares it has ended
    assert not list(tmp_path.iterdir())
    assert not os.path.exists(f"/proc/{qemu}/fd/1")
