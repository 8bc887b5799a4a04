# SPDX-License-Identifier: MIT
"""The prompt, on a real terminal, and the init script."""
import pexpect
import pytest

from harness import ENV, TRACING, make_command

PROMPT = "bootscope# "


@pytest.fixture
def terminal(machine):
    program, *args = make_command(f"qemu-{machine.arch}",
                                  **machine.variables("shell", SMP=2))
    guest = pexpect.spawn(program, args, env=ENV, encoding="utf-8",
                          timeout=120)
    guest.delaybeforesend = None
    guest.expect_exact(PROMPT)
    yield guest
    guest.close(force=True)


def answer(guest, keys):
    guest.send(keys + "\r")
    guest.expect_exact(PROMPT)
    return [line for line in guest.before.replace("\r", "").split("\n")[1:]
            if line]


def test_line_editing(terminal):
    left, up = "\x1b[D", "\x1b[A"
    assert answer(terminal, "echo abX\x7fc") == ["abc"]
    assert answer(terminal, f"echo ac{left}b\x05d") == ["abcd"]
    assert answer(terminal, "junk\x15cho one two\x17\x1b[He") == ["one"]
    assert answer(terminal, f"{up}{up}{left}\x1b[3~") == ["abc"]
    assert answer(terminal, "cat /pr\tcm\t") == ["shell"]
    terminal.send("echo dropped\x03")
    terminal.expect_exact(PROMPT)
    assert "^C" in terminal.before and terminal.before.count("dropped") == 1
    # The last row is the console's own interrupt.
    assert int(answer(terminal, "cat /proc/interrupts")[-1].split()[1]) > 0
    terminal.send("\x04")
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


def test_ctrl_c_ends_sleep_and_trace_pipe(terminal):
    answer(terminal, f"cd {TRACING}; echo hello > trace_marker")
    for command, awaited in [("echo zz'z'; sleep 1000; echo no", "zzz"),
                             ("cat trace_pipe", "tracing_mark_write: hello")]:
        terminal.send(command + "\r")
        terminal.expect_exact(awaited)
        terminal.send("\x03")
        terminal.expect_exact(PROMPT)
        assert terminal.before.split() == ["^C"]


def test_reboot(terminal):
    terminal.send("reboot\r")
    terminal.expect_exact("smp: 2 CPUs online")
    terminal.expect_exact(PROMPT)
    assert answer(terminal, "echo back") == ["back"]


def test_commands_from_a_pipe(machine):
    run = machine.boot("shell", stdin=b"reboot\nhelp\r\ndmesg", TIMEOUT=60)
    for name in "cat echo ls cd dmesg sleep help reboot poweroff dump".split():
        run.find(f"^{name} ")
    assert len(run.lines("Kernel command line: shell")) == 3


SCRIPT = """#!/bin/sh
echo @a

  # a comment
echo 'one  two' "a \\"b\\"" c\\ d\t#e
echo -n x > /note; echo y >>/note; cat /note
cd /proc/sys/../sys/kernel/; ls"""


@pytest.mark.parametrize("script", [
    SCRIPT, "\ufeff" + SCRIPT.replace("\n", " \r\n") + "\r\n",
    SCRIPT.replace("\n", "\r")], ids=["clean", "windows", "mac"])
def test_init_script(machine, script):
    assert machine.boot("", script=script).section("a").splitlines() == [
        'one  two a "b" c d', "xy", "stack_tracer_enabled"]


def test_script_errors_name_the_line_and_the_cause(machine):
    cases = {
        "frobnicate": "command not found",
        "cat missing": "missing: No such file",
        "cat options": "Is a directory",
        "cd trace": "Not a directory",
        "echo 'open": "' is not closed",
        "echo >": "> needs a file",
        "cat < trace": "has no <",
        "sleep soon": '"soon" is not a number',
        "dump pdf": '"pdf"',
        "echo 1 > tracing_onn": "tracing_onn: No such file",
        "echo 2 > tracing_on": '"2" is not a number from 0 to 1',
        "echo graph > current_tracer": 'no tracer is called "graph"',
        "echo 1 > available_tracers": "only be read",
        "cat trace_marker": "only be written",
        "echo nix > set_ftrace_filter": 'matches "nix"',
        "echo 'k*:boom' > set_ftrace_filter": 'no trigger is called "boom"',
        "echo nix > set_event": 'no event matches "nix"',
        "echo nix > trace_options": 'no option is called "nix"',
        "echo nix > trace_clock": 'no clock is called "nix"',
        "echo 2 > tracing_cpumask": "not a hex mask of 1 CPUs",
        "echo 0 > buffer_size_kb": "cannot be empty",
        "echo 999 > max_graph_depth": "from 0 to 256",
        "echo " + "x" * 5000: "at most 4095 bytes",
    }
    errors = machine.shell("\n".join(cases)).lines("^init:")
    assert len(errors) == len(cases)
    for number, (line, cause) in enumerate(zip(errors, cases.values()), 2):
        assert line.startswith(f"init:{number}: ") and cause in line


def test_kallsyms_agrees_with_nm(machine):
    listed = machine.shell("echo @a; cat /proc/kallsyms").section("a")
    rows = {tuple(line.split()[::2]) for line in listed.splitlines()}
    known = {tuple(line.split()[::2])
             for line in machine.tool("nm", machine.elf).splitlines()}
    assert len(rows) > 400 and rows <= known
