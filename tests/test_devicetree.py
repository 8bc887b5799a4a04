# SPDX-License-Identifier: MIT
"""Device trees as other boards have them, written by dtc."""
import functools
import re

import pytest

from handoff import boot_with_tree

RAM = {"arm64": 0x40000000, "riscv": 0x80000000}
UART = {  # its node, binding, address, interrupt controller, line and number
    "arm64": ("/pl011@9000000", "arm,pl011", 0x9000000, "/intc@8000000",
              "0 1 4", 33),
    "riscv": ("/soc/serial@10000000", "ns16550", 0x10000000,
              "/soc/plic@c000000", "10", 10),
}
RAM["arm"], UART["arm"] = RAM["arm64"], UART["arm64"]
DECOY_OFFSET = 0x7000000
CELLS = "#address-cells = <2>; #size-cells = <2>;"
TYPING = {"cmdline": "shell", "stdin": "ls\nls\ncat /proc/interrupts\n"}
on_virt = pytest.mark.only("arm64", "riscv", "arm")


@pytest.fixture
def boot(machine, tmp_path):
    return functools.partial(boot_with_tree, machine, tmp_path)


def decoy(machine, compatible, more=""):
    """A UART in plain memory: a kernel that takes it is never heard."""
    return (f'compatible = "{compatible}"; {more}'
            f"reg = <0 {RAM[machine.arch] + DECOY_OFFSET} 0 0x100>;")


def free_mib(run):
    return int(run.find(r"(\d+) MiB free")[1])


@on_virt
@pytest.mark.parametrize("choice", [
    'stdout-path = "serial1:115200n8";',
    '/delete-property/ stdout-path; linux,stdout-path = "/bus/uart@100";',
], ids=["alias", "old name"])
def test_stdout_path_picks_the_console(machine, boot, choice):
    node, compatible, address, controller, line, irq = UART[machine.arch]
    run = boot(f"""/delete-node/ &{{{node}}};
        / {{
            first {{ {decoy(machine, "ns16550a")} }};
            second {{ {decoy(machine, "arm,pl011")} }};
            bus {{
                #address-cells = <1>; #size-cells = <1>;
                ranges = <0 0 0 0x100>, <0x100 0 {address - 8} 0x100>;
                uart@100 {{
                    compatible = "vendor,uart", "{compatible}";
                    reg = <0x100 0x100>; reg-offset = <8>;
                    interrupts-extended = <&{{{controller}}} {line}>;
                }};
            }};
            aliases {{ serial1 = "/bus/uart@100"; }};
            chosen {{ {choice} }};
        }};""", **TYPING)
    run.find(rf"^ +{irq}: +\d+ +uart@100$")
    assert not run.warnings


@pytest.mark.only("arm64")
@pytest.mark.parametrize("path, cause", [
    ("/pl031", "no driver took the one in stdout-path"),
    ("serial9", '"serial9", names no node'),
])
def test_a_stdout_path_of_no_use(boot, path, cause):
    run = boot(f'/ {{ chosen {{ stdout-path = "{path}"; }}; }};')
    assert len(run.warnings) == 1 and cause in run.warnings[0]


@pytest.mark.only("ppc64", "ppc64be")
@pytest.mark.parametrize("chosen", [0, 1])
def test_stdout_path_picks_the_terminal(boot, tmp_path, chosen):
    log, path = tmp_path / "second", f"/vdevice/vty@710000{chosen}0"
    run = boot(f'/ {{ chosen {{ stdout-path = "{path}"; }}; }};',
               QEMU_FLAGS=f"-chardev file,id=second,path={log} "
               "-device spapr-vty,chardev=second,reg=0x71000010")
    outputs = [run.out, log.read_text()]
    assert "Power down" in outputs.pop(chosen) and outputs == [""]


@pytest.mark.only("arm64")
def test_a_uart_whose_registers_are_words(machine, boot, tmp_path):
    # In memory that is all ones, a store of one byte would leave three.
    at = RAM[machine.arch] + DECOY_OFFSET
    (tmp_path / "ones").write_bytes(b"\xff" * 32)
    uart = decoy(machine, "ns16550", "reg-shift = <2>; reg-io-width = <4>;")
    run = boot(f"""/ {{ uart {{ {uart} }};
                        chosen {{ stdout-path = "/uart"; }}; }};""",
               QEMU_FLAGS=f"-device loader,file={tmp_path}/ones,addr={at}",
               at_end=[f"print/x *(unsigned *){at}@5"])
    assert "{0xa, 0x0, 0xffffffff, 0x3, 0xb}" in run.gdb


@on_virt
def test_an_interrupt_of_another_controller_is_not_taken(machine, boot):
    node, *_, line, _ = UART[machine.arch]
    run = boot(f"""
        / {{ other: gpio {{ #interrupt-cells = <{len(line.split())}>; }}; }};
        &{{{node}}} {{ interrupt-parent = <&other>; }};""", **TYPING)
    assert run.lines("LOC:") and not run.lines(r"^ +\d+: ")


@pytest.mark.only("riscv")
@pytest.mark.parametrize("bus, warnings", [
    ('ranges; status = "disabled";', 0),
    ("", 1),
    ("ranges = <0 0 0 0 0 0x1000>;", 1),
], ids=["off", "no ranges", "outside them"])
def test_a_device_that_the_cpu_cannot_reach(boot, bus, warnings):
    run = boot(f"""/delete-node/ &{{/soc/rtc@101000}};
        / {{ bus {{ {CELLS} {bus} rtc {{
            compatible = "google,goldfish-rtc"; reg = <0 0x101000 0 0x1000>;
        }}; }}; }};""")
    assert not run.lines("the time is")
    assert ["rtc is ignored" in w for w in run.warnings] == [True] * warnings


