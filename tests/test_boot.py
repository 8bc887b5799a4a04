# SPDX-License-Identifier: MIT
"""The hand-off, parameters, the level table, and how a run ends."""
import re
import subprocess

import pytest

from graph import Graph
from harness import ENV, LEVELS, ROOT, make_command


def level_table(run):
    rows = re.findall(r"^ *(\d+) +(\w+) +(\d+) +([\d.]+) us +first=(\S+) "
                      r"last=(\S+)$", run.out, re.M)
    assert [(int(row[0]), row[1]) for row in rows] == list(enumerate(LEVELS))
    return {row[1]: (int(row[2]), row[4], row[5]) for row in rows}


def level_marks(run):
    return re.findall(r"(Start|End) (\w+) boot level", run.out)


ALL_MARKS = [(edge, level) for level in LEVELS for edge in ("Start", "End")]


@pytest.mark.everywhere
def test_default_boot_shows_levels_and_a_graph(machine):
    run = machine.boot()
    assert all(count for count, _, _ in level_table(run).values())
    assert level_marks(run) == ALL_MARKS
    run.find(r"\} /\* virtio_blk_init = -19 \*/")
    run.find(r"^# lost: 0 records$")
    assert not run.warnings and not run.err
    # Without ICOUNT, how often a driver polls depends on the host.
    out = machine.boot(ICOUNT=1).out
    assert out[out.index("bootscope on"):].count("\n") < 130


def test_level_table_agrees_with_initcall_debug(machine):
    run = machine.boot("trace_bootlevel initcall_debug")
    called = re.findall(r"^\[ *\d+\.\d{6}\] calling  (\w+)\+0x0/0x\w+ @ 1$",
                        run.out, re.M)
    returned = re.findall(r"^\[ *\d+\.\d{6}\] initcall (\w+)\+0x0/0x\w+ "
                          r"returned -?\d+ after \d+ usecs$", run.out, re.M)
    assert called == returned
    for count, first, last in level_table(run).values():
        assert (called[0], called[count - 1]) == (first, last)
        del called[:count]
    assert not called
    run.find(r"entries-written: 24/24")
    assert float(run.find(r"firmware +- +([\d.]+) us")[1]) > 0


def test_empty_and_one_entry_levels(machine):
    run = machine.boot("trace_bootlevel initcall_debug "
                       "initcall_blacklist=crc32_init,release_initrd")
    table = level_table(run)
    assert table["pure"] == (0, "-", "-")
    assert table["late"] == (1, "wait_for_disks", "wait_for_disks")
    assert level_marks(run) == ALL_MARKS
    assert not run.lines("calling  crc32_init")
    run.find("initcall crc32_init blacklisted")


def test_trace_bootlevel_patches_nothing(machine):
    digests = [machine.boot(cmdline).find(r"image: sha256 (\w+)")[1]
               for cmdline in ("", "trace_bootlevel",
                               "ftrace=function trace_dump=off")]
    assert digests[0] == digests[1] != digests[2]


def test_level_marks_are_in_order_among_calls(machine):
    run = machine.boot("trace_bootlevel ftrace=function "
                       "ftrace_filter=crc32_init,ramfs_init")
    order = re.findall(r"(\w+ (?:pure|core)) boot level$|: (\w+) <-", run.out,
                       re.M)
    assert ["".join(item) for item in order] == [
        "Start pure", "crc32_init", "End pure",
        "Start core", "ramfs_init", "End core"]


def test_tracing_starts_before_memory_and_console(machine):
    run = machine.boot("ftrace=function_graph trace_options=funcgraph-proc")
    graph = Graph(run.out)
    start = graph.roots[0]
    steps = [call.name for call in start.children]
    assert start.name == "start_kernel" and start.us
    assert steps[0] == "arch_setup" and "mm_init" in steps
    assert graph.lost == 0
    assert graph.records == int(run.find(r"entries-written: (\d+)/")[1])


def test_an_error_three_calls_deep(machine, tmp_path):
    folder = tmp_path / "my sensor"
    folder.mkdir()
    (folder / "sensor.c").write_text(
        (ROOT / "examples/sensor/sensor.c").read_text())
    run = machine.boot(app=folder, ICOUNT=1)
    assert Graph(run.out)["sensor_init"].shape() == (
        "sensor_init", "-22", [
            ("sensor_build_table", None, []),
            ("sensor_configure", "-22", [
                ("sensor_pick_range", "RANGE_4G", []),
                ("sensor_set_rate", "-22", [
                    ("sensor_check_rate", "-22", [])])])])


