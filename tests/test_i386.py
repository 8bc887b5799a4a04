# SPDX-License-Identifier: MIT
"""i386's calling conventions, in which a function may pop its arguments."""
import pytest

from graph import Graph
from harness import make
from test_compilers import SMALL, SMALL_SHAPE

pytestmark = pytest.mark.only("i386")

CONVENTIONS = r"""
    #define AS(convention) KEEP __attribute__((convention))
    struct three { int w[3]; };
    struct many { int w[30]; };
    static volatile int one = 1;

    KEEP struct three c_struct(int a, short b)
    { return (struct three){ { a, b, one } }; }
    AS(stdcall) int c_stdcall(int a, signed char b) { return a * 10 + b; }
    AS(stdcall) int c_tail(int a, signed char b) { return c_stdcall(b, a); }
    AS(stdcall) int c_most(int a, struct many b) { return a + b.w[29]; }
    AS(fastcall) int c_fastcall(int a, int b, int c) { return a - b * c; }
    AS(thiscall) int c_thiscall(int a, int b) { return a - b; }
    AS(regparm(3)) int c_regparm(int a, int b, int c, int d)
    { return ((a * 10 + b) * 10 + c) * 10 + d; }
    AS(regparm(3)) long long c_pair(long long a, int b) { return a * b; }
    AS(stdcall) long double c_x87(double a, int b) { return a * b; }
    static __attribute__((__noinline__)) int c_local(int a, int b)
    { return a - b + one; }

    /* It leaves a call behind, whose sp the next one returns with. */
    KEEP void c_left(void) { __asm__("mov left_sp, %esp; jmp come_back"); }
    int collide(void);
    __asm__(".comm left_sp, 4; .text; .globl come_back\n"
            "collide: pusha; mov %esp, left_sp; call c_left; ud2\n"
            "come_back: push $2; push $7; call c_stdcall\n"
            "mov %eax, 28(%esp); popa; ret");

    KEEP unsigned long scene(void)
    {
        struct many many = { .w[29] = 40 };
        int sum = c_struct(5, -6).w[1];

        sum += c_tail(3, 4);
        sum += c_most(2, many);
        sum += c_fastcall(100, 3, 4);
        sum += c_thiscall(9, 4);
        sum += c_regparm(1, 2, 3, 4);
        sum += c_pair(-5000000000, 2) >> 32;
        sum += (int)c_x87(2.5, 4);
        sum += c_local(one + 7, one + 1);
        return sum + collide();
    }"""
SUM = -6 + 43 + 42 + 88 + 5 + 1234 - 3 + 10 + 7 + 72
SHAPES = [
    ("c_struct", None, []), ("c_tail", "43", [("c_stdcall", "43", [])]),
    ("c_most", "42", []), ("c_fastcall", "88", []), ("c_thiscall", "5", []),
    ("c_regparm", "1234", []),
    ("c_pair", "-10000000000", []), ("c_x87", None, []), ("c_local", "7", []),
    ("c_left", "abandoned", [("c_stdcall", "72", [])])]
ON_THE_STACK = {"c_struct": "a=5, b=-6", "c_tail": "a=3, b=4", "c_most": "a=2",
                "c_x87": "b=4", "c_local": "a=8, b=2"}
IN_REGISTERS = {"c_fastcall": "a=100, b=3, c=4", "c_thiscall": "a=9, b=4",
                "c_regparm": "a=1, b=2, c=3, d=4",
                "c_pair": "a=-5000000000, b=2"}
# A hook that follows the prologue does not know the registers.
TOO_LATE = {"c_fastcall": "a=?, b=?, c=4", "c_regparm": "a=?, b=?, c=?, d=4",
            "c_pair": "a=?, b=?", "c_thiscall": "a=?, b=4"}


def check_conventions(graph, registers):
    assert [call.shape() for call in graph["scene"].children] == SHAPES
    if registers:
        assert {name: graph[name].args for name in ON_THE_STACK | registers
                } == ON_THE_STACK | registers


@pytest.mark.parametrize("way, more", [
    ("rom", "-O2"), ("mcount", "-O2"), ("mcount", "-mfentry")])
def test_conventions_in_firmware(machine, build, way, more):
    build.compile(CONVENTIONS, build.flags(way), more,
                  "-foptimize-sibling-calls")
    assert build.link(way=way).run() == SUM
    check_conventions(build.graph(), None)
    check_conventions(build.graph("arguments"), TOO_LATE if (way, more) == (
        "mcount", "-O2") else IN_REGISTERS)
    code = machine.tool("objdump", "-d", build.objects[0])
    assert "ret    $0x4\n" in code and "ret    $0x7c\n" in code


