# SPDX-License-Identifier: MIT
"""A new target states only what is new about it."""
import pytest

from harness import make

MORE = """
ppc64-big.triple := powerpc64-linux-gnu
ppc64-big.cflags := -mabi=elfv2 -mbig-endian
$(call target, big,  ppc64, ppc64-big, gcc, pseries)
$(call target, bare, riscv, rv64,      gcc)
show: ; @: $(foreach name,$(NAMES),$(info $($(name))))
"""


def values(tmp_path, *names):
    (tmp_path / "more.mk").write_text(MORE)
    run = make("-f", "Makefile", "-f", tmp_path / "more.mk", "show",
               NAMES=" ".join(names))
    assert run.status == 0, run.err
    return [line.split() for line in run.out.splitlines()]


def test_a_variant_shares_its_folder_compiler_and_board(tmp_path):
    little, big, *rest = values(tmp_path, "ppc64_cflags", "big_cflags",
                                "big_folder", "big_driver", "big_qemu")
    assert set(big) ^ set(little) == {"-mbig-endian"}
    assert rest == [["arch/ppc64"], ["powerpc64-linux-gnu-gcc"],
                    ["qemu-system-ppc64"]]


def test_a_target_without_a_board_has_no_kernel(tmp_path):
    targets, arches, flags = values(tmp_path, "TARGETS", "ARCHES",
                                    "bare_trace_cflags")
    assert targets[-2:] == ["big", "bare"] and arches[-1] == "big"
    assert flags == ["-fpatchable-function-entry=2"]


@pytest.mark.parametrize("arch", ["arm64", "riscv"])
def test_a_firmware_named_for_a_target_is_the_one_booted(arch):
    run = make(f"--eval=show: ; @: $(info $({arch}_boot_u-boot))", "show",
               **{f"{arch}_firmware_u-boot": "/mine.bin"})
    assert " /mine.bin " in run.out and "/usr/lib" not in run.out
