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


def judge(machine, bootscope, least, only="", **variables):
    """At least so many injections must make an initcall, or only, fail."""
    def boot(parameter):
        run = make(f"qemu-{machine.arch}", **machine.variables(
            f"ftrace=function_graph trace_dump=packed {parameter}", ICOUNT=1,
            TIMEOUT=8, **variables))
        # One that took the console away has no dump; a panic is no initcall's.
        findings = [] if run.status else json.loads(
            bootscope("why", "--json", log=run.out, status=None).out or "[]")
        return run, {found["initcall"]: found for found in findings
                     if found["initcall"]}

    run, before = boot("")
    assert not run.status, run.err
    initcalls = [row["name"] for row in json.loads(
        bootscope("report", "--json", log=run.out).out)["initcalls"]
        if only in row["name"]]
    names = victims(bootscope("graph", "--function", ",".join(
        name.split()[0] for name in initcalls), log=run.out).out)
    names = sorted(set(names) - {name.split()[0] for name in initcalls})
    tally = Counter()
    for name in names:
        errno = ERRNOS[zlib.crc32(name.encode()) % len(ERRNOS)]
        _, after = boot(f"fail_function={name}:-{errno}")
        news = [found for initcall, found in after.items()
                if initcall not in before]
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
    print(machine.arch, dict(tally))
    assert tally["runs"] >= least
    assert tally["right"] >= 0.9 * tally["runs"]
    assert tally["certain"] >= 0.5 * tally["runs"]