def reserve(*nodes):
    body = "".join(f"n{i} {{ reg = <0 {start} 0 {size}>; {more} }};"
                   for i, (start, size, more) in enumerate(nodes))
    return f"/ {{ reserved-memory {{ {CELLS} ranges; {body} }}; }};"


@on_virt
def test_no_map_memory_is_not_mapped(machine, boot):
    base = RAM[machine.arch] + 0x2000000
    start, end, plain, off = (base + n for n in (0x1ff000, 0x603000,
                                                 0x1000000, 0x4000000))
    mapped = {start - 1: True, start: False, base + 0x400000: False,
              end - 1: False, end: True, plain: True, off: True}
    run = boot(reserve((start + 16, end - start - 32, "no-map;"),
                       (plain, 32 << 20, ""),
                       (off, 16 << 20, 'no-map; status = "disabled";')),
               at_end=[f"monitor gva2gpa {at:#x}" for at in mapped])
    assert [answer == "gpa" for answer in re.findall(
        "gpa|Unmapped", run.gdb)] == list(mapped.values())
    assert free_mib(machine.boot("")) - free_mib(run) in (35, 36, 37)


@pytest.mark.only("arm64")
@pytest.mark.parametrize("start, fails, message", [
    (0x40210000, True, "the firmware marks some of that no-map"),
    (0x48000000, False, "the initrd at .* is not in free memory"),
])
def test_no_map_memory_that_is_in_use(boot, start, fails, message):
    boot(reserve((start, 1, "no-map;")), fails=fails,
         script="ls").find(message)


@pytest.mark.only("arm64")
def test_memory_in_pieces_that_touch_and_overlap(machine, boot):
    # The cuts go through the kernel and the initrd.
    run = boot("""&{/memory@40000000} {
            reg = <0 0x48000010 0 0x7fffff0>, <0 0x40000000 0 0x210000>,
                  <0 0x40210000 0 0x7df0010>; };
        / { again { device_type = "memory";
                    reg = <0 0x44000000 0 0x8000000>; }; };""",
               script="echo it ran")
    assert run.lines("^it ran") and not run.warnings
    assert abs(free_mib(run) - free_mib(machine.boot(""))) <= 1


@pytest.mark.only("arm64", "arm")
@pytest.mark.parametrize("flags", ["", "-M virtualization=on"],
                         ids=["hvc", "smc"])
def test_psci_1_0_alone(boot, flags):
    boot('&{/psci} { compatible = "arm,psci-1.0"; };', SMP=2,
         QEMU_FLAGS=flags).find("smp: 2 CPUs online")


@pytest.mark.slow
@pytest.mark.only("arm64")
@pytest.mark.parametrize("source, cpus", [
    ('&{/psci} { compatible = "arm,psci"; };', 2),
    ("/delete-node/ &{/psci};", 1),
], ids=["0.1", "none"])
def test_psci_that_cannot_power_off(boot, source, cpus):
    run = boot(source, SMP=2, fails=True, TIMEOUT=15)
    run.find(f"smp: {cpus} CPUs? online(?s:.*)no PSCI 0.2 to stop the machine")
    assert bool(run.lines("started in no other way")) == (cpus == 1)
    assert not run.lines("Kernel panic")


@pytest.mark.only("arm64")
def test_other_names_and_states(boot):
    run = boot("""
        &{/cpus/cpu@1} { status = "disabled"; };
        &{/cpus/cpu@2} { status = "fail"; };
        &{/cpus/cpu@3} { status = "disabled";
                         /delete-property/ enable-method; };
        &{/intc@8000000} { compatible = "arm,gic-400"; };
        &{/timer} { compatible = "arm,armv7-timer";
                    clock-frequency = <24000000>; };""", SMP=4)
    run.find("counter at 24000000 Hz(?s:.*)smp: 2 CPUs online")


@pytest.mark.only("arm64")
def test_interrupts_of_four_cells(boot):
    run = boot("""
        &{/intc@8000000} { #interrupt-cells = <4>; };
        &{/pl011@9000000} { interrupts = <0 1 4 0>; };
        &{/timer} { interrupts = <1 13 4 0 1 14 4 0 1 11 4 0 1 10 4 0>; };""",
               QEMU_FLAGS="-M gic-version=3", **TYPING)
    run.find(r"LOC: +[1-9](?s:.*)^ +33: ")


@pytest.mark.only("arm64")
def test_a_prefetchable_window_is_passed_over(boot):
    run = boot("""&{/pcie@10000000} { ranges =
        <0x02000000 0 0x10000000 0 0x10000000 0 0x1000000>,
        <0x42000000 0 0x20000000 0 0x20000000 0 0x1000000>; };""",
               cmdline='dyndbg="func assign_bar +p"')
    assert set(re.findall(r"BAR \d at 0x(..)", run.out)) == {"10"}


@pytest.mark.only("ppc64", "ppc64be")
def test_every_thread_of_a_core(boot):
    # Emulation has one thread to a core, so four cores pose as two.
    core = "&{/cpus/PowerPC,POWER9@%d}"
    run = boot(f"""
        {core % 1} {{ ibm,ppc-interrupt-server#s = <1 0>; }};
        {core % 2} {{ ibm,ppc-interrupt-server#s = <2 3>; }};
        /delete-node/ {core % 0}; /delete-node/ {core % 3};""", SMP=4)
    run.find("smp: 4 CPUs online")
