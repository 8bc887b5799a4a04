# SPDX-License-Identifier: MIT
"""The cause of a failure, its line, and fail_function."""
import json
import os
import re
import shutil

import pytest

from harness import APPS, HAVE_EDU, ROOT, make
from oracle import each_kind_of_errno, is_decided, judge

GRAPH = "ftrace=function_graph trace_dump=packed"


def findings(bootscope, run, *options):
    return {found["initcall"]: found for found in json.loads(
        bootscope("why", "--json", *options, log=run.out).out)}


@pytest.mark.everywhere
def test_each_idiom_s_cause(machine, bootscope):
    run = machine.boot(f"{GRAPH} fail_function=undo_badly:EPERM", app="idioms")
    found = {name: finding for name, finding in findings(
        bootscope, run, "--elf", machine.elf).items() if "_by_" in name}
    source = (APPS / "idioms/drivers.c").read_text()
    assert len(found) == source.count("\nCASE(")
    for name, finding in found.items():
        culprit = name.split("_by_")[1].replace("itself", name)
        if name == "own_test_by_itself":
            assert culprit in finding["candidates"] and finding["doubt"]
            assert not is_decided(finding)
            continue
        assert finding["cause"] == culprit, finding
        path, line = finding["line"].rsplit(":", 1)
        assert path.endswith("drivers.c")
        assert culprit in "".join(source.splitlines()[int(line) - 3:int(line)])
    for name in "clean_up", "retries", "checked_later":
        assert found[f"{name}_by_pll_lock"]["certain"]
    assert found["translation_by_pll_lock"]["origin"] == (
        "translation_by_pll_lock")
    assert "= -1 */" in bootscope("graph", "--function", "undo_badly",
                                  log=run.out).out


@pytest.mark.parametrize("with_elf", [False, True])
def test_what_may_follow_from_another_call_is_not_certain(machine, bootscope,
                                                          with_elf):
    run = machine.boot(GRAPH, app="forerunners")
    found = findings(bootscope, run, *["--elf", machine.elf] * with_elf)
    cases = re.findall(r"^CASE\((\w+_(by|maybe)_(\w+))", "".join(
        path.read_text() for path in (APPS / "forerunners").glob("*.c")), re.M)
    assert len(cases) == 17
    for name, how, culprit in cases:
        finding = found[name]
        named = [finding["cause"]] if how == "by" else finding["candidates"]
        assert culprit.replace("itself", name) in named, finding
        assert not is_decided(finding), finding


@pytest.mark.everywhere
def test_the_stock_boot_s_missing_devices_take_one_line(machine, bootscope):
    assert re.fullmatch(r"No device \(-ENODEV\): \w+(, \w+)+\n", bootscope(
        "why", log=machine.boot(GRAPH).out).out)


def test_a_fault_is_not_hidden_among_them(machine, bootscope, app):
    run = machine.boot(GRAPH, app=app("""
        static volatile int yes = 1;
        static int start_port(void) { return yes ? -EIO : 0; }
        static int find_port(void) { return yes ? -ENOENT : 0; }
        static int stop_port(void) { return !yes; }
        static int go(void) {
            if (!start_port())
                return 0;
            stop_port();
            return find_port() ? -ENODEV : 0;
        }
        late_initcall(go);"""))
    bootscope("why", log=run.out).find(r"^go returned -19")


@pytest.mark.parametrize("tracer", ["function_graph", "nop"])
def test_a_function_fails_without_running(machine, app, tracer):
    run = machine.boot(
        f"ftrace={tracer} trace_dump=off fail_function=third:-5:3,each:EBUSY,"
        "flag:5,absent:5,each", app=app("""
        static volatile int runs;
        static int third(int a) { runs++; return a; }
        static void *each(void) { runs += 100; return NULL; }
        static bool flag(void) { return runs; }
        static int go(void) {
            for (int i = 1; i < 5; i++)
                pr_info("got %d %ld %d\\n", third(i), PTR_ERR(each()), i);
            pr_info("ran %d %d\\n", runs, flag());
            return 0;
        }
        late_initcall(go);"""))
    assert [line.split("] ")[1] for line in run.lines(r"\] (got|ran) ")] == [
        "got 1 -16 1", "got 2 -16 2", "got -5 -16 3", "got 4 -16 4", "ran 3 1"]
    assert len(run.warnings) == 3
    for cause in "returns no number", "no traceable func", "is not NAME:ERRNO":
        assert cause in str(run.warnings)