def test_command_line_arrives_unchanged(machine, app):
    folder = app("""
        static int show(char *value) { pr_info("<%s>\\n", value); return 1; }
        __setup("my_opt=", show);
        static int refuse(char *value) { return 0; }
        __setup("picky=", refuse);""")
    cmdline = ('my-opt="a b;*" "my_opt=c d" my_opt=$HOME$(id)`id`\'\\,#% '
               'my_opt= picky=1')
    run = machine.boot(cmdline, app=folder, script="cat /proc/cmdline")
    assert cmdline in run.out.splitlines()
    assert re.findall(r"\] <(.*)>$", run.out, re.M) == [
        "a b;*", "c d", "$HOME$(id)`id`'\\,#%", ""]
    assert len(run.warnings) == 1 and "picky=1" in run.warnings[0]


def test_each_bad_parameter_gets_one_warning(machine):
    bad = """nonsense ftrace=graph ftrace ftrace_filter=no_such_*
        ftrace_notrace=nor_this ftrace_graph_filter=nope trace_buf_size=lots
        ftrace_graph_max_depth=-1 tracing_thresh=1ms ftrace_levels=drivers
        trace_options=colour trace_event=nope trace_dump=pdf initcall_debug=2
        initcall_blacklist=nobody stack_budget=x stacktrace_filter=none
        dyndbg=+q nomodule.dyndbg=+p trace_clock=sundial
        ftrace_filter=kmalloc:explode""".split()
    run = machine.boot(" ".join(bad))
    assert len(run.warnings) == len(bad)
    for word in bad:
        assert sum(f'"{word}"' in line for line in run.warnings) == 1


def test_printk(machine, app):
    run = machine.boot("", app=app(r"""
        static int talk(void)
        {
            printk("<no newline");
            printk(KERN_ERR "<%pe %ps %pM", ERR_PTR(-5), talk, talk);
            pr_cont(" %Lx\n<two lines\n", 1ULL << 40);
            return 0;
        }
        late_initcall(talk);"""))
    assert re.findall(r"^\[ +\d+\.\d{6}\] <(.*)", run.out, re.M) == [
        "no newline", "-5 talk (no %pM here) 10000000000", "two lines"]


@pytest.mark.only("arm64", "arm")
def test_entry_at_el2(machine):
    machine.boot("", app="threads", SMP=2,
                 QEMU_FLAGS="-M virtualization=on").find("4 threads, 0 corr")


def test_overlong_command_line(machine):
    run = machine.boot("initcall_debug " * 400 + "trace_bootlevel")
    assert len(run.warnings) == 1
    assert "longer than 4095 bytes" in run.warnings[0]
    assert run.lines("calling  ")


@pytest.mark.parametrize("smp", [1, 4])
def test_icount_repeats_byte_for_byte(machine, smp):
    first, second = (machine.boot(
        "trace_bootlevel initcall_debug ftrace=function_graph "
        "ftrace_filter=w_*,switch_thread,irq_dispatch trace_event=sched",
        app="threads", ICOUNT=1, SMP=smp).out for _ in range(2))
    assert first == second and "w_worker" in first


@pytest.mark.only("arm64", "riscv", "arm", "ppc32")
@pytest.mark.parametrize("damage, cause", [
    ("*(int *)$tree = 0", "magic number"),
    ("*(int *)($tree + 36) = 0, *(char *)($tree + 39) = 64",
     "(runs past|cut short)"),
])
def test_a_broken_device_tree_is_named(machine, damage, cause):
    command = make_command(f"qemu-{machine.arch}",
                           **machine.variables(GDB=1, TIMEOUT=30))
    register = {"arm64": "$x0", "riscv": "$a1", "arm": "$r0",
                "ppc32": "$r3"}[machine.arch]
    # On arm, _start runs from wherever the image was loaded.
    place = "boot_entry" if machine.arch == "arm" else "_start"
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ENV, text=True,
                          stderr=subprocess.PIPE) as guest:
        assert "Waiting for: gdb" in guest.stderr.readline()
        socket = machine.elf.with_name("gdb.socket")
        steps = [f"shell timeout 20 sh -c 'until [ -S {socket} ]; do :; done'",
                 f"target remote {socket}", f"hbreak *{place}",
                 *["continue"] * (machine.arch != "ppc32"),  # it is there
                 f"set $tree = {register}", f"set {damage}", "detach"]
        subprocess.run(["gdb-multiarch", "-batch", "-nx", machine.elf,
                        *(f"-ex={step}" for step in steps)],
                       capture_output=True, timeout=60)
        out = guest.stdout.read()
    assert re.search(f"device tree .* is broken: .*{cause}", out)
    assert guest.returncode
