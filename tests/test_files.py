# SPDX-License-Identifier: MIT
"""The files under /sys/kernel/tracing."""
import re

import pytest

from graph import Graph


def transcript(machine, steps, **variables):
    """Runs each command, and compares the words that it prints."""
    run = machine.shell("".join(f"echo @{i}; {command}\n"
                                for i, (command, _) in enumerate(steps)),
                        **variables)
    for i, (command, expected) in enumerate(steps):
        assert run.section(i).split() == expected.split(), command


def test_the_readme_names_every_file(machine):
    run = machine.shell("echo @a; ls; echo @b; cat README")
    names = set(run.section("a").split()) - {"README"}
    assert len(names) >= 24 and names <= set(re.findall(r"\w+",
                                                        run.section("b")))


def test_filters_truncate_append_and_remove(machine):
    everything = "#### all functions enabled ####"
    nothing = "#### no functions disabled ####"
    steps = []
    for name, empty in [("set_ftrace_filter", everything),
                        ("set_ftrace_notrace", nothing),
                        ("set_graph_function", everything),
                        ("set_graph_notrace", nothing),
                        ("stack_trace_filter", everything)]:
        steps += [(f"{command}; cat {name}", words) for command, words in [
            ("echo -n", empty),
            (f"echo 'alloc_[ls][am]*' > {name}", "alloc_small alloc_large"),
            (f"echo '!*small' >> {name}", "alloc_large"),
            (f"echo msleep >> {name}", "alloc_large msleep"),
            (f"echo kfree > {name}", "kfree"),
            (f"echo > {name}", empty)]]
    run = machine.shell("".join(f"echo @{i}; {command}\n"
                                for i, (command, _) in enumerate(steps)))
    for i, (command, expected) in enumerate(steps):
        assert sorted(run.section(i).split()) == sorted(expected.split()), \
            command


def test_settings_read_back(machine):
    transcript(machine, [
        ("cat available_tracers current_tracer",
         "function_graph function nop nop"),
        ("echo function > current_tracer; cat current_tracer", "function"),
        ("echo 0 > tracing_on; cat tracing_on", "0"),
        ("echo 3 > max_graph_depth; cat max_graph_depth", "3"),
        ("echo 250 > tracing_thresh; cat tracing_thresh", "250"),
        ("echo 62 > buffer_size_kb; cat buffer_size_kb", "64"),
        ("cat tracing_cpumask; echo 2 > tracing_cpumask; cat tracing_cpumask",
         "3 2"),
        ("echo uptime > trace_clock; cat trace_clock",
         "local global counter [uptime] mono"),
        ("echo nooverwrite > trace_options; cat options/overwrite", "0"),
        ("echo 1 > options/funcgraph-tail; cat options/funcgraph-tail", "1"),
        ("echo kthread_run:traceoff:3 kmalloc:traceon > set_ftrace_filter; "
         "echo '!kmalloc:traceon' >> set_ftrace_filter; cat set_ftrace_filter",
         "#### all functions enabled #### kthread_run:traceoff:count=3"),
    ], SMP=2)


def test_a_filter_whose_functions_were_freed_stays_empty(machine):
    transcript(machine, [
        ("echo kthread_run:traceoff >> set_ftrace_filter; "
         "cat set_ftrace_filter", "kthread_run:traceoff:unlimited"),
    ], cmdline="ftrace_filter=smp_init,smp_init:stacktrace")


def test_events(machine):
    transcript(machine, [
        ("cat set_event events/enable", "0"),
        ("echo irq > set_event; cat set_event events/irq/enable events/enable",
         "irq:irq_handler_entry irq:irq_handler_exit 1 X"),
        ("echo '!irq_handler_exit' >> set_event; cat events/irq/enable", "X"),
        ("echo sched:sched_switch > set_event; cat set_event",
         "sched:sched_switch"),
        ("echo 1 > events/sched/sched_wakeup/enable; cat set_event",
         "sched:sched_switch sched:sched_wakeup"),
        ("echo 0 > events/enable; cat set_event", ""),
        ("ls events",
         "enable ftrace header_event header_page initcall irq sched"),
    ])


