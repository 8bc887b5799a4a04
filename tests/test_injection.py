# SPDX-License-Identifier: MIT
"""gdb stops the boot at a random instruction, and breaks it there.

Under ICOUNT=1 an unharmed boot says what the records before that point are.
FAULT_POINTS=100 runs the whole campaign, and FAULT_SEED picks other points.
"""
import json
import os
import random
import re
import subprocess
from collections import Counter

from graph import ENTRY, EXIT, LINE
from harness import APPS, ENV

POINTS = int(os.environ.get("FAULT_POINTS", 4))
SEED = os.environ.get("FAULT_SEED", "1")
MOST_HITS = 40  # gdb resumes the guest for each that it passes over
CMDLINE = ("ftrace=function_graph trace_persist trace_bootlevel "
           "trace_options=nofuncgraph-irqs,funcgraph-tail "
           "initcall_blacklist=measure_image initcall_timeout=20").split()
FAULTS = {
    "trap": ("set $pc = inject_trap", "CPU exception: .* at inject_trap"),
    # Where interrupts happen to be masked, this is the next kind.
    "hang": ("set $pc = inject_hang", "is stuck|memory was saved"),
    "masked hang": ("set $pc = inject_masked_hang", "memory was saved"),
    "reset": ("monitor system_reset", "^an unexpected reset$"),
}
# gdb is to count only the calls that are recorded.
THREAD = "((struct bs_cpu *)cpus)->thread"
RECORDED = f"!{THREAD}->muted && !{THREAD}->irq_depth"


def records(text):
    """Each as (what, name, value), in order."""
    found = []
    for row in filter(None, map(LINE.fullmatch, text.splitlines())):
        if match := ENTRY.fullmatch(row["text"]):
            found.append(("entry", match[1], None))
            if row["us"]:
                found.append(("exit", match[1], match[3]))
        elif match := EXIT.fullmatch(row["text"]):
            found.append(("exit", match[1], match[2]))
        elif "still open" not in row["text"]:
            found.append(("message", row["text"], None))
    # Some unsigned values are times, which depend on when gdb let go.
    return [(what, name, None if "0x" in (value or "") else value)
            for what, name, value in found]


def command(machine, bootscope, log, *flags):
    return [bootscope.path, "run", "--arch", machine.arch, "--icount",
            "--build-dir", machine.build, "--app", APPS / "faults",
            "--json", "-o", log, *flags, "--", *CMDLINE]


def break_boot(machine, bootscope, folder, name, hits, steps, fault):
    """Returns the report, and the bytes that the steps added to the ring."""
    socket = folder / "gdb"
    head = "print (long)((struct bs_cpu *)cpus)->head"
    # By its symbol, since DWARF may begin a function after its patch site.
    address = machine.symbols()[name][0]
    script = ["thbreak *start_kernel", "continue",
              f"hbreak *{address} if {RECORDED}", f"ignore $bpnum {hits}",
              "continue", "delete", head, f"stepi {steps}", head, fault]
    # Unless it may sleep, QEMU's clock leaps to its next timer at each stop.
    with subprocess.Popen(
            command(machine, bootscope, folder / "log", "--timeout",
                    "4" if "hang" in fault else "30", "--qemu-flags",
                    f"-icount sleep=on -S -gdb unix:{socket},server=on,"
                    "wait=off"),
            env=ENV, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        gdb = machine.debug(run, socket, *script)
        out, err = run.communicate(timeout=120)
    assert run.returncode == 1, err
    socket.unlink(missing_ok=True)
    heads = [int(n) for n in re.findall(r"^\$\d = (\d+)", gdb.stdout, re.M)]
    assert len(heads) == 2, (gdb.stdout[:999], out[:999], err)
    return json.loads(out), heads[1] - heads[0]


def test_every_committed_record_is_recovered(machine, bootscope, tmp_path):
    machine.need_gdb()
    log = tmp_path / "log"
    subprocess.run(command(machine, bootscope, log), env=ENV, check=True,
                   capture_output=True)
    whole = records(bootscope("graph", log).out)
    unique = Counter(line.split()[-1] for line in
                     machine.tool("nm", machine.elf).splitlines())
    seen, places = Counter(), []
    for index, (what, name, _) in enumerate(whole[1:], 1):
        if what == "entry":
            if seen[name] < MOST_HITS and unique[name] == 1:
                places.append((index, name, seen[name]))
            seen[name] += 1
    assert len(places) > 500

    dice, causes = random.Random(f"{SEED} {machine.arch}"), Counter()
    for number, (index, name, hits) in enumerate(dice.sample(places, POINTS)):
        kind = list(FAULTS)[number % len(FAULTS)]
        fault, cause = FAULTS[kind]
        # Most of the first fifty instructions are the tracer's own.
        steps = dice.randint(1, dice.choice((50, 150)))
        where = f"{kind} at call {hits} of {name} + {steps}: record {index}"
        report, grown = break_boot(machine, bootscope, tmp_path, name, hits,
                                   steps, fault)
        found = re.search(cause, report["stopped"]["cause"])
        assert found, (where, report["stopped"])
        causes[kind, found[0][:14]] += 1
        assert not any(report["lost"].values()), where

        got = records(bootscope("graph", "--boot", 1, log).out)
        assert len(got) == report["records"], where
        assert got == whole[:len(got)], where
        assert index <= len(got) <= index + steps // 20 + 1, where
        if grown in (0, 8, 16, 24):
            assert len(got) == index + grown // 8, where
    print(machine.arch, dict(causes))
