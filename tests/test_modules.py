# SPDX-License-Identifier: MIT
"""Loadable modules."""
import json
import re
import struct

import pytest

from harness import HAVE_EDU, ROOT, TRACING, cpio

MODULES = ROOT / "tests" / "modules"
GRAPH = "ftrace=function_graph"


def insmod(name, *args):
    return f"insmod /lib/modules/{name}.ko {' '.join(args)}\n"


def boot(machine, script, cmdline="", **variables):
    return machine.shell(script, cmdline, **{"MODULES": MODULES, **variables})


def errors(run):
    return [line.split(": ", 1)[1] for line in run.lines(r"^init:\d+: ")]


def calls(text):
    """Each line of a graph, without its times."""
    return [line.split("|")[-1].strip() for line in text.splitlines()
            if "|" in line and not line.startswith("#")]


@pytest.mark.only(*HAVE_EDU)
@pytest.mark.everywhere
def test_edu_is_loaded_interrupted_traced_and_unloaded(machine, bootscope):
    run = boot(machine, insmod("edu", "number=12") + """
        echo @loaded; lsmod; cat /proc/interrupts
        rmmod edu
        echo @gone; lsmod; cat /proc/interrupts
        echo @text; cat trace
        echo @packed; dump packed""", f"{GRAPH} ftrace_filter=:mod:edu",
               MODULES=ROOT / "examples/edu", QEMU_FLAGS="-device edu")
    run.find("edu: 12! is 479001600")
    assert not errors(run) and not run.warnings
    assert re.search(r"^edu +\d+  0\s", run.section("loaded"), re.M)
    assert re.search(r" 1 +edu\s", run.section("loaded"))
    assert "edu" not in run.section("gone")
    text = calls(run.section("text"))
    assert text[0] == "edu_driver_init [edu]() {"
    assert "edu_interrupt [edu](); /* = IRQ_HANDLED */" in text
    assert "edu_remove [edu]();" in text
    assert calls(bootscope("graph", log=run.out).out) == text


@pytest.mark.parametrize("memory", [{}, {"MEM": "3G"}], ids=["near", "far"])
def test_a_module_is_traced_like_the_kernel(machine, bootscope, memory):
    run = boot(machine, insmod("radio", "khz=98000", "station=jazz",
                               "dyndbg='class LOUD +p'") + """
        echo @sites; cat /proc/dynamic_debug/control; cat set_ftrace_filter
        cat events/radio/radio_tuned/enable
        echo radio_band:stacktrace >> set_ftrace_filter
        """ + insmod("car-stereo") + """
        echo @list; lsmod; cat /proc/modules
        rmmod radio; rmmod car-stereo radio; ls events/radio
        echo @text; cat trace
        echo @packed; dump packed""",
               f"{GRAPH} ftrace_filter=:mod:radio,:mod:car-stereo "
               "trace_options=funcgraph-args trace_event=radio:* "
               "radio.dyndbg=+pm radio.khz=1", **memory)
    assert not [line for line in run.warnings if "ignoring" not in line]
    assert errors(run) == [
        "rmmod: the module radio is in use by car_stereo",
        "ls: events/radio: No such file or directory"]
    for line in (f"radio: 98000 kHz, jazz, {2**40 // 98000}",
                 "radio: at 98000", "] loud at 99000",
                 "radio: tuned 13 times", "radio_band [radio]",
                 "*:mod:car_stereo"):
        assert line in run.out
    run.find(r'radio.c:\d+ \[radio\]radio_tune =p "loud.* class:LOUD')
    run.find(r"^radio +\d+  1 car_stereo")
    text = calls(run.section("text"))
    assert text[:7] == [
        "radio_init [radio]() {",
        "radio_tune [radio](frequency=98000) {",
        "/* radio_tuned: khz=98000 station=jazz */",
        "/* tuning jazz with radio_band [radio] */",
        "radio_hz [radio](frequency=98000); /* = -9800000000000 */",
        "radio_band [radio](frequency=98000); /* = BAND_FM */",
        "} /* radio_tune [radio] = 0 */"]
    assert re.search(r"=> radio_band \[radio\] => radio_tune \[radio\] => "
                     r"stereo_init \[car_stereo\] => .*do_insmod", str(text))
    assert calls(bootscope("graph", log=run.out).out) == text


