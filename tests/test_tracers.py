# SPDX-License-Identifier: MIT
"""What the function and graph tracers record, and ways to narrow it down."""
import re
from collections import Counter

import pytest

from graph import Graph

GRAPH = "ftrace=function_graph trace_options=funcgraph-proc "
SENSOR = "../../examples/sensor"


@pytest.mark.parametrize("tracer", [
    "function", pytest.param("function_graph", marks=pytest.mark.everywhere),
    "function_profile"])
def test_counts_agree_with_qemus_execution_log(machine, tracer, tmp_path):
    assert machine.make().status == 0
    symbols = machine.symbols()
    run = machine.shell("echo @a; cat available_filter_functions")
    listed = run.section("a").split()
    # None of these runs before the tracer starts.
    names = {name for name in symbols if re.match(
        r"k[mz]alloc|alloc_|refill|fs_add|find_child|new_node|pci_|sha256|"
        r"crc32|measure|rtc_|add_|set_command|mm_|release_", name)
        and listed.count(name) == 1}
    starts = {symbols[name][0]: name for name in names}
    # The kernel mutes itself, and asks this, just before it dumps.
    starts[symbols["init_script"][0]] = "the dump"
    log = tmp_path / "exec.log"
    ranges = ",".join(f"{address:#x}+1" for address in starts)
    cmdline = tracer if tracer == "function_profile" else f"ftrace={tracer}"
    run = machine.boot(f"{cmdline} trace_options=funcgraph-proc",
                       ICOUNT=1, QEMU_FLAGS=f"-d exec,nochain -D {log} "
                       f"-dfilter {ranges}")

    ran = Counter()
    for line in log.read_text().splitlines():
        if match := re.match(r"Trace .*\[\w+/(\w+)/", line):
            if starts[int(match[1], 16)] == "the dump":
                break
            ran[starts[int(match[1], 16)]] += 1
        elif match := re.match(r"Stopped execution.*\[(\w+)\]", line):
            ran[starts[int(match[1], 16)]] -= 1
    if tracer == "function":
        traced = re.findall(r": (\w+) <-\w+$", run.out, re.M)
    elif tracer == "function_profile":
        traced = [name for name, hits in re.findall(
            r"^  (\w+) +(\d+) .* us", run.out, re.M) for _ in range(int(hits))]
    else:
        traced = [call.name for call in Graph(run.out).calls]
    assert Counter(name for name in traced if name in names) == +ran
    assert len(ran) > 12 and sum(ran.values()) > 400


def test_function_layout_names_the_caller(machine):
    run = machine.boot("ftrace=function ftrace_filter=sensor_* "
                       "ftrace_notrace=*_table,*_r[a-b]nge", app=SENSOR)
    assert re.findall(r"^ {12}init-1 {7}\[000\] +\d+\.\d{6}: (.*)$", run.out,
                      re.M) == [
        "sensor_init <-do_one_initcall", "sensor_configure <-sensor_init",
        "sensor_set_rate <-sensor_configure",
        "sensor_check_rate <-sensor_set_rate"]


def test_graph_layout_is_linuxs(machine):
    run = machine.boot("ftrace=function_graph ftrace_filter=sensor_*",
                       app=SENSOR, ICOUNT=1)
    lines = [re.sub(r"\d", "9", line) for line in run.lines(r"^ 0\)")]
    assert lines[0] == " 9)               |  sensor_init() {"
    assert lines[1] == " 9) * 99999.99 us |    sensor_build_table();"
    assert lines[5] == (" 9)   9.999 us    |        sensor_check_rate(); "
                        "/* = -99 */")
    assert lines[8] == " 9) * 99999.99 us |  } /* sensor_init = -99 */"


@pytest.mark.parametrize("narrow, expected", [
    ("ftrace_filter=sensor_* ftrace_graph_max_depth=2",
     "init build_table configure"),
    ("ftrace_filter=sensor_*,!*_rate,!*table", "init configure pick_range"),
    ("ftrace_graph_filter=sensor_set_rate", "set_rate check_rate"),
    ("ftrace_graph_filter=sensor_configure ftrace_graph_max_depth=2",
     "configure pick_range set_rate"),
    ("ftrace_graph_filter=sensor_init ftrace_graph_notrace=sensor_set_rate",
     "init build_table configure pick_range"),
    ("ftrace_filter=sensor_* tracing_thresh=1000", "build_table init"),
    ("ftrace_filter=sensor_*,sensor_pick_range:traceoff",
     "init build_table configure pick_range"),
    ("ftrace_filter=sensor_*,sensor_init:traceoff:1,sensor_set_rate:traceon",
     None),
    ("ftrace_filter=sensor_*,misspelt", "init build_table configure "
     "pick_range set_rate check_rate"),
    ("ftrace_filter=misspelt", ""),
])
def test_narrowing(machine, narrow, expected):
    run = machine.boot(f"{GRAPH} trace_options=nofuncgraph-irqs {narrow}",
                       app=SENSOR, ICOUNT=1)
    run.find("^# tracer: function_graph$")
    if expected is None:
        assert re.findall(r"sensor_(\w+)\(", run.out) == [
            "init", "set_rate", "check_rate"]
        return
    assert [call.name for call in Graph(run.out).calls] == [
        f"sensor_{name}" for name in expected.split()]


