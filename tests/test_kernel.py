# SPDX-License-Identifier: MIT
"""Memory, CPUs, devices and firmware, with good input and bad."""
import datetime
import gzip
import hashlib
import re
import subprocess

import pytest

from harness import PPC64, cpio


@pytest.mark.parametrize("smp", [1, 2, 8])
def test_threads_are_preempted_on_every_cpu(machine, smp):
    if machine.arch == "loongarch":
        smp = min(smp, 4)  # QEMU 7.2 has no more
    run = machine.boot("", app="threads", SMP=smp,
                       script="cat /proc/interrupts")
    run.find(f"smp: {smp} CPUs? online")
    kept = run.find(rf"{smp + 2} threads, 0 corrupt, (\d+) KiB kept, "
                    "too much is 0x0$")[1]
    # Pages of small objects stay; stacks and large objects come back.
    assert int(kept) < 48 * (smp + 2) + 32 and not run.warnings
    timer, ipi = (list(map(int, run.find(rf"{name}:([ \d]+)")[1].split()))
                  for name in ("LOC", "IPI"))
    assert len(timer) == len(ipi) == smp and sum(timer) and all(ipi[1:])


def test_all_memory_is_found(machine):
    run = machine.boot("", MEM="4G")
    beyond = re.findall(r"ignoring (\d+) MiB of memory beyond", run.out)
    assert machine.word == 4 or not beyond
    assert 4000 < int(run.find(r"(\d+) MiB free")[1]) + sum(
        map(int, beyond)) < 4096


@pytest.mark.only("x86", "i386", "arm64", "arm", "riscv")
def test_little_memory(machine):
    run = machine.boot("trace_bootlevel", MEM="16M", SMP=2)
    assert not run.warnings and run.lines("End late boot level")


def test_running_out_of_memory(machine, app):
    run = machine.boot("initcall_debug", SMP=2, app=app("""
        static int hog(void)
        {
            for (size_t size = 1 << 30; size > 4096; size /= 2)
                while (kmalloc(size, GFP_KERNEL))
                    ;
            return 0;
        }
        security_initcall(hog);"""))
    run.find("warning: CPU 1 cannot be started: too little memory")
    run.find(r"initcall smp_init\S+ returned -12")


def test_a_buffer_that_does_not_fit(machine):
    run = machine.shell("echo 999999 > buffer_size_kb; cat buffer_size_kb",
                        "trace_buf_size=64G")
    assert len(run.warnings) == 1
    assert '"trace_buf_size=64G"' in run.warnings[0]
    run.find("write error: 999999 KiB for each CPU does not fit.*\n4096$")


def test_measurements_agree_with_hashlib(machine, tmp_path):
    initrd = tmp_path / "initrd"
    initrd.write_bytes(cpio({"file": bytes(range(256)) * 33}) + bytes(3))
    run = machine.boot("", INITRD=initrd)
    digest = hashlib.sha256(initrd.read_bytes()).hexdigest()
    run.find(f"initrd: sha256 {digest}")

    image, symbols = tmp_path / "image", machine.symbols()
    machine.tool("objcopy", "-O", "binary", "-R", ".entry", machine.elf, image)
    size = symbols["rodata_end"][0] - symbols["bs_image_start"][0]
    digest = hashlib.sha256(image.read_bytes()[:size]).hexdigest()
    run.find(f"image: sha256 {digest}")


def test_drivers_find_what_is_there(machine):
    run = machine.boot("initcall_debug")
    results = dict(re.findall(r"initcall (\w+)\S+ returned (\S+)", run.out))
    assert set(results.values()) == {"0", "-19"}
    assert results["virtio_blk_init"] == "-19"
    run.find(r"virtio-rng: read 8 bytes: (?!0{16})")
    clock = datetime.datetime.fromisoformat(
        run.find(r"the time is (\S+) UTC")[1] + "+00:00")
    now = datetime.datetime.now(datetime.timezone.utc)
    assert abs(now - clock) < datetime.timedelta(minutes=10)


def test_the_clock_in_another_century(machine):
    if machine.arch == "ppc32":
        pytest.skip("its clock keeps no century")
    machine.boot("", QEMU_FLAGS="-rtc base=1999-12-31T12:00:00").find(
        "the time is 1999-12-31T12:")


def test_the_counter_frequency_is_true(machine, app):
    run = machine.boot("", ICOUNT=1, app=app("""
        static int count(void)
        {
            unsigned long flags;
            u64 start;

            local_irq_save(flags);
            start = ktime_get_ns();
            __asm__ volatile(".rept 100000; nop; .endr");
            pr_info("took %llu\\n", ktime_get_ns() - start);
            local_irq_restore(flags);
            return 0;
        }
        late_initcall(count);"""))
    assert 100000 <= int(run.find(r"took (\d+)")[1]) <= 100200


GOOD = cpio({"init": "echo it ran", "etc/motd": "x" * 999})


@pytest.mark.parametrize("data, cause, runs", [
    (GOOD[:600], 'truncated inside "etc/motd"', True),
    (gzip.compress(GOOD), "compressed with gzip", False),
    (b"garbage" * 99, "not a newc cpio archive", False),
    (cpio({"init": b"\x7fELF\0"}), "it is a program", False),
], ids=["truncated", "compressed", "garbage", "program"])
def test_a_bad_initrd(machine, tmp_path, data, cause, runs):
    initrd = tmp_path / "initrd"
    initrd.write_bytes(data)
    run = machine.boot("", INITRD=initrd)
    assert len(run.warnings) == 1 and cause in run.warnings[0]
    assert bool(run.lines("^it ran$")) == runs


def test_an_archive_made_by_cpio(machine, tmp_path):
    tree = tmp_path / "tree"
    (tree / "etc").mkdir(parents=True)
    (tree / "etc/motd").write_text("welcome\n")
    (tree / "link").symlink_to("etc")
    (tree / "init").write_text("echo @a; cat /etc/motd; ls /")
    subprocess.run("find . | cpio --quiet -o -H newc >../initrd", shell=True,
                   cwd=tree, check=True)
    run = machine.boot("", INITRD=tmp_path / "initrd")
    assert run.section("a").split() == "welcome etc init proc sys".split()
    run.find("1 links and special files left out")


@pytest.mark.only("arm64", "arm", "riscv", "ppc32", *PPC64)
def test_real_firmware(machine):
    firmware = "slof" if machine.arch in PPC64 else "u-boot"
    cmdline = 'trace_bootlevel dyndbg="func start_* -p; func dt_*  -p" $x'
    run = machine.boot(cmdline, script="cat /proc/cmdline", SMP=2,
                       FIRMWARE=firmware, TIMEOUT=120)
    run.find("SLOF|U-Boot 20")
    run.find("smp: 2 CPUs online")
    run.find("virtio-rng: read 8")
    assert cmdline in run.out.splitlines()
    assert float(run.find(r"firmware +- +([\d.]+) us")[1]) > 100000


@pytest.mark.only("arm64", "arm", "riscv", "ppc32")
def test_u_boot_without_an_initrd(machine):
    assert not machine.boot("", FIRMWARE="u-boot", TIMEOUT=120).warnings
