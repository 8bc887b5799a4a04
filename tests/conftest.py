# SPDX-License-Identifier: MIT
"""A test that takes `machine` runs on each, or on those of `only`.

One that needs just the library runs on the targets without a kernel too. Such
a test takes `firmware` or `build`, or is marked `library`.
"""
import fcntl
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "graph", "foreign", "builds")
from builds import Build  # noqa: E402
from foreign import run_once  # noqa: E402
from harness import ARCHES, TARGETS, Machine, Tool  # noqa: E402

pytest_plugins = ["cross_section"]


def pytest_configure(config):
    config.addinivalue_line("markers", "only(*arches): run on just these")
    config.addinivalue_line("markers", "library: needs no kernel")


def pytest_generate_tests(metafunc):
    if "machine" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only")
        library = ({"firmware", "build"} & set(metafunc.fixturenames)
                   or metafunc.definition.get_closest_marker("library"))
        every = TARGETS if library else ARCHES
        # One worker owns each architecture, and so its build folder.
        metafunc.parametrize("machine", [
            pytest.param(arch, marks=pytest.mark.xdist_group(arch))
            for arch in (only.args if only else every)], indirect=True)


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    folder = os.environ.get("TEST_O") or tmp_path_factory.mktemp("build")
    return Path(folder).resolve()


@pytest.fixture
def machine(request, builds, bootscope):
    return Machine(request.param, builds / request.param, bootscope.path)


@pytest.fixture(scope="session")
def bootscope(builds):
    builds.mkdir(parents=True, exist_ok=True)
    with open(builds / "tool.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return Tool(builds / "tool")


@pytest.fixture
def app(tmp_path):
    """Makes an APP folder: app(source), or app(name=source, ...)."""
    def write(source=None, **sources):
        folder = tmp_path / "app"
        folder.mkdir(exist_ok=True)
        for name, text in (sources or {"main": source}).items():
            (folder / f"{name}.c").write_text(
                f"#include <bootscope.h>\n{text}")
        return folder
    return write


@pytest.fixture
def firmware(request, machine, bootscope):
    result = run_once(machine.arch, machine.build, bootscope, request.param)
    if isinstance(result, Exception):
        raise result
    return result


@pytest.fixture
def build(machine, bootscope, tmp_path):
    return Build(machine, bootscope, tmp_path)
