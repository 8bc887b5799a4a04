# SPDX-License-Identifier: MIT
"""The initramfs format, beyond plain files, with GNU cpio as the judge."""
import os
import random
import subprocess

import pytest

from harness import cpio

pytestmark = pytest.mark.only("riscv")
FILE, DIRECTORY, SYMLINK = 0o100644, 0o40755, 0o120777
TRAILER = cpio({})


def entry(name, content="", mode=FILE, inode=0, links=1, minor=0):
    fields = [inode, mode, 0, 0, links, 0, len(content), 0, minor, 0, 0,
              len(name) + 1, 0]
    data = b"070701" + b"".join(b"%08X" % n for n in fields)
    for part in name + "\0", content:
        data += part.encode()
        data += bytes(-len(data) % 4)
    return data


def pack(tree, kind):
    return subprocess.check_output(f"find . | cpio --quiet -o -H {kind}",
                                   shell=True, cwd=tree)


def boot(machine, tmp_path, archive, script):
    initrd = tmp_path / "initrd"
    initrd.write_bytes(cpio({"init": f"echo @out\n{script}"}) + archive)
    return machine.boot("", INITRD=initrd)


@pytest.mark.parametrize("kind", ["newc", "crc"])
def test_hard_links_made_by_cpio(machine, tmp_path, kind):
    tree, rng, names = tmp_path / "tree", random.Random(1), []
    (tree / "sub").mkdir(parents=True)
    (tree / "symlink").symlink_to("sub")
    for number in range(600):
        name = f"{rng.choice(['', 'sub/'])}f{number}"
        if names and rng.random() < 0.6:
            os.link(tree / rng.choice(names), tree / name)
        else:
            (tree / name).write_text(f"{number}\n" * rng.randrange(3))
        names.append(name)
    # A write through one name shows through the others.
    script = "".join([f"echo more >> {name}\n" for name in names[:9]] +
                     [f"echo {name}; cat {name}\n" for name in names])
    run = boot(machine, tmp_path, pack(tree, kind), script)
    assert not run.warnings
    assert run.section("out") == subprocess.check_output(
        ["sh", "-c", script], cwd=tree, text=True)


def test_what_makes_entries_one_file(machine, tmp_path):
    link = {"inode": 7, "links": 3}
    run = boot(machine, tmp_path, b"".join([
        entry("first", "early\n", **link), entry("second", **link),
        entry("other_disk", minor=1, **link), entry("single", inode=7),
        entry("a", "old\n", inode=8, links=2),
        entry("b", "new\n", inode=8, links=2),
        TRAILER, entry("next_archive", **link), TRAILER,
    ]), "cat second other_disk single next_archive a")
    assert run.section("out") == "early\nnew\n" and not run.warnings


def test_a_later_entry_takes_the_name(machine, tmp_path):
    run = boot(machine, tmp_path, b"".join([
        entry("x/a", inode=1, links=2), entry("x/b", "b\n", inode=1, links=2),
        entry("x/dir", "file"), entry("x/file", mode=DIRECTORY),
        entry("x/gone", "stale"), entry("x/empty", "stale"), TRAILER,
        entry("x", mode=DIRECTORY), entry("x/a", "a\n"), entry("x/empty"),
        entry("x/dir", mode=DIRECTORY), entry("x/dir/in", "in\n"),
        entry("x/file", "file\n"), entry("x/gone", "a", mode=SYMLINK),
        entry("proc/cmdline", "forged"), TRAILER,
    ]), "cd x; cat a b dir/in file empty; ls")
    assert run.section("out").split() == (
        "a b in file a b dir empty file".split())
    assert len(run.warnings) == 1 and "Permission denied" in run.warnings[0]


@pytest.mark.parametrize("archive, cause", [
    (entry("a", "whole\n"), None),
    (entry("a", "whole\n")[:-2], None),
    (entry("b") + bytes(512) + entry("a", "whole\n") + bytes(8), None),
    (entry("a", "whole\n") + b"0707", "truncated in the header"),
    (entry("a", "whole\n") + entry("b").replace(b"b\0", b"bb"), "has no end"),
], ids=["bare", "unpadded", "padded", "cut", "endless"])
def test_the_trailer_is_optional(machine, tmp_path, archive, cause):
    run = boot(machine, tmp_path, archive, "cat a")
    assert run.section("out") == "whole\n"
    assert [cause in line for line in run.warnings] == [True] * bool(cause)


def test_a_wrong_checksum(machine, tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/motd").write_text("welcome\n")
    archive = pack(tmp_path / "tree", "crc").replace(b"welc", b"walc")
    assert b"checksum error" in subprocess.run(
        ["cpio", "-i", "--only-verify-crc"], input=archive,
        capture_output=True).stderr
    run = boot(machine, tmp_path, archive, "ls")
    run.find('warning: "motd" fails its checksum')
    assert "motd" not in run.section("out")
