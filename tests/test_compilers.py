# SPDX-License-Identifier: MIT
"""Other compilers, and other conventions. CALLTREE_SEEDS=N runs N trees."""
import os
import re

import pytest

from builds import WITHOUT_LLD
from calltree import Program
from foreign import EXAMPLE, PC, install, run_example
from graph import Graph
from harness import make

TYPES = """
#include <stdarg.h>
#include <stdbool.h>
#define __aligned(n) __attribute__((aligned(n)))
""" + "".join(f"typedef __INT{n}_TYPE__ s{n}; typedef __UINT{n}_TYPE__ u{n};\n"
              for n in (8, 16, 32, 64))
PLAIN_PG = "-pg", "-fno-omit-frame-pointer", "-g"
COMPILERS = ["gcc", "clang", "clang -pg",
             *["newer"] * ("NEWER_GCC" in os.environ)]

SMALL = """
static volatile int seven = 7;
KEEP int leaf(int x) { return x + seven; }
KEEP long middle(long a, signed char b) { return leaf(a) * b; }
KEEP unsigned long scene(void) { return middle(1, -2) + leaf(100); }
"""
SMALL_SHAPE = [("scene", "0x5b", [("middle", "-16", [("leaf", "8", [])]),
                                  ("leaf", "107", [])])]


def trace_tree(build, seed, *flags, cc, **link):
    program = Program(seed, build.machine.word)
    build.compile(f"""{TYPES}{program.functions}
        BS_NOTRACE unsigned long scene(void)
        {{ trail = 0; {program.body} return trail; }}""",
                  *flags, "-foptimize-sibling-calls", "-w", cc=cc)
    assert build.link(**link).run() == program.trail % 256**build.machine.word
    assert build.shapes() == build.shapes("arguments") == program.shapes
    assert len(build.read("function", "graph").lines(r": r_\d+ <-\w")) == len(
        program.arguments)
    assert build.check() == (40, {})

    shown = [{arg for arg in call.args.split(", ") if arg[-1:] not in "?"}
             for call in build.graph("arguments").calls]
    assert all(map(set.issubset, shown, program.arguments))
    return sum(map(len, shown))


@pytest.mark.parametrize("number",
                         range(int(os.environ.get("CALLTREE_SEEDS", 1))))
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("how", COMPILERS)
def test_random_call_trees(machine, build, how, level, number):
    if (machine.arch, how) == ("cortex-m", "clang -pg"):
        pytest.skip("plain -pg makes no call for this target")
    cc = how.split()[0]
    flags = (PLAIN_PG if "-pg" in how else
             [build.flags("mcount.clang" if cc == "clang" else "mcount")])
    seed = 100 + 8 * number + 2 * COMPILERS.index(how) + (level == "-O2")
    shown = trace_tree(build, seed, level, *flags, cc=cc,
                       by="clang" if how == "clang" else "gcc")
    # arm has only four registers, and clang uses them up before the hook.
    least = 10 if (machine.arch, how) == ("arm", "clang -pg") else 15
    assert shown > least or (machine.arch, how) == ("x86", "clang -pg")


@pytest.mark.library
def test_the_example_with_clang_and_lld(machine, bootscope, tmp_path):
    run = make("-C", str(EXAMPLE), "run", ARCH=machine.arch, O=tmp_path,
               BOOTSCOPE=install(machine.arch, machine.build), CLANG="clang",
               TOOL=bootscope.path)
    assert run.status == 0 and not run.err, run.err
    gcc_s, _, _ = run_example(machine.arch, machine.build, bootscope)
    assert Graph(run.out)["choose_slot"].shape() == Graph(
        gcc_s.out)["choose_slot"].shape()
    assert (b"clang" if machine.arch in WITHOUT_LLD else b"LLD") in (
        tmp_path / "firmware.elf").read_bytes()