def test_ftrace_levels(machine):
    run = machine.boot(GRAPH + "ftrace_levels=pure,core", ICOUNT=1)
    assert [call.name for call in Graph(run.out).roots if not call.in_irq] == [
        "crc32_init", "ramfs_init"]


def test_stacktrace_trigger_counts(machine):
    run = machine.boot("ftrace_filter=new_node:stacktrace:2")
    stacks = re.findall(r"<stack trace>\n((?: => .*\n)+)", run.out)
    assert len(stacks) == 2
    assert stacks[0].split()[1:14:2] == [
        "new_node", "ramfs_init", "do_one_initcall", "do_initcall_level",
        "do_initcalls", "start_kernel", "boot_entry"]


@pytest.mark.parametrize("options, pattern", [
    ("nofuncgraph-retval", r"^ 0\) .* us +\|  \}$"),
    ("nofuncgraph-retval,funcgraph-tail", r"\} /\* sensor_init \*/$"),
    ("funcgraph-abstime", r"^ +\d+\.\d{6} \|   0\) +\|  sensor_init\(\) \{$"),
    ("funcgraph-proc", r"^ 0\)     init-1     \| +\|  sensor_init\(\) \{$"),
    ("nofuncgraph-cpu,nofuncgraph-duration", r"^  sensor_build_table\(\);$"),
    ("nofuncgraph-overhead", r"^ 0\)   [\d.]+ us \|    sensor_build_table"),
])
def test_graph_options(machine, options, pattern):
    machine.boot("ftrace=function_graph ftrace_filter=sensor_* "
                 f"trace_options={options}", app=SENSOR,
                 ICOUNT=1).find(pattern)


def test_interrupts_are_marked(machine):
    run = machine.boot(GRAPH + "ftrace_graph_filter=sensor_init", app=SENSOR,
                       ICOUNT=1)
    ticks = Graph(run.out)["sensor_build_table"].children
    assert ticks and all(call.in_irq for call in ticks)
    assert len(run.lines("==========>")) == len(run.lines("<==========")) \
        == len(ticks)


def test_static_events(machine):
    run = machine.boot("trace_event=initcall:*,irq,sched:sched_switch",
                       app="threads", ICOUNT=1)
    run.find(r": initcall_level: level=device$")
    run.find(r": initcall_finish: func=virtio_blk_init\+0x0/\w+ ret=-19$")
    run.find(r": irq_handler_entry: irq=\d+ name=timer$")
    run.find(r"init-1 .*: sched_switch: prev_comm=init prev_pid=1 "
             r"prev_state=S ==> next_comm=\S+ next_pid=\d+$")
    assert not run.lines("sched_wakeup")


def test_trace_printk_formats_later_and_copies_strings(machine, app):
    run = machine.boot("", app=app(r"""
        static int talk(void)
        {
            char word[] = "before", *format = "made %s", big[3000] = "";

            for (int i = 0; i < 2; i++) {
                trace_printk("plain\n");
                trace_printk("%d %#llx\n", -i, 1ULL << 40);
                trace_printk("%s|%.3s|%-*d|%c|%ps|%%", word, word, 4, 7, 'z',
                             talk);
                strcpy(word, "after");
            }
            barrier();
            __asm__("" : "+r"(format));
            trace_printk(format, word);
            trace_printk("two\nlines\033[2J");
            memset(big, 'x', sizeof(big) - 1);
            trace_printk("%s %d", big, 5);
            tracing_off();
            trace_printk("unseen");
            return 0;
        }
        late_initcall(talk);"""))
    *said, cut = re.findall(r": talk: (.*)", run.out)
    assert said == ["plain", "0 0x10000000000", "before|bef|7   |z|talk|%",
                    "plain", "-1 0x10000000000", "after|aft|7   |z|talk|%",
                    "made after", r"two\nlines\x1b[2J"]
    assert re.fullmatch(r"x{880,}\.\.\. 5", cut)


def test_a_function_s_pointer_is_named_as_its_code_is(machine, bootscope, app):
    """It may lead to a descriptor. A site's second message has a shortcut."""
    log = machine.boot("trace_dump=packed", app=app("""
        static int talk(void)
        {
            for (int i = 0; i < 2; i++) {
                trace_printk("%pS %ps", talk, (void *)8);
                trace_printk("%ps", __builtin_return_address(0));
            }
            return 0;
        }
        late_initcall(talk);""")).out
    assert re.findall(r": talk: (.*)", bootscope("graph", log=log).out) == [
        f"talk+0x0/{machine.symbols()['talk'][1]:#x} 0x8",
        "do_one_initcall"] * 2
