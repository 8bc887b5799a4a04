# SPDX-License-Identifier: MIT
"""The packed dump, and logs as people capture them."""
import base64
import gzip
import json
import lzma
import re
import subprocess
import zlib

import pytest

from graph import Graph
from harness import ENV, ROOT, make

SAMPLES = ROOT / "tests/samples"
LOG = (SAMPLES / "v1.log").read_text()
LINES = LOG.splitlines(keepends=True)
DUMP = [i for i, line in enumerate(LINES) if line.startswith("~BS")]
PAGE_LINES = [i for i in DUMP if LINES[i][8] in "EFGH"]
# The tests below loop over these.
assert len(DUMP) > len(PAGE_LINES) > 20


def but_cost(text):
    return re.sub(r"# cost: .*\n", "", text)


@pytest.mark.parametrize("cmdline, app, smp", [
    ("ftrace=function_graph trace_bootlevel trace_event=initcall", None, 1),
    ("ftrace=function_graph ftrace_filter=t_*,types_init:stacktrace "
     "trace_options=funcgraph-args,funcgraph-abstime", "types", 1),
    ("ftrace=function_graph ftrace_filter=w_*,*irq* trace_event=sched "
     "trace_buf_size=8K trace_options=funcgraph-proc", "threads", 4),
    ("ftrace=function trace_buf_size=16K dyndbg=+T", "threads", 2),
], ids=["boot", "types", "threads", "function"])
def test_graph_prints_what_the_guest_would(machine, bootscope, cmdline, app,
                                           smp):
    run = machine.shell("echo 0 > tracing_on; echo @text; dump text; "
                        "echo @packed; dump packed", cmdline, app=app, SMP=smp)
    packed = run.section("packed")
    assert all(re.fullmatch(r"~BS2[\w+/]{9,73}", line)
               for line in packed.splitlines())
    decoded = bootscope("graph", log=packed)
    assert but_cost(decoded.out) == but_cost(run.section("text"))
    assert not decoded.err and len(decoded.out) > 1500


@pytest.mark.parametrize("icount", [0, 1])
def test_serial_bytes_a_call(machine, bootscope, icount):
    run = machine.boot("ftrace=function_graph ftrace_filter=short_* "
                       "calls=100000 trace_dump=packed", app="calls",
                       ICOUNT=icount)
    rows = json.loads(bootscope("report", "--json", log=run.out).out)
    assert sum(row["calls"] for row in rows["functions"]) == 100000
    size = sum(len(line) + len("\r\n") for line in run.lines("^~BS"))
    print(machine.arch, size / 100000)
    assert size <= 6 * 100000


def samples(pattern):
    found = list(SAMPLES.glob(pattern))
    assert found, f"no {pattern} in {SAMPLES}"
    return found


def test_a_dump_of_each_released_version_opens_whole(bootscope):
    for sample in samples("v*.log"):
        run = bootscope("graph", sample)
        assert run.out == sample.with_suffix(".txt").read_text()
        assert not run.err


def test_a_memory_image_of_each_released_version_opens_whole(bootscope):
    for sample in samples("image-v*.txt"):
        image = lzma.decompress(sample.with_suffix(".core.xz").read_bytes())
        run = bootscope("graph", log=image)
        assert run.out == sample.read_text() and not run.err
        bootscope("last", log=image).find(r"CPU 1 was\n  at \w+\+")


def each_line(change):
    return "".join(map(change, LINES))


@pytest.mark.parametrize("log", [
    LOG.replace("\n", "\r\n"),
    LOG.replace("\n", "\r\r\n"),
    LOG.replace("\n", "\r"),
    LOG.encode("utf-16"),
    LOG.rstrip()[:LOG.rindex("~BS") + 19].rstrip() + "\n",
    each_line(lambda line: f"\x1b[32m{line[:20]}\x1b[0;1m{line[20:]}\x1b[K"),
    each_line(lambda line: f"2026-01-02T03:04:05.6Z [qemu] ~ {line}"),
    each_line(lambda line: f"{line[:-1]}   \n[ 1.0] other ~BS text\n"),
    each_line(lambda line: line * 2),
    b"\xff\x00banner" * 9999 + LOG.encode() + b"\xfe" * 99,
    gzip.compress(LOG.encode(), mtime=0),
    each_line(lambda line: f"{line[:2]}\x13{line[2:9]}\x1b\x11[m{line[9:]}"),
], ids="crlf crcrlf cr utf16 tail colour prefix mixed doubled noise gzip "
       "xon".split())
