# SPDX-License-Identifier: MIT
"""A pytest plugin that turns a release's own tests on today's tree.

The release's examples and tests are in the current folder, and nothing else
of it is. Its harness reaches all the rest through make.
"""
import os
from pathlib import Path

TODAY = Path(__file__).resolve().parents[2]


def pytest_configure():
    import foreign
    import harness

    make_command = harness.make_command

    def make_today(*goals, **variables):
        if "install-lib" in goals:
            variables["O"] = Path(os.environ["TEST_O"]) / variables["ARCH"]
        return make_command("-C", str(TODAY), *goals, **variables)

    def built_here(run):
        """Today's firmware has the same names, and is still in use."""
        return lambda arch, _, *rest: run(arch, Path.cwd() / arch, *rest)

    harness.make_command = make_today
    foreign.run_once = built_here(foreign.run_once)
    foreign.run_example = built_here(foreign.run_example)
