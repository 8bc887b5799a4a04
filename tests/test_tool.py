# SPDX-License-Identifier: MIT
"""bootscope's run, report, graph, why and diff, and installing it."""
import json
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pexpect
import pytest

from graph import Graph
from harness import APPS, ARCHES, ENV, LEVELS, ROOT, make

SAMPLE = ROOT / "tests/samples/v1.log"
PACKED = "trace_dump=packed ftrace=function_graph "


def test_run_captures_and_reports(machine, bootscope, tmp_path):
    log = tmp_path / "boot.log"
    run = bootscope("run", "--arch", machine.arch, "--build-dir",
                    machine.build, "--app", ROOT / "examples/sensor",
                    "--icount", "--smp", 2, "-o", log, "--", "initcall_debug",
                    "ftrace=function_graph", "stacktrace", "oops",
                    "dyndbg=module sensor +T")
    assert run.out == bootscope("report", log).out and "\x1b" not in run.out
    run.find(r"Slowest initcalls\n +[\d.]+ ms  sensor_init +device")
    run.find(r"calls\n.* 1  sensor_build_table  \S*sensor.c:2\d$")
    run.find(r"sensor_init +-22 \(EINVAL\)")
    assert re.fullmatch(r'.*warning: "oops": unknown parameter\n', run.err)
    assert "800 Hz wanted" in bootscope("graph", log).out

    report = json.loads(bootscope("report", "--json", log).out)
    text = log.read_text()
    assert [level["name"] for level in report["levels"]] == LEVELS
    assert [(row["name"], str(row["result"]), str(row["ns"] // 1000))
            for row in report["initcalls"]] == re.findall(
        r"initcall (\w+)\+\S+ returned (\S+) after (\d+)", text)
    assert sum(row["bytes"] for row in report["deepest_stack"]) > 500


@pytest.mark.only("riscv")
def test_run_fails_with_the_guest(machine, bootscope, tmp_path):
    log = tmp_path / "log"
    start = ["run", "--arch", "riscv", "--build-dir", machine.build]
    run = bootscope(*start, "--app", APPS / "faults", "-o", log, "--",
                    "fault=panic", "ftrace_graph_filter=faults_init", status=1)
    assert "\nfaults_init did not return\n  faults_init()\n    go_wrong()\n" \
        in bootscope("why", log).out
    assert "did not finish" in bootscope("diff", SAMPLE, log, "--fail-over",
                                         1000, status=1).err
    assert "not syncing: as asked" in run.err
    run.find("faults_init +did not return")
    assert "not a folder" in bootscope(*start, "--app", "absent", status=2).err


def test_runs_at_once_each_boot_their_own_app(machine, bootscope, tmp_path):
    def run(name):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "main.c").write_text(
            f"#include <bootscope.h>\nstatic int {name}(void) {{ return -1; }}"
            f"\nlate_initcall({name});\n")
        return bootscope("run", "--arch", machine.arch, "--build-dir",
                         machine.build, "--app", folder).out

    names = ["one_init", "two_init", "six_init"]
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(run, names))
    assert [{name for name in names if name in report}
            for report in reports] == [{name} for name in names]


