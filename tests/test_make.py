# SPDX-License-Identifier: MIT
"""The build's own promises."""
import re
import subprocess

import pytest

from harness import ENV, ROOT, make

HELLO = """static int say(void) { pr_info("<%s>\\n", WORD); return 0; }
    device_initcall(say);"""


def words(run):
    return [line.split()[-1] for line in run.lines("<.*>$")]


@pytest.mark.only("x86")
def test_changing_or_dropping_app_relinks(machine, app):
    folder = app(b=HELLO.replace("WORD", '"b"'),
                 a="static int unused;\n" + HELLO.replace("WORD", '"a"'))
    (folder / "c.S").write_text(".data\n.globl c\nc: .long 1\n")
    run = machine.boot("", app=folder)
    assert words(run) == ["<a>", "<b>"] and "unused" in run.err
    assert "c" in machine.symbols()

    built = machine.elf.stat().st_mtime_ns
    machine.boot("", app=folder)
    assert machine.elf.stat().st_mtime_ns == built

    (folder / "a.c").unlink()
    assert words(machine.boot("", app=folder)) == ["<b>"]
    app(b=HELLO.replace("WORD", '"new"'))
    assert words(machine.boot("", app=folder)) == ["<new>"]
    assert words(machine.boot("")) == []


@pytest.mark.only("ppc64")
def test_boot_boots_once(machine):
    for run in (make("qemu-ppc64", "boot", **machine.variables()),
                make("boot", ARCH="ppc64", **machine.variables())):
        assert run.status == 0 and len(run.lines("Power down")) == 1


@pytest.mark.only("riscv")
@pytest.mark.parametrize("variables, message", [
    ({"riscv_CROSS": "absent-"}, "install gcc-riscv64-linux-gnu"),
    ({"riscv_qemu": "absent"}, "install qemu-system-misc"),
    ({"FIRMWARE": "slof"}, "FIRMWARE=slof is not offered on riscv"),
    ({"SMP": "99"}, "takes 1 to 16 CPUs"),
    ({"MEM": "lots"}, "MEM=lots is not a size"),
    ({"TIMEOUT": "soon"}, "TIMEOUT=soon is not a number"),
    ({"APP": "/absent"}, "APP=/absent is not a folder"),
    ({"INITRD": "/absent"}, "INITRD=/absent: no such file"),
    ({"DISK": "/absent"}, "DISK=/absent: no such file"),
])
def test_a_mistake_is_named(machine, variables, message):
    run = make("qemu-riscv", **machine.variables(**variables))
    assert run.status and message in run.err and not run.out


@pytest.mark.only("arm64")
def test_deps_installs_only_what_is_missing_and_needed(machine, tmp_path):
    stand_ins = {"dpkg-query": 'case $4 in *ppc*|*arm*|*aarch64*) ;; '
                               '*) echo install ok installed; esac',
                 "apt-get": f'sleep 0.2; echo "$@" >>{tmp_path}/log',
                 "sudo": 'exec "$@"'}
    for name, body in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    run = make("-j4", "deps", "qemu-arm64", **machine.variables(),
               QEMU_FLAGS=f"$$(grep -q install {tmp_path}/log || echo -early)",
               env={**ENV, "PATH": f"{tmp_path}:{ENV['PATH']}"})
    assert run.status == 0 and run.out.startswith("[")
    assert (tmp_path / "log").read_text().split("recommends ")[1].split() == [
        "gcc-aarch64-linux-gnu", "qemu-system-arm"]


def test_an_install_boots_and_has_its_sources(machine, tmp_path):
    run = make("install", O=machine.build, PREFIX=tmp_path,
               ARCHES=machine.arch, TARGETS=machine.arch)
    assert run.status == 0, run.err
    assert "subsys" in subprocess.check_output(
        [tmp_path / "bin/bootscope", "run", "--arch", machine.arch, "--",
         "trace_bootlevel"], cwd=tmp_path, env=ENV, text=True)
    planned = [make("-nC", tree, "all", "lib", O=tmp_path / "build", V=1)
               for tree in (ROOT, tmp_path / "share/bootscope")]
    assert [run.status for run in planned] == [0, 0], planned[1].err
    here, there = (re.findall(r" -c (\S+)", run.out) for run in planned)
    assert here and sorted(here) == sorted(there)


def test_help_names_every_variable():
    text = make("help").out
    documented = (ROOT / "docs/running.md").read_text()
    for name in ("CMDLINE APP O SMP MEM FIRMWARE INITRD DISK ICOUNT TIMEOUT "
                 "CORE GDB QEMU_FLAGS PPC64_OOL_RESERVE").split():
        assert f" {name}=" in text and f"`{name}" in documented
