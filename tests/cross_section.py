# SPDX-License-Identifier: MIT
"""Which tests make the cross-section, and which are left for the full run.

Each case of a test runs on one machine. The test's name picks that of its
first case, and its other cases take the next machines in turn. So a new
machine adds no time, and a new test moves no other. The builds of
tests/firmware take the machines in turn, and their cases go with them.
"""
import time
import zlib
from collections import defaultdict

import pytest


def pytest_addoption(parser):
    parser.addoption("--part", choices=["cross-section", "rest"],
                     help="run only this part; -k and -m override it")
    parser.addoption("--until", type=int, metavar="EPOCH",
                     help="skip the tests that have not begun by then")


def pytest_configure(config):
    for marker in ("everywhere: the cross-section has it on every machine",
                   "slow: left out of the cross-section"):
        config.addinivalue_line("markers", marker)


def cross_section(items):
    # For each test and each of its cases, the item of each machine.
    tests = defaultdict(lambda: defaultdict(list))
    for item in items:
        if item.get_closest_marker("slow"):
            continue
        params = item.callspec.params if hasattr(item, "callspec") else {}
        if "machine" not in params or item.get_closest_marker("everywhere"):
            yield item
            continue
        case = tuple(repr(params[name]) for name in params
                     if name != "machine")
        tests[item.path.name, item.originalname][case].append(item)
    builds = {}
    for (_, name), cases in tests.items():
        for turn, machines in enumerate(cases.values(),
                                        zlib.crc32(name.encode())):
            # All the tests of one firmware share a build of it.
            if kind := machines[0].callspec.params.get("firmware"):
                turn = builds.setdefault(kind, len(builds))
            yield machines[turn % len(machines)]


def pytest_collection_modifyitems(config, items):
    option = config.option
    if not option.part or option.keyword or option.markexpr:
        return
    wanted = set(cross_section(items))
    if option.part == "rest":
        wanted = set(items) - wanted
    config.hook.pytest_deselected(
        items=[item for item in items if item not in wanted])
    items[:] = [item for item in items if item in wanted]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    until = item.config.option.until
    if until is not None and time.time() >= until:
        pytest.skip("out of time")