def test_run_keeps_or_replaces_the_defaults(machine, bootscope, tmp_path,
                                            monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = ["run", "--arch", machine.arch, "--build-dir", machine.build]
    bootscope(*start, "--", "stacktrace").find(
        r"^No calls were traced.*\n.*--append")
    run = bootscope(*start, "--append", "stacktrace", "-o", "-")
    assert not list(tmp_path.iterdir())
    report = bootscope("report", log=run.out)
    assert report.out == run.err and "No calls" not in report.out
    report.find(r"Functions by self time(?s:.*)Depth +Size")


def test_a_fault_has_its_file_and_line(machine, bootscope, app):
    folder = app("""static int bad_init(void)
        {
            pr_info("about to\\n");
            __builtin_trap();
        }
        late_initcall(bad_init);""")
    run = bootscope("run", "--arch", machine.arch, "--build-dir",
                    machine.build, "--app", folder, status=1)
    assert f"Source lines\n  {folder.resolve()}/main.c:5: bad_init\n" \
        in run.out


def test_top_limits_json_only_if_it_is_given(bootscope):
    whole, top = (json.loads(bootscope("report", "--json", *flags, SAMPLE).out)
                  for flags in ([], ["--top", 2]))
    assert len(whole["functions"]) > 10 < len(whole["initcalls"])
    assert top["functions"] == whole["functions"][:2]
    assert top["initcalls"] == sorted(whole["initcalls"],
                                      key=lambda row: -row["ns"])[:2]
    assert top["failures"] == [
        {"name": row["name"], "result": row["result"]}
        for row in whole["initcalls"] if row["result"]]


@pytest.mark.only("riscv")
def test_a_dropped_call_takes_its_events_along(machine, bootscope, app):
    log = machine.boot(PACKED + "ftrace_filter=m_*", ICOUNT=1, app=app("""
        static noinline void m_quick(void) { trace_printk("quick"); }
        static int m_init(void)
        {
            m_quick();
            trace_printk("slow");
            udelay(100);
            return 0;
        }
        late_initcall(m_init);""")).out

    def comments(*flags):
        return Graph(bootscope("graph", *flags, log=log).out).comments
    assert comments() == ["quick", "slow"]
    assert comments("--min-duration", 50) == comments("--depth", 1) == ["slow"]


@pytest.mark.parametrize("args, message", [
    ("", "see --help"), ("frob", "see --help"), ("report", "takes one log"),
    ("report absent", "No such file"), ("report --fold x", "takes no --fold"),
    ("run", "needs --arch"), ("run --arch mips", "not one of"),
    ("diff a b --fail-over lots", '"lots" is not a number'),
    ("diff a b --each", "goes with --fail-over"),
    ("run --arch x86 driver", "a folder follows --app"),
    ("run --arch x86 -o - --json", "both want standard output"),
    ("export -o x.pdf x", "needs --format"),
    (f"graph --level nix {SAMPLE}", 'no level "nix"'),
    (f"export --format json -o {SAMPLE} {SAMPLE}", "overwrite the log"),
])
def test_a_wrong_call(bootscope, args, message):
    assert message in bootscope(*args.split(), status=2).err


def test_help_version_and_manual_agree(bootscope):
    assert re.fullmatch(r"bootscope \d+\.\d+\.\d+\n",
                        bootscope("--version").out)
    manual = (ROOT / "docs/bootscope.1").read_text().replace("\\-", "-")
    flags = set(re.findall(r"--[a-z][\w-]+", bootscope("--help").out))
    assert len(flags) > 25 and flags <= set(re.findall(r"--[\w-]+", manual))


def test_colour_on_a_terminal(bootscope):
    env = {name: ENV[name] for name in ENV if name != "NO_COLOR"}
    assert b"\x1b[1m" in pexpect.run(f"{bootscope.path} why {SAMPLE}", env=env)


def test_self_times_agree_with_the_graph(bootscope):
    calls = Graph(bootscope("graph", SAMPLE).out)
    report = json.loads(bootscope("report", "--json", SAMPLE).out)
    assert len(report["functions"]) > 20
    for row in report["functions"][:20]:
        named = [call for call in calls.named(row["name"])
                 if call.in_irq or call.thread != "<idle>-0"]
        assert row["calls"] == len(named)
        if any(call in calls.open for call in named):
            continue
        assert row["self_ns"] / 1000 == pytest.approx(sum(
            call.us - sum(child.us for child in call.children)
            for call in named), abs=0.02)


def test_graph_narrows(bootscope):
    def names(*args):
        graph = Graph(bootscope("graph", SAMPLE, *args).out)
        assert {call.name for call in graph.open} <= {"arch_idle"}
        return [call.name for call in graph.calls
                if call.thread == "init-1" and not call.in_irq]

    assert names("--function", "sensor_s*") == [
        "sensor_set_rate", "sensor_check_rate"]
    assert names("--function", "sensor_init", "--depth", 2) == [
        "sensor_init", "sensor_build_table", "sensor_configure"]
    assert names("--level", "pure") == ["crc32_init"]
    assert names("--min-duration", 30000) == [
        "start_kernel", "sensor_init", "sensor_build_table"]
    assert {call.cpus[0] for call in Graph(
        bootscope("graph", SAMPLE, "--cpu", 1).out).calls} == {1}


@pytest.mark.only("arm64")
def test_fold_and_net_time(machine, bootscope):
    def boot(cmdline):
        return machine.boot(f"{cmdline} calls=5000", app="calls", ICOUNT=1).out

    log = boot(PACKED + "ftrace_filter=short_*")
    graph = Graph(bootscope("graph", "--fold", log=log).out)
    assert [call.name for call in graph.calls] == ["short_batch", "short_call"]
    assert [text.split(",")[0] for text in graph.comments] == [
        "short_call: 98 more like it", "short_batch: 49 more like it"]

    def initcall_ns(log, *args):
        report = json.loads(bootscope("report", "--json", *args, log=log).out)
        return next(row["ns"] for row in report["initcalls"]
                    if row["name"] == "calls_init")

    untraced = initcall_ns(boot("trace_dump=packed"))
    assert initcall_ns(log) > 3 * untraced
    assert initcall_ns(log, "--net") == pytest.approx(untraced, rel=0.02)


def test_why_is_not_fooled(machine, bootscope):
    log = machine.boot(PACKED, app="errors").out
    found = {row["initcall"]: (row["errno"], row["chain"][1:])
             for row in json.loads(bootscope("why", "--json", log=log).out)}
    assert found["handled_then_failed_init"] == (
        -22, ["set_mode", "check_range"])
    assert found["own_error_init"] == (-22, [])
    assert found["translated_init"] == (-2, ["get_clock"])
    run = bootscope("why", log=log)
    assert run.out.startswith("handled_then_failed_init returned -22 "
                              "(EINVAL), which began in check_range\n")
    run.find("Less likely.*: own_error_init > read_optional$")
    run.find(r"after read_register\(\) = -5 \(EIO\)")


@pytest.mark.only("x86")
def test_why_without_calls_says_how_to_get_them(machine, bootscope):
    log = machine.boot("trace_dump=packed", app="errors").out
    bootscope("why", log=log).find("ftrace_graph_filter=own_error_init$")


@pytest.mark.only("ppc64")
def test_reports_tell_statics_apart_by_file(machine, bootscope):
    log = machine.boot(PACKED + "ftrace_filter=t_same*", app="types").out
    report = json.loads(bootscope("report", "--json", log=log).out)
    assert {row["name"] for row in report["functions"]} == {
        "t_same_name [types.c]", "t_same_name [other.c]"}


def test_a_narrowed_graph_keeps_its_net_times(bootscope):
    def duration(*flags):
        return bootscope("graph", *flags, SAMPLE).find(
            r"([\d.]+) us *\|  \}")[1]
    assert duration("--net", "--depth", 1) == duration("--net") != duration()


def test_diff_is_a_gate_with_no_noise(machine, bootscope, tmp_path):
    old, same, slow = logs = [tmp_path / name for name in "abc"]
    for log, calls in zip(logs, (100000, 100000, 116800)):
        log.write_text(machine.boot(
            f"{PACKED} ftrace_filter=short_*,*_init calls={calls} "
            "initcall_blacklist=measure_image", app="calls", ICOUNT=1).out)
    bootscope("diff", old, same, "--fail-over", 0).find("make the same 1000")
    bootscope("diff", slow, old, "--fail-over", 0)
    bootscope("diff", old, slow, "--fail-over", 20)
    run = bootscope("diff", old, slow, "--fail-over", 10, status=1)
    run.find(r"Initcalls\n.*\+1[56]\.\d%  calls_init")
    run.find("new: short_batch, called by calls_init")
    result = json.loads(bootscope("diff", "--json", old, slow).out)
    assert result["functions"][0]["name"].startswith("short_")
    bootscope("diff", old, slow, "--each", "--fail-over",
              result["percent"] + 0.1, status=1)


@pytest.mark.slow
@pytest.mark.xdist_group("riscv")
def test_an_installed_copy_needs_no_checkout():
    """From a copy of the tree that is then removed, and not as root."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o777)
        shutil.copytree(ROOT, top / "tree", ignore=shutil.ignore_patterns(
            "build", ".git", "tests"))
        built = make("-C", str(top / "tree"), "install", "deb", PREFIX="/opt",
                     DESTDIR=top / "installed", KCFLAGS="-O0 -g1")
        assert built.status == 0, built.err
        (package,) = (top / "tree/build").glob("bootscope_*.deb")
        subprocess.run(["dpkg-deb", "-x", package, top / "deb"], check=True)
        shutil.rmtree(top / "tree")

        def run(prefix, *args):
            return subprocess.check_output(
                [top / prefix / "bin/bootscope", "run", *args], cwd=top,
                env={"PATH": ENV["PATH"], "HOME": name}, text=True,
                user="nobody" if os.geteuid() == 0 else None)

        for arch in ARCHES:
            assert "subsys" in run("installed/opt", "--arch", arch, "--",
                                   "trace_bootlevel")
        assert "subsys" in run("deb/usr", "--arch", "ppc64", "--",
                               "trace_bootlevel")
        assert "sensor_build_table" in run(
            "deb/usr", "--arch", "x86", "--app",
            "deb/usr/share/bootscope/examples/sensor")
