# SPDX-License-Identifier: MIT
"""What fail_function skipped casts doubt, whatever the trace shows of it."""
import json

import pytest

from test_why import GRAPH, findings

# The error of ask_phy() is one that it could have read, and goes unreported.
BOARD = """
static volatile int status, rate = 5000, spin;
static int is_up;
static int ask_phy(void) { is_up = !status; return status; }
static int tick(void) { return spin; }
static int phy_init(void) {
    ask_phy();
    for (int i = 0; i < 3000; i++)
        tick();
    return 0;
}
static int lease(void) { return is_up ? 0 : -EINVAL; }
static int set_rate(int hz) { return hz > 1000 ? -ERANGE : 0; }
static int clock_init(void) { return set_rate(rate); }
subsys_initcall(phy_init);
device_initcall(lease);
late_initcall(clock_init);
"""


def assert_follows(finding, function):
    assert finding["candidates"] == [finding["cause"], function]
    assert (finding["may_follow"], finding["certain"]) == (function, False)
    assert f"{function} was skipped by fail_function" in finding["doubt"]


def test_a_result_that_looks_harmless(machine, bootscope, app):
    found = findings(bootscope, machine.boot(
        f"{GRAPH} fail_function=ask_phy:EIO", app=app(BOARD)))
    assert_follows(found["lease"], "ask_phy")
    assert found["lease"]["cause"] == "lease"
    # Nothing that ran before it has a say in its result.
    assert found["clock_init"]["certain"]


@pytest.mark.slow
@pytest.mark.parametrize("parameters", [
    "fail_function=ask_phy:EPERM", "fail_function=ask_phy:0",
    "fail_function=ask_phy:EIO ftrace_graph_filter=lease",
    "fail_function=ask_phy:EIO ftrace_levels=device",
    "fail_function=ask_phy:EIO trace_buf_size=32K"])
def test_or_a_call_that_is_not_in_the_trace(machine, bootscope, app,
                                            parameters):
    run = machine.boot(f"{GRAPH} {parameters}", app=app(BOARD))
    assert_follows(findings(bootscope, run)["lease"], "ask_phy")
    assert ("ask_phy" in bootscope("graph", log=run.out).out) == (
        " " not in parameters)


@pytest.mark.parametrize("failure", ["ask_phy:EIO:2", "set_rate:EIO"])
def test_not_one_that_comes_later_or_never(machine, bootscope, app, failure):
    run = machine.boot(f"{GRAPH} fail_function={failure}",
                       app=app(BOARD.replace("= !status", "= status")))
    assert findings(bootscope, run)["lease"]["certain"]


@pytest.mark.slow
def test_more_functions_than_the_dump_lists(machine, bootscope, app):
    """check() is the eighth, and then fails for want of the ninth."""
    run = machine.boot(
        f"{GRAPH} fail_function=step_*:0,check:0:1,get_rate:0", app=app(
            "static volatile int zero;\n"
            + "".join(f"static int step_{n}(void) {{ return zero; }}\n"
                      f"early_initcall(step_{n});\n" for n in range(7))
            + """static int check(int rate) { return rate ? 0 : -EINVAL; }
            static int get_rate(void) { return !zero; }
            static int first(void) { return check(!zero); }
            static int go(void) { return check(get_rate()); }
            device_initcall(first);
            late_initcall(go);"""))
    assert_follows(findings(bootscope, run)["go"], "(unknown)")


