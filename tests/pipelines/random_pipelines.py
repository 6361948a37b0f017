"""Random pipelines. Most of their accesses keep to the rules, and a few break them on purpose: a
loop that Weft should have refused then gives another result, or a race."""

import random
from dataclasses import dataclass, field

SCALARS = ["x", "y", "z", "record.first", "record.second", "shared", "*boxed"]
ARRAYS = ["near", "far", "record.items", "left", "right"]

PREAMBLE = """
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 8, TRIPS = 300 };
struct record { unsigned first, items[SIZE], second; };

static unsigned mix(unsigned a, unsigned b) {
  for (unsigned round = 0; round < (a ^ b) % 64; round++)
    a = (a ^ a >> 9) * 2654435761U + b;
  return a + 3 * b + 1;
}
static void fill(unsigned *to, int count, unsigned seed) {
  for (int k = 0; k < count; k++)
    *to++ = seed + (unsigned)k;
}
static unsigned sum(const unsigned *from, int count) {
  unsigned total = 0;
  for (int k = 0; k < count; k++)
    total = total * 5 + from[k];
  return total;
}
"""

FUNCTION = """
static unsigned far{n}[SIZE], shared{n};
#define far far{n}
#define shared shared{n}
static void fill_far{n}(unsigned seed) {{ fill(far, SIZE, seed); }}
static unsigned sum_far{n}(void) {{ return sum(far, SIZE); }}

static int loop{n}(FILE *input, int size) {{
  unsigned x = 1, y = 2, z = 3, box = 4, *boxed = &box, near[SIZE] = {{5, 6}};
  unsigned *left = calloc((size_t)size, sizeof *left), *right = calloc((size_t)size, sizeof *right);
  unsigned *spare, *slices = calloc(TRIPS + 1, sizeof *slices);
  struct record record = {{7, {{8}}, 9}};
  int i = 0, length = 0, ahead = 5, status = 0;
  errno = 0;
#pragma weft pipeline
{loop}
  printf("end\\n");
done:
{report}
  printf("%d %d %ld\\n", status, errno, ftell(input));
  free(left), free(right), free(slices);
  return 0;
}}
#undef far
#undef shared
"""


