# SPDX-License-Identifier: MIT
"""Judges "why" by fail_function, which knows the truth."""
import json
import re
import zlib
from collections import Counter

from harness import make

# Some that callers return themselves, and some that they do not.
ERRNOS = 5, 12, 22, 110, 16, 71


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


def by_initcall(findings):
    return {found["initcall"]: found for found in json.loads(findings or "[]")
            if found["initcall"] and not found["deep"]}


def score(names, inject, least, certain=0.5):
    """inject(name, errno) gives the findings that are new with that fault."""
    tally = Counter()
    for name in names:
        errno = ERRNOS[zlib.crc32(name.encode()) % len(ERRNOS)]
        news = inject(name, errno)
        if not news:
            continue
        right = [found["cause"].split()[0] == name for found in news]
        # Later initcalls may then fail for want of a device.
        tally.update(runs=1, right=any(right), all_right=all(right),
                     certain=any(found["certain"] for found in news))
        for found, is_right in zip(news, right):
            print(name, -errno, found["initcall"], found["cause"], is_right,
                  found["doubt"])
            assert is_right or not found["certain"], name
    print(dict(tally))
    assert tally["runs"] >= least
    assert tally["right"] >= 0.9 * tally["runs"]
    assert tally["certain"] >= certain * tally["runs"]


def judge(machine, bootscope, least, only="", certain=0.5, cmdline="",
          **variables):
    """At least so many injections must make an initcall, or only, fail."""
    def boot(parameter):
        settings = machine.variables(
            f"ftrace=function_graph trace_dump=packed {cmdline} {parameter}",
            ICOUNT=1, TIMEOUT=8, **variables)
        run = make(f"qemu-{machine.arch}", **settings)
        if run.status:  # It may be the host that was slow.
            run = make(f"qemu-{machine.arch}", **settings)
        # One that took the console away has no dump; a panic is no initcall's.
        return run, {} if run.status else by_initcall(
            bootscope("why", "--json", log=run.out, status=None).out)

    def inject(name, errno):
        _, after = boot(f"fail_function={name}:-{errno}")
        return [after[initcall] for initcall in after.keys() - before.keys()]

    run, before = boot("")
    assert not run.status, run.err
    initcalls = [row["name"].split()[0] for row in json.loads(
        bootscope("report", "--json", log=run.out).out)["initcalls"]
        if only in row["name"]]
    names = victims(bootscope("graph", "--function", ",".join(initcalls),
                              log=run.out).out)
    print(machine.arch)
    score(sorted(set(names) - set(initcalls)), inject, least, certain)