# Their boards have fewer devices to fail.
FEWER_RUNS = {"ppc32": 13, "loongarch": 14}


@pytest.mark.slow
@each_kind_of_errno
def test_the_oracle(machine, bootscope, tmp_path, errnos):
    disk = tmp_path / "disk"
    disk.write_bytes(bytes(1 << 20))
    judge(machine, bootscope, FEWER_RUNS.get(machine.arch, 15), errnos,
          DISK=disk, MODULES=ROOT / "examples/edu",
          QEMU_FLAGS="-device edu" * (machine.arch in HAVE_EDU),
          script="insmod /lib/modules/edu.ko; dump packed")


CRASH = """static int *volatile nowhere;
static int peek(void)
{
    return *nowhere + 1;
}
static int go(void)
{
    return peek() + 1;
}
late_initcall(go);"""


@pytest.mark.everywhere
def test_a_crash_names_its_line(machine, bootscope, app):
    run = machine.boot(GRAPH, app=app(CRASH), fails=True)
    text = bootscope("last", "--elf", machine.elf, log=run.out).out
    assert "main.c:5" in text.split("main.c:9")[0] and "main.c:9" in text
    assert "main.c:5" in bootscope("last", "--json", "--elf", machine.elf,
                                   log=run.out).out


@pytest.mark.only("x86")
def test_the_elf_is_found_by_its_build_id(machine, bootscope, app, tmp_path):
    run = machine.boot(GRAPH, app=app(CRASH), fails=True)
    log = tmp_path / "boot.log"
    log.write_text(run.out)
    assert "main.c" not in bootscope("last", log).out
    shutil.copy(machine.elf, tmp_path / "any-name.elf")
    assert "main.c:5" in bootscope("last", log).out
    assert not make(str(machine.elf), O=machine.build, **machine.shared).status
    os.remove(tmp_path / "any-name.elf")
    shutil.copy(machine.elf, tmp_path / "another-build.elf")
    assert "main.c" not in bootscope("last", log).out


@pytest.mark.only("arm64")
def test_a_firmware_s_names_for_its_errors(machine, bootscope, tmp_path):
    run = machine.boot(GRAPH, app="idioms")
    header = tmp_path / "errors.h"
    header.write_bytes(
        b"\xef\xbb\xbf[pll_*]\r\n#define PLL_LATE 110 /* */\r\n")
    found = findings(bootscope, run, "--errors", header)
    assert found["clean_up_by_pll_lock"]["error"] == "PLL_LATE"
    assert found["loop_by_set_lane"]["error"] == "ERANGE"
    header.write_text("nothing\n")
    assert "names no error" in bootscope("why", "--errors", header,
                                         log=run.out, status=2).err


@pytest.mark.parametrize("code", [-0x2180, -0x3ffffffb])
def test_an_initcall_s_error_beyond_the_errnos(machine, bootscope, app, code):
    run = machine.boot(GRAPH, app=app(f"""
        static volatile int yes = 1;
        static int low(void) {{ return yes ? {code} : 0; }}
        static int middle(void) {{ return low(); }}
        static int go(void) {{ return middle(); }}
        late_initcall(go);"""))
    finding = findings(bootscope, run)["go"]
    assert finding["chain"] == ["go", "middle", "low"]
    assert (finding["errno"], finding["cause"]) == (code, "low")


