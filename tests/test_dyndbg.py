# SPDX-License-Identifier: MIT
"""pr_debug() sites, their tables, and the queries that turn them on."""
import re

import pytest

from graph import Graph
from harness import APPS

CONTROL = "/proc/dynamic_debug/control"
SOURCE = (APPS / "debug/my-radio.c").read_text().splitlines()
PLAIN = "tune tuned inlined send inlined"


def line_of(tag):
    return next(n for n, text in enumerate(SOURCE, 1) if f"<{tag}>" in text)


def said(text):
    return " ".join(re.findall(r"<(\w+)>", text))


def test_a_site_that_is_off_evaluates_nothing(machine):
    run = machine.boot("", app="debug")
    assert not said(run.out) and run.lines("evaluated 0")


def test_queries(machine):
    tune, tuned = line_of("tune"), line_of("tuned")
    queries = {
        "module my_radio +p": PLAIN,
        "file my-radio.c +p": PLAIN,
        "file app/my-*.? +p": PLAIN,
        "func radio_t* +p": "tune tuned",
        "file my-radio.c:radio_send +p": "send",
        f"file my-radio.c:{tuned} +p": "tuned",
        f"file my-radio.c:{tune}-{tuned} +p": "tune tuned",
        f"module my_radio line -{tune} +p": "tune inlined inlined",
        f"module my_radio line {tuned}- +p": "tuned send",
        "format <tune +p": "tune tuned",
        'format "; ok" +p': "tune",
        r"format >\040\"band +p": "tune",
        "format ^<send +p": "send",
        "class TX +p": "tx",
        "class *X func radio_send =p": "rx tx",
        "module my_radio +p; func radio_tune -p # why": "inlined send inlined",
        "module my_radio +pf; module my_radio =_": "",
    }
    run = machine.shell("".join(
        f"echo @{i}; echo '{query}' > {CONTROL}; cat /proc/radio; "
        f"echo '=_; class * =_' > {CONTROL}\n"
        for i, query in enumerate(queries)), app="debug")
    assert not run.lines("^init:")
    assert {query: said(run.section(i))
            for i, query in enumerate(queries)} == queries


def test_boot_queries_act_before_the_first_initcall(machine):
    run = machine.boot('dyndbg="func radio_send +pfmlst; class RX +pl" '
                       'my-radio.dyndbg="format tuned +p"', app="debug")
    assert re.findall(r"^\[.*?\] (.*<\w+>)$", run.out, re.M) == [
        "<tuned>",
        f"[1] my_radio:radio_send:app/my-radio.c:{line_of('send')}: "
        "radio0: <send>",
        f"{line_of('rx')}: <rx>"]
    assert said(machine.boot("my_radio.dyndbg", app="debug").out) == PLAIN


def test_the_t_flag_puts_messages_among_the_calls(machine):
    run = machine.boot("my_radio.dyndbg=+T ftrace=function_graph "
                       "ftrace_filter=radio_*", app="debug")
    graph = Graph(run.out)
    assert graph["radio_send"].comments == ["radio0: <send>"]
    assert graph["radio_run"].comments == ["<inlined> 1", "<inlined> 2"]
    assert not run.lines(r"^\[.*<send>")


def test_listing_and_bad_queries(machine):
    bad = {"func radio_tune +p; fnuc x +p": '"fnuc"',
           "func radio_tune +px": '"+px"',
           "func radio_tune": '"func" needs a value',
           "line 9-3 +p": '"9-3"',
           "func a func b +p": '"b" is a second func',
           'format "open +p': "not closed",
           "func nobody +p": 'no debug site matches "func nobody +p"',
           "class NOPE +p": "no debug site matches"}
    run = machine.shell("".join(f"echo '{query}' > {CONTROL}\n"
                                for query in bad) + f"echo @a; cat {CONTROL}",
                        'dyndbg="class TX +pf"', app="debug")
    errors = run.lines("^init:")
    assert len(errors) == len(bad)
    assert all(cause in line for cause, line in zip(bad.values(), errors))

    header, *rows = run.section("a").splitlines()
    assert header == "# filename:lineno [module]function flags format"
    assert all(re.fullmatch(r'\S+:\d+ \[\w+\]\w+ =\w+ "[^"]*"( class:\w+)?',
                            row) for row in rows)
    assert [row for row in rows if " =_ " not in row] == [
        f'app/my-radio.c:{line_of("tx")} [my_radio]radio_send =pf "<tx>\\n" '
        "class:TX"]
    assert (f"app/my-radio.c:{line_of('tune')} [my_radio]radio_tune =_ "
            r'"<tune> \042band\042\t%d; ok\n"') in rows


def test_the_kernel_has_messages_for_bring_up(machine):
    run = machine.boot("dyndbg=+pm", SMP=2)
    assert {"boot_info", "pages", "pci", "virtio", "smp", "irq"} <= set(
        re.findall(r"^\[.*?\] (\w+): ", run.out, re.M))


def table_bytes(machine):
    at = {name: address for name, (address, _) in machine.symbols().items()}
    return (at["bs_debug_keys_end"] - at["bs_keys_start"] +
            at["bs_types"] - at["bs_jumps"])


@pytest.mark.only("arm64")  # its rows are 32-bit words on every machine
@pytest.mark.slow
def test_table_size_on_a_large_tree(machine, app):
    functions, sites, files = 4222, 8920, 40
    sources = {f"file{n:02}": "" for n in range(files)}
    for f in range(functions):
        body = "".join(f'\tpr_debug("site {s}.\\n");\n'
                       for s in range(f, sites, functions))
        sources[f"file{f % files:02}"] += f"void fn{f}(void)\n{{\n{body}}}\n"
    sources["file00"] += """
        void fn4221(void);
        static int run(void) { fn4221(); return 0; }
        late_initcall(run);"""
    assert machine.make().status == 0
    stock = table_bytes(machine)
    run = machine.boot('dyndbg="func fn4221 +pfm"', app=app(**sources),
                       APP_CFLAGS="-O0 -g0")
    assert run.lines(r"file21:fn4221: site (4221|8443)\.")[1:]
    print(machine.arch, (table_bytes(machine) - stock) / sites)
    assert 12 * sites < table_bytes(machine) - stock <= 24 * sites


def test_tables_that_disagree_stop_the_build(machine, app):
    run = machine.make(app('u32 stray __section(".bs_debug_keys") = 1;'))
    assert run.status and "the tables disagree" in run.err
