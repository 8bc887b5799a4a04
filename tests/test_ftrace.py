# SPDX-License-Identifier: MIT
"""What people who know ftrace type."""
import ctypes
import re
import subprocess

GRAPH = "ftrace=function_graph"
FAMILY = """
TRACE_EVENT(family, born, "name=%s rank=%d flags=0x%x");
static void work(const char *name, int rank)
{
    trace_event(born, name, rank, 0x10 + rank);
}
static int child(void *done) { work("child", -1); complete(done); return 0; }
static int family_init(void)
{
    DECLARE_COMPLETION_ONSTACK(done);

    work("parent", 2);
    kthread_run(child, &done, "child");
    wait_for_completion(&done);
    msleep(1);
    return 0;
}
module_init(family_init);
"""
RUN = "insmod /lib/modules/family.ko; rmmod family\n"


def lines(run, name):
    return run.section(name).strip().splitlines()


def records(run, name):
    return [line for line in lines(run, name) if not line.startswith("#")]


def errors(run):
    return [line.split(": ", 1)[1] for line in run.lines(r"^init:\d+: ")]


def test_snapshots(machine, bootscope):
    run = machine.shell("""
        echo @freed; cat snapshot
        echo one > trace_marker; echo 1 > snapshot; echo two > trace_marker
        echo @taken; cat snapshot; echo @live; cat trace
        echo 2 > snapshot; echo @emptied; cat snapshot
        echo 0 > snapshot; echo @gone; cat snapshot; dump snapshot
        echo do_ls > set_ftrace_filter; echo function_graph > current_tracer
        echo do_cd:snapshot:1 >> set_ftrace_filter
        ls README; cd .; ls README; ls README; cd .
        echo @triggered; cat snapshot; echo @rest; cat trace
        echo @packed; dump packed snapshot""", SMP=min(2, machine.max_cpus))
    for name, state in (("freed", "freed"), ("emptied", "allocated"),
                        ("gone", "freed")):
        assert f"# * Snapshot is {state} *" in lines(run, name)
    assert [line[-3:] for name in ("taken", "live")
            for line in records(run, name)] == ["one", "two"]
    assert errors(run) == ["dump: the snapshot is empty"]
    assert run.section("triggered").count("do_ls") == 1
    assert run.section("rest").count("do_ls") == 2
    assert bootscope("graph", log=run.out).out.count("do_ls") == 1


def test_a_snapshot_of_nothing_is_empty(machine):
    run = machine.shell("""
        echo kept > trace_marker; echo 1 > snapshot; echo 1 > snapshot
        echo @again; cat snapshot; dump snapshot
        echo cleared > trace_marker; echo > trace; echo 1 > snapshot
        echo @cleared; cat snapshot""", SMP=min(2, machine.max_cpus))
    for name in "again", "cleared":
        assert "# * Snapshot is allocated *" in lines(run, name)
    assert errors(run) == ["dump: the snapshot is empty"]


def test_a_trigger_takes_snapshots_inside_the_scheduler(machine):
    run = machine.shell("cat snapshot | grep -c pick_next",
                        f"{GRAPH} ftrace_filter=pick_next,pick_next:snapshot "
                        "trace_buf_size=64K", app="threads",
                        SMP=min(4, machine.max_cpus))
    assert int(run.lines(r"^\d+\s*$")[0])


def test_triggers(machine):
    texts = ["do_ls:enable_event:sched:sched_wait:unlimited",
             "do_cd:disable_event:sched:sched_wait:count=2",
             "do_help:dump:count=1", "kmalloc:stacktrace:count=0"]
    enable = "cat events/sched/sched_wait/enable"
    run = machine.shell(f"""
        echo do_ls:enable_event:sched:sched_wait do_help:dump \
            do_cd:disable_event:sched:sched_wait:2 > set_ftrace_filter
        echo kmalloc:stacktrace:0 do_ls:enable_event:a:b >> set_ftrace_filter
        echo kmalloc:stacktrace:0 >> set_ftrace_filter
        echo @set; cat set_ftrace_filter
        echo @states; {enable}; sleep 0.001; ls README; {enable}; sleep 0.001
        cd .; {enable}; sleep 0.001
        echo @dumped; help; help
        echo '!{" !".join(texts)}' >> set_ftrace_filter
        echo @unset; cat set_ftrace_filter; {enable}""", ICOUNT=1)
    assert sorted(records(run, "set")[:4]) == sorted(texts)
    assert len(errors(run)) == 1 and 'no event is called "a:b"' in run.out
    assert lines(run, "states") == ["0*", "README", "1*", "0*"]
    assert run.section("dumped").count("# tracer: nop") == 1
    assert run.section("dumped").count("sched_wait:") == 1
    assert records(run, "unset")[0] == "0"


