"""The library as C and C++ programs meet it: its headers, its symbols and the worked examples."""

import os
import re
import subprocess

import pytest
from support.sampling import either

STRICT = ["-pedantic", "-Wall", "-Wextra", "-Wundef", "-Werror"]
DIALECTS = [
    *((cc, "c", std) for cc in ("gcc", "clang-19") for std in ("c89", "c99", "c11", "c2x")),
    *((cc, "c++", std) for cc in ("g++", "clang++-19") for std in ("c++98", "c++20")),
]
HEADERS = [
    "freia",
    *(f"freiaDebug{part}" for part in ["", "Errors"]),
    *(f"freiaCommon{part}" for part in ["", "Types", "Data", "DataIO", "IO", "Draw"]),
    *(f"freiaCommon{part}" for part in ["Alloc", "Init", "Errors"]),
    *(f"freiaAtomicOp{part}" for part in ["", "Arith", "Linear", "Measure", "Misc", "Morpho"]),
    *(f"freiaComplexOp{part}" for part in ["", "Linear", "Measure", "Morpho"]),
]
MACROS = "in out top i0 a b c h k m n o w x y image size name kernel value DEPTH MUL MIN MAX"
PROGRAM = """#include <freia.h>
int main(void) {
  freia_data2d *picture = freia_common_create_data(8, 2, 2);
  freia_status status = freia_cipo_gradient(picture, picture, 8, 2);
  status |= freia_aipo_threshold(picture, picture, 0, 1, true);
  FREIA_ERROR("error\\n");
  FREIA_WARNING("%s\\n", "warning");
  FREIA_INFO("%d %d\\n", freia_common_check_image_bpp_compat(NULL, picture, NULL),
             freia_common_check_value_compat(1, 2));
  status |= freia_common_print_data(picture);
  FREIA_PRINT_BACKTRACE;
  return status | freia_common_destruct_data(picture);
}
"""


@pytest.mark.parametrize("assume_correct", [False, True])
@pytest.mark.parametrize("compiler, language, standard", DIALECTS)
def test_dialects(build, tmp_path, compiler, language, standard, assume_correct):
    macros = [f"-D{name}=]" for name in MACROS.split()]
    macros += ["-DFREIA_ASSUME_CORRECT_CODE"] * assume_correct
    command = [compiler, f"-std={standard}", *STRICT, *macros, f"-I{build}/include"]
    command += ["-x", language, "-", f"-L{build}/lib", "-lweft", "-o", tmp_path / "program"]
    subprocess.run(command, input=PROGRAM, text=True, check=True)  # No frames, so no libpng.

    environment = os.environ | {"WEFT_STATS": "1"}
    run = subprocess.run(tmp_path / "program", env=environment, capture_output=True, text=True)
    assert run.returncode == 0
    assert run.stdout.startswith("1 1\n2x2" if assume_correct else "0 0\n2x2")
    assert re.fullmatch(r"error\nwarning\n(.*0x.*\n)+weft: library: 6 operations\n", run.stderr)


@pytest.mark.parametrize("header", HEADERS)
def test_each_header_stands_alone(build, header):
    source = f"#include <{header}.h>\nbool use(FILE *, freia_data2d *, ptrdiff_t, int16_t);\n"
    command = ["gcc", "-std=c89", *STRICT, f"-I{build}/include", "-fsyntax-only", "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_the_library_defines_the_interface_and_no_stray_name(build):
    text = "".join(path.read_text() for path in (build / "include").glob("freia*.h"))
    declared = set(re.findall(r"\b(freia_\w+)[(\[]", text))
    listing = subprocess.check_output(["nm", "-g", "--defined-only", build / "lib/libweft.a"])
    defined = set(re.findall(r" [A-Z] (\w+)", listing.decode()))
    assert {name for name in defined if not name.startswith(("weft_", "mcapi_"))} == declared


@pytest.mark.parametrize("sanitized", either([False], [False, True]))
def test_worked_examples(compile_with_library, sanitized):
    program = compile_with_library("worked_examples", "-lcmocka", sanitized=sanitized)
    environment = os.environ | {"ASAN_OPTIONS": "allocator_may_return_null=1"}
    subprocess.run(program, env=environment, check=True)
