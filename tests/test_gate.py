# SPDX-License-Identifier: MIT
"""diff --fail-over: what fails it, what must not, and when it cannot tell."""
import json
import re

import pytest

from harness import ROOT, Machine

SAMPLE = ROOT / "tests/samples/v1.log"
GRAPH = "trace_dump=packed ftrace=function_graph"
DRIVER = """
static char change;

static notrace void spin(int count)
{
    for (volatile int i = 0; i < count; i++)
        ;
}

static int set_change(char *text)
{
    change = *text;
    spin(change == 'h' ? 500000 : 0);
    return 1;
}
__setup("change=", set_change);

static noinline void take_detour(void) { spin(1); }
static noinline void go_on(void) { spin(change == 's' ? 1500000 : 1000000); }

static int radio_init(void)
{
    pr_info("up at %llu\\n", ktime_get_ns());
    if (change == 'd')
        take_detour();
    go_on();
    return change == 'e' ? -EIO : change == 'a' ? -ENODEV : 0;
}
late_initcall(radio_init);
"""
UNUSED = "const char picture[200000] = { 1 };\n" + "".join(
    f"int unused_{i}(void) {{ return {i}; }}\n" for i in range(400))
ABSENT = """
static int modem_init(void) { return -ENODEV; }
late_initcall(modem_init);
"""


@pytest.fixture
def boot(machine, app, tmp_path):
    """The change is one letter: none, error, absent, slow, handler, detour."""
    def log(change, more="", cmdline=GRAPH, **variables):
        path = tmp_path / f"{len(list(tmp_path.glob('*.log')))}.log"
        path.write_text(machine.boot(
            f"{cmdline} change={change}", app=app(DRIVER + more), ICOUNT=1,
            **variables).out)
        return path
    return log


@pytest.fixture
def gate(bootscope):
    def run(old, new, status, limit=5):
        return bootscope("diff", "--fail-over", limit, "--each", old, new,
                         status=status)
    return run


def test_a_new_failure_fails_and_an_old_one_does_not(boot, gate, bootscope):
    good, broken, absent = map(boot, "nea")
    run = gate(good, broken, 1)
    assert run.err == "bootscope: radio_init now fails with -5 (EIO)\n"
    run.find(r"New failures\n  radio_init +-5 \(EIO\)$")
    assert json.loads(bootscope("diff", "--json", good, broken).out)[
        "new_failures"] == [{"name": "radio_init", "result": -5}]
    gate(good, absent, 1)
    gate(absent, broken, 1)
    gate(broken, broken, 0)
    gate(broken, good, 0)
    gate(good, boot("n", ABSENT), 0)


@pytest.mark.parametrize("cmdline", [pytest.param(GRAPH, id="graph"), *(
    pytest.param(f"trace_dump=packed {more}", id=name, marks=pytest.mark.slow)
    for name, more in [("nop", ""), ("flat", "ftrace=function"),
                       ("level", "ftrace=function_graph ftrace_levels=late")])
])
def test_only_the_users_work_counts(boot, gate, bootscope, cmdline):
    old, handler, small_slow = (boot(change, "", cmdline) for change in "nhs")
    bigger, detour, slow = (boot(change, UNUSED, cmdline) for change in "nds")
    assert json.loads(bootscope("diff", "--json", old, bigger).out)[
        "percent"] > 20
    assert "part after" not in gate(old, bigger, 0, limit=0.2).out
    # Its loop is half as long again, and its message no longer.
    assert 49 < float(re.search(r"radio_init is (\S+)% slower",
                                gate(old, slow, 1).err)[1]) <= 50.1
    # A smaller image hides nothing either.
    assert "boot is" in gate(bigger, small_slow, 1).err
    if "ftrace_levels" not in cmdline:
        gate(old, handler, 1)
    if "ftrace=" in cmdline:
        gate(old, detour, 0).find(
            r"part after \d+ calls\n  old: go_on.*\n  new: take_detour")


def test_boots_that_cannot_be_compared(boot, gate, bootscope):
    one = boot("n")
    for other, cause in [
            (boot("n", SMP=2), "different numbers of CPUs, 2 and 1"),
            (boot("n", cmdline="trace_dump=packed"), "different tracers"),
            (ROOT / "tests/samples/chain-v1.log", "numbers of programs")]:
        assert cause in gate(other, one, 2).err
        bootscope("diff", other, one).find(f"^Warning: .*{cause}")


@pytest.mark.slow
@pytest.mark.only("arm64")
def test_the_dump_names_its_architecture(boot, gate, bootscope, builds):
    other = Machine("riscv", builds / "arm64/other", bootscope.path)
    log = boot("n", QEMU_FLAGS="-cpu cortex-a57,cntfrq=10000000")
    log.with_name("other").write_text(other.boot(GRAPH, ICOUNT=1).out)
    assert gate(log, log.with_name("other"), 2).err == (
        "bootscope: no verdict: the boots ran on different architectures\n")


@pytest.mark.only("ppc64")
def test_another_machines_boot_gets_no_verdict(boot, gate):
    assert "ran on different" in gate(SAMPLE, boot("n", SMP=2), 2).err


def test_a_lost_line_never_passes_a_slower_boot(boot, gate):
    old, slow = boot("n"), boot("s")
    lines = [line for line in slow.read_text().splitlines()
             if line.startswith("~BS")]
    size = next(i for i, line in enumerate(lines) if line[8] in "EFGH")
    second = len(lines) - 1 - size

    def without(*lost):
        slow.write_text("\n".join(line for i, line in enumerate(lines)
                                  if i not in lost))
        return slow

    for i in range(3, size, 61):
        gate(old, without(i), 1)
        assert "description" in gate(old, without(i, second + i), 2).err
    # Each copy has what the other lost.
    gate(old, without(1, second + size - 1), 1)
    gate(old, without(size + 5), 1)