CODES = """
volatile int yes = 1;
enum hal { HAL_OK, HAL_ERROR, HAL_BUSY, HAL_TIMEOUT };
enum speed { SLOW, FAST };
KEEP enum hal wait_flag(void) { return yes ? HAL_TIMEOUT : HAL_OK; }
KEEP enum hal set_clock(void)
{ enum hal ret = wait_flag(); yes++; return ret; }
KEEP enum hal board(void) { enum hal ret = set_clock(); yes++; return ret; }
KEEP enum speed get_speed(void) { return FAST; }
enum poll { NOT_DONE, DONE };
enum notice { NOTICE_DONE, NOTICE_OK };
KEEP enum poll poll(void) { return DONE; }
KEEP enum notice notify(void) { return NOTICE_OK; }
KEEP int millidegrees(void) { return -12500; }
KEEP int get_tag(void) { return -0x62; }
KEEP int get_name(void) { return get_tag() - 0x2380; }
KEEP int get_key(void) { return -0x3d00; }
KEEP unsigned int open_session(void) { return 0xffff0006; }
KEEP unsigned int get_mask(void) { return 0xffff0000 | yes; }
KEEP void deep(void)
{ get_speed(); millidegrees(); get_name(); get_key(); open_session();
  get_mask(); poll(); notify(); yes++; }
KEEP void inner(void) { deep(); yes++; }
KEEP void outer(void) { inner(); yes++; }
BS_NOTRACE unsigned long scene(void) { outer(); return board(); }
"""


def test_a_firmware_s_codes_that_are_no_errnos(build, tmp_path):
    def causes(*options):
        return {found["initcall"]: (found["cause"], found["error"])
                for found in json.loads(
                    build.read("graph", "why", "--json", *options).out)}

    assert build.compile(CODES, build.flags()).link().run() == 3
    plain = {"board": ("wait_flag", "HAL_TIMEOUT"),
             "get_name": ("get_tag", None)}
    assert causes() == plain
    header = tmp_path / "errors.h"
    header.write_text("#define KEY_FORMAT -0x3D00 /**< Bad. */\n"
                      "#define BAD_PARAMETERS 0xFFFF0006\n")
    assert causes("--errors", header) == {
        **plain, "get_key": ("get_key", "KEY_FORMAT"),
        "open_session": ("open_session", "BAD_PARAMETERS")}
    run = build.read("graph", "why", "--errors", header)
    run.find(r"open_session\(\) = 0xffff0006 \(BAD_PARAMETERS\)")
    run.find("^board returned HAL_TIMEOUT, which began in wait_flag")


@pytest.mark.only("x86")
def test_a_new_bad_status_fails_the_gate(build):
    logs = []
    for status in "HAL_OK", "HAL_TIMEOUT":
        build.objects = []
        build.compile(CODES.replace("? HAL_TIMEOUT", f"? {status}"),
                      build.flags(), name="codes").link(way="names").run()
        logs.append(build.folder / f"{status}.log")
        logs[-1].write_text(build.log.section("graph"))
    assert "board now fails with 3" in build.bootscope(
        "diff", "--fail-over", "100000%", *logs, status=1).err


COINCIDENCES = """
#define IS_ERR(number) ((unsigned long)(long)(number) >= -4095UL)
#define FAILS(name, type, code) \\
    KEEP type name(void) { if (!yes) { yes = 2; return 0; } return code; }
#define IGNORES(name, code, test) \\
    FAILS(name##_ignored, int, code) FAILS(name##_real, int, code) \\
    KEEP int name(void) { int ret = name##_ignored(); if (test) return ret; \\
                          ret = name##_real(); yes = 1; return ret; }
volatile int yes = 1, saved = -0x2180;
enum hal { HAL_OK, HAL_BUSY };
KEEP long widen(int error) { yes = 1; return (unsigned int)error; }
IGNORES(wide, -0x2180, IS_ERR(ret))
IGNORES(lowest, -4095, (unsigned int)ret > -4095U)
IGNORES(widened, -5, sizeof(long) > 4 && IS_ERR(widen(ret)))
FAILS(code_ignored, unsigned int, 0xffff0006)
FAILS(code_real, unsigned int, 0xffff0006)
unsigned int (*volatile operation)(void) = code_real;
KEEP unsigned int code(void)
{ code_ignored(); unsigned int ret = operation(); yes = 1; return ret; }
KEEP int read_back(void) { return saved; }
KEEP enum hal handed(enum hal status) { yes = 1; return status; }
BS_NOTRACE unsigned long scene(void)
{ wide(); lowest(); widened(); code(); read_back(); return handed(yes); }
"""