def test_an_event_triggers_count_is_of_changes(machine):
    enable = "events/sched/sched_wait/enable"
    script = ""
    for action, state in ("enable", 0), ("disable", 1):
        trigger = f"do_cd:{action}_event:sched:sched_wait"
        script += (f"echo {trigger}:2 > set_ftrace_filter; echo @{action}\n"
                   + f"echo {state} > {enable}; cd .; cd .; cat {enable}\n" * 3
                   + f"echo '!{trigger}' > set_ftrace_filter\n")
    run = machine.shell(script)
    assert lines(run, "enable") == ["1*", "1*", "0*"]
    assert lines(run, "disable") == ["0*", "0*", "1*"]


def test_pids_and_rows(machine, app):
    def case(name, *settings):
        return "".join(f"echo {setting}\n" for setting in settings) + (
            f"echo > trace; {RUN}echo @{name}; cat trace\n")
    run = machine.shell(
        "echo @none; cat set_ftrace_pid set_event_pid\n"
        + case("own", "1 > set_ftrace_pid", "1 > set_event_notrace_pid")
        + case("forks", "function-fork event-fork > trace_options")
        + "echo @after; cat set_ftrace_pid\n"
        + case("others", "nofunction-fork noevent-fork > trace_options",
               "> set_ftrace_pid", "1 > set_ftrace_notrace_pid",
               "> set_event_notrace_pid", "1 900 > set_event_pid")
        + """echo @list; cat set_event_pid; echo 3 7 > set_ftrace_filter
        echo @rows; head -7 available_filter_functions; cat set_ftrace_filter
        echo @end; echo 99999 > set_ftrace_filter; echo x > set_event_pid""",
        "ftrace=function ftrace_filter=work:mod:family trace_event=born",
        MODULES=app(family=FAMILY))

    def seen(name):
        return [re.search(r"(\w+)-\d+ .*?: (work|born)", line).groups()
                for line in records(run, name)]
    assert lines(run, "none") == ["no pid"]
    assert seen("own") == [("init", "work"), ("child", "born")]
    assert seen("forks") == [("init", "work"), ("child", "work")]
    assert lines(run, "after") == ["1"] and lines(run, "list") == ["1", "900"]
    assert seen("others") == [("init", "born"), ("child", "work")]
    rows = lines(run, "rows")
    assert rows[7:] == [rows[2], rows[6]] and len(errors(run)) == 2


def test_filters_formats_and_the_error_log(machine, app):
    filters = {"rank < 0": ["child"], "name ~ \"p*\" && flags & 2": ["parent"],
               "!(name == child || common_pid != 1)": ["parent"],
               "comm == child": ["child"], "0": ["parent", "child"]}
    bad = {"rank > 1 && dsig ^== 1": "Field not found",
           "name ^< 3": "Illegal operation for field type",
           "^(rank == 1": "Too many '('", "flags == ^-1": "Illegal integer"}
    source = FAMILY.replace("module_init(family_init);", """
        #include <kernel/shell/shell.h>
        static int do_family(char **a, struct bs_out *o, struct bs_error *e)
        { return family_init(); }
        DEFINE_COMMAND(family, "", "");""")
    run = machine.shell("".join(
        f"echo '{text}' > events/family/born/filter; echo > trace; family\n"
        f"echo @case{i}; cat trace\n" for i, text in enumerate(filters))
        + "echo @refused\n" + "".join(
        f"echo '{text.replace('^', '')}' > events/family/filter\n"
        for text in bad) + """echo kmalloc absent > set_ftrace_filter
        echo @log; cat error_log; echo > error_log
        echo @rest; cat error_log events/family/born/filter
        echo @format; cat events/family/born/format
        echo @page; cat events/header_page
        echo irq-info > trace_options; echo @flags; cat trace""",
        "trace_event=born", app=app(source))
    for i, names in enumerate(filters.values()):
        assert re.findall(r"name=(\w+)", run.section(f"case{i}")) == names
    log = lines(run, "log")
    bad["kmalloc ^absent"] = "no traceable function"
    for i, (text, cause) in enumerate(bad.items()):
        assert f": error: {cause}" in log[3 * i]
        assert log[3 * i + 1] == "  Command: " + text.replace("^", "")
        assert log[3 * i + 2] == " " * (11 + text.index("^")) + "^"
    assert lines(run, "rest") == ["none"]
    run.find(r"init-1 +\[000\] X\.\.\.\. +\d+\.\d+: born")

    library = ctypes.CDLL("libtraceevent.so.1")
    library.tep_alloc.restype = ctypes.c_void_p
    tep = ctypes.c_void_p(library.tep_alloc())
    text, page = ("\n".join(lines(run, name)).encode() + b"\n"
                  for name in ("format", "page"))
    assert not library.tep_parse_event(tep, text, len(text), b"family")
    assert b'", __get_str(name), REC->rank, REC->flags' in text
    library.tep_parse_header_page(tep, page, len(page), 0)
    assert library.tep_get_header_page_size(tep) == machine.word


