# SPDX-License-Identifier: MIT
"""Boots with firmware tables that QEMU would never make.

QEMU rewrites a tree that it is given, so gdb changes the table in memory, just
as the kernel is about to read it.
"""
import subprocess
import time

from harness import ENV, Run, make_command

FIRST_ARGUMENT = {"x86": "$rdi", "arm64": "$x0", "ppc64": "$r3",
                  "ppc64be": "$r3", "ppc32": "$r3", "riscv": "$a0",
                  "arm": "$r0",
                  "i386": "$eax"}  # as GCC calls a static function


def tell(gdb, *commands):
    """Returns what they print."""
    gdb.stdin.write("\n".join([*commands, r"echo @done\n", ""]))
    gdb.stdin.flush()
    answer = ""
    for line in gdb.stdout:
        if "@done" in line:
            return answer
        answer += line
    raise AssertionError(f"gdb has quit:\n{answer}")


def boot_with_table(machine, folder, reader, size, change, cmdline="",
                    fails=False, stdin="", at_end=(), **variables):
    """change() rewrites the bytes that the function reader is given.

    size is a gdb expression for how many, in which $table is their address.
    The commands at_end run at power-off, and their output is the run's .gdb.
    """
    socket, table = folder / "gdb", folder / "table"
    flags = (f"-S -gdb unix:{socket},server=on,wait=off "
             f"{variables.pop('QEMU_FLAGS', '')}")
    command = make_command(f"qemu-{machine.arch}", **machine.variables(
        cmdline, QEMU_FLAGS=flags, **{"TIMEOUT": 30, **variables}))
    (folder / "in").write_text(stdin)
    with open(folder / "in") as typed, open(folder / "out", "w") as out, \
            subprocess.Popen(command, env=ENV, stdin=typed, stdout=out,
                             stderr=subprocess.STDOUT) as guest:
        while not socket.exists() and guest.poll() is None:
            time.sleep(0.01)
        with subprocess.Popen(["gdb-multiarch", "-q", "-nx", machine.elf],
                              text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT) as gdb:
            answer = tell(
                gdb, f"target remote {socket}", f"hbreak *{reader}",
                "continue", "delete", "set $table = (unsigned char *)" +
                FIRST_ARGUMENT[machine.arch],
                f"dump binary memory {table} $table $table+({size})")
            assert table.exists(), answer + (folder / "out").read_text()
            table.write_bytes(change(table.read_bytes()))
            tell(gdb, f"restore {table} binary (long)$table")
            if at_end:
                tell(gdb, "hbreak arch_power_off", "continue", "delete")
            answer = tell(gdb, *at_end, "detach")
    run = Run(guest.returncode, (folder / "out").read_text(), "")
    assert bool(run.status) == fails, run.out[-3000:]
    run.gdb = answer
    return run


def boot_with_tree(machine, folder, source, **options):
    """source is added to the device tree's, as dtc reads it."""
    def dtc(data, given, wanted):
        return subprocess.check_output(
            ["dtc", "-qq", "-I", given, "-O", wanted], input=data)

    return boot_with_table(
        machine, folder, "dt_early_boot",
        "$table[5]<<16|$table[6]<<8|$table[7]",
        lambda tree: dtc(dtc(tree, "dtb", "dts") + source.encode(), "dts",
                         "dtb"), **options)
