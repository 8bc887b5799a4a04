# SPDX-License-Identifier: MIT
"""A failure that may only follow from an earlier one is not certain."""
import itertools
import json

import pytest

from test_replay import compile_random, each_compiler, run_random
from test_why import GRAPH, findings

HEAD = """
volatile int is_broken = BROKEN, no;
struct wide { int pad[9], last; };
KEEP int power_up(void) { return is_broken ? -5 : 0; }
KEEP void put(volatile int *to) { *to = 1; }
KEEP void put_last(long a, long b, long c, long d, long e, long f, long g,
                   long h, volatile int *to) { *to = 1; }
KEEP void put_listed(int n, ...)
{ __builtin_va_list list; __builtin_va_start(list, n);
  *__builtin_va_arg(list, volatile int *) = 1; __builtin_va_end(list); }
KEEP int need(int up) { return up ? 0 : -22; }
KEEP int need_second(int id, int up) { return up ? 0 : -id; }
KEEP int need_last(long a, long b, long c, long d, long e, long f, long g,
                   long h, int up) { return up ? 0 : -22; }
KEEP int need_wide(struct wide wide) { return wide.last ? 0 : -22; }
KEEP int need_at(int *up) { return *up ? 0 : -22; }
int (*volatile need_pointer)(int) = need;
volatile int *volatile kept, spare;
"""
# How the variable V is set, after what that needs. A function's name has @.
WRITES = [
    ("", "V = 1;"),
    ("", "V++;"),
    ("", "put(&V);"),
    ("", "put_last(0, 0, 0, 0, 0, 0, 0, 0, &V);"),
    ("", "put_listed(1, &V);"),
    ("", "kept = &V; *kept = 1;"),
    ("", "*(no ? &spare : &V) = 1;"),
    ("", "(&V)[no] = 1;"),
    ("", "((volatile char *)&V)[1] = 1;"),
    ("", "for (int i = no; i < 2; i++) { V = 1; put(&spare); }"),
    ("volatile int *volatile at@ = &V;", "*at@ = 1;"),
    ("KEEP volatile int *find@(void) { return &V; }", "*find@() = 1;"),
    ("BS_NOTRACE KEEP void set@(void) { V = 1; }", "set@();"),
]
# And how a later function comes to fail for want of it.
READS = [
    ("", "return V ? 0 : -22;"),
    ("", "return need(V);"),
    ("", "return need(V << 2 | V);"),
    ("", "return need_second(22, V);"),
    ("", "return need_last(0, 0, 0, 0, 0, 0, 0, 0, V);"),
    ("", "struct wide wide; wide.last = V; return need_wide(wide);"),
    ("", "int copy = V; return need_at(&copy);"),
    ("", "return need_pointer(V);"),
    ("KEEP int stub@(void) { return -22; }", "return V ? 0 : stub@();"),
    ("", "int sum = 0; for (int i = 0; i < 3; i++) sum += V;"
     "return need(sum);"),
    ("KEEP void get@(int *to) { *to = V; }",
     "int copy = 0; get@(&copy); return need(copy);"),
    ("BS_NOTRACE KEEP int get@(void) { return V; }", "return need(get@());"),
    ("BS_NOTRACE KEEP long long get@(void) { return (long long)V << 32; }",
     "return need(get@() >> 32);"),
]
# Nothing sets theirs, or they need nothing.
APART = [("", "return V ? 0 : -22;"), ("", "return need(V);"),
         ("", "return need(0);"), ("", "no = 0; return need_second(22, 0);")]


def program():
    cases = [*itertools.product(WRITES, READS),
             *itertools.product([("", "")], APART)]
    source, bodies, calls = [HEAD], [], []
    for number, ((to_write, write), (to_read, read)) in enumerate(cases):
        name = f"{'later' if write else 'apart'}_{number}"
        text, body = (
            part.replace("V", f"is_up{number}").replace("@", str(number))
            for part in (f"static volatile int V; {to_write} {to_read}"
                         f"KEEP int {name}(void) {{ {read} }}", write))
        source += [text, f"KEEP void start{number}(void) {{ {body} }}"]
        bodies.append(f"start{number}();")
        calls.append(f"({name}() == -22)")
    return "\n".join([*source, "KEEP int first(void)",
                      "{ int ret = power_up(); if (ret) return ret;", *bodies,
                      "return 0; }", "BS_NOTRACE unsigned long scene(void)",
                      f"{{ first(); return {' + '.join(calls)}; }}"])