def test_the_layouts_of_a_marker_and_a_records_header(machine):
    run = machine.shell("""echo @print; cat events/ftrace/print/format
        echo @header; cat events/header_event
        echo @events; wc -l available_events""")
    library = ctypes.CDLL("libtraceevent.so.1")
    library.tep_alloc.restype = ctypes.c_void_p
    text = run.section("print").encode()
    assert not library.tep_parse_event(ctypes.c_void_p(library.tep_alloc()),
                                       text, len(text), b"ftrace")
    run.find(rf"char buf\[\];\toffset:{8 + machine.word};")
    run.find(rf"^ID: {int(run.section('events').split()[0]) + 1}$")
    assert re.findall(r"(\w+) +: +(\d+) bits", run.section("header")) == [
        ("type_len", "5"), ("time_delta", "27"), ("array", "32")]


def test_a_marker_takes_a_page_and_goes_on_in_the_next(machine, bootscope):
    text = "".join(f"{i:04}" for i in range(997))[:3987]
    run = machine.shell(f"""echo {text} > trace_marker
        echo -n {text} > /text
        echo -n {text[:-1]}\u00e9nd >> /text
        cat /text > trace_marker; cat trace; dump packed""", GRAPH)
    for out in run.out, bootscope("graph", log=run.out).out:
        assert re.findall(r"/\* (0000.*|.nd) \*/", out) == [
            text, text, text[:-1], "\u00e9nd"]


def test_pipes_paths_and_comments(machine):
    text = "".join(f"{word}\n" for word in (
        "alpha", "Beta 12", "a.b", "aab", "", "x|y", "gamma ray", "ab+"))
    commands = [
        "grep '^a*b'", "grep -i -v beta", r"grep 'a\.b\|ray$'", "grep -c a",
        "grep -E 'x|a+b' | tail -n 2", "grep -F 'b+'", "grep -n '[^a-z ]'",
        "grep -A1 '^$' | cat", "head -3 | tail -1", "wc -l", "tail -0 | wc -c"]
    run = machine.shell("".join(
        f"echo '{line}' >> /text\n" for line in text.splitlines()) + "".join(
        f"echo @n{i}; cat /text | {command}\n"
        for i, command in enumerate(commands)) + """echo @end
        cd /sys/kernel/debug/tracing; grep nop current_tracer | wc > /count
        cat /count; cat trace | ls; cat trace |
        grep -E '(a)' trace
        cd /sys/kernel/debug/dynamic_debug
        echo '# note; func kthread_run +p' > control; grep -c =p control""")
    for i, command in enumerate(commands):
        assert lines(run, f"n{i}") == subprocess.run(
            command, shell=True, input=text, text=True, capture_output=True,
            env={"LC_ALL": "C", "PATH": "/usr/bin:/bin"}
        ).stdout.strip().splitlines(), command
    assert [line for line in lines(run, "end") if line[0].isdigit()] == [
        "1 1 4", "1"]
    for error, cause in zip(errors(run), ("read a pipe", "needs a command",
                                          "a group"), strict=True):
        assert cause in error