@pytest.fixture
def with_modules(machine, bootscope, app, tmp_path):
    """Gives the finding of camera, which needs what power sets up."""
    folder = tmp_path / "modules"
    folder.mkdir()
    for name, body in (("power", "is_up = 1; return 0;"),
                       ("camera", "return is_up ? 0 : -EINVAL;")):
        (folder / f"{name}.c").write_text(f"""#include <bootscope.h>
            extern int is_up, loads;
            static int {name}_on(void) {{ {body} }}
            static int {name}_init(void) {{
                return {name}_on() ?: loads++ == 2 ? {name}_on() : 0;
            }}
            module_init({name}_init);""")

    def boot(parameter, *modules):
        return findings(bootscope, machine.shell(
            "".join(f"insmod /lib/modules/{name}.ko; rmmod {name}\n"
                    for name in modules) + "dump packed",
            f"ftrace=function_graph {parameter}", MODULES=folder,
            app=app("int is_up, loads; EXPORT_SYMBOL(is_up);"
                    "EXPORT_SYMBOL(loads);"))).get("camera_init [camera]")
    return boot


def test_a_module_s_import_is_no_constant(with_modules):
    assert not with_modules("", "power", "camera")
    assert with_modules("", "camera")["certain"]
    assert_follows(with_modules("fail_function=power_on:0", "power", "camera"),
                   "power_on [power]")


@pytest.mark.slow
def test_two_modules_functions_at_one_address(with_modules):
    """The third load calls camera_on() twice, and then it runs."""
    assert_follows(with_modules("fail_function=camera_on:0:1,power_on:0",
                                "camera", "power", "camera"),
                   "power_on [power]")


@pytest.mark.slow
def test_a_memory_image_has_them_too(machine, bootscope, app, tmp_path):
    core = tmp_path / "core"
    machine.boot(
        f"{GRAPH} fail_function=ask_phy:EPERM", fails=True, TIMEOUT=3,
        CORE=core, app=app(BOARD + """static int hang(void) {
            unsigned long flags;
            local_irq_save(flags);
            for (;;)
                barrier();
            return 0;
        }
        late_initcall(hang);"""))
    found = {finding["initcall"]: finding for finding in json.loads(
        bootscope("why", "--json", core).out)}
    core.unlink()
    assert_follows(found["lease"], "ask_phy")


@pytest.mark.slow
@pytest.mark.parametrize("parameter", ["", "fail_function=ask_phy:EPERM"])
def test_a_previous_boot_says_whether_there_were_any(machine, bootscope, app,
                                                     parameter):
    run = machine.boot(
        f"shell {GRAPH} trace_persist {parameter}", stdin=b"reboot\n",
        TIMEOUT=30, app=app(BOARD.replace("= !status", "= status")))
    finding = findings(bootscope, run, "--boot", 2)["lease"]
    assert finding["may_follow"] == ("(unknown)" if parameter else None)


STREAMED = """
#include <stddef.h>
#include <bootscope/trace.h>
volatile int is_up, is_broken;
KEEP int tick(void) { return is_broken; }
KEEP int power_up(void) { is_up = 1; return is_broken; }
KEEP void start(void) { for (int i = 0; i < 9000; i++) tick(); power_up(); }
KEEP int lease(void) { return is_up ? 0 : -22; }
KEEP int send(void) { return is_up ? 0 : -5; }
KEEP void notify(void) { send(); }
KEEP void finish(void) { notify(); for (int i = 0; i < 9000; i++) tick(); }
BS_NOTRACE unsigned long scene(void)
{ is_up = 0; start(); lease(); finish(); return 0; }
BS_NOTRACE const char *filter(void)
{
    struct bs_error error;
    bs_trace(&(struct bs_setup){ .size = 1 << 16, .hz = 1000, .stream = 1 });
    bs_fail_function("power_up", NULL, 0, 0, &error);
    return 0;
}"""


def test_and_so_has_a_stream_from_other_firmware(build, bootscope):
    build.compile(STREAMED, build.flags("patched")).link(way="patched").run()
    whole = build.log.section("filter")
    for log in whole, whole[:len(whole) * 3 // 4]:
        found = {finding["initcall"]: finding for finding in json.loads(
            bootscope("why", "--json", log=log, status=None).out)}
        assert_follows(found["lease"], "power_up")
        assert found["send"]["deep"] and not found["send"]["certain"]