def test_a_captured_log_reads_like_a_clean_one(bootscope, log):
    run = bootscope("graph", log=log)
    assert (run.out, run.err) == ((SAMPLES / "v1.txt").read_text(), "")


@pytest.mark.parametrize("damage", [lambda line: "",
                                    lambda line: line[:30] + line[31:]])
def test_a_lost_line_costs_only_the_records_near_it(bootscope, damage):
    whole = bootscope("graph", log=LOG).out
    records = int(re.search(r"written: (\d+)", whole)[1])
    for i in DUMP[:-1:3]:
        run = bootscope("graph", log="".join(
            LINES[:i] + [damage(LINES[i])] + LINES[i + 1:]))
        if damage(LINES[i]) == LINES[i]:
            continue
        assert re.search(rf"before line ({i + 1}|{i + 2}): 1 of", run.err)
        if i not in PAGE_LINES:
            assert run.out == whole
            continue
        graph = Graph(run.out)
        assert graph.records + graph.lost == records and graph.lost <= 512
        assert not graph.lost or f"{graph.lost} records are missing" in run.err


def test_a_gap_invents_no_callers_or_differences(bootscope):
    def paths(log):
        folded = bootscope("export", "--format", "folded", log=log).out
        return {pair for line in folded.splitlines()
                for names in [line.rsplit(" ", 1)[0].split(";")[1:]]
                for pair in zip(names, names[1:]) if "(lost)" not in pair}

    for i in PAGE_LINES[1::9]:
        log = "".join(LINES[:i] + LINES[i + 1:])
        assert set() < paths(log) <= paths(LOG)
        assert "part after" not in bootscope("diff", SAMPLES / "v1.log",
                                             log=log).out


