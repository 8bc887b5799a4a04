# SPDX-License-Identifier: MIT
"""Registers that are the firmware's: the library's code never names them."""
import re

import pytest

from foreign import install

pytestmark = pytest.mark.library

THREAD_REGISTER = {"x86": r"%gs|gsbase|swapgs|wrmsr", "arm64": r"tpidr_el1",
                   "ppc64": r"\br13\b", "riscv": r"\btp\b",
                   "loongarch": r"\$r21\b"}
# Floating point, vectors, and what an ABI leaves to the platform.
NEVER = {"x86": r"%([xyz]?mm\d|st|fs)|fsbase",
         "arm64": r"[\s{][vqdshb]\d+\b(?! $)|\b[xw]18\b|tpidr(?!_el1)",
         "ppc64": r"[\s,](f|v|vs)\d+(,|$)",
         "riscv": r"[\s,]f[tsa]\d+(,|$)|\bgp\b",
         "loongarch": r"\$(f[ast]|fcc|fcsr|[vx]r)\d|\$tp\b"}
# Each line must be found by NEVER.
FORBIDDEN_CODE = {
    "x86": "movq %xmm1,%rax; fxch %st(1); mov %fs:0x28,%rax",
    "arm64": "fmov x0,d1; ldr q0,[x0]; mov x0,x18; mrs x0,tpidr_el0",
    "ppc64": "lfd 1,0(3); mfvsrd 3,34; lvx 2,0,3",
    "riscv": "fmv.x.d a0,fa1; fld ft0,0(a0); ld a0,8(gp)",
    "loongarch": "movfr2gr.d $a0,$fa1; vld $vr0,$a0,0; ld.d $a0,$tp,8"}
for table in THREAD_REGISTER, NEVER, FORBIDDEN_CODE:
    table["ppc64be"] = table["ppc64"]
    table["riscv32"] = table["riscv"]
    table["i386"] = table["x86"]
FORBIDDEN_CODE["i386"] = "movd %xmm1,%eax; fxch %st(1); mov %fs:0x28,%eax"
THREAD_REGISTER["ppc32"] = r"\br2\b"
NEVER["ppc32"] = r"[\s,][fv]\d+(,|$)|\br(13|30)\b"
FORBIDDEN_CODE["ppc32"] = "lfd 1,0(3); lwz 3,0(13); lwz 3,0(30)"
THREAD_REGISTER["arm"] = r"cr13, cr0, \{4\}"
for target in "arm", "cortex-m":
    NEVER[target] = r"^v|cr13, cr0, \{[23]\}"
    FORBIDDEN_CODE[target] = ".fpu vfp\n vmov r0,s0; mrc 15,0,r0,c13,c0,3"
LENDING = {"bs_use_cpu", "bs_nth_cpu"}


def instructions(machine, path, pattern=""):
    """Those that match, each with its function."""
    found = []
    code = machine.tool("objdump", "-d", path)
    for function, body in re.findall(r"^\w+ <(.+)>:\n((?:.+\n)*)", code, re.M):
        # ppc64 has jump tables in its code; a negative offset is no opcode.
        found += [(function, text) for text in re.findall(
            r"^ +\w+:\t(?!.. .. ff ff \t|ff ff .. .. \t)[^\t\n]*\t([^<#\n]*)",
            body, re.M)
            if re.search(pattern, text)]
    return found


@pytest.fixture
def library(machine):
    prefix = install(machine.arch, machine.build)
    return prefix / "lib/bootscope" / machine.arch


def test_no_floating_point_or_platform_register_is_used(machine, library,
                                                        tmp_path):
    (tmp_path / "bad.s").write_text(f"bad: {FORBIDDEN_CODE[machine.arch]}\n")
    machine.tool("gcc", "-c", tmp_path / "bad.s", "-o", tmp_path / "bad.o")
    assert len(instructions(machine, tmp_path / "bad.o", NEVER[machine.arch])
               ) == len(FORBIDDEN_CODE[machine.arch].split(";"))

    archive = library / "libbootscope.a"
    assert len(instructions(machine, archive)) > 8000
    assert instructions(machine, archive, NEVER[machine.arch]) == []


# Patching links the trampolines that use it, which then never run.
@pytest.mark.parametrize("way_in", ["mcount", "linked_sites"])
def test_the_thread_register_is_touched_only_if_it_is_lent(machine, library,
                                                           way_in, tmp_path):
    if machine.arch == "cortex-m":
        pytest.skip("it has no such register")
    archive, image = library / "libbootscope.a", tmp_path / "image"
    defined = set(re.findall(r" [TWD] (\w+)", machine.tool("nm", archive)))
    header = machine.tool("gcc", "-E",
                          library.parents[2] / "include/bootscope/trace.h")
    public = defined & {*re.findall(r"\w+", header), "_mcount", "__fentry__"}
    public -= {"bs_message2"}  # only patched.flags has the header call it

    def uses(calls):
        """In all that those calls would bring into a firmware's image."""
        machine.tool("ld", "-r", *(f"-u{name}" for name in calls), archive,
                     "-o", image)
        return instructions(machine, image, THREAD_REGISTER[machine.arch])

    assert uses(LENDING) and len(public) > 50
    assert uses(public - LENDING | {f"bs_use_{way_in}"}) == []
    assert f"bs_use_{way_in}" in defined