def test_what_the_build_knows_holds_only_for_errnos(build, tmp_path):
    assert build.compile(COINCIDENCES, build.flags()).link().run() == 1
    header = tmp_path / "errors.h"
    header.write_text("FORMAT = -0x2180\nPARAMETERS = 0xffff0006\n")
    found = {finding["initcall"]: finding for finding in json.loads(build.read(
        "graph", "why", "--json", "--errors", header).out)}
    for name in "wide", "lowest", "widened", "code":
        assert f"{name}_real" in found[name]["candidates"]
        assert (not is_decided(found[name])
                or found[name]["cause"] == f"{name}_real")
    assert not (is_decided(found["read_back"]) or is_decided(found["handed"]))


@pytest.mark.parametrize("where, parameter", [
    ("bs_set_in_irq(1); tick(); bs_set_in_irq(0);", ""),
    ("tick();", "ftrace_notrace=unused")])
def test_an_error_that_is_read_back_often(machine, bootscope, app, where,
                                          parameter):
    run = machine.boot(f"{GRAPH} {parameter}", app=app(f"""
        #include <bootscope/trace.h>
        static volatile int saved, yes = 1;
        void unused(void) {{}}
        static int fails(void) {{ return yes ? -EIO : 0; }}
        static void store(void) {{ saved = fails(); }}
        static void pause(void) {{ yes = 1; }}
        static int get(void) {{ pause(); return saved; }}
        static void tick(void) {{ get(); get(); get(); }}
        static int go(void) {{
            store();
            for (int i = 0; i < 200; i++) {{ {where} }}
            return get();
        }}
        late_initcall(go);"""))
    assert len(findings(bootscope, run)["go"]["calls"]) < 6


PROBE = """
#define IS_ERR(pointer) ((unsigned long)(pointer) >= -4095UL)
volatile int yes = 1;
KEEP void *get_clock(void) { return yes ? (void *)-22L : (void *)&yes; }
KEEP int complain(int id, int error) { yes = id; return error; }
KEEP void use(void *clock) { yes = 1; }
KEEP int probe(void)
{
    void *clock = get_clock();

    if (IS_ERR(clock))
        return complain(1, (long)clock);
    use(clock);
    return yes - 23;
}
BS_NOTRACE unsigned long scene(void) { return probe() + 23; }
"""


def test_an_error_pointer_that_is_logged_and_returned_is_certain(build):
    assert build.compile(PROBE, build.flags()).link().run() == 1
    finding, = [found for found in json.loads(
        build.read("graph", "why", "--json").out)
        if found["initcall"] == "probe"]
    assert (finding["cause"], finding["certain"]) == ("get_clock", True)


HIDDEN = """
volatile int yes = 1;
KEEP int optional(void) { yes = 1; return -5; }
BS_NOTRACE KEEP int hider(void) { optional(); return yes ? RESULT : 0; }
"""


@pytest.mark.parametrize("cc, flags", [
    ("gcc", []), ("gcc", ["-fPIE"]), ("clang", [])])
@pytest.mark.parametrize("in_data, in_code, result", [
    ("hider", "pointer", -5), ("0", "hider", 0), ("0", "optional", -5)])
