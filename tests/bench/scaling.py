"""How the cost of Weft, and of compiling its output, grows with the length of a function."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

IMAGES = "abcdef"
# Mostly operations that lose little, so that the images stay varied to the end.
BINARY = ["add", "sub", "xor"] * 3 + ["absdiff", "inf", "sup", "addsat", "subsat", "mul"]
CONSTANT = ["add_const", "xor_const", "const_sub", "mul_const"]
SHAPES = {
    "straight": "  status |= {};\n",
    "checked": "  if ((status = {}) != FREIA_OK)\n    return status;\n",
}
FUNCTION = """#include <freia.h>

freia_status chain({parameters}, int32_t *measures) {{
  freia_status status = FREIA_OK;
{body}  return status;
}}
"""
MAIN = """#include <freia.h>
#include <stdlib.h>

enum {{ WIDTH = 200, HEIGHT = 150 }};
freia_status chain({parameters}, int32_t *measures);

int main(void) {{
  static int32_t measures[{calls}];
  freia_data2d *images[{count}];
  for (int index = 0; index < {count}; index++) {{
    images[index] = freia_common_create_data(8, WIDTH, HEIGHT);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
      ((uint8_t *)images[index]->raw)[pixel] = (uint8_t)rand();
  }}
  const freia_status status = chain({arguments}, measures);
  for (int index = 0; index < {count}; index++)
    fwrite(images[index]->raw, WIDTH, HEIGHT, stdout);
  fwrite(measures, sizeof measures, 1, stdout);
  return status != FREIA_OK;
}}
"""


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def operations(chance: random.Random) -> Iterator[str]:
    """Each reads the image that was written last, so none is dead and none is a repeat."""
    last, measured = IMAGES[0], 0
    while True:
        target = chance.choice([image for image in IMAGES if image != last])
        kind = chance.random()
        if kind < 0.02:
            yield f"freia_aipo_global_vol({last}, &measures[{measured}])"
            yield f"freia_aipo_xor_const({last}, {last}, measures[{measured}] & 255)"
            measured += 1
        elif kind < 0.15:
            name = chance.choice(["erode_8c", "dilate_8c"])
            kernel = chance.choice(["freia_morpho_kernel_8c", "freia_morpho_kernel_4c"])
            yield f"freia_aipo_{name}({last}, {last}, {kernel})"
        elif kind < 0.35:
            constant = chance.randrange(1, 256, 2)
            yield f"freia_aipo_{chance.choice(CONSTANT)}({last}, {last}, {constant})"
        else:
            yield f"freia_aipo_{chance.choice(BINARY)}({target}, {target}, {last})"
            last = target


def write_program(folder: Path, shape: str, calls: int) -> None:
    source = operations(random.Random(calls))
    fields = {
        "parameters": ", ".join(f"freia_data2d *{image}" for image in IMAGES),
        "arguments": ", ".join(f"images[{index}]" for index in range(len(IMAGES))),
        "body": "".join(SHAPES[shape].format(next(source)) for _ in range(calls)),
        "count": len(IMAGES),
        "calls": calls,
    }
    (folder / "chain.c").write_text(FUNCTION.format(**fields))
    (folder / "main.c").write_text(MAIN.format(**fields))


def cost_of(folder: Path, *command: str | Path) -> Cost:
    """Processor time, which other work disturbs least, and the largest process's peak memory."""
    process = subprocess.Popen(command, cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_program(build: Path, folder: Path, *inputs: str) -> subprocess.CompletedProcess[bytes]:
    libraries = [build / "lib/libweft.a", "-pthread"]
    command = ["cc", f"-I{build}/include", "main.c", *inputs, *libraries, "-o", "program"]
    subprocess.run(command, cwd=folder, check=True)
    environment = os.environ | {"WEFT_STATS": "1"}
    return subprocess.run(folder / "program", env=environment, capture_output=True, check=True)


def check_result(build: Path, folder: Path) -> None:
    rewritten = run_program(build, folder, "out/chain.c", "generated.o")
    if b"weft: library: 0 operations" not in rewritten.stderr:
        sys.exit(f"the function was not rewritten whole:\n{rewritten.stderr.decode()}")
    if rewritten.stdout != run_program(build, folder, "chain.c").stdout:
        sys.exit("the rewritten function's result is not the library's")


def measure(build: Path, folder: Path, shape: str, calls: int) -> list[float]:
    folder.mkdir(parents=True, exist_ok=True)
    write_program(folder, shape, calls)
    weft = cost_of(folder, build / "bin/weft", "rewrite", "-o", "out", "chain.c")
    flags = ["-O2", f"-I{build}/include", "-c", "-o", "generated.o"]
    compiler = cost_of(folder, "cc", *flags, "out/chain.weft.c")
    check_result(build, folder)
    return [*weft, *compiler]


def print_row(shape: str, label: object, cells: list[str]) -> None:
    print(f"{shape:<10}{label:>6}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


def report(build: Path, scratch: Path, shapes: list[str], sizes: list[int]) -> None:
    print_row("function", "calls", ["weft, s", "weft, MiB", "cc, s", "cc, MiB"])
    for shape in shapes:
        rows = []
        for calls in sizes:
            rows.append(measure(build, scratch / f"{shape}-{calls}", shape, calls))
            print_row(shape, calls, [f"{figure:.2f}" for figure in rows[-1]])
        ratios = [f"x{large / small:.1f}" for small, large in zip(*rows, strict=True)]
        print_row(shape, f"x{sizes[1] / sizes[0]:g}", ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
    parser.add_argument("--calls", type=int, nargs=2, default=[500, 5000], help="the two lengths")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        report(options.build.resolve(), folder, options.shapes, options.calls)


if __name__ == "__main__":
    main()
