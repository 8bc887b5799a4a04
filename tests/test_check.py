# SPDX-License-Identifier: MIT
"""bootscope check names what would break, and nothing else."""
import random
import re

import pytest

from builds import BUILDS
from foreign import PC, run_example
from harness import BY_CLANG, BY_GCC
from test_compilers import PLAIN_PG, SMALL, SMALL_SHAPE

HANDLER = {**dict.fromkeys(PC, "void *frame"),
           "riscv": "void", "riscv32": "void"}
NAKED = {"x86": "ret", "arm64": "ret", "ppc64": "blr", "riscv": "ret",
         "ppc64be": "blr", "riscv32": "ret", "ppc32": "blr",
         "loongarch": "ret", "i386": "ret"}
HANDLER["arm"] = "void"  # M profile's return as any function does
NAKED.update({"arm": "bx lr", "cortex-m": "bx lr"})


def script(build, old, new):
    text = (BUILDS / "process.ld").read_text()
    assert old in text
    (build.folder / "own.ld").write_text(text.replace(old, new))
    return build.folder / "own.ld"


def special_functions(arch):
    text = f"""KEEP __attribute__((naked, section(".text"))) void bare(void)
               {{ __asm__("{NAKED[arch]}"); }}"""
    if arch in HANDLER:
        text += f"""
            KEEP __attribute__((interrupt, section(".text")))
            void on_tick({HANDLER[arch]}) {{ leaf(1); }}"""
    return SMALL + text, ["-mgeneral-regs-only"] * (arch in (*PC, "arm"))


@pytest.mark.library
def test_the_example_passes(machine, bootscope):
    _, elf, _ = run_example(machine.arch, machine.build, bootscope)
    run = bootscope("check", elf)
    hooked = re.findall(r"<(\w+)>:\n(?:.+\n)*?.+"
                        r"<(?:_?mcount|__fentry__|__gnu_mcount_nc)>\n",
                        machine.tool("objdump", "-d", elf))
    assert "verify" in hooked and "traced_probe" in hooked
    run.find(rf"\A{len(hooked) - 1} of \d+ functions can be traced, by -pg\n"
             "No problem")


def test_the_kernel_passes(machine, bootscope):
    assert machine.make().status == 0
    sites = int(re.search(r"^\.bs_sites +(\d+)", machine.tool(
        "size", "-A", machine.elf), re.M)[1]) // machine.word
    count = bootscope("check", machine.elf).find(r"\A(\d+) of .* by sites")[1]
    assert int(count) == sites


@pytest.mark.only(*HANDLER)
def test_gcc_s_interrupt_and_naked_functions(machine, build):
    source, flags = special_functions(machine.arch)
    build.compile(source, build.flags(), *flags).link()
    assert build.check() == (3, {"interrupt": ["on_tick"],
                                 "prologue": ["bare"]})
    run = build.bootscope("check", build.elf, status=1)
    run.find(r"^Problem: an interrupt function .*: on_tick\nCure: .*NOTRACE")


def test_clang_s_interrupt_and_naked_functions(machine, build):
    source, flags = special_functions(machine.arch)
    build.compile(source, build.flags("mcount.clang"), *flags, "-w",
                  cc="clang").link()
    # clang 19 gives a naked function no call.
    naked = {} if machine.arch in BY_CLANG else {"prologue": ["bare"]}
    assert build.check() == (3, {**naked, **(
        {"interrupt": ["on_tick"]} if machine.arch in HANDLER else {})})


@pytest.mark.only(*HANDLER, "loongarch")
def test_sites_leave_interrupt_and_naked_functions_alone(machine, build):
    source, flags = special_functions(machine.arch)
    build.compile(source, build.flags("rom"), *flags).link(way="rom").run()
    assert build.shapes() == SMALL_SHAPE and build.check() == (3, {})
    for name in "bare", "on_tick", "leaf":
        code = machine.tool("objdump", f"--disassemble={name}", build.elf)
        call = "jirl" if machine.arch == "loongarch" else "bs_portable_tramp"
        assert (call in code) == (name == "leaf")


@pytest.mark.only("riscv", "riscv32")
def test_a_handler_s_ra_is_not_taken_for_a_return_address(machine, build):
    """It is entered as a trap would, and leaves before its mret."""
    build.compile("""
        static void *back[5];
        static unsigned long kept;
        KEEP __attribute__((interrupt)) void on_tick(void)
        {
            kept = ((unsigned long *)__builtin_frame_address(0))[-1];
            __builtin_longjmp(back, 1);
        }
        BS_NOTRACE KEEP void trap(void)
        { __asm__("li ra, 0x1234; j on_tick"); }
        KEEP unsigned long scene(void)
        {
            if (!__builtin_setjmp(back))
                trap();
            return kept;
        }""", build.flags())
    assert build.link().run() == 0x1234