def test_the_same_source_builds_in(machine):
    run = machine.boot("trace_dump=off radio.khz=4 radio.station=x "
                       "radio.fail=maybe radio.other=1", app=MODULES)
    run.find("radio: 4 kHz, x,")
    assert len(run.warnings) == 2
    assert "takes 0 or 1" in run.warnings[0]
    assert '"radio.other=1": unknown parameter' in run.warnings[1]


def test_two_modules_at_one_address_keep_their_names(machine, bootscope):
    run = boot(machine, "".join(
        f"{insmod(name)}cat /proc/modules; rmmod {name}\n"
        for name in ("north", "south") * 3) + "echo @text; cat trace\n"
        "echo @packed; dump packed", f"{GRAPH} ftrace_filter=*_value:mod:*")
    addresses = re.findall(r"^(\w+) .* Live (\w+)", run.out, re.M)
    assert addresses[-1][1] == addresses[-2][1]
    expected = [line for name, value in (("north", -5), ("south", "true")) * 3
                for line in (f"{name}_value [{name}]() {{",
                             f"/* {name} says {name} */",
                             f"}} /* {name}_value [{name}] = {value} */")]
    assert calls(run.section("text")) == expected
    assert calls(bootscope("graph", log=run.out).out) == expected


def test_the_deepest_stack_and_the_profile_outlast_a_module(machine):
    run = boot(machine, insmod("radio", "stack") + "rmmod radio\n"
               + insmod("untidy") + insmod("north") + insmod("south")
               + "echo @stack; cat stack_trace trace_stat/function0",
               "stacktrace function_profile")
    run.find(r"radio_deep\+\w+/\w+ \[radio\]\s+.*radio_init\S+ \[radio\]"
             r"\s+.*do_one_initcall")
    size = re.search(r"(\d+) +radio_deep\S+ \[radio\]", run.section("stack"))
    assert 20000 <= int(size[1]) < 20400
    run.find(r"radio_tune \[radio\] +1 ")


def test_a_crash_and_a_failed_init_are_explained(machine, bootscope):
    run = machine.boot(f"{GRAPH} ftrace_filter=:mod:radio trace_dump=packed",
                       script=insmod("radio", "fail") + "lsmod\n"
                       + insmod("radio", "crash"), MODULES=MODULES, fails=True)
    assert errors(run)[0].endswith(
        "its init function, radio_init [radio], returned -6: "
        "No such device or address")
    assert not run.lines(r"^radio ")
    run.find(r"Kernel panic .* at radio_tune\+\S+ \[radio\]")
    assert re.search(r"radio_tune\+\S+ \[radio\].*\n.*radio_init",
                     bootscope("last", log=run.out).out)
    origins = {finding["errno"]: finding["origin"] for finding in json.loads(
        bootscope("why", "--json", log=run.out).out)}
    assert origins[-6] == "radio_tune [radio]"


def test_a_hang_is_read_out_of_memory(machine, bootscope):
    run = machine.boot(
        f"{GRAPH} ftrace_filter=:mod:* trace_dump=off", fails=True, TIMEOUT=3,
        script=insmod("north") + "rmmod north\n"
        + insmod("radio", "hang", "station=jazz"), MODULES=MODULES,
        CORE=machine.build / "core")
    text = calls(bootscope("graph", machine.build / "core").out)
    (machine.build / "core").unlink()
    assert "} /* north_value [north] = -5 */" in text, run.err
    assert "/* tuning jazz with radio_band [radio] */" in text


