# SPDX-License-Identifier: MIT
"""Interrupt controllers other than each machine's usual one."""
import pytest

from handoff import boot_with_tree


@pytest.mark.only("arm64", "arm")
@pytest.mark.parametrize("smp, flags", [
    (1, "-M gic-version=3"),
    (4, "-M gic-version=3,virtualization=on"),
    (3, "-M gic-version=4,virtualization=on"),
    (16, ""),
], ids=["v3", "v3 from EL2", "v4", "too many for v2"])
def test_gic_v3(machine, smp, flags):
    # Changing the tracer stops every other CPU, by an IPI.
    run = machine.boot("shell nap_on_each_cpu", app="threads", SMP=smp,
                       QEMU_FLAGS=flags, TIMEOUT=60,
                       stdin=b"cd /sys/kernel/tracing\n"
                       b"echo function > current_tracer\n"
                       b"echo nop > current_tracer\ncat /proc/interrupts\n")
    run.find(f"smp: {smp} CPUs? online(?s:.*){smp + 2} threads, 0 corrupt")
    timer, ipi, uart = (
        list(map(int, run.find(rf"^ +{name}:([ \d]+)  ")[1].split()))
        for name in ("LOC", "IPI", "33"))
    assert all(timer) and all(ipi[1:]) and not any(uart[1:])
    assert not run.warnings


@pytest.mark.only("arm64")
def test_gic_v3_with_a_far_cpu(machine, tmp_path):
    """The last is in another cluster, and another region of redistributors."""
    source = "".join(f'&{{/cpus/cpu@{n}}} {{ status = "fail"; }};'
                     for n in range(1, 124))
    run = boot_with_tree(machine, tmp_path, source, app="threads",
                         script="cat /proc/interrupts",
                         QEMU_FLAGS="-M gic-version=3 -smp 125")
    run.find(r"4 threads, 0 corrupt(?s:.*)IPI: +\d+ +[1-9]")


@pytest.mark.only("ppc64", "ppc64be")
def test_the_flag_that_xive_names_cures_it(machine):
    xive = "-M ic-mode=xive"
    cure = machine.boot("", QEMU_FLAGS=xive, fails=True).find(
        "Kernel panic.*XIVE.* give QEMU (.*)")[1]
    assert not machine.boot("", QEMU_FLAGS=f"{xive} {cure}").warnings
