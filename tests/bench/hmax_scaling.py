"""Simulates HMAX on up to 64 cores, on up to 16 machines and on STHORM, from one profile each."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from hmax import ROOT, SAMPLE, roomy

WIDE = ["-DEDGE=1024", *roomy(4), "-DGABORS_0=28", "-DGABORS_1=24", "-DGABORS_2=10"]
VARIANTS = {"the paper's best": (100, []), "edge 1024, 62 Gabor processes": (5, WIDE)}
ETHERNET = {"latency": 25, "bandwidth": 1250}


def write_machines(count: int, path: Path) -> Path:
    """Each has four cores like the profiled ones, and 10 Gbit Ethernet."""
    domains = [{"name": f"machine{index}", "cores": 4, "link": ETHERNET} for index in range(count)]
    path.write_text(
        json.dumps({"name": "a rack", "domains": domains, "memories": [{"name": "RAM"}]})
    )
    return path


def print_table(weft: Path, folder: Path, frames: int, flags: list[str]) -> None:
    source, program, profile = SAMPLE / "network.c", folder / "hmax", folder / "profile.json"
    build = [weft, "cc", "--instrument", "-O2", *flags, source, SAMPLE / "main.c", "-lm"]
    subprocess.run([*build, "-o", program], check=True)
    subprocess.run(
        [program, str(frames)], env={"WEFT_PROFILE": str(profile)}, capture_output=True, check=True
    )

    def simulate(label: str, *options: str | Path, macros: tuple[str, ...] = ()) -> None:
        command = [weft, "simulate", "--format=json", "--use-profile", profile, *options, source]
        start = time.perf_counter()
        (network,) = json.loads(subprocess.check_output([*command, "--", *flags, *macros]))[
            "networks"
        ]
        took, limit = time.perf_counter() - start, network["bottleneck"]["text"]
        print(
            f"  {label:<14}{network['seconds'] * 1e3:7.2f} ms  (in {took:.2f} s)  {limit}",
            flush=True,
        )

    for cores in 1, 2, 4, 8, 16, 32, 64:
        simulate(f"{cores} cores", f"--cores={cores}")
    for count in 2, 4, 8, 16:
        rack = ["--to=mpi", "--platform", write_machines(count, folder / "rack.json")]
        explore = [weft, "explore", "--use-profile", profile, *rack, "--vary=mapping=given,auto"]
        mapping = folder / "mapping.json"
        subprocess.check_output([*explore, "-o", mapping, source, "--", *flags])
        simulate(f"{count} machines", *rack, "--mapping", mapping)
    for pressure in () if flags else (0, 2, 5, 10):
        options = ["--platform=sthorm", "--mapping", SAMPLE / "sthorm.json"]
        simulate(f"STHORM, P = {pressure}", *options, macros=(f"-DPRESSURE={pressure}",))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, (frames, flags) in VARIANTS.items():
            print(f"HMAX, {name}: estimates")
            print_table(options.build / "bin/weft", Path(folder), frames, flags)


if __name__ == "__main__":
    main()
