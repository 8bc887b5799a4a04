# SPDX-License-Identifier: MIT
"""ACPI tables that use the newer of two ways to say a thing."""
import struct

import pytest

from handoff import boot_with_table

pytestmark = pytest.mark.only("x86", "i386")
LENGTH = "*(unsigned *)($table + 4)"


def test_a_fadt_with_only_extended_addresses(machine, tmp_path):
    def change(fadt):
        return fadt[:40] + bytes(4) + fadt[44:56] + bytes(32) + fadt[88:]

    run = boot_with_table(machine, tmp_path, "read_fadt", LENGTH, change)
    assert run.lines("Power down") and not run.warnings


def test_a_madt_with_wide_entries(machine, tmp_path):
    def change(madt):
        local_apic, = struct.unpack_from("<I", madt, 36)
        entries = [struct.pack("<BB2xIII", 9, 16, apic_id, enabled, 0)
                   for apic_id, enabled in ((1, 1), (2, 0), (256, 1))]
        entries += [struct.pack("<BB2xQ", 5, 12, local_apic),
                    struct.pack("<BB2xII", 1, 12, 0xfec00000, 0)]
        body = bytes(4) + madt[40:44] + b"".join(entries)
        assert 36 + len(body) <= len(madt)
        return madt[:4] + struct.pack("<I", 36 + len(body)) + madt[8:36] + body

    run = boot_with_table(machine, tmp_path, "read_madt", LENGTH, change,
                          SMP=3)
    run.find("CPU 0x100 is left off(?s:.*)smp: 2 CPUs online")
