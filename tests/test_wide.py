# SPDX-License-Identifier: MIT
"""Values, times and sums of addresses that take more than 32 bits."""
import re

import pytest

from foreign import built, execute, own
from graph import Graph
from harness import ARCHES, TARGETS
from test_check import script

WRAP = 2**32
every_way = built("wide mcount", "wide rom", "wide patched")
without_a_kernel = pytest.mark.only(*sorted({*TARGETS} - {*ARCHES}))

FOLDED = 1 + 6 * 6 + (WRAP + 1) * sum(n * n for n in (2, 3, 4, 5, 7, 8, 9, 10))
RESULTS = {"negative": -5 * 10**9, "positive": 5 * 10**9, "all ones": -1,
           "high only": 0xfedcba98 << 32, "low only": WRAP - 1,
           "carried": WRAP, "narrow": -5, "folded": FOLDED}
CALLS = [("negate", "x=5000000000", "-5000000000"),
         ("negate", "x=-5000000000", "5000000000"),
         ("negate", "x=1", "-1"),
         ("add", "small=0, large=0xfedcba9800000000", "0xfedcba9800000000"),
         ("add", "small=1, large=0xfffffffe", "0xffffffff"),
         ("add", "small=1, large=0xffffffff", "0x100000000"),
         ("narrow_down", "", "-5"),
         ("add", "small=0, large=0x12345678fffffffb", "0x12345678fffffffb"),
         ("fold", "a=1, b=0x200000002, c=0x300000003, d=0x400000004, "
          "e=0x500000005, f=6, g=0x700000007, h=0x800000008", hex(FOLDED))]


def scenes(firmware, name):
    """Patched sites have two kinds of trampoline."""
    return [f"{kind} {name}" for kind in
            ["portable", *["masked"] * ("patched" in firmware.kind)]]


def exits(firmware, scene):
    """(name, value, start, end) of each call, as trace-cmd reads them."""
    path = firmware.folder / "trace.dat"
    firmware.read(scene, "export", "--format", "trace.dat", "-o", path)
    return [(name, *(int(number, 0) for number in numbers))
            for name, *numbers in re.findall(
                r"exit: +func=(?!mem)(\w+) retval=(\w+) .*"
                r"calltime=(\w+) rettime=(\w+)",
                execute("trace-cmd", "report", "-R", "-i", path).out)]


@every_way
def test_results_are_whole(machine, firmware):
    for scene in scenes(firmware, "results") + scenes(firmware, "arguments"):
        assert firmware.values(scene) == {
            name: value % 2**64 for name, value in RESULTS.items()}
        assert [(call.name, call.value)
                for call in own(firmware.graph(scene).calls)] == [
            (name, value) for name, _, value in CALLS] * 2
        assert sorted(row[:2] for row in exits(firmware, scene)) == sorted(
            (name, int(value, 0) % 2**64) for name, _, value in CALLS * 2)


@every_way
def test_arguments_are_whole(machine, firmware):
    for scene in scenes(firmware, "arguments"):
        calls = own(firmware.graph(scene).calls)
        for call, (_, args, _) in zip(calls, CALLS * 2, strict=True):
            # The registers run out, but not before the first 64-bit one.
            assert call.args.startswith(", ".join(args.split(", ")[:2]))
            assert f"{args}, ".startswith(f"{call.args}, ")


@every_way
def test_calls_while_the_counter_s_low_word_wraps(machine, firmware):
    for scene in scenes(firmware, "wrap"):
        wrap, call = map(firmware.values(scene).get, ("wrap", "call"))
        times = [time for row in exits(firmware, scene) for time in row[2:]]
        assert wrap % WRAP == 0 and len(times) > 100
        assert times[20] < wrap < times[-20]
        # A new page takes some calls' worth.
        assert all(0 < later - time < 30 * call
                   for time, later in zip(times, times[1:]))


@every_way
def test_a_call_of_more_than_2_to_the_32_ticks(machine, firmware):
    """By their low words alone, it is brief, and below the threshold."""
    for scene in scenes(firmware, "gap") + scenes(firmware, "threshold"):
        start, ticks = map(firmware.values(scene).get, ("start", "ticks"))
        *brief, (_, _, entry, end) = exits(firmware, scene)
        assert len(brief) == ("gap" in scene)
        assert start < entry and entry + WRAP <= end < start + ticks
        assert ticks < WRAP + 2**28
        assert firmware.graph(scene).named("sleep_for")[-1].us == (
            pytest.approx((end - entry) / 1000, abs=1))


def test_a_buffer_where_the_limits_wrap(machine, build):
    """Frames lie just below 2 GiB, and the ring goes on above it."""
    if machine.word == 8:
        pytest.skip("no two addresses add up to 2^64")
    build.compile("""
        KEEP int same(int x) { return x; }
        BS_NOTRACE unsigned long scene(void)
        {
            static int runs;

            /* The second run is cleared, and must not use the place up. */
            for (int i = ++runs == 2 ? 6000 : 0; i < 6000; i++) {
                if (i % 50 == 0)
                    bs_mute(0); /* has the limits set afresh */
                if (same(i) != i)
                    return runs;
            }
            return 0;
        }""", build.flags())
    build.link(script=script(build, ".bss :", ".bss 0x7fff0000 :"))
    assert build.run() == 0
    for scene in "graph", "arguments":
        assert [int(call.value) for call in build.graph(scene).calls] == list(
            range(6000))


@without_a_kernel
@built("hung mcount", "hung rom")
@pytest.mark.parametrize("image", ["core", "ram"])
def test_the_memory_of_firmware_that_hangs(machine, firmware, image):
    def read(*command):
        return firmware.bootscope(*command, "--elf", firmware.elf,
                                  firmware.folder / image, status=None).out

    *calls, hang = own(Graph(read("graph")).calls)
    assert [(call.name, call.args, call.value, call.us) for call in calls] == [
        (call.name, call.args, call.value, call.us)
        for call in own(firmware.graph("dump").calls)]
    assert [call.value for call in calls] == [value for *_, value in CALLS]
    assert hang.name == "hang" and hang.us is None
    assert re.findall(r"^  (early|late) ", read("report"), re.M) == [
        "early", "late"]
    assert "stuck at 0x100000005" in hang.comments
    # Without the ELF, only the core has the constants. It has the registers.
    alone = firmware.bootscope("last", "--json", firmware.folder / image).out
    assert ('"kind": "formats"' in alone) == (image == "ram")
    place = re.search(r"was\n(  at (hang|say|board_putc)\+.*\n)?  in hang",
                      read("why"))
    assert bool(place[1]) == (image == "core")


@without_a_kernel
@built("hung rom")
def test_pack_takes_constants_from_the_elf_file(machine, firmware):
    def read(*options):
        packed = firmware.bootscope("pack", *options, firmware.folder / "ram")
        return firmware.bootscope("graph", log=packed.out).out

    assert "stuck at 0x100000005" in read("--elf", firmware.elf)
    assert "stuck at" not in read()
    other = firmware.folder / "other.elf"
    other.write_bytes(re.sub(rb"(?s)(\x03\0\0\0GNU\0).{4}", rb"\1else",
                             firmware.elf.read_bytes()))
    refusal = firmware.bootscope("pack", "--elf", other,
                                 firmware.folder / "ram", status=2)
    assert "does not match the image" in refusal.err