def test_a_log_cut_short_keeps_its_names(bootscope):
    run = bootscope("graph", log="".join(
        LINES[:PAGE_LINES[len(PAGE_LINES) // 2]])[:-9])
    assert "cut short" in run.err and "records are missing" in run.err
    assert "  start_kernel() {" in run.out and not run.lines(r"0x\w+\(\)")


@pytest.mark.only("x86")
def test_several_boots_in_one_log(machine, bootscope):
    other = machine.boot("trace_dump=packed").out
    log = LOG + LOG + other

    def tracer(*args):
        run = bootscope("report", "--json", *args, log=log)
        return json.loads(run.out)["tracer"], "has 3 dumps" in run.err

    assert tracer() == ("nop", True)
    assert tracer("--boot", 2) == ("function_graph", False)
    assert "fewer dumps" in bootscope("report", "--boot", 4, log=log,
                                      status=2).err


def with_checksum(body):
    checksum = (zlib.crc32(body.encode()) & 0xffffff).to_bytes(3, "big")
    return f"~BS{body}{base64.b64encode(checksum).decode()}\n"


@pytest.mark.parametrize("log, cause", [
    ("", "no dump; boot with trace_dump=packed"),
    ((SAMPLES / "v1.txt").read_text(), "text dump.*trace_dump=packed"),
    ("".join(with_checksum("3" + LINES[i][4:-5]) for i in DUMP),
     "newer format.*update bootscope"),
    ("".join(LINES[i][:12] + "\n" for i in DUMP), "every line.*is damaged"),
    ("".join(LINES[i] for i in PAGE_LINES), "header are lost"),
    (lzma.compress(LOG.encode()), "compressed with xz"),
    (gzip.compress(LOG.encode(), mtime=0)[:-8] + bytes(8), "gzip.*damaged"),
], ids="none text newer damaged headless xz gzip".split())
def test_an_unusable_log_names_the_cause(bootscope, log, cause):
    run = bootscope("report", log=log, status=2)
    assert re.search(cause, run.err) and not run.out


def test_a_file_that_is_no_log_is_named(bootscope):
    def refusal(content):
        return bootscope("report", log=content, status=2).err

    for command, name in [("export --format json", "a JSON export"),
                          ("export --format html", "an HTML export"),
                          ("export --format trace.dat", "a trace.dat export"),
                          ("report --json", "a report in JSON"),
                          ("why --json", "why's findings")]:
        assert name in refusal(bootscope(*command.split(), log=LOG).out)
    assert "an ELF program" in refusal(bootscope.path.read_bytes())
    core = lzma.open(SAMPLES / "image-v1.core.xz").read()
    for size in 20, 100, 5000, core.rindex(b"bootscope rings") + 1000:
        assert "truncated core" in refusal(core[:size])
    run = bootscope("graph", log=core[:-4096])
    assert "truncated" in run.err
    assert run.out == (SAMPLES / "image-v1.txt").read_text()


def test_a_gzipped_file_reads_as_far_as_it_goes(bootscope, tmp_path):
    packed = gzip.compress(LOG.encode())
    (tmp_path / "log").write_bytes(packed)
    assert bootscope("graph", tmp_path / "log").out == \
        (SAMPLES / "v1.txt").read_text()
    run = bootscope("report", log=packed[:len(packed) // 2])
    assert "gzip data is cut short" in run.err
    run.find("^Warning: .* records are missing from the log")


def test_a_32_bit_big_endian_dump_reads_the_same(bootscope, tmp_path):
    sources = ("-O2 -w -I. -Iinclude tests/host/foreign.c "
               "trace/format/coder.c trace/format/coded.c "
               "trace/format/lines.c trace/format/raw.c lib/numbers.c "
               f"-o {tmp_path}/dump").split()
    texts = []
    for compiler, runner in [
            ("gcc", []),
            ("powerpc64le-linux-gnu-gcc -m32 -mbig-endian -mcpu=603 "
             "-msoft-float -ffreestanding -nostdlib -static -fno-pie -no-pie "
             "-fno-stack-protector -Wl,-m,elf32ppclinux,-e,main",
             ["qemu-ppc"])]:
        subprocess.run(compiler.split() + sources, cwd=ROOT, check=True)
        log = subprocess.check_output(runner + [tmp_path / "dump"])
        texts += [bootscope("graph", "--boot", n, log=log).out for n in (1, 2)]
    assert (tmp_path / "dump").read_bytes()[4:6] == b"\x01\x02"
    assert len(set(texts)) == 1
    outer = Graph(texts[1])["outer"]
    assert outer.shape() == ("outer", "-22", [("inner", "-12", [])])
    assert (outer.comments, outer.thread) == (["-7 ordered"], "foreign-258")


def test_a_short_seeded_fuzz(bootscope, tmp_path):
    fuzzer = bootscope.build / "host/fuzz"
    # For so few runs, optimising takes longer than it saves.
    assert make(str(fuzzer), O=bootscope.build, fuzz_level="-O0").status == 0
    (tmp_path / "seed").write_text("0" + "".join(LINES[i] for i in DUMP[:12]))
    done = subprocess.run([fuzzer, "-seed=1", "-runs=4000", "-close_fd_mask=3",
                           "-timeout=20", "-rss_limit_mb=1024", "."],
                          cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Done 4000 runs" in done.stderr, \
        done.stderr[-3000:]

    image = tmp_path / "image"
    image.write_bytes(lzma.open(SAMPLES / "image-v1.core.xz").read())
    done = subprocess.run([fuzzer, "-seed=1", "-runs=25", "-close_fd_mask=3",
                           "-timeout=20", "-len_control=0", "-max_len=200"],
                          env={**ENV, "FUZZ_IMAGE": image}, cwd=tmp_path,
                          capture_output=True, text=True)
    assert done.returncode == 0 and "Done 25 runs" in done.stderr, \
        done.stderr[-3000:]