def test_nothing_calls_into_freed_code(machine):
    run = boot(machine, insmod("untidy", "linger=3000") + """
        sleep 0.02; rmmod untidy; cat /proc/modules
        sleep 3; rmmod untidy; sleep 0.05; echo @list; lsmod""",
               GRAPH, ICOUNT=1)
    error, = errors(run)
    assert re.search(r"its thread untidy-\d+ still runs", error)
    run.find("untidy .* Unloading")
    run.find(r"it left a timer for untidy_tick \[untidy\]")
    run.find(r"it left .* for untidy_work \[untidy\]")
    assert "untidy" not in run.section("list")


@pytest.mark.slow
def test_a_thousand_loads_leak_nothing(machine, app):
    busy = app("""
        static int spin(void *unused) { for (;;) msleep(1); return 0; }
        static int go(void) { return IS_ERR(kthread_run(spin, 0, "spin")); }
        late_initcall(go);""")
    both = f"{insmod('north')}rmmod north\n{insmod('south')}rmmod south\n"
    measure = "echo > trace\n" + both + "cat /proc/meminfo\n"
    # A guest that is slow, on a busy host, is not to be taken for a hung one.
    hundred = both * 50 + "echo still here\n"
    run = boot(machine, hundred * 2 + measure + hundred * 10 + measure,
               f"{GRAPH} trace_buf_size=64K",
               SMP=min(2, machine.max_cpus), app=busy)
    before, after = run.lines("^MemAvailable")
    assert before == after and not errors(run)


def with_unknown_relocation(module):
    wide, order = module[4] == 2, " <>"[module[5]]
    table, = struct.unpack_from(order + "IQ"[wide], module, 32 + 8 * wide)
    for at in range(table, len(module), 64 if wide else 40):
        _, kind, _, _, offset = struct.unpack_from(
            order + ("IIQQQ" if wide else "IIIII"), module, at)
        if kind in (4, 9):
            at = offset + (4 << wide) * (1 if order == "<" else 2)
            at -= order == ">"
            return module[:at] + b"\xf7" + module[at + 1:]


def test_a_bad_file_is_named_and_leaves_nothing(machine):
    boot(machine, "")
    good = (machine.elf.parent / "modules/radio.ko").read_bytes()
    stamp = re.search(rb"radio\0([0-9a-f]{8})", good)[1]
    bad = {
        "is empty": b"",
        "not an ELF file": b"#!/bin/sh\n",
        "truncated": good[:len(good) // 2],
        "truncated: 20 bytes": good[:20],
        "another machine": good[:18] + b"\2\2" + good[20:],
        "another build": good.replace(stamp, stamp[::-1]),
        "unknown relocation": with_unknown_relocation(good),
        "no module of this kernel's": machine.elf.read_bytes(),
    }
    attempts = "".join(f"insmod /{i}\n" for i in range(len(bad))) + "".join((
        insmod("car-stereo"), insmod("radio", "khz=x"), insmod("absent"),
        insmod("radio", "fail"), f"echo > {TRACING}/trace\n",
        insmod("north") * 2, "rmmod north north\n",
        "cat /proc/meminfo\n"))
    initrd = machine.build / "bad.cpio"
    initrd.write_bytes(cpio({"init": attempts * 4 + "echo @list; lsmod", **{
        str(i): content for i, content in enumerate(bad.values())}}))
    run = machine.boot("trace_dump=off", MODULES=MODULES, INITRD=initrd)
    causes = [*bad, "Unknown symbol radio_", "takes a signed number",
              "No such file", "returned -6", "already loaded", "not loaded"]
    assert len(errors(run)) == 4 * len(causes)
    for cause, error in zip(causes, errors(run)):
        assert cause in error
    assert len(set(run.lines("^MemAvailable")[1:])) == 1
    assert len(run.section("list").splitlines()) == 1
