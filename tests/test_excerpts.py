# SPDX-License-Identifier: MIT
"""The manual's transcripts are what their commands print.

Figures may differ. With REFRESH=1, each line is replaced by today's.
"""
import contextlib
import os
import re
import subprocess

import pytest

from harness import ENV, ROOT

BLOCK = re.compile(r"```console\n(.*?)```", re.S)
COMMAND = re.compile(r"^(?:\$|bootscope#) ((?:.*\\\n)*.*)\n", re.M)
IN_EXAMPLE = "cd examples/minimal"
OURS = re.compile(rf"\$ (make -s |bootscope run |{IN_EXAMPLE})")
EXCERPTS = {f"{page.stem}-{i}": (page, block)
            for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
            for i, block in enumerate(BLOCK.findall(page.read_text()))
            if OURS.match(block) and not re.search("FIRMWARE|GDB", block)}


def skeleton(line):
    """Without its figures, and the marks and bars that depend on them."""
    return re.sub(r"0x\w+|\b[\da-f]{8,}\b|[\d.]+( [mun]?s\b)?|[\s+!#*@$]", "",
                  line)


def commands(block, prompt):
    return "".join(match[1] + "\n" for match in COMMAND.finditer(block)
                   if match[0].startswith(prompt))


@pytest.mark.slow
@pytest.mark.xdist_group("excerpts")
@pytest.mark.parametrize("name", EXCERPTS)
def test_excerpt(name, builds, bootscope, tmp_path):
    page, block = EXCERPTS[name]
    # In the host's time, an interrupt or a stop can fall inside any call. Such
    # a transcript shows the usual run, which one in three has to be.
    for _ in range(2 * ("icount" not in block.lower())):
        with contextlib.suppress(AssertionError):
            return replay(page, block, builds, bootscope, tmp_path)
    replay(page, block, builds, bootscope, tmp_path)


def replay(page, block, builds, bootscope, tmp_path):
    script, typed = commands(block, "$"), commands(block, "bootscope#")
    if script.startswith(IN_EXAMPLE):
        # The library's first transcript builds and boots the example.
        first = commands(EXCERPTS["library-0"][1], "$")
        script = f"({first}) >/dev/null\n{script}"
    folder = builds / "excerpts"
    # Nothing is written in the tree, or in the user's home.
    for pattern, ours in (
            (r"(?:build/riscv/)?\b(\w+\.(log|core|elf))\b", rf"{tmp_path}/\1"),
            (r"\$HOME", str(tmp_path)),
            (r"make -s -C", f"make O={tmp_path} -s -C"),
            (r"make -s", f"make -s -j2 O={folder}"),
            (r"bootscope run", f"bootscope run --build-dir {folder}")):
        script = re.sub(pattern, ours, script)
    printed = iter(subprocess.run(
        script, shell=True, cwd=ROOT, input=typed, text=True, errors="replace",
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=280,
        env={**ENV, "PATH": f"{bootscope.build}:{ENV['PATH']}"}
    ).stdout.splitlines())
    in_gap = True

    def refresh(match):
        nonlocal in_gap
        shown = match[0]
        if COMMAND.match(shown) or shown.strip() in ("", "..."):
            in_gap = in_gap or bool(shown.strip())
            return shown
        for today in filter(str.strip, printed):
            if skeleton(today) == skeleton(shown):
                # In the host's time, an interrupt can come anywhere.
                in_gap = "icount" not in block.lower()
                return today.rstrip() + "\n"
            assert in_gap, f"{page.name} leaves out: {today}"
        raise AssertionError(f"{page.name} shows what is not printed: {shown}")
    fresh = re.sub(rf"{COMMAND.pattern}|.*\n", refresh, block, flags=re.M)
    if os.environ.get("REFRESH"):
        page.write_text(page.read_text().replace(block, fresh))
