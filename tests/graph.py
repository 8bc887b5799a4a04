# SPDX-License-Identifier: MIT
"""Reads graph text back into calls, refusing any that does not nest."""
import re
from dataclasses import dataclass, field

LINE = re.compile(
    r"(?: *[\d.]+ \|  )? +(?P<cpu>\d+)\) (?: *(?P<thread>\S+-\d+) * \| )?"
    r"(?:[ +!#*@$] (?P<us>[\d.]+) (?:us|ticks))?"
    r" *\|  (?P<indent> *)(?P<text>.*)")
SWITCH = re.compile(r" +(\d+)\) +(\S+) +=> +(\S+) *")
IRQ = re.compile(r".* (\d+)\) .*(==========>|<==========) \|")
LOST = re.compile(r"CPU:\d+ \[LOST (\d+) EVENTS\]")
NAME = r"((?:[\w.:~]|<.*?>)+)"
ENTRY = re.compile(NAME + r"\((.*?)\)(?: \{|;(?: /\* (.*) \*/)?)")
EXIT = re.compile(r"\}(?: /\* " + NAME + r" (?:(.*) )?\*/)?")


@dataclass
class Call:
    name: str
    depth: int = 0
    args: str = ""
    value: str = None
    us: float = None
    abandoned: bool = False
    entered: bool = True
    in_irq: bool = False
    thread: str = None
    cpus: list = field(default_factory=list)
    children: list = field(default_factory=list)
    comments: list = field(default_factory=list)

    def shape(self):
        """The tree as (name, value, children), interrupts aside."""
        return (self.name, "abandoned" if self.abandoned else self.value,
                [child.shape() for child in self.children
                 if child.in_irq == self.in_irq])

    def close(self, row, result):
        self.us = float(row["us"])
        self.cpus.append(int(row["cpu"]))
        self.abandoned = result == "(abandoned)"
        if result and not self.abandoned:
            self.value = result.removeprefix("= ")


class Graph:
    """With several threads, the text needs the funcgraph-proc option.

    A CPU that lost records may have lost part of any thread's calls, so
    nesting is only enforced once every CPU has reported its loss.
    """

    def __init__(self, text):
        self.calls, self.roots, self.comments = [], [], []
        self.switches, self.stacks, self.in_irq = [], {}, {}
        self.records = self.lost = self.skipped = 0
        self.losses_to_come = len(LOST.findall(text))
        for line in text.splitlines():
            if match := IRQ.fullmatch(line):
                self.in_irq[match[1]] = match[2].endswith(">")
            elif match := LINE.fullmatch(line):
                self.add(match)
            elif match := SWITCH.fullmatch(line):
                self.switches.append(match.groups())
            elif match := LOST.fullmatch(line):
                self.lost += int(match[1])
                self.losses_to_come -= 1
                self.stacks = {}

    def add(self, row):
        if self.losses_to_come:
            self.skipped += 1
            self.records += 1 + bool(row["us"] and row["text"][0] != "}")
            return
        thread, text = row["thread"], row["text"]
        depth = len(row["indent"]) // 2
        stack = self.stacks.setdefault(
            (thread, row["cpu"] if thread == "<idle>-0" else None), [])
        self.records += 1
        if text.startswith("/*"):
            self.comments.append(text[3:-3])
            if stack:
                stack[-1].comments.append(text[3:-3])
        elif match := EXIT.fullmatch(text):
            if stack:
                call = stack.pop()
                assert call.depth == depth, row[0]
                assert match[1] in (None, call.name), row[0]
            else:
                assert match[1] or self.skipped, f"unnamed: {row[0]}"
                call = Call(match[1], depth, entered=False, thread=thread)
                self.calls.append(call)
            call.close(row, match[2])
        else:
            match = ENTRY.fullmatch(text)
            assert match and (not stack or stack[-1].depth == depth - 1), \
                row[0]
            call = Call(match[1], depth, match[2], thread=thread,
                        cpus=[int(row["cpu"])],
                        in_irq=self.in_irq.get(row["cpu"], False))
            self.calls.append(call)
            (stack[-1].children if stack else self.roots).append(call)
            if row["us"]:
                self.records += 1
                call.close(row, match[3])
            else:
                stack.append(call)

    def named(self, name):
        return [call for call in self.calls if call.name == name]

    def __getitem__(self, name):
        (call,) = self.named(name)
        return call

    @property
    def names(self):
        return {call.name for call in self.calls}

    @property
    def open(self):
        return [call for stack in self.stacks.values() for call in stack]
