# SPDX-License-Identifier: MIT
"""ppc64's out-of-line stubs, in images larger than a branch can span."""
import re

import pytest

from graph import Graph
from harness import PPC64

pytestmark = pytest.mark.only(*PPC64)

MIB = 1 << 20
REACH = 32 * MIB
GAP = 6 * MIB
STUB_SIZE = 12
QUICK = "initcall_blacklist=measure_image "


@pytest.fixture
def chain(app):
    """An app of that much text: step_init, in __init code, calls step_0,
    which calls the next step 6 MiB on, and so on to the end."""
    def write(megabytes):
        last = megabytes * MIB // GAP
        sources = {
            f"step{n:02}": f"int step_{n + 1}(int x);\n"
            f"int step_{n}(int x) {{ return step_{n + 1}(x + 1); }}\n"
            for n in range(last)}
        sources[f"step{last:02}"] = f"""
            int step_0(int x);
            int step_{last}(int x) {{ return x; }}
            static int __init step_init(void) {{ return step_0(0) - {last}; }}
            late_initcall(step_init);
        """
        folder = app(**sources)
        for n in range(last):
            (folder / f"step{n:02}_gap.S").write_text(f".text\n.space {GAP}\n")
        return folder, [f"step_{n}" for n in range(last + 1)]
    return write


class Layout:
    """Where the image that was built last has its sites and their stubs."""

    def __init__(self, machine):
        self.at = {name: at for name, (at, _) in machine.symbols().items()}
        offset = re.search(r"LOAD +(\w+) (\w+)",
                           machine.tool("readelf", "-lW", machine.elf))
        self.bias = int(offset[2], 16) - int(offset[1], 16)
        self.image, self.order = machine.elf.read_bytes(), machine.order
        (count,) = self.words("bs_nr_sites", 1)
        base = self.at["bs_image_start"]
        self.stubs = {base + site: base + stub for site, stub in zip(
            self.words("bs_sites", count), self.words("bs_site_stubs", count))}

    def words(self, name, count):
        start = self.at[name] - self.bias
        return [int.from_bytes(self.image[at:at + 4], self.order)
                for at in range(start, start + 4 * count, 4)]

    def area(self, name):
        return range(self.at[f"bs_{name}_stubs"],
                     self.at[f"bs_{name}_stubs_end"], STUB_SIZE)

    def sites_in(self, name):
        return [site for site, stub in self.stubs.items()
                if stub in self.area(name)]

    def check(self, reserve):
        assert len(self.area("reserve")) == reserve
        assert len(set(self.stubs.values())) == len(self.stubs) > 100
        assert all(abs(stub - site) <= REACH
                   for site, stub in self.stubs.items())
        for name in "text", "init":
            assert len(self.area(name)) == len(self.sites_in(name))
        assert self.sites_in("init") == [
            site for site in self.stubs if site >= self.at["init_start"]]
        assert len(self.stubs) == sum(
            len(self.sites_in(name)) for name in ("reserve", "text", "init"))


def check_graph(machine, folder, steps, **variables):
    run = machine.boot(QUICK + "ftrace=function_graph ftrace_filter=step_*",
                       app=folder, **variables)
    expected = []
    for step in reversed(steps):
        expected = [(step, str(len(steps) - 1), expected)]
    assert Graph(run.out)["step_init"].shape() == ("step_init", "0", expected)


@pytest.mark.parametrize("megabytes", [48, 60])
def test_large_text_is_traced_from_end_to_end(machine, chain, megabytes):
    folder, steps = chain(megabytes)
    check_graph(machine, folder, steps)

    layout = Layout(machine)
    layout.check(reserve=4096)
    assert layout.at["text_end"] - layout.at["bs_image_start"] \
        > megabytes * MIB
    # The reserve has room for all, so it takes every site that reaches it.
    far = [site for site in layout.stubs if site < layout.at["text_end"]
           and site - layout.at["bs_reserve_stubs"] > REACH]
    assert layout.sites_in("text") == far and layout.at[steps[-1]] in far

    # The other trampolines, each through its own veneer.
    run = machine.boot(QUICK + "ftrace=function ftrace_filter=step_*",
                       app=folder)
    assert re.findall(r": (step_\d+) <-(\w+)$", run.out, re.M) == list(
        zip(steps, ["step_init", *steps]))
    for more in "", "ftrace=function_graph ftrace_filter=step_*":
        run = machine.boot(f"{QUICK} stacktrace_filter=step_* {more}",
                           app=folder)
        assert re.findall(r"^ +\d+\) +\d+ +\d+ +(step_\w+)\+", run.out,
                          re.M) == [*reversed(steps), "step_init"]


def test_a_reserve_that_covers_all_leaves_the_end_empty(machine):
    assert machine.make().status == 0
    layout = Layout(machine)
    layout.check(reserve=4096)
    assert layout.at["bs_text_veneers"] == layout.at["bs_text_stubs_end"]


@pytest.mark.parametrize("reserve", [0, 1, 100])
def test_the_end_takes_what_a_small_reserve_cannot(machine, chain, reserve):
    check_graph(machine, *chain(24), PPC64_OOL_RESERVE=reserve)
    layout = Layout(machine)
    layout.check(reserve)
    assert layout.sites_in("reserve") == list(layout.stubs)[:reserve]


def test_a_site_out_of_reach_says_what_to_raise(machine, chain):
    folder, steps = chain(48)
    run = machine.make(app=folder, PPC64_OOL_RESERVE=0)
    advice = re.search(r"(\w+) cannot reach a stub: .* raise "
                       r"PPC64_OOL_RESERVE from 0 to at least (\d+)", run.err)
    assert run.status and advice, run.err
    needed = int(advice[2])

    run = machine.make(app=folder, PPC64_OOL_RESERVE=needed - 1)
    assert run.status and "step_2 cannot reach a stub" in run.err
    check_graph(machine, folder, steps, PPC64_OOL_RESERVE=needed)
    assert advice[1] in machine.symbols()


def test_a_site_far_from_both_ends_is_refused(machine, chain):
    run = machine.make(app=chain(72)[0])
    assert run.status
    assert re.search("step_6 cannot reach a stub: .*PPC64_OOL_RESERVE will "
                     "not help; mark it notrace", run.err), run.err


@pytest.mark.parametrize("value", ["-1", "4k", "1 2", "9" * 30])
def test_a_bad_reserve_is_named(machine, value):
    run = machine.make(PPC64_OOL_RESERVE=value)
    assert run.status
    assert f"PPC64_OOL_RESERVE={value} is not a number of stubs" in run.err
