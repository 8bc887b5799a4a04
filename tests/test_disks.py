# SPDX-License-Identifier: MIT
"""virtio disks and their tables, with util-linux as the judge."""
import json
import random
import re
import string
import struct
import subprocess

import pytest

from harness import PPC64


def make_disk(folder, label):
    disk = folder / "a disk, with a comma"
    with disk.open("wb") as file:
        file.truncate(16 << 20)
    layout = {"gpt": ",2M\n,3M\n,\n", "dos": ",2M\n,,E\n,1M\n,2M\n"}[label]
    subprocess.run(["/sbin/sfdisk", "-q", "--label", label, disk], check=True,
                   input=layout, text=True)
    return disk, sfdisk(disk)


def sfdisk(disk):
    # Remarks on the table come before it.
    listing = subprocess.check_output(["/sbin/sfdisk", "-J", disk], text=True)
    table = json.loads(listing[listing.index("{"):])["partitiontable"]
    return [(part["node"][-1], str(part["start"]), str(part["size"]))
            for part in table["partitions"]]


def partitions(run, letter="a"):
    return re.findall(rf"vd{letter}(\d+): start (\d+), (\d+) sectors", run.out)


@pytest.mark.parametrize("label", ["dos", "gpt"])
def test_partitions_agree_with_sfdisk(machine, tmp_path, label):
    disk, expected = make_disk(tmp_path, label)
    run = machine.boot("ftrace=function ftrace_filter=virtio_blk_probe",
                       DISK=disk, SMP=2)
    assert partitions(run) == expected and not run.warnings
    run.find(r"vd-probe-\d+ .*virtio_blk_probe <-")


@pytest.mark.parametrize("label, offsets, cause, left", [
    ("gpt", [530], "header fails its checksum", 3),
    ("gpt", [1060, -500], "entries fail their checksum", 0),
    ("dos", [461], "beyond the end of the disk", 3),
])
def test_a_corrupt_partition_table(machine, tmp_path, label, offsets, cause,
                                   left):
    disk, _ = make_disk(tmp_path, label)
    data = bytearray(disk.read_bytes())
    for offset in offsets:
        data[offset] ^= 0x7f
    disk.write_bytes(data)
    run = machine.boot("", DISK=disk)
    run.find(f"vda: warning: corrupt partition table: .*{cause}")
    assert len(partitions(run)) == left


def blank(path, sectors, size=512):
    with path.open("wb") as file:
        file.truncate(sectors * size)
    return path


def patch(disk, offset, data):
    with disk.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def fdisk(path, label, size=512):
    """A disk of 256 sectors. Unlike sfdisk, fdisk takes their size."""
    script = path.with_suffix(".script")
    script.write_text(f"label: {label}\n" + {
        "gpt": "40,9\n50,7\n60,99\n",
        "dos": "2,9\n20,99,E\n24,7\n40,9\n"}[label])
    subprocess.run(["/sbin/fdisk", "-b", str(size), blank(path, 256, size)],
                   input=f"I\n{script}\nw\n", text=True, check=True,
                   capture_output=True)
    return path