def test_trace_keeps_and_trace_pipe_consumes(machine):
    run = machine.shell("""echo one > trace_marker; echo two > trace_marker
        echo @a; cat trace; echo @b; dump text; echo @c; cat trace_pipe
        echo three > trace_marker; echo >> trace; echo @d; cat trace
        echo > trace; echo @e; cat trace_pipe
        echo four > trace_marker; echo 8 > buffer_size_kb; echo @f; cat trace
        echo function > current_tracer; echo nop > current_tracer
        echo @g; cat trace""")
    assert [re.findall(r"tracing_mark_write: (\w+)", run.section(name))
            for name in "abcdefg"] == [
        *[["one", "two"]] * 3, ["three"], [], ["four"], []]


def test_tracing_on_cpumask_and_clock_act(machine):
    run = machine.shell("""echo b_leaf > set_ftrace_filter
        echo 8 > buffer_size_kb; echo 2 > tracing_cpumask
        echo function > current_tracer; echo counter > trace_clock
        sleep 0.3; echo 0 > tracing_on; echo @a; cat trace
        echo > trace; sleep 0.05; echo @b; cat trace""", app="stress", SMP=2)
    rows = re.findall(r"\[(\d+)\] +(\d+): b_leaf <-", run.section("a"))
    assert len(rows) > 100
    assert rows == [("001", str(i + 1)) for i in range(len(rows))]
    assert "entries-written: 0/0" in run.section("b")


def accounted(text):
    """Parses a dump, and checks that every record is either shown or lost."""
    graph = Graph(text)
    kept, written = map(int, re.search(r"written: (\d+)/(\d+)", text).groups())
    assert graph.records + graph.lost == written and graph.records <= kept
    return graph


@pytest.mark.slow
def test_switching_a_thousand_times_under_load(machine):
    changes = ["echo function_graph > current_tracer",
               "echo 'b_*' 'sched*' '*irq*' > set_ftrace_filter",
               "echo 1 > /proc/sys/kernel/stack_tracer_enabled",
               "echo function > current_tracer",
               "echo b_tree > set_ftrace_notrace",
               "echo 0 > /proc/sys/kernel/stack_tracer_enabled",
               "echo > set_ftrace_filter",
               "echo nop > current_tracer",
               "echo function_graph > current_tracer",
               "echo > set_ftrace_notrace"]
    extras = ["echo sched > set_event", "echo > set_event",
              "echo func b_leaf +T > /proc/dynamic_debug/control",
              "echo funcgraph-args > trace_options",
              "echo func b_leaf -T > /proc/dynamic_debug/control",
              "echo nofuncgraph-args > trace_options"]
    script = ["echo @before; cat /proc/rounds"]
    for i in range(100):
        script += changes + [extras[i % len(extras)]]
        if i % 50 == 49:
            script += [f"sleep 0.005; echo 0 > tracing_on; echo @{i}",
                       "cat trace; echo @; echo 1 > tracing_on"]
    script += ["echo @live; cat trace; echo @after; cat /proc/rounds"]
    # Each change waits for four CPUs, which a busy host runs by turns.
    run = machine.shell("\n".join(script), "trace_buf_size=8K "
                        "trace_options=funcgraph-proc", app="stress", SMP=4,
                        TIMEOUT=240)

    assert not run.lines("^init:")
    for i in 49, 99:
        assert accounted(run.section(i)).records
    accounted(run.section("live"))
    before, after = ([*map(int, run.section(name).split())]
                     for name in ("before", "after"))
    assert [a > b for a, b in zip(after, before)] == [True] * 6


def test_no_call_goes_missing_while_filters_change(machine):
    changes = """echo msleep sched_tick >> set_ftrace_filter; sleep 0.002
        echo b_round > set_ftrace_filter; sleep 0.002
        """ * 40
    run = machine.shell(f"""echo b_round > set_ftrace_filter
        echo function_graph > current_tracer; {changes}
        echo 0 > tracing_on; echo @a; cat trace""",
                        "trace_options=funcgraph-proc", app="stress", SMP=4)
    graph = accounted(run.section("a"))
    assert not graph.lost and graph.named("sched_tick")
    for thread in range(6):
        rounds = [call for call in graph.named("b_round")
                  if call.thread.startswith(f"busy{thread}-")]
        numbers = [int(call.value) for call in rounds
                   if call not in graph.open]
        assert len(numbers) >= max(len(rounds) - 1, 2)
        assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