@pytest.mark.only("x86")
def test_a_realigned_frame_with_plain_pg(machine, build):
    build.compile("""
        static volatile int size = 9;
        KEEP unsigned long scene(void)
        {
            volatile char wide[8] __attribute__((aligned(128))), more[size];
            return wide[0] = more[0] = 3;
        }""", *PLAIN_PG)
    assert build.link().run() == 3
    assert build.check() == (0, {"prologue": ["scene"]})


@pytest.mark.only("arm64")
def test_a_shadow_call_stack(machine, build):
    build.compile(SMALL, build.flags("mcount.clang"), "-ffixed-x18",
                  "-fsanitize=shadow-call-stack", cc="clang").link()
    assert build.check() == (0, {"prologue": ["leaf", "middle", "scene"]})


def test_exceptions(machine, build):
    build.compile("""
        extern "C" KEEP unsigned long scene()
        { try { throw 1; } catch (int n) { return n; } }""",
                  build.flags(), cc="g++")
    build.compile("".join(f"void {name}(void) {{}}" for name in (
        "__cxa_allocate_exception __cxa_throw __cxa_begin_catch _ZTIi "
        "__cxa_end_cleanup "
        "__cxa_end_catch __gxx_personality_v0 _Unwind_Resume").split()), "-w")
    assert "__cxa_throw" in build.link().check()[1]["exceptions"]


@pytest.mark.only(*BY_GCC)  # clang puts it in its section
def test_a_debug_site_in_a_template(machine, build):
    build.compile("""
        template <typename T> KEEP void tell(T x) { bs_pr_debug("%d", x); }
        extern "C" KEEP unsigned long scene()
        { bs_pr_debug("plain"); tell(1); return 0; }""",
                  build.flags(), cc="g++").link()
    assert build.check() == (2, {"debug-site": ["tell<int>(int)::bs_key_"]})


def test_what_the_build_left_out(machine, build):
    build.compile(SMALL, "-g").link().run()
    assert build.check() == (0, {"no-hooks": []})
    assert "no function calls the tracer" in build.read("graph", "report").err

    build.objects.clear()
    build.compile(SMALL, build.flags())
    assert build.link("--build-id=none").check() == (3, {"no-build-id": []})
    assert build.link(script=script(
        build, "INCLUDE bootscope.ld", "bs_image_start = ADDR(.text);"
    )).check() == (3, {"no-fragment": []})
    machine.tool("strip", build.elf)
    assert build.check() == (0, {"stripped": []})

    build.objects.clear()
    build.compile(SMALL, build.flags("rom")).link("--no-gc-sections")
    assert build.check() == (0, {"no-tables": []})


def test_a_port_function_that_is_traced(machine, build):
    build.compile(SMALL + """
        KEEP unsigned long long now(void) __asm__("bs_port_clock");
        unsigned long long now(void) { return 1; }""", build.flags()).link()
    assert build.check() == (3, {"traced-port": ["bs_port_clock"]})


def test_overlays(machine, build):
    build.compile("""
        KEEP __attribute__((section(".high"))) int one(void) { return 1; }
        KEEP __attribute__((section(".also"))) int two(void) { return 2; }
        KEEP unsigned long scene(void) { return one() + two(); }""",
                  build.flags())
    build.link(script=script(
        build, ".high DEFINED(high) ? high : 0x800000 : { *(.high) }",
        "OVERLAY 0x800000 : { .high { *(.high) } .also { *(.also) } }"))
    assert build.check()[1] == {"overlay": [".high", ".also"]}


@pytest.mark.only("arm64")
def test_code_that_is_too_far(machine, build):
    source = SMALL.replace("KEEP int leaf",
                           '__attribute__((section(".high"))) KEEP int leaf')
    build.compile(source, build.flags()).link("--defsym=high=0x90000000")
    assert build.check() == (2, {"too-far": ["leaf"]})
    build.objects.clear()
    with pytest.raises(AssertionError, match="leaf is more than 128 MiB"):
        build.compile(source, build.flags("rom")).link(
            "--defsym=high=0x40000000", way="rom")


@pytest.mark.only("x86")
def test_files_that_are_no_firmware(machine, build, bootscope):
    assert list(build.check(bootscope.path)[1]) == [
        "no-hooks", "no-library", "no-fragment"]
    build.compile(SMALL, build.flags())
    for path, message in [(build.objects[0], "not a linked image"),
                          (BUILDS / "main.c", "not an ELF file"),
                          (build.folder / "absent", "No such file")]:
        assert message in bootscope("check", path, status=2).err

    whole = build.link().elf.read_bytes()
    build.elf.write_bytes(whole[:18] + b"\2" + whole[19:])
    assert build.check() == (0, {"machine": []})
    rng = random.Random(1)
    for _ in range(100):
        damaged = bytearray(whole[:rng.choice([len(whole)] * 9 + [9999])])
        for _ in range(20):
            damaged[rng.choice([rng.randrange(400), -rng.randrange(9000),
                                rng.randrange(len(damaged))])] = (
                rng.randrange(256))
        build.elf.write_bytes(damaged)
        assert bootscope("check", build.elf, status=None).status in (0, 1, 2)
