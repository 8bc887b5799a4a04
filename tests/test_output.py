# SPDX-License-Identifier: MIT
"""A run whose console cannot be written fails, and one that can is whole."""
import fcntl
import os
import subprocess
import time

import pytest

from harness import ENV, make_command


def start(machine, stdout, *wrapper, **variables):
    command = make_command(f"qemu-{machine.arch}",
                           **machine.variables(**variables))
    return subprocess.Popen([*wrapper, *command], env=ENV, text=True,
                            stdin=subprocess.DEVNULL, stdout=stdout,
                            stderr=subprocess.PIPE)


def failure(guest):
    message = guest.communicate(timeout=300)[1]
    assert guest.returncode
    return message


def test_a_full_disk_fails_the_run(machine):
    with open("/dev/full", "w") as full:
        assert "standard output: No space left on device" in failure(
            start(machine, full))


@pytest.mark.only("arm64")
def test_other_outputs_that_cannot_be_written(machine, tmp_path):
    machine.boot("")
    with open(os.devnull) as read_only:
        assert "standard output: Bad file" in failure(
            start(machine, read_only))
    with open(tmp_path / "log", "a") as log:
        log.truncate((1 << 30) - 100)
        assert "standard output: File too large" in failure(
            start(machine, log, "prlimit", f"--fsize={1 << 30}"))


@pytest.mark.only("arm64")
def test_a_slow_reader_of_a_non_blocking_output_loses_nothing(machine):
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    os.set_blocking(writer, False)
    variables = {"script": "cat /proc/kallsyms", "ICOUNT": 1}
    expected = machine.boot(**variables).out
    with start(machine, writer, **variables) as guest, open(reader) as pipe:
        os.close(writer)
        first = pipe.read(1)
        time.sleep(1)
        assert first + pipe.read() == expected
    assert guest.returncode == 0 and len(expected) > 4 * 4096
