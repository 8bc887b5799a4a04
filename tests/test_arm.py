# SPDX-License-Identifier: MIT
"""ARM and Thumb code in one image, and the ABIs that firmware has."""
import re

import pytest

from graph import Graph
from test_compilers import SMALL, SMALL_SHAPE, trace_tree

on_arm = pytest.mark.only("arm")
on_both = pytest.mark.only("arm", "cortex-m")

MODES = """
    #define ARM __attribute__((target("arm"), noipa))
    #define THUMB __attribute__((target("thumb"), noipa))
    """
# Only its mode's frame pointer finds a frame, and the next overwrites that.
MIXED = MODES + """
    #define GROW(x) (*(volatile char *)__builtin_alloca(x) = 0)
    static void (*volatile at_the_bottom)(void);
    THUMB int m_thumb_leaf(int x) { return x + 1; }
    ARM int m_arm_leaf(int x) { return x + 2; }
    ARM int m_bottom(int x)
    {
        __asm__ volatile("mov r7, #0" ::: "r7");
        bs_pr_debug("in ARM\\n");
        if (at_the_bottom)
            at_the_bottom();
        return m_thumb_leaf(x) * 2;
    }
    THUMB int m_thumb(int x)
    {
        GROW(x);
        __asm__ volatile("mov r11, #0" ::: "r11");
        bs_pr_debug("in Thumb\\n");
        return m_arm_leaf(m_bottom(x)) + 1;
    }
    ARM int m_arm(int x) { GROW(x); return m_thumb(x + 1) + 1; }
    THUMB int m_top(int x)
    {
        GROW(x);
        bs_printk("%ps %pS %pS", m_thumb, m_thumb, m_arm);
        return m_arm(x) + 1;
    }
    """
MIXED_SHAPE = ("m_top", "25", [("m_arm", "24", [("m_thumb", "23", [
    ("m_bottom", "20", [("m_thumb_leaf", "10", [])]),
    ("m_arm_leaf", "22", [])])])])
CALLERS = ["m_bottom", "m_thumb", "m_arm", "m_top"]
POINTERS = r"m_thumb m_thumb\+0x0/0x\w+ m_arm\+0x0/0x\w+"


def assert_backtrace(text):
    rows = re.findall(r" (m_\w+)\+0x(\w+)/", text)
    assert [name for name, _ in rows] == CALLERS
    assert not any(int(offset, 16) % 2 for _, offset in rows)


@on_arm
@pytest.mark.parametrize("way", ["mcount", "rom", "patched"])
def test_mixed_code(machine, build, way):
    build.compile(MIXED + """
        static BS_NOTRACE void fail(void) { bs_note_failure("it broke", 0); }
        BS_NOTRACE unsigned long scene(void)
        {
            static int runs;
            struct bs_error error;

            if (++runs == 5)
                bs_debug_query("+T", 0, &error);
            if (runs == 6) {
                m_top(8);
                bs_write_set(BS_SET_FILTER, "", 0, &error);
                bs_set_stack((char *)__builtin_dwarf_cfa() - 60000, 60000);
                at_the_bottom = fail;
            }
            return m_top(8);
        }
        BS_NOTRACE const char *filter(void)
        {
            static struct bs_function named[] = {
                BS_FUNCTION(m_thumb), BS_FUNCTION(m_arm_leaf) };
            bs_name_functions(named, 2);
            return "m_thumb m_arm_leaf";
        }""", build.flags(way))
    assert build.link(way=way).run() == 25
    assert build.shapes() == [MIXED_SHAPE] and build.check() == (6, {})
    assert re.fullmatch(POINTERS, build.graph()["m_top"].comments[0])
    assert re.findall(r": (\w+) <-(\w+)", build.read("function", "graph").out)[
        1:] == [("m_arm", "m_top"), ("m_thumb", "m_arm"),
                ("m_bottom", "m_thumb"), ("m_thumb_leaf", "m_bottom"),
                ("m_arm_leaf", "m_thumb")]
    graph = build.graph("arguments")
    assert (graph["m_arm"].args, graph["m_thumb"].args) == ("x=8", "x=9")
    assert graph["m_bottom"].comments + graph["m_thumb"].comments == [
        "in ARM", "in Thumb"]
    assert Graph(build.read("filter", "graph").out).roots[0].shape() == (
        "m_thumb", "23", [("m_arm_leaf", "22", [])])
    assert_backtrace(build.read("filter", "why", status=None).find(
        r"Backtrace\n((?:  .*\n)+)")[1])