@pytest.mark.parametrize("mode", ["", "function_profile"], ids=["asm", "C"])
def test_conventions_in_the_kernel(machine, app, mode):
    """It has no floating point."""
    source = CONVENTIONS.replace("long double", "void").replace(
        "double a, int b) { return a * b; }", "struct three a, int b) {}"
    ).replace("(int)c_x87(2.5, 4)", "(c_x87((struct three){}, 4), 10)")
    run = machine.boot(
        "ftrace=function_graph ftrace_filter=scene,c_* "
        f"trace_options=funcgraph-args {mode}",
        APP_CFLAGS="-foptimize-sibling-calls", app=app(f"""
            #define KEEP __attribute__((noipa))
            {source}
            static int init(void) {{ return !printk("sum %lu\\n", scene()); }}
            late_initcall(init);"""))
    run.find(f"sum {SUM}$")
    check_conventions(Graph(run.out), IN_REGISTERS)


def test_a_call_that_pops_more_than_can_be_followed_gets_home(machine, build):
    build.compile("""
        struct big { int w[100]; };
        KEEP __attribute__((stdcall)) int pops(struct big b)
        { return b.w[99]; }
        KEEP int next(int x) { return x + 1; }
        KEEP unsigned long scene(void)
        { return next(pops((struct big){ .w[99] = 6 })); }""", build.flags())
    assert build.link().run() == 7
    run = build.read("graph", "graph")
    run.find("^# lost: 1 record")
    assert Graph(run.out)["scene"].shape() == ("scene", "0x7", [
        ("pops", "abandoned", []), ("next", "7", [])])


def test_frames_that_gcc_realigns(machine, build):
    """Each has a copy of its return address, which it does not return to."""
    body = """(int size)
        {
            volatile char wide[8] __attribute__((aligned(%d))), more[size];
            return wide[0] = more[0] = size;
        }"""
    build.compile(f"""
        KEEP int by_ecx{body % 256}
        KEEP __attribute__((regparm(3))) int by_edi{body % 32}
        KEEP unsigned long scene(void)
        {{ int sum = by_ecx(3); return sum + by_edi(4); }}""", build.flags())
    assert build.link().run() == 7
    assert build.shapes() == [("scene", "0x7", [("by_ecx", "3", []),
                                                ("by_edi", "4", [])])]
    assert build.check() == (3, {})
    code = machine.tool("objdump", "-d", build.objects[0])
    assert "push   -0x4(%ecx)" in code and "push   -0x4(%edi)" in code


@pytest.mark.parametrize("way", ["mcount", "rom"])
def test_arguments_where_the_stack_ends(machine, build, way):
    build.compile(r"""
        static _Alignas(4096) char stack[4 * 4096];
        void protect(void *start, unsigned int size, long access);
        int call_on(void *end);
        __asm__(".text; call_on: push %ebp; mov %esp, %ebp\n"
                "mov 8(%ebp), %esp; push $41; call last; leave; ret");
        KEEP int last(int x) { return x + 1; }
        KEEP int first(void) { return 0; }
        BS_NOTRACE unsigned long scene(void)
        {
            protect(stack + 3 * 4096, 4096, 0);
            return first() + call_on(stack + 3 * 4096);
        }""", build.flags(way))
    assert build.link(way=way).run() == 42
    assert build.graph("arguments")["last"].args == "x=41"


@pytest.mark.parametrize("more", ["-O2", "-mfentry"])
def test_a_nested_function_keeps_its_static_chain(machine, build, more):
    build.compile("""
        KEEP unsigned long scene(void)
        {
            volatile int base = 40;
            KEEP int nested(int x) { return base + x; }
            KEEP __attribute__((regparm(3))) int full(int a, int b, int c)
            { return base + a + b + c; }

            return nested(2) + full(1, 2, 3);
        }""", build.flags(), more)
    assert build.link().run() == 88
    # After the prologue, the second has its chain where the hook would go.
    calls = Graph(build.read("graph", "graph").out).calls
    assert [call.value for call in calls] == [
        "0x58", "42", *["46"] * (more == "-mfentry")]


@pytest.mark.slow
def test_a_library_for_regparm_firmware(machine, build):
    flag, own = "-mregparm=3", machine.build / "regparm"
    assert make(f"{own}/i386/libbootscope.a", O=own, KCFLAGS=flag).status == 0
    for way, *more in ["mcount"], ["mcount", "-mfentry"], ["rom"]:
        build.objects.clear()
        build.compile(SMALL, build.flags(way), flag, *more)
        assert build.link(way=way, shared=[flag, f"-L{own}/i386"]).run() == 91
        assert build.shapes() == build.shapes("arguments") == SMALL_SHAPE
    assert build.graph("arguments")["middle"].args == "a=1, b=-2"
