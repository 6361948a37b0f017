"""Asks Spin whether a network that Weft exported can deadlock."""

import re
import subprocess
import tempfile
from pathlib import Path


def spin_verdict(model: Path, number: int = 1) -> str:
    """In the words of `weft check`: proved or deadlock. Anything else is what went wrong."""
    commands = [
        ["spin", f"-DNETWORK={number}", "-a", str(model)],
        ["gcc", "-O0", "-w", "-DSAFETY", "-DNOREDUCE", "-DVECTORSZ=4096", "pan.c", "-o", "pan"],
        ["./pan", "-n", "-m200000", "-w20"],
    ]
    with tempfile.TemporaryDirectory(prefix="weft-spin-") as folder:
        for command in commands:
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=20)
            if result.returncode:
                return f"{command[0]} fails: {result.stdout}{result.stderr}"
    if re.search(r"^pan:1: invalid end state", result.stdout, re.MULTILINE):
        return "deadlock"
    is_whole = not re.search("too small|not completed", result.stdout)
    return "proved" if is_whole and "errors: 0" in result.stdout else result.stdout
