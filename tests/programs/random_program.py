"""Random programs that mix control flow, scalars and pointers around a few cheap operations.

Every loop is bounded and every sum is unsigned or small, so that their behaviour is defined.
"""

import random

HEAD = """#include "tests/programs/support.h"

struct state {
  int32_t volume;
  unsigned small : 4;
};

static uint32_t global;
"""
FUNCTION = """
static uint32_t f{index}(freia_data2d *a, freia_data2d *b, struct state *s, int32_t *p,
                   uint32_t n) {{
  freia_data2d *t = picture(7), *u = picture(8);
  int32_t v = unknown(1), kernel[9] = {{0, 1, 0, 0, 1}};
  uint32_t x = 2;
  register uint32_t y = n;
{body}
end:
  printf("%u %u %d %08x\\n", x, y, v, checksum({shown}));
  return x;
}}
"""
HELPER = """
static uint32_t h{index}(freia_data2d *a, freia_data2d *b, struct state *s, int32_t *p,
                   uint32_t n) {{
  freia_data2d *t = a, *u = b;
  int32_t v = 0, kernel[9] = {{1, 0, 0, 0, 1}};
  uint32_t x = 3, y = 0;
{body}
end:
  return x + y + v;
}}
"""
MAIN = """
int main(void) {{
  uint32_t (*const functions[])(freia_data2d *, freia_data2d *, struct state *, int32_t *,
                                uint32_t) = {{{names}}};
  for (uint32_t index = 0; index < sizeof functions / sizeof *functions; index++)
    for (uint32_t n = 0; n < 8; n++) {{
      freia_data2d *a = picture(n), *b = n == 5 ? a : sized_picture(9, 8, WIDTH, HEIGHT - n / 7);
      struct state s = {{3, 4}};
      int32_t other = 5;
      const uint32_t result = functions[unknown(index)](a, b, &s, n == 6 ? &s.volume : &other, n);
      printf("f%u(%u): %u %u %d %d %d %08x %08x\\n", index, n, result, global, s.volume, s.small,
             other, checksum(a), checksum(b));
    }}
  return 0;
}}
"""
VARIABLES = ["x", "y", "n", "v", "global", "*p", "s->volume", "s->small", "kernel[5]"]


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.helper_count = 0
        self.may_print = False

    def pick(self, *options: str) -> str:
        return self.random.choice(options)

    def number(self, depth: int = 1) -> str:
        if not depth or self.random.random() < 0.5:
            return self.pick("1u", "3u", "n", *(f"(uint32_t){name}" for name in VARIABLES))
        left, right = self.number(depth - 1), self.number(depth - 1)
        return f"({left} {self.pick('+', '-', '*', '^', '<', '==', '&&')} {right})"

    def condition(self) -> str:
        return self.pick(f"{self.number()} % 2", f"{self.number()} % 3 == 0", "n & 1", "n > 2")

    def image(self) -> str:
        return self.pick(*"abtu" * 4, f"({self.condition()} ? a : t)")

    def simple(self) -> str:
        out, source, number = self.image(), self.image(), self.number()
        first, second = self.random.sample("abtu", 2)
        helper = f"h{self.random.randrange(self.helper_count)}" if self.helper_count else None
        return self.pick(
            *[f"freia_aipo_add_const({out}, {source}, {number} % 99);"] * 3,
            f"y |= freia_aipo_add({out}, {source}, {self.image()});",
            f"freia_aipo_dilate_8c({out}, {source}, kernel);",
            *[f"freia_aipo_global_vol({source}, {self.pick('&v', 'p', '&s->volume')});"] * 2,
            *[f"{self.pick(*VARIABLES)} = {number} % 1000;"] * 2,
            f"{{\nfreia_data2d *c = {first};\n{first} = {second};\n{second} = c;\n}}",
            f"{{\nfreia_data2d *c = blank();\nfreia_aipo_add(c, c, {source});\n"
            f"freia_aipo_add({out}, c, c);\nfreia_common_destruct_data(c);\n}}",
            f"x = {helper}({out}, {source}, s, p, {number} % 4);" if helper else "x++;",
            f"SHOW({source});" if self.may_print else "y++;",
        )

    def statement(self, depth: int, jumps: tuple[str, ...]) -> str:
        kind = self.random.randrange(12) if depth else 12
        inner, counter = depth - 1, f"i{depth}"
        if kind == 0:
            arms = self.block(inner, jumps), self.block(inner, jumps)
            return f"if ({self.condition()}) {{\n{arms[0]}\n}} else {{\n{arms[1]}\n}}"
        if kind == 1:
            return f"if ({self.condition()}) {{\n{self.block(inner, jumps)}\n}}"
        if kind == 2:
            return f"if ({self.condition()}) {{\n{self.simple()}\n{self.pick(*jumps)}\n}}"
        if kind == 3:
            test = f"{counter} < 3 && " + self.pick(f"{counter} < 2", f"{counter} < n", "v % 5")
            body = self.block(inner, (*jumps, "break;", "continue;"))
            return f"for (uint32_t {counter} = 0; {test}; {counter}++) {{\n{body}\n}}"
        if kind == 4:
            labels = self.random.sample(["case 0", "case 1", "case 2", "default"], 3)
            arms = "".join(
                f"{label}:\n{self.statement(inner, (*jumps, 'break;'))}\n"
                f"{self.pick('', 'break;')}\n"
                for label in labels
            )
            return f"switch ({self.number()} % 4) {{\n{arms}}}"
        return self.simple()

    def block(self, depth: int, jumps: tuple[str, ...], count: int = 2) -> str:
        return "\n".join(self.statement(depth, jumps) for _ in range(count))


def random_program(seed: int, function_count: int) -> str:
    writer, parts, jumps = Writer(seed), [HEAD], ("goto end;", "return x;", "return 0;")
    for index in range(2):
        parts.append(HELPER.format(index=index, body=writer.block(1, jumps)))
        writer.helper_count += 1
    writer.may_print = True
    for index in range(function_count):
        body = writer.block(2, jumps, 5)
        parts.append(FUNCTION.format(index=index, body=body, shown=writer.pick(*"abtu")))
    names = ", ".join(f"f{index}" for index in range(function_count))
    return "".join([*parts, MAIN.format(names=names)])