@dataclass
class Writer:
    """Writes one loop. An object has one stage that carries it, or is filled before it is read."""

    dice: random.Random
    number: int
    carriers: dict[str, int] = field(default_factory=dict)
    filled: set[str] = field(default_factory=set)
    locals: list[str] = field(default_factory=list)
    blocks: list[str] = field(default_factory=list)
    counted: str | None = None  # the array that is filled up to `length`
    stage: int = 0
    is_last: bool = False
    recklessness: float = 0

    def choose(self, names: list[str], allowed: list[str]) -> str | None:
        pool = names if self.dice.random() < self.recklessness else allowed
        return self.dice.choice(pool) if pool else None

    def readable(self, names: list[str]) -> str | None:
        usable = [n for n in names if n in self.filled or self.carriers.get(n, 99) <= self.stage]
        return self.choose(names, usable)

    def changeable(self, names: list[str]) -> str | None:
        own = [n for n in names if n in self.filled or self.carriers.get(n) == self.stage]
        return self.choose(names, own)

    def fillable(self, names: list[str]) -> str | None:
        free = [name for name in names if self.carriers.get(name, self.stage) == self.stage]
        return self.choose(names, free)

    def value(self, depth: int = 2) -> str:
        array, scalar = self.readable(ARRAYS), self.readable(SCALARS)
        choices = ["(unsigned)i", f"{self.dice.randrange(99)}U", *self.locals[-2:]]
        choices += [f"{block}[1]" for block in self.blocks]
        choices += [scalar] * 3 if scalar else []
        if array:
            choices += [f"sum({array}, size)", f"{array}[{self.dice.randrange(8)}]"]
            choices += [f"{array}[(unsigned)i * 5 % SIZE]"]
            choices += [f"sum_far{self.number}()"] if array == "far" else []
        if self.counted:
            choices += [f"sum({self.counted}, length)"] * 2
        if depth and self.dice.random() < 0.6:
            return f"mix({self.value(depth - 1)}, {self.value(depth - 1)})"
        return self.dice.choice(choices)

    def condition(self, rarity: int) -> str:
        return f"mix({self.value(1)}, (unsigned)i) % {rarity} == 1"

    def fill_scalar(self) -> str:
        name, value = self.fillable(SCALARS), self.value()
        if name and name not in self.carriers:
            self.filled.add(name)
        return f"{name} = {value};" if name else ";"

    def fill_array(self) -> str:
        name, value = self.fillable(ARRAYS), self.value(1)
        if not name:
            return ";"
        forms = [
            f"fill({name}, SIZE, {value});",
            f"memset({name}, (int)({value} % 9), SIZE * sizeof(unsigned));",
            f"for (int k = size - 1; k >= 0; k--) {name}[k] = (unsigned)k + (unsigned)i;",
            f"for (int k = 1; k < size; k += 2) {name}[k] = (unsigned)(k * i);",
            f"for (int k = 0; k < SIZE; k++) if ((k + i) % 3) {name}[k] = 1; else {name}[k] = 2;",
        ]
        forms += [
            f"for (int k = 0; k < size; k++) {{ if (k % 3 == 1) continue; {name}[k] = i; }}",
            f"for (int j = 0; j < 2; j++) for (int k = j; k < 3 && k < size; k++) "
            f"{name}[4 * j + k] = (unsigned)i;",
            f"for (unsigned *at = {name}; at < {name} + SIZE; at++) *at = (unsigned)i;",
            f"if (size > 2) {name}[2] = {value};",
        ]
        forms += [f"fill_far{self.number}({value});"] if name == "far" else []
        if self.dice.random() < self.recklessness * 3:
            forms = [
                f"fill({name}, (int)({value} % 9), 3);",
                f"for (int k = 0; k < SIZE; k++) if ((k + i) % 3) {name}[k] = (unsigned)i;",
                f"for (int k = 0; k < SIZE; k++) {{ if (k == i % 11) break; {name}[k] = i; }}",
                f"if ({self.condition(3)}) fill({name}, SIZE, {value});",
                f"for (int k = 0; k < size; k++) {{ if (k == i % 7) continue; {name}[k] = i; }}",
                f"for (int j = 0; j < 5; j += 4) for (int k = 0; k < i % 4; k++) {name}[j+k] = i;",
                f"for (int k = 0; k < i % 6; k++) if (k == 3) {name}[0] = (unsigned)i;",
                f"switch (i % 3) {{ case 0: {name}[1] = i; break; case 1: {name}[2] = i; }}",
                f"{{ int k, h; for (k = 0;; k++) {{ h = k / 2; if (k == i % 9) break; }} "
                f"{name}[h] = (unsigned)i; }}",
                f"{name}[i % 2 ? 1 : 2] = (unsigned)i;",
            ]
        if name not in self.carriers:
            self.filled.add(name)
        return self.dice.choice(forms)

    def fill_part(self) -> str:
        name = self.fillable([each for each in ARRAYS if each not in self.filled])
        if not name or self.counted:
            return ";"
        forms = [
            f"length = (int)({self.value(1)} % 9); fill({name}, length, (unsigned)i);",
            f"length = 0; for (int k = 0; k < SIZE; k++) if ((i >> k) & 1) {name}[length++] = k;",
        ]
        forms += [f"length = (int)fread({name}, 4, (size_t)i % 4, input);"] * (not self.stage)
        self.counted = name
        return self.dice.choice(forms)

    def update(self) -> str:
        scalar, array, value = self.changeable(SCALARS), self.changeable(ARRAYS), self.value(1)
        forms = [f"{scalar} += {value};", f"if ({self.condition(3)}) {scalar} = {value};"]
        forms = forms if scalar else []
        forms += [f"{array}[(unsigned)i * 3 % SIZE] ^= {value};"] * bool(array)
        forms += [f"for (int k = 0; k < length; k++) {self.counted}[k] += 7;"] * bool(self.counted)
        forms += [f"{block}[1] += {value};" for block in self.blocks]
        return self.dice.choice([*forms, f"slices[i] += {value};"])

    def declare(self) -> str:
        name, value = f"v{len(self.locals) + len(self.blocks)}_{self.stage}", self.value()
        kind = self.dice.randrange(3)
        (self.locals if kind else self.blocks).append(f"{name}[1]" if kind == 2 else name)
        return [
            f"unsigned *{name} = malloc(8); {name}[1] = {value};",
            f"const unsigned {name} = {value};",
            f"unsigned {name}[2] = {{1, {value}}};",
        ][kind]

    def leave(self) -> str:
        ways = [("continue;", 5)] * 3 + [("break;", 150), ("goto done;", 200), ("return i;", 400)]
        way, rarity = self.dice.choice(ways)
        return ";" if self.blocks else f"if ({self.condition(rarity)}) {way}"

    def act(self) -> str:
        forms = [f'if ({self.condition(20)}) printf("note %d\\n", i);']
        forms += [f"if ({self.condition(90)}) errno = i + 1;"]
        forms += [f"status |= 1 << {self.value(1)} % 31 * (i % 64 == 9);"]
        if self.is_last or self.dice.random() < self.recklessness:
            forms += [f'printf("%u\\n", {self.value()});'] * 4
        return self.dice.choice(forms)

    def write_stage(self, replicas: int) -> list[str]:
        kinds = [self.fill_scalar, self.fill_array, self.update, self.update, self.declare]
        kinds += [self.fill_scalar, self.fill_part, self.leave, self.act]
        lines = [f"#pragma weft stage replicate({replicas})", ";"]
        lines += [self.dice.choice(kinds)() for _ in range(self.dice.randint(1, 5))]
        if self.is_last:
            lines += [f"slices[i] ^= {self.value()};", *(f"free({b});" for b in self.blocks)]
        return lines

    def write_loop(self) -> str:
        replicas = [self.dice.choice([1, 1, 1, 2, 3]) for _ in range(self.dice.randint(2, 5))]
        replicas[0] = replicas[-1] = 1
        if self.dice.random() < 0.2:
            replicas[self.dice.choice([0, -1])] = 2
        single = [stage for stage, count in enumerate(replicas) if count == 1]
        for name in SCALARS + ARRAYS:
            if self.dice.random() < 0.55:
                self.carriers[name] = self.dice.choice(single)
        rotates = self.dice.random() < 0.2
        if rotates:
            self.carriers["left"] = self.carriers["right"] = single[0]
        lines = []
        for self.stage, count in enumerate(replicas):
            self.is_last = self.stage == len(replicas) - 1 and count == 1
            lines += self.write_stage(count)
        lines += [f"free({block});" for block in self.blocks if not self.is_last]
        reads_ahead = self.dice.random() < 0.2
        lines += ["ahead = getc(input);"] * reads_ahead
        lines += ["spare = left;", "left = right;", "right = spare;"] * rotates
        head, tail = self.dice.choice(
            [("for (i = 0; i < TRIPS; i++) {", "}")] * 3
            + [("for (int i = 0; i < TRIPS && getc(input) != EOF; i++) {", "}")]
            + [("while (++i < TRIPS) {", "}"), ("do {", "} while (++i < TRIPS);")]
        )
        if reads_ahead:
            head, tail = "for (i = 0; i < TRIPS && ahead > 0; i++) {", "}"
        elif self.dice.random() < 0.1:
            head, tail = "for (ahead = 1; ahead && ++i < TRIPS; ahead = getc(input)) {", "}"
        return "\n".join([head, *lines, tail])


def write_function(seed: int) -> str:
    dice = random.Random(seed)
    writer = Writer(dice, seed, recklessness=dice.choice([0, 0, 0.03, 0.1]))
    loop = writer.write_loop()
    shown = dice.choice([0.1, 0.5, 1])
    values = [*SCALARS, *(f"sum({name}, SIZE)" for name in ARRAYS), "(unsigned)i"]
    values = [each for each in values if dice.random() < shown] + ["sum(slices, TRIPS)"]
    report = "\n".join(f'  printf("%u\\n", {each});' for each in values)
    return FUNCTION.format(n=seed, loop=loop, report=report)


def write_program(seeds: list[int]) -> str:
    """Its arguments are an input file and a seed. It runs that seed's loop."""
    calls = "".join(f"  if (seed == {n})\n    status = loop{n}(input, size);\n" for n in seeds)
    return f"""{PREAMBLE}{"".join(map(write_function, seeds))}
int main(int argc, char **argv) {{
  FILE *input = fopen(argv[1], "r");
  int seed = atoi(argv[2]), size = argc + 5, status = -1;
{calls}  printf("%d %ld\\n", status, ftell(input));
  return fclose(input);
}}
"""