def test_an_error_that_untraced_code_ignored(build, cc, flags, in_data,
                                             in_code, result):
    """It is also called directly, so only its address gives it away."""
    # Near a section's start, any small number can seem part of an address.
    padding = "".join(f"KEEP void pad{n}(void) {{}}" for n in range(64))
    build.compile(padding + HIDDEN + f"""
        int (*volatile pointer)(void) = {in_data};
        KEEP int probe(void)
        {{ pointer = {in_code}; int ret = pointer();
           if (ret < 0) return ret;
           yes = 1; return -5; }}
        BS_NOTRACE KEEP void directly(void) {{ yes = hider(); }}
        BS_NOTRACE unsigned long scene(void) {{ return probe() + 6; }}""",
                  f"-DRESULT={result}", *flags, build.flags(
                      "mcount.clang" if cc == "clang" else "mcount"), cc=cc)
    assert build.link(by=cc, shared=flags).run() == 1
    finding, = json.loads(build.read("graph", "why", "--json").out)
    assert finding["certain"] == (in_code == "optional")
    assert ("probe" in finding["candidates"]) == (in_code != "optional")


@pytest.mark.parametrize("hider_is", ["built in", "in the module"])
def test_an_error_that_another_image_ignored(machine, bootscope, app, tmp_path,
                                             hider_is):
    hider = HIDDEN.replace("RESULT", "-5").replace("KEEP", "noinline")
    modules = tmp_path / "modules"
    modules.mkdir()
    if hider_is == "built in":
        program = hider + "EXPORT_SYMBOL(hider); EXPORT_SYMBOL(optional);"
        module = """int hider(void), optional(void);
            static volatile int yes = 1;
            static int go(void) { return yes ? hider() ?: -5 : optional(); }
            static int start(void) { return go(); }"""
    else:
        program = """int call(int (*function)(void))
            { return function() ?: -5; }
            EXPORT_SYMBOL(call);"""
        module = hider + """int call(int (*function)(void));
            static int start(void) { return call(hider); }"""
    (modules / "m.c").write_text(
        f"#include <bootscope.h>\n{module}\nmodule_init(start);\n")
    run = machine.shell("insmod /lib/modules/m.ko; dump packed",
                        "ftrace=function_graph", app=app(program),
                        MODULES=modules)
    finding = findings(bootscope, run)["start [m]"]
    assert finding["origin"].startswith("optional")
    assert not finding["certain"]


def test_an_error_of_one_byte_is_passed_on(build):
    assert build.compile("""
        volatile int yes = 1;
        KEEP signed char output(void) { return yes ? -4 : 0; }
        KEEP signed char send(void)
        { signed char ret = output(); yes = 1; return ret; }
        BS_NOTRACE unsigned long scene(void) { return send() + 5; }""",
                         build.flags()).link(way="names").run() == 1
    finding, = json.loads(build.read("graph", "why", "--json").out)
    assert (finding["cause"], finding["certain"]) == ("output", True)


def test_an_error_that_a_live_thread_sent(machine, bootscope, app):
    run = machine.boot(GRAPH, app=app("""
        static volatile int yes = 1, mailbox;
        static int probe(void) { return yes ? -EIO : 0; }
        static int work(void *unused) {
            for (mailbox = probe();;)
                msleep(1000);
            return 0;
        }
        static int receive(void) { return mailbox; }
        static int collect(void) { return receive(); }
        static int go(void) {
            kthread_run(work, NULL, "worker");
            msleep(20);
            return collect();
        }
        late_initcall(go);"""))
    finding = findings(bootscope, run)["go"]
    assert (finding["cause"], finding["certain"]) == ("probe", False)
    assert [call["pid"] > 1 for call in finding["calls"]] == [0, 0, 0, 1]


def test_a_search_that_ended_earlier_is_only_a_candidate(machine, bootscope,
                                                         app):
    run = machine.boot(GRAPH, app=app("""
        static volatile int yes = 1, data = -1;
        static int next_node(void) { return yes ? -1 : 4; }
        static int count_nodes(void) { return next_node() < 0 ? 0 : 2; }
        static int read_data(void) { return data; }
        static int go(void) { data += count_nodes(); return read_data(); }
        late_initcall(go);"""))
    finding = findings(bootscope, run)["go"]
    assert finding["candidates"] == ["read_data", "next_node"]
    assert not finding["certain"]
    # That is for calls which the origin, or its callers, made themselves.
    assert finding["other_origins"] == []
    assert "Less likely" not in bootscope("why", log=run.out).out