@pytest.mark.only("x86", "i386", "ppc64", "ppc64be")
def test_gcc_s_plain_pg_follows_the_prologue(machine, build):
    assert build.compile(SMALL, *PLAIN_PG).link().run() == 91
    assert build.shapes() == SMALL_SHAPE


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_clang_s_frames_and_filters(machine, build, level):
    """Floating-point registers come first in a frame, and tables are few."""
    wide = [f"-march=rv{8 * machine.word}imafdc"] * ("riscv" in machine.arch)
    if machine.arch == "cortex-m":
        wide = ["-mcpu=cortex-m7", "-mfloat-abi=softfp",
                build.flags("mcount.clang")]
    build.compile("""
        KEEP int leaf(int x) { return x + 1; }
        KEEP int huge(int x)
        { volatile char b[70000]; b[x] = 2; return leaf(b[x]); }
        KEEP int floats(double a, double b, int x)
        { int r = leaf(x); return (int)(a * b) + r; }
        KEEP unsigned long scene(void) { return floats(2, 3, 1) + huge(9); }
        BS_NOTRACE const char *filter(void)
        {
            static struct bs_function named[] = {
                BS_FUNCTION(huge), BS_FUNCTION(floats), BS_FUNCTION(leaf) };
            bs_name_functions(named, 3);
            return "huge floats";
        }""", level, *wide, *PLAIN_PG, cc="clang")
    assert build.link().run() == 11
    assert build.shapes() == [("scene", "0xb", [
        ("floats", "8", [("leaf", "2", [])]),
        ("huge", "3", [("leaf", "3", [])])])]
    assert build.shapes("filter") == [("floats", "8", []), ("huge", "3", [])]


def test_clang_s_dropped_argument_is_not_shown(machine, build):
    build.compile("""
        static volatile int v = 5;
        static __attribute__((noinline)) int pick(int unused, int kept)
        { return kept + v; }
        KEEP unsigned long scene(void) { return pick(v + 1, v); }""",
                  build.flags("mcount.clang"), cc="clang").link().run()
    assert build.graph("arguments")["pick"].args == "kept=5"


@pytest.mark.only("arm64")
def test_clang_for_no_operating_system(machine, build):
    build.compile(SMALL, "--target=aarch64-none-elf",
                  build.flags("mcount.clang"), cc="clang").link().run()
    assert " U mcount" in machine.tool("nm", build.objects[0])
    assert build.shapes() == SMALL_SHAPE and build.check() == (3, {})


@pytest.mark.only("arm64", "arm", "cortex-m", "riscv", "riscv32",
                  "loongarch")
def test_a_function_without_a_frame_pointer_is_not_hooked(machine, build):
    """The neighbour before it has one."""
    build.compile("""
        KEEP int leaf(int x) { return x + 1; }
        int bare(int);
        KEEP unsigned long scene(void) { return bare(1); }""", build.flags())
    build.compile("int leaf(int); int bare(int x) { return leaf(x) * 2; }",
                  "-g", "-Xclang", "-pg", "-fomit-frame-pointer", cc="clang")
    assert build.link().run() == 4
    run = build.read("graph", "graph")
    assert run.lines("lost: 2 records") and not run.lines(r"bare\(")
    assert build.check() == (2, {"prologue": ["bare"]})


@pytest.mark.only("arm64", "arm", "cortex-m", "riscv", "riscv32")
@pytest.mark.parametrize("last", [
    'message[0] = 1; __asm__ volatile("nop");',
    '__asm__ volatile("" :: "m"(message));'], ids=["code", "frame"])
def test_a_neighbour_that_ends_without_a_branch(machine, build, last):
    """Its frame is no step of the next function's."""
    build.compile(f"""
        BS_NOTRACE KEEP void power_off(void)
        {{ volatile char message[32]; {last} __builtin_unreachable(); }}
        KEEP long work(long x)
        {{ volatile char b[1000]; b[0] = x; return b[0] + 1; }}
        KEEP unsigned long scene(void) {{ return work(1); }}""",
                  build.flags(), "-fno-toplevel-reorder",
                  "-fno-align-functions", "-w")
    assert build.link().run() == 2
    assert build.shapes() == [("scene", "0x2", [("work", "2", [])])]


PROTECTIONS = ["standard", "pac-ret+leaf+b-key"]


@pytest.mark.only("arm64")
@pytest.mark.parametrize("protection", PROTECTIONS)
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_signed_return_addresses(machine, build, cc, protection):
    """QEMU's CPU checks each signature, which clang's is not a hint for."""
    trace_tree(build, 7, f"-mbranch-protection={protection}", *(
        [build.flags()] if cc == "gcc" else
        [build.flags("mcount.clang"), "-march=armv8.3-a"]), cc=cc)
    assert re.search(r"\spaci[ab]", machine.tool(
        "objdump", "--disassemble=r_0", build.elf))


@pytest.mark.only("arm64")
@pytest.mark.parametrize("cpu", ["max", "cortex-a57"])
def test_a_signature_on_the_page_before_the_frame(machine, build, cpu):
    build.compile('__asm__(".text; .balign 4096; .space 4092");' + SMALL,
                  build.flags(), "-mbranch-protection=pac-ret",
                  "-fno-align-functions", "-fno-toplevel-reorder")
    assert build.link().run("-cpu", cpu) == 91
    assert re.search(r"ffc T leaf", machine.tool("nm", build.elf))
    assert build.shapes() == SMALL_SHAPE


