# SPDX-License-Identifier: MIT
"""Judges "why" by fail_function, which knows the truth."""
import json
import re
import zlib
from collections import Counter, namedtuple

import pytest

from harness import make

# Some that callers return themselves, and some that they do not.
ERRNOS = 5, 12, 22, 110, 16, 71
# A search ends in these too, so only the dump's own word may set them apart.
EVERYDAY = 1, 2, 19
each_kind_of_errno = pytest.mark.parametrize(
    "errnos", [ERRNOS, EVERYDAY], ids=["faults", "everyday"])
# The least shares of the runs. The last is without the ELF file.
Floors = namedtuple("Floors", "right certain certain_by_log",
                    defaults=(0.9, 0.5, 0.5))


def is_certain_by_trace(finding):
    """As it would be of a natural failure, which no dump tells of."""
    return finding["certain"] or finding["doubt"].startswith(
        f"{finding['may_follow']} was skipped by fail_function")


def is_decided(finding):
    """Certain by its own calls, for tests with many failures in one boot."""
    return is_certain_by_trace(finding) or finding["doubt"].startswith(
        f"{finding['may_follow']} had failed before this began")


def victims(graph):
    """The functions that returned 0 or an errno below an initcall."""
    found, names = set(), set()
    for line in graph.splitlines():
        text = line.split("|")[-1].strip()
        names.update(re.findall(r"^(\w+)(?: \[\w+\])?\(", text))
        found.update(re.findall(
            r"^(?:} /\* )?(\w+)(?: \[\w+\])?(?:\(\); /\*)? = (?:0|-\d+) \*/",
            text))
    return sorted(found & names)


def ask_why(bootscope, log, elf):
    """Each initcall's finding, from the log alone and with the ELF file."""
    def ask(*options):
        findings = bootscope("why", "--json", *options, log=log, status=None)
        return {found["initcall"]: found
                for found in json.loads(findings.out or "[]")
                if found["initcall"] and not found["deep"]}

    return {"log": ask(), "ELF": ask("--elf", elf)}


def score(names, inject, before, least, errnos, floors=Floors()):
    """inject(name, errno) gives what ask_why() does, as before has it."""
    tallies = {view: Counter() for view in before}
    for name in names:
        errno = errnos[zlib.crc32(name.encode()) % len(errnos)]
        for view, after in inject(name, errno).items():
            news = [after[initcall]
                    for initcall in after.keys() - before[view].keys()]
            right = [found["cause"].split()[0] == name for found in news]
            # Later initcalls may then fail for want of a device.
            tallies[view].update(
                runs=bool(news), right=any(right),
                all_right=any(right) and all(right),
                certain=any(found["certain"] for found in news))
            for found, is_right in zip(news, right):
                print(view, name, -errno, found["initcall"], found["cause"],
                      is_right, found["doubt"])
                assert is_right or not found["certain"], name
                if not is_right and is_certain_by_trace(found):
                    assert errno in EVERYDAY, name
                    tallies[view].update(misleading_trace=1)
                assert ".c:0" not in f"{found['line']} {found['doubt']}"
    print({view: dict(tally) for view, tally in tallies.items()})
    for view, certain in (("log", floors.certain_by_log),
                          ("ELF", floors.certain)):
        tally = tallies[view]
        assert tally["runs"] >= least
        assert tally["right"] >= floors.right * tally["runs"]
        assert tally["certain"] >= certain * tally["runs"]


def judge(machine, bootscope, least, errnos, only="",
          floors=Floors(), cmdline="", **variables):
    """At least so many injections must make an initcall, or only, fail."""
    def boot(parameter):
        settings = machine.variables(
            f"ftrace=function_graph trace_dump=packed {cmdline} {parameter}",
            ICOUNT=1, TIMEOUT=8, **variables)
        run = make(f"qemu-{machine.arch}", **settings)
        if run.status:  # It may be the host that was slow.
            run = make(f"qemu-{machine.arch}", **settings)
        return run

    def inject(name, errno):
        run = boot(f"fail_function={name}:-{errno}")
        # One that took the console away has no dump; a panic is no initcall's.
        return {} if run.status else ask_why(bootscope, run.out, machine.elf)

    run = boot("")
    assert not run.status, run.err
    initcalls = [row["name"].split()[0] for row in json.loads(
        bootscope("report", "--json", log=run.out).out)["initcalls"]
        if only in row["name"]]
    names = victims(bootscope("graph", "--function", ",".join(initcalls),
                              log=run.out).out)
    print(machine.arch)
    score(sorted(set(names) - set(initcalls)), inject,
          ask_why(bootscope, run.out, machine.elf), least, errnos, floors)
