# SPDX-License-Identifier: MIT
"""Random call trees with random signatures, whose results are known.

Each function folds its arguments and its callees' results into a hash, and
makes its own result from that. The same arithmetic is done here.
"""
import random
from dataclasses import dataclass

MASK = 2 ** 64 - 1
PRELUDE = """
struct two { u64 w[2]; };
struct five { u64 w[5]; };
struct halves { u32 w[2]; };
struct tiny { u8 w[3]; };
enum pick { ZERO, ONE, TWO, THREE };
static u64 trail;
#ifdef __clang__
#define OPAQUE __attribute__((__noinline__, used))
#else
#define OPAQUE __attribute__((noipa))
#endif
#define MIX(h, x) ((h) = ((h) ^ (u64)(x)) * 0x100000001b3ULL + 1)
"""


@dataclass
class Scalar:
    name: str
    bits: int
    signed: bool = False
    labels: tuple = ()

    def words(self, h):
        value = h % 2 ** self.bits
        if self.signed and value >> (self.bits - 1):
            value -= 2 ** self.bits
        return [value & MASK]

    def make(self, h):
        return f"({self.name})(({h}) & {2 ** self.bits - 1:#x}ULL)"

    def parts(self, variable):
        return [variable]

    def shown(self, h):
        (word,) = self.words(h)
        if self.labels:
            return self.labels[word]
        if self.signed:
            return str(word - (word >> 63 << 64))
        return hex(word)


class Pointer(Scalar):
    def make(self, h):
        return f"(void *)(unsigned long)({h})"

    def parts(self, variable):
        return [f"(unsigned long){variable}"]

    def shown(self, h):
        error = h % 2 ** self.bits - 2 ** self.bits
        return str(error) if error >= -4095 else super().shown(h)


@dataclass
class Struct:
    name: str
    count: int
    bits: int = 64

    def words(self, h):
        return [(h + i) % 2 ** self.bits for i in range(self.count)]

    def make(self, h):
        fields = ", ".join(f"(u{self.bits})(({h}) + {i})"
                           for i in range(self.count))
        return f"({self.name}){{ {{ {fields} }} }}"

    def parts(self, variable):
        return [f"{variable}.w[{i}]" for i in range(self.count)]

    def shown(self, h):
        return None


class Int128(Struct):
    def make(self, h):
        return f"((unsigned __int128)(u64)(({h}) + 1) << 64 | (u64)({h}))"

    def parts(self, variable):
        return [variable, f"{variable} >> 64"]


VOID = Struct("void", 0)


def types_for(word):
    """The last takes two registers."""
    return [*(Scalar(f"{sign}{bits}", bits, sign == "s")
              for sign in "su" for bits in (8, 16, 32, 64)),
            Pointer("void *", 8 * word),
            Scalar("bool", 1, labels=("false", "true")),
            Scalar("enum pick", 2, labels=("ZERO", "ONE", "TWO", "THREE")),
            Struct("struct two", 2), Struct("struct five", 5),
            Struct("struct tiny", 3, 8),
            Int128("unsigned __int128", 2) if word == 8
            else Struct("struct halves", 2, 32)]


def mix(h, words):
    for word in words:
        h = ((h ^ word) * 0x100000001b3 + 1) & MASK
    return h


def mixing(kind, variable):
    return "".join(f"MIX(h, {part}); " for part in kind.parts(variable))


class Function:
    def __init__(self, rng, types, name, earlier):
        self.name = name
        self.seed = rng.getrandbits(64)
        self.result = rng.choice(types + [VOID])
        self.params = rng.choices(types, k=rng.choice([0, 1, 2, 3, 6, 12]))
        self.extra = rng.choice([0, 0, 0, 3, 10]) if self.params else 0
        if self.extra:
            self.params[-1] = Scalar("u64", 64)
        self.local = rng.choice(["", "", "aligned", "alloca"])
        self.callees = [callee for callee in rng.sample(
            earlier, min(len(earlier), rng.randrange(4))) if callee.size < 40]
        self.size = 1 + sum(callee.size for callee in self.callees)
        self.tail = bool(self.callees) and rng.random() < 0.3
        if self.tail:
            self.result = self.callees[-1].result

    def call(self):
        kinds = self.params + [Scalar("u64", 64)] * self.extra
        return f"{self.name}(" + ", ".join(
            kind.make(f"h * {2 * i + 3}") for i, kind in enumerate(kinds)
        ) + ")"

    def source(self):
        params = [f"{kind.name} a{i}" for i, kind in enumerate(self.params)]
        body = [f"u64 h = {self.seed:#x}ULL;"]
        body += [mixing(kind, f"a{i}") for i, kind in enumerate(self.params)]
        if self.extra:
            body += [f"va_list ap; va_start(ap, a{len(params) - 1});",
                     "MIX(h, va_arg(ap, u64)); " * self.extra, "va_end(ap);"]
        if self.local == "aligned":
            body += ["volatile u64 kept __aligned(128) = h; h = kept;"]
        elif self.local == "alloca":
            body += ["volatile u64 *p = __builtin_alloca(8 + (u8)h);",
                     "*p = h; h = *p;"]
        for callee in self.callees[:len(self.callees) - self.tail]:
            keep = "" if callee.result is VOID else "__auto_type r = "
            body += [f"{{ {keep}{callee.call()}; "
                     f"{mixing(callee.result, 'r')}}}"]
        body += ["MIX(trail, h);"]
        if self.tail:
            body += [f"return {self.callees[-1].call()};"]
        elif self.result is not VOID:
            body += [f"return {self.result.make('h')};"]
        listed = ", ".join(params + ["..."] * bool(self.extra)) or "void"
        return (f"static OPAQUE {self.result.name} "
                f"{self.name}({listed})\n{{\n\t" + "\n\t".join(body) + "\n}\n")

    def run(self, caller_h, program):
        """Returns what its result is made from, and its graph's shape."""
        h, shapes = self.seed, []
        kinds = self.params + [Scalar("u64", 64)] * self.extra
        inputs = [caller_h * (2 * i + 3) & MASK for i in range(len(kinds))]
        for kind, value in zip(kinds, inputs):
            h = mix(h, kind.words(value))
        program.arguments.append({
            f"a{i}={kind.shown(inputs[i])}"
            for i, kind in enumerate(self.params)})
        for callee in self.callees[:len(self.callees) - self.tail]:
            result, shape = callee.run(h, program)
            h = mix(h, callee.result.words(result))
            shapes.append(shape)
        program.trail = mix(program.trail, [h])
        if self.tail:
            h, shape = self.callees[-1].run(h, program)
            shapes.append(shape)
        return h, (self.name, self.result.shown(h), shapes)


class Program:
    """Has the source, the hash that it prints, and the graph that it makes."""

    def __init__(self, seed, word, count=40):
        rng, functions = random.Random(seed), []
        for i in range(count):
            functions.append(Function(rng, types_for(word), f"r_{i}",
                                      functions))
        self.trail, self.arguments = 0, []
        self.shapes = [function.run(seed, self)[1] for function in functions]
        self.functions = PRELUDE + "".join(f.source() for f in functions)
        self.body = f"\tu64 h = {seed};\n" + "".join(
            f"\t{function.call()};\n" for function in functions)
        self.source = (
            f"{self.functions}static int run(void)\n{{\n{self.body}"
            '\tpr_info("trail %#llx\\n", trail);\n\treturn 0;\n}\n'
            "device_initcall(run);\n")