@on_arm
def test_mixed_code_in_the_kernel(machine, app, bootscope):
    folder = app("#include <bootscope/trace.h>" + MIXED + """
        static THUMB int thumb_init(void) { return m_top(8); }
        late_initcall(thumb_init);
        static ARM int arm_init(void)
        { at_the_bottom = dump_stack; return m_top(8); }
        late_initcall(arm_init);""")
    run = machine.boot("initcall_debug ftrace=function_graph ftrace_filter=m_*"
                       " trace_dump=packed", app=folder)
    run.find(r"calling  thumb_init\+0x0/(?s:.*)calling  arm_init\+0x0/")
    assert_backtrace(run.out)
    tops = Graph(bootscope("graph", log=run.out).out).named("m_top")
    assert [call.shape() for call in tops] == [MIXED_SHAPE] * 2
    assert re.fullmatch(POINTERS, tops[0].comments[0])
    report = bootscope("report", "--top", 99, log=run.out)
    assert report.lines("thumb_init") and report.lines("arm_init")


@on_both
@pytest.mark.parametrize("way", ["mcount", "rom"])
def test_a_call_that_ends_its_caller(machine, build, way):
    """Its return address, with Thumb's bit, is two past the caller's end."""
    build.compile("""
        static void *back[5];
        KEEP _Noreturn void leave(void) { __builtin_longjmp(back, 1); }
        KEEP void last(void) { leave(); }
        KEEP unsigned long scene(void)
        { if (!__builtin_setjmp(back)) last(); return 0; }""",
                  build.flags(way), "-Os", "-fno-toplevel-reorder")
    build.link(way=way).run()
    build.read("function", "graph").find("leave <-last$")


@on_arm
@pytest.mark.parametrize("cc, options", [
    ("gcc", "-marm -O0"), ("gcc", "-marm -O2"), ("clang", "-mthumb -O0"),
    ("clang", "-mthumb -O2"), ("gcc", "-marm -mtune=cortex-a15"),
    ("gcc", "-mthumb -mtune=cortex-a15")])
def test_other_prologues(machine, build, cc, options):
    """For a Cortex-A15, GCC stores pairs where it would push."""
    flags = build.flags("mcount.clang" if cc == "clang" else "mcount")
    assert trace_tree(build, 3, *options.split(), flags, cc=cc) > 15


@on_both
def test_a_constant_that_looks_like_a_prologue(machine, build):
    """0xb084 is also "sub sp, #16". The call is not guessed at."""
    build.compile("""
        __asm__(".text; .balign 4; .long 0xb0840000");
        KEEP int doubtful(int x) { return x + 1; }
        KEEP unsigned long scene(void) { return doubtful(1) + 1; }""",
                  build.flags(), "-fno-toplevel-reorder")
    assert build.link().run() == 3
    run = build.read("graph", "graph")
    assert run.lines("lost: 2 records") and not run.lines(r"doubtful\(")


@pytest.mark.parametrize("mode", ["-marm", "-mthumb"])
@on_arm
def test_room_for_arguments_on_the_page_before(machine, build, mode):
    size = 4 if mode == "-marm" else 2
    build.compile(f"""
        __asm__(".text; .balign 4096; .space {4096 - size}");
        KEEP int first(int count, ...)
        {{
            __builtin_va_list args;

            __builtin_va_start(args, count);
            return __builtin_va_arg(args, int);
        }}
        KEEP unsigned long scene(void) {{ return first(1, 7); }}""",
                  build.flags(), mode, "-Os", "-fno-toplevel-reorder")
    assert build.link().run() == 7
    assert re.search(r"ff[ce] T first", machine.tool("nm", build.elf))
    assert build.shapes() == [("scene", "0x7", [("first", "7", [])])]


@on_both
@pytest.mark.parametrize("abi", ["-mfloat-abi=soft -fshort-enums",
                                 "-mfloat-abi=hard -fno-short-enums"])
def test_any_abi_links_with_no_warning(machine, build, abi):
    """tests/firmware's "user" shows that VFP's registers are kept."""
    flags = [*abi.split(), *["-mcpu=cortex-m4"] * (machine.arch != "arm")]
    build.compile(SMALL, build.flags(), *flags)
    build.link("--fatal-warnings", shared=flags)
    assert build.run() == 91 and build.shapes() == SMALL_SHAPE
