"""Random functions under `#pragma weft tasks`, for the driver in random_driver.c.

They have no undefined behaviour, however the driver overlaps their arguments: integer arithmetic
is unsigned, every index stays below SIZE, and every real stays within 256 of zero. A loop whose
iterations are independent by construction, once arguments are known to be apart, is marked with
PARALLEL.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

PARALLEL = "/* parallel */"
PARAMETERS = "struct state *s, uint32_t *p, uint32_t *q, float *f, int n, int w, int h, int stride"
LOCALS = """\
uint32_t u = (uint32_t)n, v = 7, last = 1, scratch[SIZE];
int64_t total = -3;
float t = 0.5F;
int j = -1, k = 0, m = n / 2, place = -1;"""
RESULTS = """\
s->results[0] = u ^ stirred(v);
s->results[1] = last;
s->results[2] = (uint32_t)total ^ (uint32_t)(total >> 32);
s->results[3] = bits_of(t);
s->results[4] = (uint32_t)(j + 1000 * k);
s->results[5] = (uint32_t)(m + 1000 * place);"""
WORD = "uint32_t"


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    roots: frozenset[str]  # the arrays that it may be a part of, if the arguments are apart

    @classmethod
    def of(cls, name: str, type: str) -> "Array":
        return cls(name, type, frozenset([name]))

    @property
    def is_real(self) -> bool:
        return self.type in ("float", "double")


FIELDS = {"left.words": WORD, "right.words": WORD, "left.reals": "float", "right.reals": "float"}
FIELDS |= {"bytes": "uint8_t", "shorts": "int16_t", "doubles": "double"}
GLOBALS = [Array.of(f"g.{name}", type) for name, type in FIELDS.items()]
ARGUMENTS = [Array.of("p", WORD), Array.of("q", WORD), Array.of("f", "float")]
POINTED_AT = [Array.of(f"s->{name}", type) for name, type in FIELDS.items()]
SCALARS = ["u", "v", "g.count", "s->count"]


@dataclass(frozen=True)
class Value:
    text: str
    is_real: bool = False


@dataclass(frozen=True)
class Nest:
    """One or two loops, without their body."""

    headers: list[str]
    index: str  # differs between any two iterations
    others: list[str]  # more indices that are in range
    repeats: bool = True  # the outer loop may have more than one trip

    def around(self, *body: str, is_parallel: bool) -> str:
        text = "\n".join(body)
        for depth, header in reversed(list(enumerate(self.headers))):
            mark = f" {PARALLEL}" if is_parallel and self.repeats and depth == 0 else ""
            text = f"{header} {{{mark}\n{indented(text)}\n}}"
        return text


@dataclass(frozen=True)
class Statement:
    text: str
    helpers: str = ""  # NAME stands for the name of the program


@dataclass(frozen=True)
class TaskProgram:
    seed: int
    statements: tuple[Statement, ...]

    def source(self, name: str) -> str:
        helpers = "".join(each.helpers for each in self.statements)
        body = indented("\n".join([LOCALS, *(each.text for each in self.statements), RESULTS]))
        function = f"#pragma weft tasks\nstatic void NAME({PARAMETERS}) {{\n{body}\n}}\n"
        return f"/* seed {self.seed} */\n{helpers}{function}".replace("NAME", name)

    def reductions(self) -> Iterator["TaskProgram"]:
        for index in range(len(self.statements)):
            yield replace(self, statements=self.statements[:index] + self.statements[index + 1 :])


def indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.splitlines())


def converted(value: Value, to_real: bool) -> str:
    if value.is_real == to_real:
        return value.text
    return f"(float)({value.text} & 255)" if to_real else f"(uint32_t)(int32_t){value.text}"


def element(array: Array, index: str) -> Value:
    cast = "" if array.is_real or array.type == WORD else "(uint32_t)"
    return Value(f"{cast}{array.name}[{index}]", array.is_real)


class Generator:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.pick = self.chance.choice
        self.arrays = [*ARGUMENTS, *self.chance.sample(GLOBALS + POINTED_AT, 4)]
        self.helpers = ""
        self.names = 0
        self.depth = 0
        self.in_helper = False

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    # ---- Expressions ----

    def word(self, leaves: list[Value], depth: int = 2) -> str:
        if depth == 0 or self.sometimes(0.2):
            return converted(self.pick(leaves), to_real=False)
        a, b, c = (self.word(leaves, depth - 1) for _ in range(3))
        forms = [f"({a} {operator} {b})" for operator in "+-*^|"]
        forms += [f"({a} >> {self.pick([1, 3, 9])})", f"({a} % 13U)", f"({a} / ({b} | 1U))"]
        return self.pick([*forms, f"stirred({a})", f"({a} < {b} ? {c} : {a})"])

    def real(self, leaves: list[Value], depth: int = 2) -> str:
        if depth == 0 or self.sometimes(0.2):
            return converted(self.pick(leaves), to_real=True)
        a, b = (self.real(leaves, depth - 1) for _ in range(2))
        forms = [f"(({a} + {b}) * 0.5F)", f"({a} * 0.3F - {b} * 0.6F)", f"sqrtf(fabsf({a}))"]
        forms += [f"({a} / (1 + {b} * {b}))", f"limited({a} * {b})", f"({a} > {b} ? {a} : {b})"]
        return self.pick([*forms, f"(float)({a} * 0.7)"])

    def value_for(self, array: Array, leaves: list[Value]) -> str:
        if array.is_real:
            return self.real(leaves)
        return ("" if array.type == WORD else f"({array.type})") + self.word(leaves)

    def condition(self, leaves: list[Value]) -> str:
        return self.pick([f"{self.word(leaves, 1)} % 3U", f"{self.real(leaves, 1)} > 9"])

    def scalars(self) -> list[Value]:
        names = ["u", "v"] if self.in_helper else SCALARS
        return [*map(Value, names), Value("(uint32_t)total"), Value("limited(t)", is_real=True)]

    def apart_from(self, *written: Array) -> list[Array]:
        return [each for each in self.arrays if not any(each.roots & w.roots for w in written)]

    def inputs(self, nest: Nest, *written: Array, with_scalars: bool = True) -> list[Value]:
        """Values that a loop which writes these arrays does not change."""
        leaves = [Value(f"(uint32_t)({nest.index})")]
        for array in self.chance.sample(free := self.apart_from(*written), min(len(free), 2)):
            gathered = f"{converted(self.pick(leaves), to_real=False)} & 255"
            indices = [nest.index, nest.index, *nest.others, gathered]
            leaves += [element(array, self.pick(indices)) for _ in range(2)]
        return leaves + ([self.pick(self.scalars())] if with_scalars else [])

    # ---- Loop headers ----

    def line(self) -> Nest:
        """The counter stays within 0 to 150."""
        bound = self.pick(["n", "n", "n", "n", "m", "w * h", "64", "150", "2", "1", "0"])
        counter = self.pick(["i"] * 6 + ["j"] + ([] if self.in_helper else ["g.counter"]))
        declared = "int " if counter == "i" else ""
        upward = f"for ({declared}{counter} = 0; {counter} < {bound}; {counter}++)"
        headers = [upward] * 5 + [
            f"for ({declared}{counter} = {bound} - 1; {counter} >= 0; {counter}--)",
            f"for ({declared}{counter} = 0; {counter} < {bound}; {counter} += 3)",
            f"for ({declared}{counter} = 1; {counter} <= {bound}; ++{counter})",
        ]
        if declared:
            headers += [
                f"for (size_t i = 0; i < (size_t)({bound}); i++)",
                f"for (unsigned i = {bound}; i > 0; i--)",
                f"for (uint8_t i = 0; i != {bound}; i++)",
                f"for (long i = 0; i < {bound}; i += 2)",
            ]
        forms = ["@ + 1", "@ + 150", "@ + n", "2 * @", "3 * @ + 2", "150 - @", "(@ << 1) + 1"]
        index = self.pick(["@"] * 7 + forms)
        others = [form.replace("@", counter) for form in [*forms, "@ / 2", "(@ + 5) % 7", "9"]]
        repeats = bound not in ("0", "1", "2")
        return Nest([self.pick(headers)], index.replace("@", counter), others, repeats)

    def plane(self) -> Nest:
        w, h, stride = self.pick([("w", "h", "stride"), ("w", "h", "w"), ("11", "12", "13")])
        rows = self.pick(
            [f"for (int y = 0; y < {h}; y++)"] * 3
            + [f"for (int y = {h} - 1; y >= 0; y--)", f"for (int y = 1; y < {h} - 1; y++)"]
        )
        columns = self.pick(
            [f"for (int x = 0; x < {w}; x++)"] * 3
            + [f"for (int x = 1; x < {w}; x += 2)", f"for (int x = y; x < {w}; x++)"]
        )
        forms = [f"y * {stride} + x", f"x * {h} + y", f"(y + 1) * {stride} + x + 1"]
        return Nest([rows, columns], self.pick(forms[:1] * 2 + forms), [*forms, "x", "y"])

    def nest(self) -> Nest:
        return self.plane() if self.sometimes(0.3) else self.line()

    # ---- Loops that are parallel ----

    def map(self) -> str:
        nest, target = self.nest(), self.pick(self.arrays)
        leaves = [*self.inputs(nest, target), element(target, nest.index)]
        before = []
        if self.sometimes(0.3):
            name = self.pick(["last", "own"])
            before.append(f"{'uint32_t ' * (name == 'own')}{name} = {self.word(leaves)};")
            leaves.append(Value(name))
        store, other = (
            f"{target.name}[{nest.index}] = {self.value_for(target, leaves)};" for _ in range(2)
        )
        test = f"if ({self.condition(leaves)})\n  "
        forms = [test + store, f"{test}{store}\nelse\n  {other}", f"{test}continue;\n{store}"]
        return nest.around(*before, self.pick([store] * 4 + forms), is_parallel=True)

    def chain(self) -> str:
        """Loops with one header, where each reads what the one before wrote."""
        nest, source, loops = self.nest(), self.pick(self.arrays), []
        for _ in range(self.chance.randint(2, 3)):
            target = self.pick(self.apart_from(source) or [source])
            index = self.pick([nest.index] * 12 + nest.others)
            value = self.value_for(target, [element(source, index), self.pick(self.scalars())])
            is_parallel = target != source or index == nest.index
            store = f"{target.name}[{nest.index}] = {value};"
            loops.append(nest.around(store, is_parallel=is_parallel))
            source = target
        return "\n".join(loops)

    def repeated(self) -> str:
        """The same values go to two arrays, unless something changes them in between."""
        nest, first = self.nest(), self.pick(self.arrays)
        second = self.pick([each for each in self.arrays if each.type == first.type])
        value = self.value_for(first, self.inputs(nest, first, second))
        loops = [
            nest.around(f"{target.name}[{nest.index}] = {value};", is_parallel=True)
            for target in (first, second)
        ]
        return (f"\n{self.assignment()}\n" if self.sometimes(0.5) else "\n").join(loops)

    def rows(self) -> str:
        target = self.pick(self.arrays)
        nest = Nest(["for (int y = 0; y < h; y++)"], "y", ["y * w"])
        value = self.value_for(
            target, [*self.inputs(nest, target), element(replace(target, name="row"), "x - 1")]
        )
        return nest.around(
            f"{target.type} *row = {target.name} + y * stride;",
            f"for (int x = 1; x < w; x++)\n  row[x] = {value};",
            is_parallel=True,
        )

    def running(self) -> str:
        """An index or a pointer advances in each iteration, or only in some."""
        nest, target = self.nest(), self.pick(self.arrays)
        leaves = self.inputs(nest, target)
        value, cursor = self.value_for(target, leaves), self.fresh("cursor")
        start, step = self.pick(
            [
                (f"k = {self.pick([0, 5])};", f"{target.name}[k++] = {value};"),
                ("k = 400;", f"{target.name}[k] = {value};\nk -= 2;"),
                (f"{target.type} *{cursor} = {target.name};", f"*{cursor}++ = {value};"),
            ]
        )
        is_steady = self.sometimes(0.8)
        body = step if is_steady else f"if ({self.condition(leaves)}) {{\n{indented(step)}\n}}"
        is_triangular = "x = y" in nest.headers[-1]
        return f"{start}\n{nest.around(body, is_parallel=is_steady and not is_triangular)}"

    def scratch(self) -> str:
        """Each use fills the scratch array, or but a part of it after the first, and reads it."""
        local = Array.of("scratch", WORD)
        store = self.pick([local, local, *(each for each in self.arrays if each.type == WORD)])
        loops = []
        for use in range(self.chance.randint(2, 3)):
            bound = self.pick(["96", "96", "95", "n / 2"]) if use else "96"
            fill = Nest([f"for (int i = 0; i < {bound}; i++)"], "i", ["i + 3"])
            value = self.word(self.inputs(fill, store))
            loops.append(fill.around(f"{store.name}[i] = {value};", is_parallel=True))
            if targets := self.apart_from(store):
                target, read = self.pick(targets), Nest(["for (int i = 0; i < 96; i++)"], "i", [])
                value = self.value_for(target, [element(store, "95 - i"), element(store, "i")])
                loops.append(read.around(f"{target.name}[i] = {value};", is_parallel=True))
        return "\n".join(loops)

    def integer_sum(self) -> str:
        nest = self.nest()
        leaves = self.inputs(nest, with_scalars=False)
        sum, value = self.pick(["u", "v"] if self.in_helper else SCALARS), self.word(leaves)
        steps = [f"{sum} += {value};", f"{sum} = {sum} - {value};", f"total += (int32_t){value};"]
        steps += [f"if ({self.condition(leaves)})\n  {sum}++;", f"{sum} ^= {value};"]
        loop = nest.around(self.pick(steps), is_parallel=True)
        return loop + (f"\nm = (int)({sum} % 150U);" if self.sometimes(0.4) else "")

    def extreme(self) -> str:
        nest, is_real = self.nest(), self.sometimes(0.3)
        leaves = self.inputs(nest, with_scalars=False)
        best, order = "t" if is_real else self.pick(["u", "v"]), self.pick(["<", ">", "<=", ">="])
        value = f"(float){self.real(leaves, 1)}" if is_real else f"{self.word(leaves, 1)} % 50U"
        steps = [
            f"if (here {order} {best})\n  {best} = here;",
            f"{best} = here {order} {best} ? here : {best};",
            f"if (here {order} {best}) {{\n  {best} = here;\n  place = (int)({nest.index});\n}}",
        ]
        start = f"{best} = 25;\n" if self.sometimes(0.6) else ""
        here = f"const {'float' if is_real else WORD} here = {value};"
        return start + nest.around(here, self.pick(steps + steps[-1:]), is_parallel=True)

    def histogram(self) -> str:
        nest, bins = self.nest(), self.pick([each for each in self.arrays if each.type == WORD])
        leaves = self.inputs(nest, bins)
        step = self.pick(["++", f" += {self.word(leaves, 1)}"])
        place = f"{self.word(leaves, 1)} {self.pick(['& 15U', '% 100U', '>> 24'])}"
        return nest.around(f"{bins.name}[{place}]{step};", is_parallel=True)

    # ---- Loops that are not, or only by luck ----

    def dependent(self) -> str:
        nest, target = self.nest(), self.pick(self.arrays)
        leaves = self.inputs(nest, target)
        own, word = f"{target.name}[{nest.index}]", self.word(leaves)
        neighbours = [
            element(target, self.pick(nest.others)),
            element(target, f"{nest.index} + 1"),
        ]
        store = f"{own} = {self.value_for(target, leaves)};"
        carried = f"{own} = {self.value_for(target, [Value('u')])};"
        bodies = [
            f"{own} = {self.value_for(target, neighbours)};",
            f"{own} = {self.value_for(target, leaves + neighbours * 2)};",
            f"{target.name}[{word} & 31U] = {self.value_for(target, leaves)};",
            f"{target.name}[{self.pick(nest.others)}] = {self.value_for(target, leaves)};",
            f"u += {word};\n{carried}",
            f"{carried}\nu = {word};",
            f"if ({self.condition(leaves)})\n  u = {word};\n{carried}",
            f"u += v;\nv = v * 3U + {word};",
            f"u += {word};\nu ^= v;",
            f"if ({word} > u)\n  u = {self.word(leaves)};",
            f"if ({self.condition(leaves)})\n  last = {word};\n{store}",
            f"if ({word} % 29U == 0)\n  break;\n{store}",
            f"t += {self.real(self.inputs(nest, with_scalars=False))};",
        ]
        return nest.around(self.pick(bodies), is_parallel=False)

    def any_arrays(self) -> str:
        """Two stores, with no regard for what they read."""
        nest, stores = self.nest(), []
        for target in self.chance.choices(self.arrays, k=2):
            value = self.value_for(target, self.inputs(nest))
            stores.append(f"{target.name}[{nest.index}] = {value};")
        return nest.around(*stores, is_parallel=False)

    # ---- Other statements ----

    def loose_values(self) -> list[Value]:
        arrays = self.chance.choices(self.arrays, k=2)
        indices = ["0", "5", "n", "m", "u & 127U"]
        return [*self.scalars(), *(element(array, self.pick(indices)) for array in arrays)]

    def assignment(self) -> str:
        leaves, target = self.loose_values(), self.pick(self.arrays)
        place = f"{target.name}[{self.pick(['0', '5', 'n / 2', 'm'])}]"
        forms = [f"{self.pick(['u', 'v'])} = {self.word(leaves)};", f"t = {self.real(leaves)};"]
        return self.pick([*forms, *[f"{place} = {self.value_for(target, leaves)};"] * 2])

    def block_copy(self) -> str:
        target = self.pick(self.arrays)
        source = self.pick([each for each in self.arrays if each.type == target.type])
        size = f"{self.pick(['(size_t)n', '96', '150', 'SIZE / 2'])} * sizeof({target.type})"
        start = f"&{target.name}[{self.pick([0, 0, 1, 150])}]"
        are_apart = source != target and source in GLOBALS and target in GLOBALS
        copy = f"{'memcpy' if are_apart else 'memmove'}({start}, {source.name}, {size});"
        return self.pick([copy, f"memset({start}, 0, {size});"])

    def block(self, most: int = 2) -> str:
        self.depth += 1
        text = "\n".join(self.statement() for _ in range(self.chance.randint(1, most)))
        self.depth -= 1
        return indented(text)

    def branch(self) -> str:
        test = self.pick(["n > 2", "w & 1", self.condition(self.loose_values())])
        otherwise = f" else {{\n{self.block()}\n}}" if self.sometimes(0.4) else ""
        return f"if ({test}) {{\n{self.block()}\n}}{otherwise}"

    def choice(self) -> str:
        """Its cases set a length, which later loops may use."""
        cases = []
        for label in ["case 0:", "case 1:", "default:", "case 2:"]:
            early = f"  if ({self.condition(self.loose_values())})\n    break;\n"
            body = self.block(most=1) + "\n" if self.sometimes(0.3) else ""
            length = f"  m = {self.chance.randrange(150)};\n"
            ending = "  break;\n" * self.sometimes(0.8)
            cases.append(f"{label} {{\n{early * self.sometimes(0.3)}{length}{body}{ending}}}")
        subject = self.pick(["n", "w", "(int)(u & 7U)"])
        return "\n".join([f"switch ({subject} % 4) {{", *cases, "}"])

    def time_loop(self) -> str:
        step, body = self.fresh("step"), self.block()
        jump = f"if ({self.condition(self.loose_values())})\n  {self.pick(['break', 'continue'])};"
        ending = f"\n{indented(jump)}" if self.sometimes(0.4) else ""
        header = f"for (int {step} = 0; {step} < {self.pick(['2', '3', 'h % 4'])}; {step}++)"
        return f"{header} {{\n{body}{ending}\n  v = stirred(v);\n}}"

    def alias(self) -> str:
        first = self.pick([each for each in self.arrays if "alias" not in each.name])
        second = self.pick([each for each in self.arrays if each.type == first.type])
        either = f"{self.pick(['n & 1', 'u & 4U'])} ? {first.name} : {second.name}"
        offset = f"{first.name} + {self.pick([0, 1, 8])}"
        value, roots = self.pick([(offset, first.roots), (either, first.roots | second.roots)])
        outer, alias = self.arrays, Array(self.fresh("alias"), first.type, roots)
        self.arrays = [*outer, alias, alias]
        body = self.block(most=3)
        self.arrays = outer
        return f"{{\n  {first.type} *{alias.name} = {value};\n{body}\n}}"

    def call(self) -> str:
        """Of a helper that sees only its arguments, which may be one array twice."""
        given = [
            self.pick([each for each in self.arrays if each.type == parameter.type])
            for parameter in ARGUMENTS
        ]
        outer, self.in_helper = self.arrays, True
        pairs = zip(ARGUMENTS, given, strict=True)
        self.arrays = [replace(parameter, roots=array.roots) for parameter, array in pairs]
        body = self.block()
        self.arrays, self.in_helper = outer, False
        name, parameters = self.fresh("NAME_helper"), PARAMETERS.partition(", ")[2]
        result = "u + v + last + (uint32_t)total + bits_of(t) + (uint32_t)(j + k + place)"
        self.helpers += f"static uint32_t {name}({parameters}) {{\n{indented(LOCALS)}\n{body}\n"
        self.helpers += f"  return {result};\n}}\n"
        arguments = ", ".join([*(each.name for each in given), self.pick(["n", "n", "m", "100"])])
        return f"{self.pick(['', 'u = ', 'v += '])}{name}({arguments}, w, h, stride);"

    def statement(self) -> str:
        weights: dict[Callable[[], str], int] = {
            self.map: 6,
            self.chain: 2,
            self.repeated: 1,
            self.rows: 1,
            self.running: 2,
            self.scratch: 1,
            self.integer_sum: 3,
            self.extreme: 3,
            self.histogram: 2,
            self.dependent: 5,
            self.any_arrays: 1,
            self.assignment: 3,
            self.block_copy: 2,
        }
        if self.depth < 2 and not self.in_helper:
            weights[self.choice] = 1
            weights |= {self.branch: 2, self.time_loop: 1, self.alias: 2, self.call: 2}
        return self.chance.choices(list(weights), list(weights.values()))[0]()

    def outer_statement(self) -> Statement:
        self.helpers = ""
        text = self.statement()
        return Statement(text, self.helpers)


def random_tasks(seed: int) -> TaskProgram:
    generator = Generator(seed)
    count = generator.chance.randint(2, 7)
    return TaskProgram(seed, tuple(generator.outer_statement() for _ in range(count)))


def file_source(programs: dict[str, TaskProgram]) -> str:
    entries = "".join(f'  {{"{name}", {name}}},\n' for name in programs)
    table = f"const struct program programs[] = {{\n{entries}  {{0}},\n}};\n"
    sources = [program.source(name) for name, program in programs.items()]
    return "\n".join(['#include "tests/tasks/random_tasks.h"\n', *sources, table])