@each_compiler
def test_each_way_to_need_what_was_left_undone(build, cc, level):
    """The machine shows which failures follow from the first: they go."""
    nr_later = len(WRITES) * len(READS)
    for broken in 0, 1:
        build.objects = []
        compile_random(build, f"#define BROKEN {broken}\n{program()}", cc,
                       level)
        assert run_random(build.link(by=cc)) == len(APART) + broken * nr_later
    found = json.loads(build.read("graph", "why", "--json").out)
    later = [each for each in found if each["initcall"].startswith("later_")]
    assert len(later) == nr_later
    for finding in later:
        assert not finding["certain"], finding
        assert finding["may_follow"] == "power_up", finding
        assert "power_up" in finding["candidates"]
    assert [each["may_follow"] for each in found
            if each["initcall"].startswith("apart_")] == [None] * len(APART)


LEASE = """
static volatile int yes = 1, depth = 40, tries;
static int is_up;
static int link_up(void) { return yes ? ERROR : (is_up = 1, 0); }
static int lease(void) { return is_up ? 0 : -EINVAL; }
__maybe_unused static bool is_ready(void) { return is_up; }
__maybe_unused static int ping(void) { return tries; }
static int first(void) { FIRST }
device_initcall(first);
late_initcall(lease);"""


@pytest.mark.parametrize("error, first, may_follow", [
    ("-EIO", "return link_up();", "link_up"),
    ("-ENOENT", "return link_up();", "link_up"),
    ("-EIO", "return link_up() ? 1 : 0;", "first"),
    ("-EIO", "return link_up() ? -ENODEV : 0;", "link_up"),
    ("-EIO", 'if (link_up()) pr_info("no link\\n"); return 0;', "link_up"),
    ("-ENOENT", "link_up(); return 0;", None),
    ("-ENODEV", "return link_up();", "link_up"),
    ("(tries++ ? 0 : -EIO)", "link_up(); return link_up();", "link_up"),
    ("(tries++ ? 0 : -EAGAIN)", "return link_up() ? link_up() : 0;", None),
    ("38 - depth", "return link_up() < 0 ? -ENODEV : 0;", "link_up"),
    ("-depth", "return link_up() < 0 ? -ENODEV : 0;", "link_up"),
    ("-depth", "tries = link_up(); return 0;", None),
    ("-depth", 'if (link_up()) pr_warn("down\\n"); return 0;', "link_up"),
    ("-1", 'if (link_up()) pr_warn("down\\n"); return 0;', "link_up"),
    ("-1", "link_up(); WARN_ON(!is_ready()); return 0;", "is_ready"),
    ("-1", 'link_up(); if (ping() == 0) pr_info("up\\n"); return 0;', None)])
def test_what_counts_as_an_earlier_failure(machine, bootscope, app, error,
                                           first, may_follow):
    run = machine.boot(GRAPH, app=app(
        LEASE.replace("ERROR", error).replace("FIRST", first)))
    finding = findings(bootscope, run)["lease"]
    assert (finding["cause"], finding["may_follow"], finding["certain"]) == (
        "lease", may_follow, not may_follow)


def test_the_first_failure_is_the_one_to_mend(machine, bootscope, app):
    run = machine.boot(GRAPH, app=app(
        LEASE.replace("ERROR", "-EIO").replace("FIRST", "return link_up();")))
    found = findings(bootscope, run)
    assert found["first"]["certain"]
    assert [found[name]["failed_before"] for name in ("first", "lease")] == [
        None, "first"]
    text = bootscope("why", log=run.out)
    text.find("Or else: link_up\n  Not certain, as link_up had failed before")
    text.find("^Begin with first")


@pytest.mark.parametrize("icount", [False, True])
def test_the_stock_boot_casts_no_doubt(machine, bootscope, app, tmp_path,
                                       icount):
    disk = tmp_path / "disk"
    disk.write_bytes(bytes(1 << 20))
    more = {"ICOUNT": 1} if icount else {
        "DISK": disk, "SMP": min(machine.max_cpus, 2), "script": "dump packed"}
    run = machine.boot(GRAPH, **more, app=app(
        LEASE.replace("ERROR", "0").replace("EINVAL", "ENXIO")
        .replace("FIRST", "return link_up();")))
    for options in [], ["--elf", machine.elf]:
        assert findings(bootscope, run, *options)["lease"]["certain"]


def test_a_write_behind_a_jump_table(machine, bootscope, app):
    run = machine.boot(GRAPH, app=app("""
        static volatile int yes = 1, is_up;
        static int first(void) {
            static void *const steps[] = { &&up, &&down };
            goto *steps[yes];
        up: is_up = 1;
            return 0;
        down: return -EIO;
        }
        static int lease(void) { return is_up ? 0 : -EINVAL; }
        device_initcall(first);
        late_initcall(lease);"""))
    assert findings(bootscope, run)["lease"]["may_follow"] == "first"