@pytest.mark.only("arm64")
def test_a_walk_up_the_stack_strips_signatures(machine, build):
    build.compile("""
        KEEP void fail(void) { bs_note_failure("it broke", 0); }
        BS_NOTRACE KEEP int untraced(void) { fail(); return 0; }
        KEEP unsigned long scene(void)
        {
            static int runs;
            char *top = (char *)__builtin_frame_address(0) + 256;

            if (++runs == 6) {
                bs_set_stack(top - 65536, 65536);
                untraced();
            }
            return 0;
        }""", build.flags("rom"), "-mbranch-protection=pac-ret",
                  "-fno-optimize-sibling-calls").link(way="rom").run()
    build.read("filter", "why", status=None).find(
        r"Backtrace\n  fail\+.*\n  untraced\+.*\n  scene\+")


PADS = {"arm64": "-mbranch-protection=standard",
        **dict.fromkeys(PC, "-fcf-protection=branch")}
FILTERED = SMALL + """
    BS_NOTRACE const char *filter(void)
    {
        static struct bs_function named[] = { BS_FUNCTION(middle) };
        bs_name_functions(named, 1);
        return "middle";
    }"""


@pytest.mark.only(*PADS)
@pytest.mark.parametrize("way", ["mcount", "rom"])
def test_landing_pads(machine, build, way):
    build.compile(FILTERED, build.flags(way), PADS[machine.arch])
    assert build.link(way=way).run() == 91
    assert build.shapes() == SMALL_SHAPE
    assert build.shapes("filter") == [("middle", "-16", [])]
    build.bootscope("check", build.elf).find("^Note: .* landing pads.*KCFLAGS")


@pytest.mark.slow
@pytest.mark.only(*PADS)
def test_a_library_with_landing_pads(machine, build, tmp_path):
    """On arm64, QEMU enforces them in an image that is marked all through."""
    flag = PADS[machine.arch]
    own = machine.build / "pads"
    assert make(f"{own}/{machine.arch}/libbootscope.a", O=own,
                KCFLAGS=flag).status == 0
    for way in "mcount", "rom":
        build.objects.clear()
        build.compile(FILTERED, build.flags(way), flag)
        build.link(way=way, shared=[flag, f"-L{own}/{machine.arch}"]).run()
        assert build.shapes() == SMALL_SHAPE
        assert "Note" not in build.bootscope("check", build.elf).out
        assert machine.arch in PC or "feature: BTI" in machine.tool(
            "readelf", "-n", build.elf)


@pytest.mark.only("riscv32")
def test_a_part_with_no_compressed_or_atomic_instructions(machine, build):
    shared = ["-march=rv32im"]
    build.compile(SMALL, build.flags(), *shared).link(shared=shared)
    assert build.run("-cpu", "rv32,a=false,c=false,f=false,d=false") == 91
    assert build.shapes() == SMALL_SHAPE


@pytest.mark.only("riscv32")
def test_a_hook_that_the_linker_calls_in_two_bytes(machine, build):
    """Only rv32 has c.jal, and its bits are those of rv64's c.addiw."""
    build.compile(SMALL, build.flags(), "-mrelax")
    build.objects.append(machine.build / "riscv32/arch/riscv/trace/mcount.S.o")
    assert build.link("--relax").run() == 91
    assert re.search(r":\t\w{4} +\tjal\s.*<_mcount>", machine.tool(
        "objdump", "--disassemble=middle", build.elf))
    assert build.shapes() == SMALL_SHAPE and build.check() == (3, {})
    assert build.graph("arguments")["middle"].args == "a=1, b=-2"


@pytest.mark.only("riscv", "riscv32", "loongarch")
@pytest.mark.parametrize("by", ["gcc", "clang"])
@pytest.mark.parametrize("floats", "fd")
def test_hard_float_firmware(machine, build, floats, by):
    abi = {4: "ilp32", 8: "lp64"}[machine.word] + floats
    shared = [f"-march=rv{8 * machine.word}imafdc", f"-mabi={abi}"]
    if machine.arch == "loongarch":
        del shared[0]
    build.compile("""
        KEEP float half(float x) { return x / 2; }
        KEEP unsigned long scene(void) { return half(half(20)); }""",
                  build.flags(), *shared)
    build.link("--fatal-warnings", by=by, shared=shared,
               library=f"bootscope-{abi}")
    assert build.run() == 5
    assert build.shapes() == [("scene", "0x5", [("half", None, [])] * 2)]
