"""The manual is true: its commands run and print what it shows, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from manual_page import PAGES, README, Command, Page
from support import ranks
from support.cuda import Standin
from support.sampling import either

SETUP = Path(__file__).with_name("setup")

NOT_RUN = {
    r"^make( (demo|test|gpu-bundle)\b.*)?$": "Weft's own targets, which other tests make",
    r"weft-gpu-bundle/run": "tests/cuda runs the bundle",
    r"meson setup|\./configure|cmake -B": "tests/cli builds such projects",
    r"/opt/vendor": "it needs a vendor's MCAPI",
    r"-arch=native": "it needs a GPU",
}

# Whole samples at their full size, which take minutes. `make test-all` runs them too.
SLOW = [r"(simulate|explore|--instrument) .*network\.c", r"sobel", r"retina", r"\./network 100"]
LEFT_OUT = [*NOT_RUN, *either(SLOW, [])]


def is_run(command):
    return not any(re.search(pattern, command.line) for pattern in LEFT_OUT)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def environment(root, build, tmp_path_factory):
    """Weft is installed, nvcc is the stand-in, and $EXAMPLES/PAGE has each page's files."""
    prefix = tmp_path_factory.mktemp("manual")
    install = ["make", "-s", "-C", root, f"BUILD={build}", "-o", "all", "install"]
    variables = ranks.environment(MAKEFLAGS="")
    subprocess.run([*install, f"PREFIX={prefix}"], check=True, env=variables)
    for page in PAGES:
        page.write_files(prefix / "examples" / page.name)
    return variables | {
        "PATH": f"{prefix}/bin:{Standin(build).nvcc.parent}:{variables['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "CUDA_HOME": f"{build}/standin",
        "CCACHE_DIR": f"{prefix}/ccache",
        "EXAMPLES": f"{prefix}/examples",
        "WEFT_MCAPI_SYSTEM": f"manual-{os.getpid()}",
    }


def run_in_one_shell(commands, folder, logs, environment):
    """Gives each command's status, and its stdout and stderr together."""
    script = "".join(
        f'{{ {command.line}\n}} >"$1/{number}" 2>&1; echo $?\n'
        for number, command in enumerate(commands)
    )
    statuses = subprocess.check_output(
        ["bash", "-o", "pipefail", "-c", script, "manual", logs],
        cwd=folder,
        env=environment | {"TMPDIR": str(logs)},
        stdin=subprocess.DEVNULL,
        timeout=600,
    )
    return [
        (int(status), (logs / str(number)).read_text(errors="replace"))
        for number, status in enumerate(statuses.split())
    ]


@each([page for page in PAGES if any(map(is_run, page.commands()))])
def test_commands_do_what_the_page_shows(page, root, environment, tmp_path):
    folder = tmp_path / "reader"
    shutil.copytree(root / "samples", folder / "samples")
    page.write_files(folder)
    setup = [Command(f'bash -e "{script}"') for script in SETUP.glob(f"{page.name}.sh")]
    commands = [*setup, *filter(is_run, page.commands())]
    results = run_in_one_shell(commands, folder, tmp_path, environment)
    faults = [
        f"$ {command.line}\nexits {status}, and prints:\n{output[-3000:]}"
        for command, (status, output) in zip(commands, results, strict=True)
        if status != command.status or not command.allows(output)
    ]
    assert not faults, "\n".join(faults)


def test_each_exception_is_still_needed():
    lines = [command.line for page in PAGES for command in page.commands()]
    assert [each for each in LEFT_OUT if not any(re.search(each, line) for line in lines)] == []


@pytest.mark.parametrize(
    ("shown", "printed", "is_allowed"),
    [
        ("a\n...\nb ... s\n", "a\nx\ny\nb 0.1 s\n", True),
        ("a\n", "a\nb\n", False),
        ("a.c\n", "abc\n", False),
        ("a ... b\n", "a x\ny b\n", False),
        ("", "warning\n", False),
    ],
)
def test_only_dots_stand_for_other_text(shown, printed, is_allowed):
    assert Command("true", shown).allows(printed) == is_allowed


@each(PAGES)
def test_links_lead_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in page.links()
        if not path.exists() or (anchor and anchor not in Page(path).anchors())
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in README.links()}
    assert [page.name for page in PAGES if page.path not in linked] == [README.name]
