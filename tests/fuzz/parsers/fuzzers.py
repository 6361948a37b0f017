"""Builds the libFuzzer targets of this folder, and runs each for a time."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from support.targets import ROOT

HERE = Path(__file__).resolve().parent
NAMES = sorted(path.stem for path in HERE.glob("*.c"))
TREE = "libfuzzer"
SANITIZERS = "fuzzer-no-link,address,undefined"
VARIABLES = {"CC": "clang-19", "CFLAGS": "-O1 -g -DWEFT_FUZZING", "SANITIZE": SANITIZERS}
LIMITS = ["-max_len=2048", "-timeout=60", "-malloc_limit_mb=256"]
QUIET = ["-close_fd_mask=2", "-print_funcs=0"]


def fuzz(tree: Path, name: str, folder: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """The corpus grows in `folder`, and a failing input is left there."""
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    words = [f"-dict={path}" for path in HERE.glob(f"seeds/{name}.words")]
    inputs = ["corpus", HERE / "seeds" / name]
    command = [tree / "fuzzers" / name, *LIMITS, *QUIET, *words, *options, *inputs]
    environment = {"ASAN_SYMBOLIZER_PATH": "/usr/bin/addr2line"} | os.environ
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace"
    )


def inputs_tried(result: subprocess.CompletedProcess[str]) -> int:
    return int(re.findall(r"^Done (\d+) runs", result.stderr, re.MULTILINE)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, help=f"of {', '.join(NAMES)}")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build tree")
    parser.add_argument("--seconds", type=int, default=30, help="for each target")
    options = parser.parse_args()
    tree = options.build.resolve() / TREE
    settings = [f"{key}={value}" for key, value in {"BUILD": tree, **VARIABLES}.items()]
    command = ["make", "-s", f"-j{os.cpu_count()}", "-C", ROOT, *settings, "fuzzers"]
    subprocess.run(command, check=True, env=os.environ | {"MAKEFLAGS": ""})
    failures = 0
    for name in options.names:
        folder = tree / "findings" / name
        result = fuzz(tree, name, folder, f"-max_total_time={max(options.seconds, 1)}")
        if result.returncode:
            failures += 1
            print(f"{result.stderr[-4000:]}\n{name}: failed; the input is in {folder}", flush=True)
        else:
            print(f"{name}: {inputs_tried(result)} inputs, no fault", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