def partx(disk, size=512):
    """It counts in 512 bytes, whatever a sector is."""
    rows = subprocess.check_output(
        ["partx", "-g", "-o", "NR,START,SECTORS", "-S", str(size), disk],
        text=True).splitlines()
    return [(number, *(str(int(n) * 512 // size) for n in extent))
            for number, *extent in map(str.split, rows)]


def attach(*disks):
    """QEMU's flags for each (file, device's options), as vda and on."""
    return " ".join(
        f"-drive if=none,id=d{i},format=raw,readonly=on,file={disk} "
        f"-device virtio-blk-pci,drive=d{i},{options}"
        for i, (disk, options) in enumerate(disks))


def blocks(size):
    return f"logical_block_size={size},physical_block_size={size}"


def test_sectors_of_any_size(machine, tmp_path):
    disks = [(fdisk(tmp_path / f"{label}{size}", label, size), size)
             for label in ("dos", "gpt") for size in (1024, 4096)]
    run = machine.boot("", QEMU_FLAGS=attach(
        *((disk, blocks(size)) for disk, size in disks),
        (disks[-1][0], blocks(512)),
        (blank(tmp_path / "large", 3, 65536), blocks(65536))))
    for letter, (disk, size) in zip("abcd", disks):
        run.find(f"vd{letter}: 256 sectors of {size} bytes$")
        assert partitions(run, letter) == partx(disk, size) != []
    assert run.warnings and all(
        re.search("vde: .* another sector size", w) for w in run.warnings)
    run.find("vdf: 3 sectors of 65536 bytes\n.*vdf: no partition table")


def put_record(disk, sector, entries):
    """An MBR or EBR. An entry is (type, start, sectors), or None."""
    patch(disk, sector * 512 + 446, b"".join(
        struct.pack("<4xB3xII", *entry or (0, 0, 0))
        for entry in entries).ljust(64, b"\0") + b"\x55\xaa")


def random_chain(disk, rng, start):
    """Records, some of them empty, with their entries in any slot."""
    offsets = [0, *sorted(rng.sample(range(20, 400, 20), rng.randrange(8)))]
    for offset, following in zip(offsets, [*offsets[1:], None]):
        entries = [following and (rng.choice([5, 15, 0x85]), following, 20),
                   rng.choice([None, (0x83, 1, 0), (0x83, 1, 5), (0, 2, 4)]),
                   rng.choice([None, None, (7, 10, 10)]), None]
        rng.shuffle(entries)
        if not entries[3]:
            entries[3] = rng.choice([None, (0x83, 7, 500)])
        put_record(disk, start + offset, entries)
    return 5, start, 400


@pytest.mark.only("riscv")
def test_random_boot_records_agree_with_partx(machine, tmp_path):
    rng, disks = random.Random(1), []
    for letter in string.ascii_lowercase + "_":
        disks.append(disk := blank(tmp_path / letter, 1000))
        entries = [random_chain(disk, rng, 100), (0x83, 10, 0), (0, 20, 9),
                   random_chain(disk, rng, 500) if rng.randrange(2) else None]
        rng.shuffle(entries)
        put_record(disk, 0, entries)
    run = machine.boot("", QEMU_FLAGS=attach(*((d, "") for d in disks)))
    for disk in disks[:-1]:
        assert partitions(run, disk.name) == partx(disk)
    assert len(run.warnings) == 1 and "after vdz" in run.warnings[0]


@pytest.mark.only("riscv")
def test_a_chain_that_starts_empty_and_goes_back(machine, tmp_path):
    disk = blank(tmp_path / "disk", 100)
    put_record(disk, 0, [(5, 10, 90)])
    put_record(disk, 10, [None, (5, 50, 10)])
    put_record(disk, 60, [(0x83, 1, 9), (5, 20, 8)])
    put_record(disk, 30, [(0x83, 1, 7)])
    run = machine.boot("", DISK=disk)
    assert partitions(run) == sfdisk(disk) and not run.warnings
    run.find("vda5: start 61,")


def flag_the_protective_entry(disk):
    patch(disk, 446, b"\x01")


def lose_the_entries_and_grow(disk):
    patch(disk, 1024, bytes(512))
    patch(disk, 999 * 512, bytes(512))


def put_the_backup_header_first(disk):
    patch(disk, 512, disk.read_bytes()[-512:])


def link_back_to_the_first_record(disk):
    link = struct.unpack_from("<I", disk.read_bytes(), 20 * 512 + 470)[0]
    patch(disk, (20 + link) * 512 + 462, struct.pack("<4xB3xII", 5, 0, 9))


@pytest.mark.only("riscv")
@pytest.mark.parametrize("label, change, cause", [
    ("gpt", flag_the_protective_entry, None),
    ("gpt", lose_the_entries_and_grow, "entries fail their checksum"),
    ("gpt", put_the_backup_header_first, "belongs in another sector"),
    ("dos", link_back_to_the_first_record, "loop"),
])
def test_each_partition_is_found_once(machine, tmp_path, label, change, cause):
    disk = fdisk(tmp_path / "disk", label)
    expected = partx(disk)
    change(disk)
    run = machine.boot("", DISK=disk)
    assert partitions(run) == expected != []
    assert [cause in line for line in run.warnings] == [True] * bool(cause)


@pytest.mark.only("riscv")
def test_a_volume_is_not_a_corrupt_table(machine, tmp_path):
    volume, other = (blank(tmp_path / name, 9) for name in "ab")
    for disk in volume, other:
        patch(disk, 430, b"Press any key to restart".ljust(80) + b"\x55\xaa")
    patch(volume, 0, b"\xeb\x3c\x90MSDOS5.0" + struct.pack("<H", 512))
    run = machine.boot("", QEMU_FLAGS=attach((volume, ""), (other, "")))
    run.find("vda: no partition table")
    run.find("vdb: warning: .* bad boot flag")


def test_devices_that_are_not_the_default(machine, tmp_path):
    disk = fdisk(tmp_path / "disk", "gpt")
    run = machine.boot("", QEMU_FLAGS=attach(
        (disk, "queue-size=4,modern-pio-notify=on,page-per-vq=on"),
        (disk, "disable-legacy=on,iommu_platform=on")) +
        " -object memory-backend-ram,id=shared,size=1M"
        " -device ivshmem-plain,memdev=shared")  # virtio's vendor, too
    assert partitions(run, "a") == partx(disk)
    if machine.arch in PPC64:
        run.find("warning: .*lacks, such as iommu_platform")
    else:
        assert partitions(run, "b") == partx(disk) and not run.warnings


@pytest.mark.parametrize("through_firmware", [
    False, pytest.param(True, marks=pytest.mark.slow)])
def test_disks_behind_bridges(machine, tmp_path, through_firmware):
    """Real firmware has numbered the buses already, in its own way."""
    disks = [fdisk(tmp_path / label, label) for label in ("gpt", "dos")]
    plain_pci = machine.arch in (*PPC64, "ppc32")
    root, kind = (("pci.0", "pci-bridge,chassis_nr") if plain_pci
                  else ("pcie.0", "pcie-root-port,bus-reserve=3,chassis"))
    if machine.arch == "ppc32":  # or a bridge keeps its first slot to itself
        kind = "pci-bridge,shpc=off,chassis_nr"
    bridges = (f"-device {kind}=1,id=empty,bus={root} "
               f"-device {kind}=2,id=outer,bus={root} "
               "-device pci-bridge,chassis_nr=3,id=inner,bus=outer,shpc=off,"
               f"addr={int(plain_pci)} "
               f"-device {kind}=4,id=last,bus={root} ")
    name = {"x86": "seabios", "i386": "seabios",
            **dict.fromkeys(PPC64, "slof")}.get(machine.arch, "u-boot")
    if through_firmware and machine.arch == "loongarch":
        pytest.skip("Debian 12 has no firmware for it")
    run = machine.boot("", FIRMWARE=name * through_firmware, TIMEOUT=120,
                       QEMU_FLAGS=bridges + attach((disks[0], "bus=inner"),
                                                   (disks[1], "bus=last")))
    assert [partitions(run, letter) for letter in "ab"] == [*map(partx, disks)]
    assert not run.warnings
