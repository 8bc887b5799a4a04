# SPDX-License-Identifier: MIT
"""The cross-section's rule, and the line that CI ends with."""
import re
import subprocess
import sys
from collections import Counter

import pytest

from harness import ARCHES, ENV, ROOT

SUITE = """
import pytest

eleven = pytest.mark.parametrize("machine", list("abcdefghijk"))

@eleven
def test_plain(machine): pass

@eleven
@pytest.mark.parametrize("case", range(22))
def test_cases(machine, case): pass

@eleven
@pytest.mark.everywhere
def test_everywhere(machine): pass

@eleven
@pytest.mark.slow
def test_long(machine): pass

def test_host(): pass
"""


def run_pytest(folder, *flags):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider",
         *flags], cwd=folder, env={**ENV, "PYTHONPATH": ROOT / "tests"},
        check=True, capture_output=True, text=True).stdout


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    return lambda *flags: run_pytest(tmp_path, "-p", "cross_section", *flags)


def test_each_case_runs_once_and_the_rest_is_what_is_left(suite):
    whole, first, rest, picked = (
        set(re.findall(r"::test_(\w+)\[?([\w-]*)", suite("--co", *flags)))
        for flags in ([], ["--part=cross-section"], ["--part=rest"],
                      ["--part=cross-section", "-k", "long"]))
    assert first | rest == whole and not first & rest
    assert Counter(name for name, _ in first) == {
        "plain": 1, "cases": 22, "everywhere": 11, "host": 1}
    cases, machines = zip(*(params.split("-") for name, params in first
                            if name == "cases"))
    assert len(set(cases)) == 22 and set(Counter(machines).values()) == {2}
    assert [name for name, _ in picked] == ["long"] * 11


def test_no_test_begins_after_the_deadline(suite):
    assert "\n1 skipped" in suite("-k", "host", "--until=1")
    assert "\n1 passed" in suite("-k", "host", f"--until={2**40}")


def test_it_has_every_file_and_boots_every_machine():
    listed = run_pytest(ROOT, "tests", "--ignore", "tests/u-boot", "--co",
                        "--ignore", "tests/zlib", "--ignore", "tests/mbedtls",
                        "--part=cross-section")
    assert set(re.findall(r"^tests/(\w+\.py)::", listed, re.M)) == {
        path.name for path in ROOT.glob("tests/test_*.py")} - {
            "test_excerpts.py"}
    assert re.findall(r"test_default_boot\w+\[(.+)\]", listed) == ARCHES


PASS = "echo '5 passed, 9 deselected in 1.00s'"


@pytest.mark.parametrize("test, lint, rest, last", [
    (PASS, "", PASS, "15 passed, 0 failed"),
    (PASS, "", "echo '2 passed, 3 skipped in 61.0s (0:01:01)'",
     "3 tests were skipped.\n12 passed, 0 failed"),
    ("echo '2 failed, 5 passed, 1 error in 1.0s'; exit 2", "exit 2", PASS,
     "15 passed, 4 failed"),
    (PASS, "", "exit 2", "10 passed, 1 failed"),
], ids=["good", "out_of_time", "failures", "no_summary"])
def test_ci_adds_up_its_steps(tmp_path, test, lint, rest, last):
    (tmp_path / "make").write_text(f"""#!/bin/sh
        case "$*" in
        "deps test") {test};;
        *lint) {lint};;
        *--part=rest*) {rest};;
        *test-u-boot*) {PASS};;
        esac""")
    (tmp_path / "make").chmod(0o755)
    done = subprocess.run([ROOT / ".ci/run"], capture_output=True, text=True,
                          env={**ENV, "PATH": f"{tmp_path}:{ENV['PATH']}"})
    assert done.stdout.endswith(f"\n{last}\n")
    assert bool(done.returncode) == (" 0 failed" not in last)
