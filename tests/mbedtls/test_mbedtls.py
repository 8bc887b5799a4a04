# SPDX-License-Identifier: MIT
"""Mbed TLS's source, unmodified, as an APP. "make test-mbedtls" fetches it."""
import os
import shutil
from pathlib import Path

import pytest

from oracle import ERRNOS, EVERYDAY, Floors, judge

SOURCE = Path(os.environ["MBEDTLS_SRC"])


# It adds to most errors, which the log alone does not decide. And it keeps
# some in flags, where an everyday one is taken for a search that ended.
@pytest.mark.only("x86")
@pytest.mark.parametrize("errnos, floors", [
    (ERRNOS, Floors(certain_by_log=0.25)), (EVERYDAY, Floors(0.8, 0.3, 0.2))],
    ids=["faults", "everyday"])
def test_why_finds_the_function_that_was_made_to_fail(machine, bootscope,
                                                      errnos, floors):
    app = machine.build / "mbedtls"
    for folder in "library", "include":
        shutil.copytree(SOURCE / folder, app / folder, dirs_exist_ok=True)
    for name in "main.c", "loader_config.h":
        shutil.copy2(Path(__file__).with_name(name), app)
    judge(machine, bootscope, 100, errnos, "loader_", floors, app=app,
          cmdline="trace_buf_size=32M",
          APP_CFLAGS="-Iinclude -I. -DMBEDTLS_CONFIG_FILE='<loader_config.h>'")
